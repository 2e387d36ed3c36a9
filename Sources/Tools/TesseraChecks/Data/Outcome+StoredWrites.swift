import TesseraISO7816
import TesseraRuntime
import TesseraScripts

extension StoredBytes.Address {
  func advanced(by count: Int) -> Self { Self(record: record, offset: offset + count) }
}

extension Outcome {
  /// One write to persistent memory.
  struct StoredWrite {
    let start: StoredBytes.Address
    let bytes: [UInt8]
    let event: InstanceEvent

    var places: [StoredBytes.Address] { bytes.indices.map(start.advanced) }

    /// Whether it sets a field of a Java Card object.
    var isField: Bool { if case .wroteCardMemory(let place, _, _, _) = event { place.index == nil } else { false } }

    func covers(_ byte: StoredBytes.Address) -> Bool {
      byte.record == start.record && bytes.indices.contains(byte.offset - start.offset)
    }
  }

  var storedWrites: [StoredWrite] {
    instanceEvents.compactMap { event in
      switch event {
      case .wrote(let key, let offset, let bytes, _):
        StoredWrite(start: StoredBytes.Address(record: key, offset: offset), bytes: bytes, event: event)
      case .wroteCardMemory(_, let offset, let bytes, _):
        StoredWrite(start: StoredBytes.Address(record: nil, offset: offset), bytes: bytes, event: event)
      default: nil
      }
    }
  }
}
