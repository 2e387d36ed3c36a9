import TesseraISO7816
import TesseraRuntime

/// A reader with a card in it, or on it.
///
/// As in PC/SC, it answers class FF itself: `FFCA0000` with the card's UID, and `FFCA0100` with its historical bytes.
public struct Reader: CardConnection {
  private let card: SecureElement
  private let interface: CardInterface

  /// Connects to a card as it is, without a reset.
  public init(_ card: SecureElement, interface: CardInterface = .contactless) {
    self.card = card
    self.interface = interface
  }

  /// Sends one command exactly as given, and returns the answer.
  public func transmit(_ command: [UInt8]) throws(TesseraError) -> ResponseAPDU {
    guard command.first == 0xFF else { return try card.transmit(command, over: interface) }
    guard let header = CommandHeader(parsing: command.span), header.nc == 0 else {
      return ResponseAPDU(status: .wrongLength)
    }
    guard header.ins == .getData, header.p1 <= 1, header.p2 == 0 else {
      return ResponseAPDU(status: .functionNotSupported)
    }
    let data: [UInt8] = header.p1 == 0 ? card.uid : card.profile.atr.historicalBytes
    return header.ne > 0 && header.ne < data.count ? ResponseAPDU(status: .wrongLe(data.count)) : ResponseAPDU(data)
  }
}
