import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// The faults that show in one step.
extension Bench {
  /// How often a command is repeated, to bring back a crash that took many commands.
  private static let crashRepeats: Int = 5000
  /// A name that no applet has a reason to know. Another may be that of one of its files.
  static let foreignSelection: [UInt8] = CommandAPDU.select("F07E55E7A0F0E1").bytes

  /// What is wrong with the step. All but the first may be only suspicions, which `investigate` must confirm.
  func symptoms(of outcome: Outcome) -> [Finding.Kind] {
    if let kind = failure(of: outcome) { return [kind] }
    guard outcome.step.action.command != nil else { return [] }
    var kinds: [Finding.Kind] = []
    if outcome.step.action.command == Self.foreignSelection, outcome.isAccepted { kinds.append(.foreignAID) }
    if !isJava, outcome.reply.response?.data.contains(Watch.usualFilling) == true { kinds.append(.unwrittenReply) }
    guard outcome.hasWritten else { return kinds }
    if isJava, outcome.largestTransaction > CardProfile.strict.commitCapacity { kinds.append(.commitCapacity) }
    let hasAllocated = outcome.instanceEvents.contains { if case .changedCardMemory = $0 { true } else { false } }
    if isJava, hasAllocated { kinds.append(.allocation) }
    return kinds
  }

  private func failure(of outcome: Outcome) -> Finding.Kind? {
    switch outcome.crash?.kind {
    case .hang: return .hang
    case .outOfBounds: return .outOfBounds
    case .sanitizer: return .sanitizer
    case .outOfMemory, .other: return .crash
    case nil: break
    }
    if outcome.leftTransactionOpen { return .openTransaction }
    switch outcome.watchedFault {
    case .responseOverflow: return .outOfBounds
    case .stopped(let words, _) where words.contains("BUFFER_FULL"): return .commitCapacity
    case .stopped(let words, _) where words.hasPrefix("uncaught"): return .uncaughtException
    case .stopped(let words, _): return words.contains("used up the budget") ? .hang : .crash
    default: return nil
    }
  }

  /// Shrinks what led to a symptom in a step, and reports it.
  func investigate(_ kind: Finding.Kind, in first: Outcome, after history: [Action]) throws(TesseraError) {
    let last = first.step.action
    switch kind {
    case .unwrittenReply: return try investigateFilling(in: last, after: history)
    case .allocation: return try investigateGrowth(by: [last.command ?? []], after: history)
    default: break
    }
    var seen = first
    func shows(_ history: [Action]) throws(TesseraError) -> Bool {
      let outcomes = try run(history + [last])
      // Java Card's script watches only its last step, so an earlier exception does not fail it.
      guard outcomes.dropLast().allSatisfy({ $0.isWhole || (isJava && $0.placeOfFailure != nil) }),
        let outcome = outcomes.last, symptoms(of: outcome).contains(kind),
        kind == .hang || outcome.placeOfFailure == first.placeOfFailure
      else { return false }
      seen = outcome
      return true
    }
    guard let short = try shortest(history, isCostly: kind == .hang, that: shows) else {
      return try investigateRareCrash(kind, in: first, after: history)
    }
    var reproducer = try steps(short + [last], expecting: kind == .foreignAID ? Self.anyRefusal : nil)
    if kind == .commitCapacity, seen.failure == nil {
      let predicate =
        "needs a commit buffer of \(seen.largestTransaction) bytes, and the small chip of --profile strict has \(CardProfile.strict.commitCapacity)"
      return report(kind, in: last, predicate, reproducer, isWarning: true)
    }
    if try isJava || kind == .hang ? seen.watchedFault != nil : !failsAtEnd(reproducer, watched: false) {
      reproducer.insert(Script.Step(.watch(Watch.usualFilling)), at: isJava ? short.count : 0)
    }
    report(
      kind, in: last, Self.predicate(for: seen), reproducer, at: seen.placeOfFailure,
      // To find the fields, a report may follow each instruction of the step.
      fields: kind == .hang ? [] : nil)
  }

  /// A crash that a new worker does not repeat came of what the old one had been through. It is a fault all the same.
  private func investigateRareCrash(_ kind: Finding.Kind, in outcome: Outcome, after history: [Action])
    throws(TesseraError)
  {
    let last = outcome.step.action
    guard let crash = outcome.crash, let command = last.command else { return }
    if crash.kind == .outOfMemory, wants(.memoryLeak, in: last) { try investigateGrowth(by: [command], after: history) }
    // A busy machine can make one command miss its deadline.
    guard crash.kind != .hang, !has(.memoryLeak, in: last) else { return }
    let reproducer = try steps([.watch(Watch.usualFilling)] + history + [.repeating(Self.crashRepeats, [command])])
    let repeats = try failsAtEnd(reproducer)
    let circumstance =
      repeats
      ? ", when it was sent many times" : ", in a worker that had run many commands; a new one does not repeat it"
    report(kind, in: last, Self.predicate(for: outcome) + circumstance, reproducer)
  }

  private static func predicate(for outcome: Outcome) -> String {
    if let crash = outcome.crash { return crash.cause }
    if outcome.leftTransactionOpen { return "returns with a transaction open" }
    return outcome.watchedFault.map { "fails: \($0)" } ?? "succeeds, though no instance has that AID"
  }
}

extension Outcome {
  /// Where an exception was thrown that nothing has caught, or where the machine has stopped.
  var placeOfFailure: SourcePlace? { if case .stopped(_, let place) = watchedFault { place } else { crash?.source } }

  /// The most commit capacity that one of a Java Card applet's transactions has taken.
  fileprivate var largestTransaction: Int {
    var largest = 0
    var cost: Int?
    for event in instanceEvents {
      switch event {
      case .began: cost = 0
      case .committed, .aborted: cost = nil
      case .wroteCardMemory(_, _, let bytes, escapesRollback: false):
        cost? += bytes.count + CardProfile.transactionOverhead
      default: break
      }
      largest = max(largest, cost ?? 0)
    }
    return largest
  }
}
