import Foundation
internal import TesseraISO7816

/// A command for a tag.
open class NFCISO7816APDU: NSObject {
  /// CLA.
  public let instructionClass: UInt8
  /// INS.
  public let instructionCode: UInt8
  /// P1.
  public let p1Parameter: UInt8
  /// P2.
  public let p2Parameter: UInt8
  /// The data field, or nil if there is none.
  public let data: Data?
  /// 1 to 65,536, or -1 for no Le. 256 is sent as `00`.
  public let expectedResponseLength: Int
  /// As it travels. It is empty if a length is out of range.
  let bytes: [UInt8]

  /// A command with a length that is out of range gives `readerErrorInvalidParameter` when it is sent.
  public init(
    instructionClass: UInt8, instructionCode: UInt8, p1Parameter: UInt8, p2Parameter: UInt8, data: Data,
    expectedResponseLength: Int
  ) {
    self.instructionClass = instructionClass
    self.instructionCode = instructionCode
    self.p1Parameter = p1Parameter
    self.p2Parameter = p2Parameter
    self.data = data.isEmpty ? nil : data
    self.expectedResponseLength = expectedResponseLength
    let command = try? CommandAPDU(
      cla: instructionClass, ins: Instruction(rawValue: instructionCode), p1: p1Parameter, p2: p2Parameter,
      data: [UInt8](data),
      ne: expectedResponseLength == -1 ? 0 : expectedResponseLength)
    bytes = expectedResponseLength == 0 ? [] : command?.bytes ?? []
  }

  /// A whole command, which is sent as it is. Nil if it is malformed.
  public init?(data: Data) {
    guard let command = try? CommandAPDU(bytes: [UInt8](data)) else { return nil }
    instructionClass = command.cla
    instructionCode = command.ins.rawValue
    p1Parameter = command.p1
    p2Parameter = command.p2
    self.data = command.data.isEmpty ? nil : Data(command.data)
    expectedResponseLength = command.ne == 0 ? -1 : command.ne
    bytes = [UInt8](data)
  }
}

/// A tag's answer.
public struct NFCISO7816ResponseAPDU: Sendable {
  /// SW1.
  public var statusWord1: UInt8
  /// SW2.
  public var statusWord2: UInt8
  /// The data, or nil if there is none.
  public var payload: Data?
}

/// A tag that takes APDUs.
public protocol NFCISO7816Tag: NFCNDEFTag {
  /// The entry of the Info.plist that the tag accepted when it was found, in hex.
  var initialSelectedAID: String { get }
  /// Its UID.
  var identifier: Data { get }
  /// From its answer to select.
  var historicalBytes: Data? { get }
  /// Only a tag of type B has it.
  var applicationData: Data? { get }
  /// Whether `applicationData` has a coding of its own.
  var proprietaryApplicationDataCoding: Bool { get }

  /// Sends a command as it is, with no GET RESPONSE. A SELECT by AID must be in the Info.plist.
  @preconcurrency func sendCommand(
    apdu: NFCISO7816APDU, completionHandler: @escaping @Sendable (Data, UInt8, UInt8, (any Error)?) -> Void)
  /// The same, giving the data, SW1 and SW2.
  func sendCommand(apdu: NFCISO7816APDU) async throws -> (Data, UInt8, UInt8)
}

extension NFCISO7816Tag {
  /// Sends a command, and gives the data, SW1 and SW2.
  public func sendCommand(apdu: NFCISO7816APDU) async throws -> (Data, UInt8, UInt8) {
    try await awaiting { done in sendCommand(apdu: apdu) { done(($0, $1, $2), $3) } }
  }

  /// Sends a command, and gives the answer as one value.
  @_disfavoredOverload public func sendCommand(apdu: NFCISO7816APDU) async throws -> NFCISO7816ResponseAPDU {
    try await withCheckedThrowingContinuation { continuation in
      sendCommand(apdu: apdu, resultHandler: { continuation.resume(with: $0) })
    }
  }

  /// Sends a command, and gives the answer as one value.
  @preconcurrency
  public func sendCommand(
    apdu: NFCISO7816APDU, resultHandler: @escaping @Sendable (Result<NFCISO7816ResponseAPDU, any Error>) -> Void
  ) {
    sendCommand(apdu: apdu) { data, sw1, sw2, error in
      resultHandler(
        error.map { .failure($0) }
          ?? .success(NFCISO7816ResponseAPDU(statusWord1: sw1, statusWord2: sw2, payload: data.isEmpty ? nil : data)))
    }
  }
}
