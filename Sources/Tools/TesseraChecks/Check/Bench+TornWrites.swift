import TesseraISO7816
import TesseraPlugins
import TesseraRuntime
import TesseraScripts
import TesseraTerminals

/// Commands whose writes a power cut can part.
extension Bench {
  func investigateWrites(in last: Action, after history: [Action]) throws(TesseraError) {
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
    report(.tornWrites, in: last, "can be torn: after a power cut at write \(torn.write), \(state)", reproducer)
  }

  /// Cuts the power after each ordinary write, until the records are neither all old nor all new.
  private func tornState(in last: Action, after history: [Action]) throws(TesseraError)
    -> (write: Int, changed: [UInt8], old: [UInt8]?, unfinished: [UInt8]?)?
  {
    let whole: ScriptRunner = try runner()
    guard try whole.run(history).allSatisfy({ $0.isWhole }) else { return nil }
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
struct Writes {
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
