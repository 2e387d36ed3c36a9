import TesseraISO7816
import TesseraReaders

extension CardConnection {
  /// The data of a command that must succeed.
  func require(_ command: CommandAPDU, _ name: String) async throws -> [UInt8] {
    let response: ResponseAPDU = try await exchange(command)
    guard response.status == .success else { throw TesseraError(refusalOf: name, response.status) }
    return response.data
  }

  /// The data object that a command must answer with.
  func require(_ command: CommandAPDU, _ name: String, template tag: TLV.Tag) async throws -> TLV {
    let data: [UInt8] = try await require(command, name)
    guard let object = try? TLV(bytes: data), object.tag == tag else {
      throw TesseraError(.protocolViolation, "the answer to \(name) is not a data object with tag \(tag)")
    }
    return object
  }
}

extension TesseraError {
  init(refusalOf command: String, _ status: StatusWord) {
    self.init(.cardRefused, "the card answered \(command) with \(status)", status: status)
  }
}

extension TesseraError.Code {
  /// The card refused a terminal's command. The error has the status word.
  public static let cardRefused: Self = Self("cardRefused")
  /// The issuer declined the payment, or the door does not trust the badge.
  public static let declined: Self = Self("declined")
  /// The purse holds less than the fare.
  public static let insufficientFunds: Self = Self("insufficientFunds")
}
