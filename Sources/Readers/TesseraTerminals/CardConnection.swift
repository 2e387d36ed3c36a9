import TesseraISO7816

/// What a terminal sends its commands through: a ``Reader`` with a card in it, or a phone in its field.
public protocol CardConnection: Sendable {
  /// Sends one command exactly as given, and returns the answer.
  func transmit(_ command: [UInt8]) async throws -> ResponseAPDU
}

extension CardConnection {
  /// Sends a command and returns its whole response, following `6Cxx` and `61xx` as a terminal does.
  public func exchange(_ command: CommandAPDU) async throws -> ResponseAPDU {
    func ne(_ status: StatusWord) -> Int { status.sw2 == 0 ? 256 : Int(status.sw2) }
    var response: ResponseAPDU = try await transmit(command.bytes)
    if response.status.sw1 == StatusWord.wrongLe(0).sw1 {
      response = try await transmit(
        CommandAPDU(
          cla: command.cla, ins: command.ins, p1: command.p1, p2: command.p2, data: command.data,
          ne: ne(response.status)
        ).bytes)
    }
    let isoClass: UInt8 = ClassByte(command.cla).plain.rawValue
    while response.status.sw1 == StatusWord.bytesRemaining(0).sw1 {
      let piece: ResponseAPDU = try await transmit(
        CommandAPDU(cla: isoClass, ins: .getResponse, ne: ne(response.status)).bytes)
      guard response.data.count <= 65_536, !piece.data.isEmpty || piece.status.sw1 != response.status.sw1 else {
        throw TesseraError(.protocolViolation, "the card's response does not end")
      }
      response.data += piece.data
      response.status = piece.status
    }
    return response
  }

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
  /// The card's answer is malformed, or fails its integrity check.
  public static let protocolViolation: Self = Self("protocolViolation")
  /// The issuer declined the payment, or the door does not trust the badge.
  public static let declined: Self = Self("declined")
  /// The reader got no answer: there is no card, the link broke, or an app was too slow.
  public static let noAnswer: Self = Self("noAnswer")
  /// The purse holds less than the fare.
  public static let insufficientFunds: Self = Self("insufficientFunds")
}
