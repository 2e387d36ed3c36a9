import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// A command that writes, and the points between its writes at which a power cut leaves it half done.
struct WritingStep {
  /// A write that has made something permanent: one outside a transaction or that escapes it, or a commit.
  struct Boundary {
    /// Among all the writes of the command, from 1.
    let number: Int
    let event: InstanceEvent
    let isInTransaction: Bool
  }

  let history: [Action]
  let action: Action
  let outcome: Outcome
  /// Without the writes to retry counters.
  private(set) var boundaries: [Boundary] = []

  /// For each place in the code, whether its first write replaces other bytes than zeros.
  private(set) var isOverwriting: [Bool] = []

  var path: [Action] { history + [action] }

  /// The boundaries at which some are still to come.
  var cuts: ArraySlice<Boundary> { boundaries.dropLast() }

  /// The first cut between each two places in the code. The others repeat one of those, in a loop.
  var firstCuts: [Boundary] {
    var seen: Set<[String]> = []
    return zip(boundaries, boundaries.dropFirst()).filter { seen.insert([$0.event.origin, $1.event.origin]).inserted }
      .map(\.0)
  }

  /// The same for two commands that write from the same places in the same order.
  var signature: [String] {
    ["\(action.instructionByte ?? 0)", "\(outcome.isAccepted)"] + boundaries.map(\.event.origin).distinct
  }

  /// Whether it makes or frees Java Card objects. After a cut those may be garbage, which moves all later ones.
  var changesObjects: Bool {
    outcome.instanceEvents.contains { event in
      guard case .changedCardMemory(let words) = event else { return false }
      return words.hasPrefix("new ") || words.hasPrefix("free ")
    }
  }

  init(_ outcome: Outcome, after history: [Action], of aid: AID, counters: RetryCounters) {
    (self.history, action, self.outcome) = (history, outcome.step.action, outcome)
    var number = 0
    var isInTransaction = false
    for case .instance(let owner, _, let event) in outcome.events {
      if event.isWrite { number += 1 }
      guard owner == aid else { continue }
      switch event {
      case .began: isInTransaction = true
      case .aborted, .committed: isInTransaction = false
      // What the instance wrote as it was deselected is no part of this command.
      case .deselected: boundaries = []
      default: break
      }
      guard event.isWrite, !event.setsUpEngine, !isInTransaction || event.escapesRollback,
        !counters.isCounted(by: event)
      else { continue }
      // A collection changes nothing that the applet can see.
      if case .changedCardMemory(let words) = event, words.hasPrefix("free ") { continue }
      boundaries.append(Boundary(number: number, event: event, isInTransaction: isInTransaction))
    }
  }

  /// - Parameter old: The memory before the command.
  mutating func compare(with old: StoredBytes) {
    var seen: Set<String> = []
    isOverwriting = boundaries.filter { seen.insert($0.event.origin).inserted }.map { boundary in
      boundary.event.writtenBytes.contains { ![nil, 0, $0.value].contains(old[$0.address]) }
    }
  }
}

extension InstanceEvent {
  /// Empty unless it is a plain write.
  var writtenBytes: [(address: StoredBytes.Address, value: UInt8)] {
    switch self {
    case .wrote(let key, let offset, let bytes, _): zip(offset..., bytes).map { (.init(record: key, offset: $0), $1) }
    case .wroteCardMemory(_, let offset, let bytes, _):
      zip(offset..., bytes).map { (.init(record: nil, offset: $0), $1) }
    default: []
    }
  }

  fileprivate var escapesRollback: Bool {
    switch self {
    case .wrote(_, _, _, let escapes), .wroteCardMemory(_, _, _, let escapes): escapes
    default: false
    }
  }

  /// Tells the writes of one place in the code from those of another.
  fileprivate var origin: String {
    switch self {
    case .wroteCardMemory(let place, _, _, _): place.writer?.description ?? place.name
    case .wrote(let key, _, _, _), .resized(let key, _), .deletedRecord(let key): key.hex
    case .changedCardMemory(let words): words.filter { !$0.isNumber }
    default: "\(self)"
    }
  }
}

extension Outcome {
  /// Where ciphers and signatures have noted their keys. An applet sets them up again before each use.
  var engineAddresses: Set<StoredBytes.Address> {
    Set(instanceEvents.filter(\.setsUpEngine).flatMap(\.writtenBytes).map(\.address))
  }
}
