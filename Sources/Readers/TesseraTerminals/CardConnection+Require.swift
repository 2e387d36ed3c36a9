import TesseraISO7816
import TesseraReaders

extension CardConnection {
  /// The data of a command that must succeed.
  func require(_ command: CommandAPDU, _ name: String) async throws -> [UInt8] {
    let response: ResponseAPDU = try await exchange(command)
    guard response.status == .success else { throw TesseraError(refusalOf: name, response.status) }
    return response.data
  }

  /// The one object that a command must answer with, which has one of `tags`.
  func requireObject(_ command: CommandAPDU, _ name: String, _ tags: TLV.Tag...) async throws -> SentObject {
    let data = try await require(command, name)
    guard let objects = try? SentObject.parse(data, in: name), objects.count == 1, tags.contains(objects[0].object.tag)
    else {
      throw TesseraError(.protocolViolation, "the answer to \(name) is not a data object with tag \(tags[0])")
    }
    return objects[0]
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
