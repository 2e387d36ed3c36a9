import TesseraISO7816
import TesseraProducts
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Replies that hold memory which nobody wrote, memory that grows with each command, and writes that wear it out.
extension Bench {
  private static let otherFilling: Action = .watch(~Watch.usualFilling)
  /// Enough repeats for any cache or log of a sensible size to fill.
  private static let settlingRepeats: Int = 300
  private static let fewRepeats: Int = 4

  func checkMemory(_ corpus: Corpus) throws(TesseraError) {
    try checkWear()
    try checkGrowth(of: corpus.episodes)
    try checkRepetition(of: corpus.episodes, successes: corpus.successes)
  }

  private func checkGrowth(of episodes: [[Action]]) throws(TesseraError) {
    let runner = try fork(after: start)
    for episode in episodes where !isSpent {
      guard let last = episode.last, let command = last.command else { continue }
      let history = Array(episode.dropLast())
      if !isJava, wants(.unwrittenReply, in: last) {
        let replies = try [Self.otherFilling, .watch(Watch.usualFilling)].map { filling throws(TesseraError) in
          try runner.run([.restore(""), filling] + episode).last?.reply
        }
        if replies[0] != replies[1] { try investigateFilling(in: last, after: history) }
      }
      // A command that works once for each selection leaks only if all of the sequence is repeated.
      for unit in [[command], episode.compactMap(\.command)] where wants(growthKind, in: last) {
        guard !unit.contains(where: { has(growthKind, in: .send($0)) }) else { continue }
        _ = try runner.run([.restore("")] + history)
        if try grows(runner, by: unit) { try investigateGrowth(by: unit, after: history) }
      }
    }
  }

  var growthKind: Finding.Kind { isJava ? .allocation : .memoryLeak }

  func investigateFilling(in last: Action, after history: [Action]) throws(TesseraError) {
    func twice(_ history: [Action], then filling: Action) throws(TesseraError) -> [Script.Step] {
      try steps(start + [.watch(Watch.usualFilling)] + history + [last], expecting: "$first")
        + steps([.restore(""), filling] + history + [last], expecting: "$first")
    }
    // Each run has a new worker, so that what counts or draws in globals makes no difference.
    func dependsOnFilling(_ history: [Action]) throws(TesseraError) -> Bool {
      let replies = try [Self.otherFilling, .watch(Watch.usualFilling), .watch(Watch.usualFilling), Self.otherFilling]
        .map {
          filling throws(TesseraError) in try trial([filling] + history + [last]).last?.reply
        }
      return replies[0] != replies[1] && replies[1] == replies[2] && replies[0] == replies[3]
    }
    guard try dependsOnFilling(history) else { return }
    let short = try history.shrunk(while: dependsOnFilling)
    let predicate = "answers from memory that was never written: its reply changes with what that memory held"
    report(.unwrittenReply, in: last, predicate, try twice(short, then: Self.otherFilling))
  }

  func investigateGrowth(by unit: [[UInt8]], after history: [Action]) throws(TesseraError) {
    let last = Action.send(unit.last ?? [])
    let settling = Action.repeating(isJava ? Self.fewRepeats : Self.settlingRepeats, unit)
    var growth = 0
    func keepsGrowing(_ history: [Action]) throws(TesseraError) -> Bool {
      let runner = try fork()
      if try runner.run(history + [settling]).last?.crash?.kind == .outOfMemory { return true }
      let before = try size(on: runner)
      guard try grows(runner, by: unit) else { return false }
      growth = try (size(on: runner) - before) / (3 * Self.fewRepeats)
      return true
    }
    guard try keepsGrowing(history) else { return }
    let short = try history.shrunk(while: keepsGrowing)
    var place = ""
    for case .warning(.allocation(_, let source)) in try trial(short + [.repeating(1, unit)]).last?.events ?? [] {
      place = ", at " + source
    }
    let predicate =
      isJava
      ? "makes objects that nothing frees, each time that it is sent" + place
      : "loses \(growth > 0 ? "about \(growth) bytes" : "part") of the heap each time"
    let reproducer =
      try steps(short + [settling, .measureMemory], expecting: "$used")
      + steps([.repeating(Self.settlingRepeats, unit), .measureMemory], expecting: "$used")
    report(growthKind, in: last, predicate, reproducer)
  }

  /// Whether memory grows in two rounds of repeats, after a first one.
  private func grows(_ runner: ScriptRunner, by unit: [[UInt8]]) throws(TesseraError) -> Bool {
    var sizes: [Int] = []
    for _ in 0..<3 where sizes.count < 2 || sizes[1] > sizes[0] {
      guard try runner.run(Script.Step(.repeating(Self.fewRepeats, unit))).crash == nil else { return false }
      sizes.append(try size(on: runner))
    }
    return sizes.count == 3 && sizes[2] > sizes[1]
  }

  /// A plugin's heap, or the number of Java Card objects that are lost. What an applet can reach, it has kept on purpose.
  private func size(on runner: ScriptRunner) throws(TesseraError) -> Int {
    isJava ? try runner.reader.card.countGarbage(near: aid) : runner.reader.card.memoryInUse.heap
  }

  /// Readers select an applet far more often than they use it.
  func checkWear() throws(TesseraError) {
    let counts = try trial([select, select, select]).dropFirst().map { $0.instanceEvents.count(where: \.isWrite) }
    guard let count = counts.min(), count > 0 else { return }
    report(
      .wear, in: select, "writes to persistent memory \(count == 1 ? "once" : "\(count) times") whenever it is sent",
      try steps([select, select]), isWarning: true)
  }
}
