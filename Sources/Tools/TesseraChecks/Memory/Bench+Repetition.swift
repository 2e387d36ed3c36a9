import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// The same card and the same commands must give the same replies, in a worker that has run before and in a new one.
/// Only replies are compared, so a global that changes none, such as a coverage counter, does not count.
extension Bench {
  /// Longer than a tick of time().
  private static let tick: Action = .wait(.milliseconds(1100))
  private static let restartLimit: Int = 40
  private static let offCard: String =
    "answers from state that is not on the card: a restart of the plugin changes its reply"

  /// `successes` are those of the episodes that end in one.
  func checkRepetition(of episodes: [[Action]], successes: [[Action]]) throws(TesseraError) {
    // Java Card code has no globals, no clock and no randomness but the card's.
    guard !isJava, !isSpent else { return }
    try checkInstallation()
    // A reply that is made of stale memory has been reported as that.
    func isWorthRepeating(_ episode: [Action]) -> Bool {
      !episode.contains { has(.unwrittenReply, in: $0) }
    }
    let (episodes, successes) = (episodes.filter(isWorthRepeating), successes.filter(isWorthRepeating))
    // Each command that succeeded is also tried alone, straight after each sequence that may have left something behind.
    let probes: [[Action]] = Self.varied(successes).map { [select] + $0.suffix(1) }
    let all: [[Action]] = Self.varied(successes) + probes + episodes
    let (leaders, followers): (Range<Int>, Range<Int>) = (0..<probes.count, probes.count..<2 * probes.count)
    let order: [Int] = leaders.flatMap { leader in followers.flatMap { [leader, $0] } } + all.indices + all.indices

    let runner = try runner().after(start)
    let used: [[Reply]] = try order.map { index throws(TesseraError) in
      isSpent ? [] : try runner.run([.restore("")] + all[index]).dropFirst().map(\.reply)
    }
    _ = try runner.run([Self.tick])
    let fresh: [[Reply]] = try all.map { episode throws(TesseraError) in
      isSpent ? [] : try runner.run([.restore(""), .restart] + episode).dropFirst(2).map(\.reply)
    }
    var tried: Set<[UInt8]> = []
    for (position, index) in order.enumerated() where !isSpent {
      guard let step = all[index].indices.first(where: { used[position][$0] != fresh[index][$0] }), tried.count < 6,
        tried.insert(Array(all[index][step].command?.dropFirst().prefix(1) ?? [])).inserted
      else { continue }
      try explain(all[index][step], after: Array(all[index][..<step]), following: order[..<position].map { all[$0] })
    }
    try checkRestarts(within: successes)
  }

  /// A global may carry something only from one command to the next, such as a cursor. A restart between them loses it.
  private func checkRestarts(within successes: [[Action]]) throws(TesseraError) {
    guard !hasRAM else { return }
    var tried: Set<[UInt8]> = []
    for episode in successes where tried.count < Self.restartLimit && !isSpent {
      guard let last = episode.last, let command = last.command, wants(.hiddenState, in: last),
        !has(.foreignRandomness, in: last), tried.insert(Array(command.prefix(4))).inserted
      else { continue }
      func twice(_ history: [Action], between: [Action]) throws(TesseraError) -> [Script.Step] {
        try steps(start + [.restart] + history + [last], expecting: "$first")
          + steps([.restore(""), .restart] + history + between + [last], expecting: "$first")
      }
      func dependsOnRestart(_ history: [Action]) throws(TesseraError) -> Bool {
        guard try trial(history + [last]).last?.reply != trial(history + [.restart, last]).last?.reply,
          try failsAtEnd(twice(history, between: [.restart]))
        else { return false }
        return try !failsAtEnd(twice(history, between: []))
      }
      guard try dependsOnRestart(episode.dropLast()) else { continue }
      let short = try Array(episode.dropLast()).shrunk(while: dependsOnRestart)
      report(.hiddenState, in: last, Self.offCard, try twice(short, between: [.restart]))
    }
  }

  /// The first and the last episode that end in each instruction, of at most 20 instructions.
  private static func varied(_ episodes: [[Action]]) -> [[Action]] {
    let headers: [ArraySlice<UInt8>?] = episodes.map { $0.last?.command?.prefix(2) }
    let firsts: [Int] = headers.indices.filter { headers.firstIndex(of: headers[$0]) == $0 }
    return Set(firsts.prefix(20).flatMap { [$0, headers.lastIndex(of: headers[$0]) ?? $0] }).sorted().map {
      episodes[$0]
    }
  }

  private func checkInstallation() throws(TesseraError) {
    func installed() throws(TesseraError) -> [Records.Record] {
      try runner(inNewProcess: true).reader.card.read { $0 }.records(of: aid).all
    }
    let (one, other) = try (installed(), installed())
    guard let record = one.first(where: { !other.contains($0) }) else { return }
    let step: Script.Step = Script.Step(
      .readRecord(aid, key: record.key), expecting: Expectation(exactly: .value(.init(record.value))))
    report(.foreignRandomness, in: step.action, "differs between two installs with the same seed", [step])
  }

  private func explain(_ last: Action, after history: [Action], following earlier: [[Action]]) throws(TesseraError) {
    /// `last` is sent after `prelude`, and again in a new worker.
    func twice(_ prelude: [Action], _ history: [Action], pause: [Action] = []) throws(TesseraError) -> [Script.Step] {
      try steps(start + prelude + history + [last], expecting: "$first")
        + steps(pause + [.restore(""), .restart] + history + [last], expecting: "$first")
    }
    func differs(_ prelude: [Action], _ history: [Action]) throws(TesseraError) -> Bool {
      try failsAtEnd(twice(prelude, history))
    }
    func closed(_ actions: [Action]) -> [Action] { actions.isEmpty ? [] : actions + [.restore("")] }
    func joined(_ episodes: [[Action]]) -> [Action] { Array(episodes.joined(separator: [.restore("")])) }

    // One random byte can repeat by chance.
    if try [differs([.restart], history), differs([.restart], history)].contains(true) {
      // Forked workers have the same addresses, and draw other random bytes.
      let isAddress = try trial(history + [last]).last?.reply == trial([Self.tick] + history + [last]).last?.reply
      let kind: Finding.Kind = isAddress ? .unwrittenReply : .foreignRandomness
      guard wants(kind, in: last) else { return }
      let short: [Action] = try history.shrunk { history throws(TesseraError) in try differs([.restart], history) }
      let predicate =
        isAddress
        ? "answers with an address, such as stale stack holds: each new process gives other bytes"
        : "answers differently each time, with the same seed"
      return report(kind, in: last, predicate, try twice([.restart], short))
    }
    for history in [[select], history] where wants(.foreignRandomness, in: last) {
      let later: [Script.Step] = try twice([.restart], history, pause: [Self.tick])
      if try failsAtEnd(later) {
        return report(.foreignRandomness, in: last, "answers differently a second later", later)
      }
    }
    let earlier: [[Action]] = try differs(closed(joined(earlier.suffix(1))), history) ? earlier.suffix(1) : earlier
    guard wants(.hiddenState, in: last), try differs(closed(joined(earlier)), history) else { return }
    let culprits: [Action] = try joined(
      earlier.shrunk { episodes throws(TesseraError) in try differs(closed(joined(episodes)), history) }
    ).shrunk { actions throws(TesseraError) in try differs(closed(actions), history) }
    let short: [Action] = try history.shrunk { history throws(TesseraError) in try differs(closed(culprits), history) }
    report(.hiddenState, in: last, Self.offCard, try twice(closed(culprits), short))
  }
}
