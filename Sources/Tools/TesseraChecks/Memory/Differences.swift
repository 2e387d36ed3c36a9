import TesseraISO7816
import TesseraPlugins
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Finds out why a plugin has given two replies to the same command on the same card, and reports that.
struct Differences {
  /// Longer than a tick of time().
  private static let tick: Action = .wait(.milliseconds(1100))
  /// How many instructions are explained.
  private static let limit: Int = 6
  /// Of the episodes that may have left something behind, how many are tried alone, and how many together.
  private static let suspectLimits: (alone: Int, together: Int) = (8, 40)
  private static let offCard: String =
    "answers from state that is not on the card: a restart of the plugin changes its reply"

  /// What lets the real time move on, if the plugin can read that.
  let pause: [Action]
  private let bench: Bench
  private var explained: Set<ArraySlice<UInt8>?> = []

  init(on bench: Bench) {
    self.bench = bench
    pause = bench.instance.module.mayReadClock ? [Self.tick] : []
  }

  /// - Parameters:
  ///   - episode: Its last reply has differed.
  ///   - earlier: What the worker had run before it, the latest first.
  mutating func explain(_ episode: [Action], following earlier: [[Action]]) throws(TesseraError) {
    // A command that has been blamed may have changed what the later ones find.
    let isBlamed = episode.contains { bench.has(.hiddenState, in: $0) || bench.has(.foreignRandomness, in: $0) }
    guard !isBlamed, let last = episode.last, explained.count < Self.limit,
      explained.insert(last.command?.dropFirst().prefix(1)).inserted
    else { return }
    let history = Array(episode.dropLast())
    if try blameRandomness(last, after: history) { return }
    if try blameAddress(last, after: history) { return }
    guard bench.wants(.hiddenState, in: last), try !blameRestart(last, after: history) else { return }
    try blameLeftovers(last, after: history, of: earlier)
  }

  /// Workers that are forks have the same addresses and globals. They differ only in the time and in what they draw.
  private func blameRandomness(_ last: Action, after history: [Action]) throws(TesseraError) -> Bool {
    func differs(_ history: [Action], from first: Reply?) throws(TesseraError) -> Bool {
      // One random byte can repeat by chance.
      for _ in 0..<3 where try bench.replyOfNewWorker(to: history + [last]) != first { return true }
      return false
    }
    let histories = [[bench.select], history]
    let replies = try histories.map { history throws(TesseraError) in try bench.replyOfNewWorker(to: history + [last]) }
    _ = try bench.fork(after: pause)
    for (history, reply) in zip(histories, replies) where try differs(history, from: reply) {
      // Shrinking cannot wait for the clock at each try.
      let short = try bench.shrunk(history) { history throws(TesseraError) in
        try pause.isEmpty ? differs(history, from: bench.replyOfNewWorker(to: history + [last])) : false
      }
      let reproducer = try twice(short + [last], first: [.restart], then: pause)
      bench.report(.foreignRandomness, in: last, "answers differently from run to run, with the same seed", reproducer)
      return true
    }
    return false
  }

  private func blameAddress(_ last: Action, after history: [Action]) throws(TesseraError) -> Bool {
    func reproducer(_ history: [Action]) throws(TesseraError) -> [Script.Step] {
      try twice(history + [last], first: [.restart])
    }
    func differs(_ history: [Action]) throws(TesseraError) -> Bool { try bench.failsAtEnd(reproducer(history)) }
    guard try differs(history) else { return false }
    let predicate = "answers with an address, such as stale stack holds: each new process gives other bytes"
    bench.report(.unwrittenReply, in: last, predicate, try reproducer(bench.shortened(history, while: differs)))
    return true
  }

  private func blameRestart(_ last: Action, after history: [Action]) throws(TesseraError) -> Bool {
    func differs(_ history: [Action]) throws(TesseraError) -> Bool { try bench.dependsOnRestart(history + [last]) }
    guard try differs(history) else { return false }
    let short = try bench.shortened(history, while: differs)
    let reproducer =
      try bench.steps(bench.start + [.restart] + short + [last], expecting: "$first")
      + bench.steps([.restore(""), .restart] + short + [.restart, last], expecting: "$first")
    return try reportIfItFails(reproducer, in: last)
  }

  /// The install, or the commands before the card was restored, may have set a global.
  private func blameLeftovers(_ last: Action, after history: [Action], of earlier: [[Action]]) throws(TesseraError) {
    func closed(_ prelude: [Action]) -> [Action] { prelude.isEmpty ? [] : prelude + [.restore("")] }
    func differs(_ prelude: [Action], _ history: [Action]) throws(TesseraError) -> Bool {
      let path = history + [last]
      return try bench.runner().run(bench.start + closed(prelude) + path).last?.reply
        != bench.replyOfNewWorker(to: path)
    }
    let all = Array(earlier.prefix(Self.suspectLimits.together).reversed().joined(separator: [.restore("")]))
    for prelude in [[]] + earlier.prefix(Self.suspectLimits.alone) + [all] where try differs(prelude, history) {
      let culprits = try bench.shrunk(prelude) { prelude throws(TesseraError) in try differs(prelude, history) }
      let short = try bench.shortened(history) { history throws(TesseraError) in try differs(culprits, history) }
      if try reportIfItFails(twice(short + [last], first: closed(culprits)), in: last) { return }
    }
  }

  /// Runs the path after `first`, and again on the restored card in a new process.
  private func twice(_ path: [Action], first: [Action], then between: [Action] = []) throws(TesseraError)
    -> [Script.Step]
  {
    try bench.steps(bench.start + first + path, expecting: "$first")
      + bench.steps(between + [.restore(""), .restart] + path, expecting: "$first")
  }

  private func reportIfItFails(_ reproducer: [Script.Step], in last: Action) throws(TesseraError) -> Bool {
    guard try bench.failsAtEnd(reproducer) else { return false }
    bench.report(.hiddenState, in: last, Self.offCard, reproducer)
    return true
  }
}
