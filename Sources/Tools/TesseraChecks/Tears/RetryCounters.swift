import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// The bytes in which an instance counts wrong guesses.
///
/// A try is rightly spent before anything else and given back after, so a power cut may leave these in any state.
struct RetryCounters {
  /// The most bytes that a counter has.
  static let width: Int = 4

  private(set) var addresses: Set<StoredBytes.Address> = []

  /// Looks for what a step changes by one if its data is a little wrong.
  mutating func learn(from path: [Action], on bench: Bench) throws(TesseraError) {
    guard let command = path.last?.command, case let data = command.dataField, (2...64).contains(data.count) else {
      return
    }
    let history = Array(path.dropLast())
    var counted: [StoredBytes.Address] = []
    for place in [0, 2, data.count / 2, data.count - 1].distinct where place < data.count {
      let wrong = history + [.send(command.with([data[place] ^ 1], inDataAt: place))]
      guard let outcome = try bench.trial(wrong).last, !outcome.isAccepted, outcome.hasStored else { continue }
      let (old, new) = try (bench.storedBytes(after: history), bench.storedBytes(after: wrong))
      let engines = outcome.engineAddresses
      let changes = new.differences(from: old).filter { !engines.contains($0) }
      guard changes.count <= Self.width else { continue }
      let steps = changes.filter { [1, .max].contains((new[$0] ?? 0) &- (old[$0] ?? 0)) }
      // Once may be no more than the changed bit, stored.
      addresses.formUnion(outcome.isDenied ? steps : steps.filter(counted.contains))
      counted += steps
    }
  }

  /// An `OwnerPIN` has one. A plugin declares one by a short write that escapes rollback.
  mutating func learn(from outcome: Outcome) {
    for event in outcome.instanceEvents {
      switch event {
      case .wroteCardMemory(let place, _, _, _) where place.isTriesOfPIN: break
      case .wrote(_, _, let bytes, escapesRollback: true) where bytes.count <= Self.width: break
      default: continue
      }
      addresses.formUnion(event.writtenBytes.map(\.address))
    }
  }

  /// Whether it is a write to a counter.
  func isCounted(by write: InstanceEvent) -> Bool {
    write.bytesWritten <= Self.width && write.writtenBytes.contains { addresses.contains($0.address) }
  }

  /// Gives a card the counters that `model` has.
  func copy(from model: StoredBytes, to card: SecureElement, of aid: AID) {
    let (own, index) = card.read { (StoredBytes(of: aid, on: $0), $0.registry.index(of: aid)) }
    guard let index else { return }
    for address in addresses {
      guard let byte = model[address], let present = own[address], present != byte else { continue }
      card.overwrite([byte], at: address.offset, ofRecord: address.record, of: index)
    }
  }
}

extension MemoryPlace {
  fileprivate var isTriesOfPIN: Bool { isInAPI && name.hasSuffix(".triesRemaining") }
}

extension Bench {
  func storedBytes(after path: [Action]) throws(TesseraError) -> StoredBytes {
    try trials.runner(after: path).reader.card.read { [aid] in StoredBytes(of: aid, on: $0) }
  }
}
