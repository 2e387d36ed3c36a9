import TesseraISO7816
import TesseraRuntime
import TesseraTerminals

/// A card in a reader, as a reader driver sees it. It answers the frames of either driver.
package struct CardSlot {
  package enum Driver {
    /// Ours; see `protocol.h` in TesseraReaderDriver.
    case tessera
    /// vsmartcard's.
    case vpcd

    package var framing: Framing { Framing(lengthWidth: self == .tessera ? 4 : 2) }
  }

  private enum Request: UInt8 {
    case powerDown
    case powerUp
    case presence
    case transmit
  }

  private enum VPCDControl: UInt8 {
    case powerDown = 0
    case powerUp = 1
    case reset = 2
    /// It is also the presence poll, so it must change no state.
    case atr = 4
  }

  private let card: SecureElement
  private let interface: CardInterface
  /// Tells the user why a reader got no answer.
  private let complain: (String) -> Void
  private var hasBeenPowered: Bool = false
  /// pcscd powers a new card up, tells its clients, and then polls again.
  package private(set) var isKnownToClients: Bool = false

  package init(card: SecureElement, interface: CardInterface, complain: @escaping (String) -> Void = { _ in }) {
    self.complain = complain
    self.card = card
    self.interface = interface
  }

  /// The answer to a frame, if it has one. A frame that makes no sense throws.
  package mutating func answer(_ frame: [UInt8], from driver: Driver) throws(TesseraError) -> [UInt8]? {
    guard driver == .tessera else { return answerVPCD(frame) }
    switch frame.first.flatMap(Request.init) {
    case .powerDown:
      powerDown()
      return []
    case .powerUp:
      hasBeenPowered = true
      return reset() ?? []
    case .presence:
      isKnownToClients = hasBeenPowered
      return [1]
    case .transmit: return transmit(Array(frame.dropFirst())) ?? []
    case nil: throw TesseraError(.invalidInput, "a frame starts with no known request")
    }
  }

  /// A reader that goes away takes the power with it.
  package func powerDown() { try? card.loseField() }

  /// vpcd waits for good unless every command gets a frame that is not empty, and at most 65,535 bytes long.
  private func answerVPCD(_ frame: [UInt8]) -> [UInt8]? {
    switch frame.count == 1 ? VPCDControl(rawValue: frame[0]) : nil {
    case .powerDown: powerDown()
    case .powerUp, .reset: _ = reset()
    case .atr: return (interface == .contact ? card.profile.atr : card.profile.atr.contactless).bytes
    case nil:
      return transmit(frame).flatMap { $0.count <= UInt16.max ? $0 : nil } ?? ResponseAPDU(status: .unknownFault).bytes
    }
    return nil
  }

  private func reset() -> [UInt8]? { attempt { try card.reset(over: interface).bytes } }

  private func transmit(_ command: [UInt8]) -> [UInt8]? {
    attempt { try Reader(card, interface: interface).transmit(command).bytes }
  }

  /// Nil if the card gave no answer: it lost its power, or could not be saved.
  private func attempt(_ body: () throws -> [UInt8]) -> [UInt8]? {
    do { return try body() } catch { complain("\(error)") }
    return nil
  }
}
