import TesseraISO7816
import TesseraPlugins
import TesseraRuntime
import TesseraScripts
import TesseraTerminals

/// The faults that show in one step.
extension Bench {
  /// For torn writes this is only a suspicion, which a real power cut must confirm.
  func symptom(of outcome: ScriptRunner.Outcome) -> Finding.Kind? {
    if let crash = outcome.crash { return crash.isHang ? .hang : .crash }
    if outcome.leftTransactionOpen { return .openTransaction }
    if isForeignSelection(outcome), outcome.reply.response?.status.isAcceptance == true { return .foreignAID }
    return outcome.step.action.command != nil && Writes(in: outcome, of: aid).isDivided ? .tornWrites : nil
  }

  /// Shrinks what led to a symptom in `last`, and reports it.
  func investigate(_ kind: Finding.Kind, in last: Action, after history: [Action]) throws(TesseraError) {
    guard kind != .tornWrites else { return try investigateWrites(in: last, after: history) }
    var seen: ScriptRunner.Outcome?
    func shows(_ history: [Action], _ last: Action) throws(TesseraError) -> Bool {
      let outcomes: [ScriptRunner.Outcome] = try run(history + [last])
      guard outcomes.dropLast().allSatisfy({ $0.failure == nil }), outcomes.last.flatMap(symptom) == kind else {
        return false
      }
      seen = outcomes.last
      return true
    }
    let isAlone: Bool = try shows([select], last)
    guard isAlone ? true : try shows(history, last) else { return }
    let short: [Action] = try (isAlone ? [select] : history).shrunk { history throws(TesseraError) in
      try shows(history, last)
    }
    let predicate: String =
      seen?.crash?.cause
      ?? (kind == .foreignAID ? "succeeds, though no instance has that AID" : "returns with a transaction open")
    report(kind, in: last, predicate, script(try steps(short + [last], expecting: kind == .foreignAID ? "6???" : nil)))
  }

  private func isForeignSelection(_ outcome: ScriptRunner.Outcome) -> Bool {
    guard let command = outcome.step.action.command, let header = CommandHeader(parsing: command.span),
      header.isAppletSelection, header.nc >= 5, !command[header.dataRange].starts(with: aid.bytes)
    else { return false }
    return !outcome.instanceEvents.contains { if case .selected = $0 { true } else { false } }
  }

  private func investigateWrites(in last: Action, after history: [Action]) throws(TesseraError) {
    guard try tornState(in: last, after: history) != nil else { return }
    let short: [Action] = try history.shrunk { history throws(TesseraError) in
      try tornState(in: last, after: history) != nil
    }
    guard let torn = try tornState(in: last, after: short) else { return }
    let (changed, unfinished): (String, String) = (
      Self.quoted(torn.changed), torn.unfinished.map(Self.quoted) ?? "the life cycle state"
    )
    let old: Reply = torn.old.map { .value(.init($0)) } ?? .missing("")
    let reproducer: [Script.Step] =
      try steps(short + [.inject(.cutPower(.afterWrite(torn.write)), on: nil), last], expecting: "none")
      + [Script.Step(.readRecord(aid, key: torn.changed), expecting: Expectation(exactly: old))]
    let state: String =
      changed == unfinished ? "\(changed) is neither old nor new" : "\(changed) has changed and \(unfinished) has not"
    report(.tornWrites, in: last, "can be torn: after a power cut at write \(torn.write), \(state)", script(reproducer))
  }

  /// Cuts the power after each ordinary write, until the records are neither all old nor all new.
  private func tornState(in last: Action, after history: [Action]) throws(TesseraError)
    -> (write: Int, changed: [UInt8], old: [UInt8]?, unfinished: [UInt8]?)?
  {
    let whole: ScriptRunner = try runner()
    guard try whole.run(history).allSatisfy({ $0.failure == nil }) else { return nil }
    let before: Records = records(of: whole)
    let writes: Writes = Writes(in: try whole.run(Script.Step(last)), of: aid)
    let after: Records = records(of: whole)
    for number in writes.boundaries.dropLast().prefix(32) {
      let torn: ScriptRunner = try runner()
      _ = try torn.run(history + [.inject(.cutPower(.afterWrite(number)), on: nil), last])
      let now: Records = records(of: torn)
      let unfinished: [UInt8]? = writes.keys.last { now[$0.span] != after[$0.span] }
      let states: [[UInt8]] = [torn, whole].map { $0.reader.card.instances.map(\.lifeCycleState) }
      if let changed = writes.keys.first(where: { now[$0.span] != before[$0.span] }),
        unfinished != nil || states[0] != states[1]
      {
        return (number, changed, before[changed.span], unfinished)
      }
    }
    return nil
  }

  func records(of runner: ScriptRunner) -> Records {
    runner.reader.card.read { [aid] card in card.memories[card.registry.index(of: aid) ?? 0].records }
  }

  private static func quoted(_ key: [UInt8]) -> String { "\"\(String(decoding: key, as: UTF8.self))\"" }
}

/// An instance's ordinary writes in one step: those that do not escape rollback.
private struct Writes {
  private(set) var keys: [[UInt8]] = []
  /// The numbers of the writes that each made something permanent: those outside a transaction, and commits.
  private(set) var boundaries: [Int] = []

  var isDivided: Bool { boundaries.count > 1 }

  init(in outcome: ScriptRunner.Outcome, of aid: AID) {
    var (number, isInTransaction): (Int, Bool) = (0, false)
    for case .instance(let owner, _, let event) in outcome.events {
      if event.isWrite { number += 1 }
      guard owner == aid else { continue }
      switch event {
      case .began: isInTransaction = true
      case .aborted: isInTransaction = false
      case .committed:
        isInTransaction = false
        boundaries.append(number)
      case .wrote(let key, _, _, escapesRollback: false), .resized(let key, _), .deletedRecord(let key):
        keys.append(key)
        if !isInTransaction { boundaries.append(number) }
      case .lifeCycle where !isInTransaction: boundaries.append(number)
      // What the instance wrote as it was deselected is no part of this command.
      case .deselected: (keys, boundaries) = ([], [])
      default: break
      }
    }
  }
}
