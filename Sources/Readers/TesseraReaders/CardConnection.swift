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
}

extension TesseraError.Code {
  /// The card's answer is malformed, or fails its integrity check.
  public static let protocolViolation: Self = Self("protocolViolation")
  /// The reader got no answer: there is no card, the link broke, or an app was too slow.
  public static let noAnswer: Self = Self("noAnswer")
}
