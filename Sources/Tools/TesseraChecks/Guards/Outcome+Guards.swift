import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// A byte of a plugin's record, or a Java Card field or array.
struct StoredPlace: Hashable {
  let name: String
  var number: Int = 0
}

/// What the checks of guards ask of a step's outcome.
extension Outcome {
  /// How many bytes of one write to a record count as places.
  private static let placeLimit: Int = 64

  var replyData: [UInt8] { reply.response?.data ?? [] }

  var places: Set<StoredPlace> {
    Set(
      instanceEvents.flatMap { event -> [StoredPlace] in
        switch event {
        case .wrote(let key, let offset, let bytes, _):
          let name = key.hex
          return bytes.indices.prefix(Self.placeLimit).map { StoredPlace(name: name, number: offset + $0) }
        case .deletedRecord(let key): return [StoredPlace(name: key.hex)]
        case .wroteCardMemory(let place, _, _, _):
          // All PINs have fields of the same names, and so have all keys.
          let isInAPI = ["javacard", "tessera."].contains { place.name.hasPrefix($0) }
          return [StoredPlace(name: place.name, number: isInAPI ? place.object : 0)]
        case .lifeCycle: return [StoredPlace(name: "life cycle")]
        default: return []
        }
      })
  }

  /// What it has written to records and arrays, end to end.
  var storedBytes: [UInt8] {
    instanceEvents.flatMap { event -> [UInt8] in
      switch event {
      case .wrote(_, _, let bytes, _): bytes
      case .wroteCardMemory(let place, _, let bytes, _) where place.index != nil: bytes
      default: []
      }
    }
  }

  /// Whether its status is one that ISO or DESFire has for a wrong secret.
  var isDenied: Bool {
    guard let status else { return false }
    return status.sw1 == StatusWord.authenticationFailed.sw1
      || [.securityStatusNotSatisfied, .wrongSecureMessaging, .desfireAuthenticationError].contains(status)
  }

  /// Whether its status blames the command's length, parameters or data.
  var isMalformed: Bool {
    status.map {
      [StatusWord.wrongLength, .wrongData, .unknownFault].map(\.sw1).contains($0.sw1) || $0 == .referenceDataNotUsable
    } == true
  }

  /// Whether its status tells how many tries are left.
  var countsTries: Bool { status.map { $0.rawValue >> 4 == StatusWord.triesLeft(0).rawValue >> 4 } == true }

  /// Whether it has had the same reply as the other, and made the same writes.
  func isSame(as other: Outcome) -> Bool {
    reply == other.reply && instanceEvents.filter(\.isWrite) == other.instanceEvents.filter(\.isWrite)
  }
}

extension StatusWord {
  fileprivate static let referenceDataNotUsable: StatusWord = 0x6984
  fileprivate static let wrongSecureMessaging: StatusWord = 0x6988
  fileprivate static let desfireAuthenticationError: StatusWord = 0x91AE
}
