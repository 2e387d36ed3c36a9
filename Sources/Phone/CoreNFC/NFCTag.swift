import Foundation

/// A tag that a reader session has found. A simulated phone finds only ISO 7816 tags; the other kinds let a `switch` compile.
public enum NFCTag {
  /// A FeliCa tag.
  case feliCa(any NFCFeliCaTag)
  /// An ISO 7816 tag.
  case iso7816(any NFCISO7816Tag)
  /// An ISO 15693 tag.
  case iso15693(any NFCISO15693Tag)
  /// A MIFARE tag.
  case miFare(any NFCMiFareTag)

  /// Whether it is still in the field, and belongs to the present round of polling.
  public var isAvailable: Bool {
    switch self {
    case .feliCa(let tag): tag.isAvailable
    case .iso7816(let tag): tag.isAvailable
    case .iso15693(let tag): tag.isAvailable
    case .miFare(let tag): tag.isAvailable
    }
  }
}

/// A FeliCa tag. None is ever found.
public protocol NFCFeliCaTag: NFCNDEFTag {
  /// The system that is selected.
  var currentSystemCode: Data { get }
  /// Its manufacturer's identifier.
  var currentIDm: Data { get }
}

/// An ISO 15693 tag. None is ever found.
public protocol NFCISO15693Tag: NFCNDEFTag {
  /// Its UID.
  var identifier: Data { get }
  /// Who made its chip.
  var icManufacturerCode: Int { get }
  /// Its chip's number.
  var icSerialNumber: Data { get }
}

/// The kinds of MIFARE tag.
public enum NFCMiFareFamily: UInt, Sendable {
  /// Another kind.
  case unknown = 1
  /// MIFARE Ultralight.
  case ultralight
  /// MIFARE Plus.
  case plus
  /// MIFARE DESFire.
  case desfire
}

/// A MIFARE tag. None is ever found: the transit sample comes as an ISO 7816 tag.
public protocol NFCMiFareTag: NFCNDEFTag {
  /// Its kind.
  var mifareFamily: NFCMiFareFamily { get }
  /// Its UID.
  var identifier: Data { get }
  /// From its answer to select.
  var historicalBytes: Data? { get }

  /// Sends a native command.
  @preconcurrency func sendMiFareCommand(
    commandPacket command: Data, completionHandler: @escaping @Sendable (Data, (any Error)?) -> Void)
  /// Sends an APDU.
  @preconcurrency func sendMiFareISO7816Command(
    _ apdu: NFCISO7816APDU, completionHandler: @escaping @Sendable (Data, UInt8, UInt8, (any Error)?) -> Void)
}

extension NFCMiFareTag {
  /// Sends a native command.
  public func sendMiFareCommand(commandPacket command: Data) async throws -> Data {
    try await awaiting { sendMiFareCommand(commandPacket: command, completionHandler: $0) }
  }

  /// Sends an APDU.
  public func sendMiFareISO7816Command(_ apdu: NFCISO7816APDU) async throws -> (Data, UInt8, UInt8) {
    try await awaiting { done in sendMiFareISO7816Command(apdu) { done(($0, $1, $2), $3) } }
  }
}
