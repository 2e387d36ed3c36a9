import TesseraISO7816
import TesseraPlugins
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// The same card and the same commands must give the same replies, in a worker that has run before and in a new one.
/// Only replies are compared, so a global that changes none, such as a coverage counter, does not count.
extension Bench {
  /// How many instructions are tried after each other.
  private static let instructionLimit: Int = 20
  private static let restartLimit: Int = 40

  /// `successes` are those of the episodes that end in one.
  func checkRepetition(of episodes: [[Action]], successes: [[Action]]) throws(TesseraError) {
    guard !isSpent else { return }
    try checkInstallation()
    // A reply that is made of stale memory has been reported as that.
    func isWorthRepeating(_ episode: [Action]) -> Bool { !has(.unwrittenReply, in: episode[episode.count - 1]) }
    let (episodes, successes) = (episodes.filter(isWorthRepeating), successes.filter(isWorthRepeating))
    var differences = Differences(on: self)
    // Globals that are RAM are meant to last from one command to the next, and a restored card has none.
    if !hasRAM {
      try meter.allow(meter.workLeft / 3) { () throws(TesseraError) in
        try checkRestarts(within: successes, &differences)
      }
      try meter.allow(meter.workLeft / 2) { () throws(TesseraError) in
        try checkLeftovers(of: Self.varied(successes), &differences)
      }
    }
    try checkAnotherProcess(with: episodes, &differences)
  }

  private func checkInstallation() throws(TesseraError) {
    func installed() throws(TesseraError) -> [Records.Record] {
      try runner(inNewProcess: true).reader.card.read { $0 }.records(of: aid).all
    }
    let (one, other) = try (installed(), installed())
    guard let record = one.first(where: { !other.contains($0) }) else { return }
    let step: Script.Step = Script.Step(
      .readRecord(aid, key: record.key), expecting: Expectation(exactly: .value(.init(record.value))))
    let key = String(decoding: record.key, as: UTF8.self).printable
    report(
      .foreignRandomness, in: step.action, "differs between two installs with the same seed", [step],
      at: try serviceCallsOfInstall().last { $0.isWrite && $0.record == key }?.place, fields: [key])
  }

  /// A global may carry something only from one command to the next, such as a cursor. A restart between them loses it.
  private func checkRestarts(within successes: [[Action]], _ differences: inout Differences) throws(TesseraError) {
    var tried: Set<ArraySlice<UInt8>?> = []
    for episode in successes where tried.count < Self.restartLimit && !isSpent {
      guard tried.insert(episode.last?.command?.prefix(4)).inserted, try dependsOnRestart(episode) else { continue }
      try differences.explain(episode, following: [])
    }
  }

  /// Whether the last reply changes if a new worker takes over just before it.
  func dependsOnRestart(_ episode: [Action]) throws(TesseraError) -> Bool {
    guard !hasRAM else { return false }
    let (runner, next) = try (fork(after: episode.dropLast()), fork())
    try next.reader.resume(runner.reader.moment())
    return try runner.run(episode.suffix(1)).last?.reply != next.run(episode.suffix(1)).last?.reply
  }

  /// Tries each command that has succeeded on the fresh card, after each episode that may have left something in globals.
  private func checkLeftovers(of episodes: [[Action]], _ differences: inout Differences) throws(TesseraError) {
    var probes: [(path: [Action], reply: Reply?)] = []
    for path in episodes.map({ [select] + $0.suffix(1) }) where !isSpent {
      probes.append((path, try replyOfNewWorker(to: path)))
    }
    let runner = try runner()
    let fresh = try runner.reader.moment()
    var earlier: [[Action]] = []
    for episode in episodes where !isSpent {
      // One probe may wipe what another would show, so they take turns at being first.
      probes.reverse()
      for (path, expected) in [(episode, nil)] + probes {
        try runner.reader.resume(fresh)
        let reply = try runner.run(path).last?.reply
        if let expected, reply != expected { try differences.explain(path, following: [episode] + earlier) }
        earlier = [path] + earlier.prefix(2 * probes.count)
      }
    }
  }

  /// Sends each episode's last command again: later, at other addresses, and after other commands.
  private func checkAnotherProcess(with episodes: [[Action]], _ differences: inout Differences) throws(TesseraError) {
    var known: [(episode: [Action], reply: Reply)] = []
    try meter.allow(meter.workLeft / 2) { () throws(TesseraError) in
      for episode in episodes where !isSpent {
        if let outcome = try trial(episode).last, outcome.isWhole { known.append((episode, outcome.reply)) }
      }
    }
    let runner = try runner(inNewProcess: true).after(start + differences.pause)
    let fresh = try runner.reader.moment()
    for (index, (episode, reply)) in known.enumerated() where !isSpent {
      try move(runner, to: episode.dropLast(), from: fresh)
      guard try runner.run(episode.suffix(1)).last?.reply != reply else { continue }
      try differences.explain(episode, following: known[...index].reversed().map(\.episode))
    }
  }

  /// The first and the last episode that end in each instruction.
  private static func varied(_ episodes: [[Action]]) -> [[Action]] {
    let headers: [ArraySlice<UInt8>?] = episodes.map { $0.last?.command?.prefix(2) }
    return headers.distinct.prefix(instructionLimit)
      .flatMap { [headers.firstIndex(of: $0), headers.lastIndex(of: $0)] }.compactMap(\.self).distinct
      .map { episodes[$0] }
  }
}
