import TesseraISO7816

/// Learns from the author's scripts what needs a login, and looks for other ways to it.
final class Guards {
  private let bench: Bench
  private var logins: [Login] = []

  init(_ bench: Bench) { self.bench = bench }

  /// All that needs only the scripts.
  func study() throws(TesseraError) {
    logins = try bench.learnLogins(from: bench.scenarios.map(\.actions))
    for login in logins {
      let header = Array(login.command.prefix(4))
      guard !bench.reach.logins.contains(where: { $0.header == header.hex }) else { continue }
      let guarded = logins.filter { $0.command.starts(with: header) }.flatMap(\.guarded)
      bench.reach.logins.append(
        Reach.Login(header: header.hex, guards: Set(guarded.map { $0.command.prefix(2).hex }).sorted()))
    }
    if !bench.scenarios.isEmpty, logins.isEmpty {
      bench.reach.notes.append("The scripts show no login with a fixed PIN, so no PIN was checked.")
    }
    for login in logins {
      try bench.checkGuesses(at: login)
      try bench.checkSession(of: login)
    }
  }

  /// All that needs what the search has found.
  func probe(_ corpus: Corpus) throws(TesseraError) {
    let paths = bench.scenarios.map(\.actions)
    for login in logins {
      try bench.checkWaysAround(login, in: corpus.successes, scripts: paths)
      try bench.checkOtherCommands(near: login, in: corpus.successes, scripts: paths)
      try bench.checkRefusals(corpus.refusalsThatWrote, near: login)
    }
  }
}
