import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// A byte or the length of a plugin's record, or a Java Card field or array.
struct StoredPlace: Hashable {
  let name: String
  var number: Int = 0
}

/// What the checks of guards ask of a step's outcome.
extension Outcome {
  /// How many bytes of one write to a record count as places.
  private static let placeLimit: Int = 256

  var replyData: [UInt8] { reply.response?.data ?? [] }

  /// Its writes, but for the note that a cipher or a signature keeps of its key.
  var stores: [InstanceEvent] { instanceEvents.filter { $0.isWrite && !$0.setsUpEngine } }

  var hasStored: Bool { !stores.isEmpty }

  /// All that it has written, even if that has stayed the same.
  var places: Set<StoredPlace> { places { _ in nil } }

  /// - Parameter old: A record's bytes before the step. Those that stay the same do not count.
  fileprivate func places(old: ([UInt8]) -> [UInt8]?) -> Set<StoredPlace> {
    Set(
      stores.flatMap { event -> [StoredPlace] in
        switch event {
        case .wrote(let key, let offset, let bytes, _):
          let (name, before) = (key.hex, old(key) ?? [])
          let changed = bytes.indices.lazy.filter { offset + $0 >= before.count || before[offset + $0] != bytes[$0] }
          return changed.prefix(Self.placeLimit).map { StoredPlace(name: name, number: offset + $0) }
        case .deletedRecord(let key), .resized(let key, _): return [StoredPlace(name: key.hex, number: -1)]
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
    reply == other.reply && stores == other.stores
  }
}

extension Bench {
  /// What the last action changes. Many plugins store all their state at once, so there only new bytes count.
  func changes(by path: [Action]) throws(TesseraError) -> Set<StoredPlace> {
    guard let outcome = try trial(path).last, outcome.hasStored else { return [] }
    guard !isJava else { return outcome.places }
    let records = try trials.runner(after: path.dropLast()).reader.card.read { [aid] in $0.records(of: aid) }
    return outcome.places { records[$0.span] }
  }
}

extension InstanceEvent {
  /// The Java object that it writes to, and the offset.
  var target: [Int]? {
    if case .wroteCardMemory(let place, let offset, _, _) = self { [place.object, offset] } else { nil }
  }

  var setsUpEngine: Bool {
    guard case .wroteCardMemory(let place, _, _, _) = self, place.name.hasPrefix("tessera.") else { return false }
    return ["Cipher.", "Signature.", "KeyAgreement.", "Digest.", "Random.", "CRC."].contains { place.name.contains($0) }
  }
}

extension StatusWord {
  fileprivate static let referenceDataNotUsable: StatusWord = 0x6984
  fileprivate static let wrongSecureMessaging: StatusWord = 0x6988
  fileprivate static let desfireAuthenticationError: StatusWord = 0x91AE
}
