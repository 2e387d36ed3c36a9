import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Replies that hold memory which nobody wrote, memory that grows with each command, and writes that wear it out.
extension Bench {
  private static let otherFilling: Action = .watch(~Watch.usualFilling)

  func checkMemory(_ corpus: Corpus) throws(TesseraError) {
    try checkWear()
    let episodes = corpus.episodes.filter(\.endsInPlainCommand)
    // Java Card code has no unwritten memory, no globals, no clock and no randomness but the card's.
    guard !isJava else { return try checkGarbage(of: episodes) }
    // Each gets its part, so that a plugin with slow commands is still checked for all.
    try meter.allow(meter.workLeft / 3) { () throws(TesseraError) in
      for episode in episodes where !isSpent {
        try investigateFilling(in: episode[episode.count - 1], after: episode.dropLast())
      }
    }
    try meter.allow(meter.workLeft / 2) { () throws(TesseraError) in try checkHeap(of: episodes) }
    try checkRepetition(of: episodes, successes: corpus.successes.filter(\.endsInPlainCommand))
  }

  /// Reports it if memory grows for as long as those commands are repeated.
  func investigateGrowth(by unit: [[UInt8]], after history: [Action]) throws(TesseraError) {
    let episode = history + unit.map(Action.send)
    try isJava ? checkGarbage(of: [episode]) : investigateHeap(after: episode)
  }

  func investigateFilling(in last: Action, after history: [Action]) throws(TesseraError) {
    func dependsOnFilling(_ history: [Action]) throws(TesseraError) -> Bool {
      let (usual, other) = (history + [last], [Self.otherFilling] + history + [last])
      guard try trial(usual).last?.reply != trial(other).last?.reply else { return false }
      // In new workers, what counts in globals makes no difference, and what draws at random does not repeat.
      let replies = try (replyOfNewWorker(to: usual), replyOfNewWorker(to: other))
      guard replies.0 != replies.1, try replyOfNewWorker(to: usual) == replies.0 else { return false }
      return try replyOfNewWorker(to: other) == replies.1
    }
    // What GET RESPONSE fetches is the reply of the command before it.
    let source = (history + [last]).last { $0.instructionByte != Instruction.getResponse.rawValue } ?? last
    guard wants(.unwrittenReply, in: source), try dependsOnFilling(history) else { return }
    let short = try shortened(history, while: dependsOnFilling) + [last]
    let reproducer =
      try steps(start + [.watch(Watch.usualFilling)] + short, expecting: "$first")
      + steps([.restore(""), Self.otherFilling] + short, expecting: "$first")
    let predicate = "answers from memory that was never written: its reply changes with what that memory held"
    report(.unwrittenReply, in: source, predicate, reproducer)
  }

  /// Readers select an applet far more often than they use it.
  private func checkWear() throws(TesseraError) {
    let counts = try trial([select, select, select]).dropFirst().map { $0.instanceEvents.count(where: \.isWrite) }
    guard let count = counts.min(), count > 0 else { return }
    report(
      .wear, in: select, "writes to persistent memory \(count == 1 ? "once" : "\(count) times") whenever it is sent",
      try steps([select, select]), isWarning: true)
  }

  // MARK: Shared by these checks

  /// The last reply of a path, from a worker that has run nothing else.
  func replyOfNewWorker(to path: [Action]) throws(TesseraError) -> Reply? { try fork().run(path).last?.reply }

  /// Most of these faults need no more history than a SELECT, so that is tried first.
  func shortened(_ history: [Action], while holds: ([Action]) throws(TesseraError) -> Bool) throws(TesseraError)
    -> [Action]
  {
    if history.count > 1, try holds([select]) { return [select] }
    return try shrunk(history, while: holds)
  }

  /// Puts a card of one's own where a path leaves the trials' card. Its worker goes on, unless that holds RAM.
  ///
  /// - Parameter fresh: That card before any command.
  func move(_ runner: ScriptRunner, to path: [Action], from fresh: FaultyReader.Moment) throws(TesseraError) {
    if !hasRAM, !trials.startsAfresh {
      return try runner.reader.resume(trials.runner(after: path).reader.moment())
    }
    try runner.reader.resume(fresh)
    _ = try runner.run(path)
  }
}

extension [Action] {
  /// Whether its last action is a command for which no fault waits.
  fileprivate var endsInPlainCommand: Bool { last?.command != nil && dropLast().last?.isInjection != true }
}
