import TesseraISO7816
import TesseraReaders
import TesseraRuntime

/// A card in a reader, as those who connect to it see it: either driver, or a client of the control socket.
package struct CardSlot {
  package enum Peer: CaseIterable {
    /// Our driver; see `protocol.h` in TesseraReaderDriver.
    case driver
    /// vsmartcard's.
    case vpcd
    case control

    package var framing: any Framing {
      self == .control ? LineFraming(limit: Control.lineLimit) : LengthFraming(lengthWidth: self == .driver ? 4 : 2)
    }
  }

  package struct Answer {
    package let bytes: [UInt8]
    /// How long to hold it back.
    package var delay: Duration = .zero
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

  package let reader: FaultyReader
  /// Tells the user something, such as why a reader got no answer where no fault was asked for.
  let complain: (String) -> Void
  /// The removals that our driver has been told of. The last is `absence`, until it is told that the card is back.
  private var removals: Int
  private var absence: (since: ContinuousClock.Instant, isKnown: Bool)?
  private var hasBeenPolled: Bool = false
  private var hasBeenPowered: Bool = false
  /// pcscd powers a new card up, tells its clients, and then polls again.
  private var isCardKnown: Bool = false

  package init(card: SecureElement, interface: CardInterface, complain: @escaping (String) -> Void = { _ in }) {
    self.init(FaultyReader(card, interface: interface), complain: complain)
  }

  init(_ reader: FaultyReader, complain: @escaping (String) -> Void) {
    self.reader = reader
    self.complain = complain
    removals = reader.removals
  }

  /// Whether pcscd's clients know that the card is there, or is not.
  package var isKnownToClients: Bool {
    removals == reader.removals && (reader.isAnswering ? isCardKnown : hasBeenPolled && absence?.isKnown != false)
  }

  /// The answer to a frame, if it has one. A driver's frame that makes no sense throws.
  package mutating func answer(_ frame: [UInt8], from peer: Peer) throws(TesseraError) -> Answer? {
    switch peer {
    case .driver: try answerDriver(frame)
    case .vpcd: answerVPCD(frame)
    case .control: Answer(bytes: Control.answer(frame, with: reader))
    }
  }

  /// At the end of a session: a fault that never happened has tested nothing.
  func warnOfUnmetFaults() {
    reader.card.abandonCut()
    let pending = reader.pendingFaults
    guard let first = pending.first else { return }
    complain(
      "warning: no command met the fault \"\(first)\"" + (pending.count > 1 ? ", or \(pending.count - 1) more" : ""))
  }

  /// A reader that goes away takes the power with it.
  package func powerDown() { try? reader.powerDown() }

  private mutating func answerDriver(_ frame: [UInt8]) throws(TesseraError) -> Answer {
    switch frame.first.flatMap(Request.init) {
    case .powerDown:
      powerDown()
      return Answer(bytes: [])
    case .powerUp:
      hasBeenPowered = true
      return reset() ?? Answer(bytes: [])
    case .presence: return Answer(bytes: [answerPoll() ? 1 : 0])
    case .transmit: return transmit(Array(frame.dropFirst())) ?? Answer(bytes: [])
    case nil: throw .invalid(.malformedBytes, "a frame starts with no known request")
    }
  }

  /// pcscd also asks on behalf of clients, and unless its polling thread hears of a removal too, it never takes the card
  /// back. So a card that has left stays absent for longer than that thread sleeps, which is 0.4 seconds.
  private mutating func answerPoll() -> Bool {
    hasBeenPolled = true
    if removals != reader.removals {
      (removals, absence, hasBeenPowered, isCardKnown) = (reader.removals, (.now, false), false, false)
    }
    guard reader.isAnswering, absence?.isKnown != false else {
      if let since = absence?.since { absence?.isKnown = .now - since > .milliseconds(600) }
      return false
    }
    (absence, isCardKnown) = (nil, hasBeenPowered)
    return true
  }

  /// vpcd waits for good unless every command gets a frame that is not empty, and at most 65,535 bytes long.
  private func answerVPCD(_ frame: [UInt8]) -> Answer? {
    switch frame.count == 1 ? VPCDControl(rawValue: frame[0]) : nil {
    case .powerDown: powerDown()
    case .powerUp, .reset: _ = reset()
    case .atr: return Answer(bytes: reader.atr.bytes)
    case nil:
      return transmit(frame).flatMap { $0.bytes.count <= UInt16.max ? $0 : nil }
        ?? Answer(bytes: ResponseAPDU(status: .unknownFault).bytes)
    }
    return nil
  }

  private func reset() -> Answer? { attempt { () throws(TesseraError) in Answer(bytes: try reader.reset().bytes) } }

  private func transmit(_ command: [UInt8]) -> Answer? {
    attempt { () throws(TesseraError) in
      let (response, delay): (ResponseAPDU, Duration) = try reader.send(command)
      return Answer(bytes: response.bytes, delay: delay)
    }
  }

  private func attempt(_ body: () throws(TesseraError) -> Answer) -> Answer? {
    do { return try body() } catch {
      if ![.powerLost, .noAnswer].contains(error.code) { complain(error.reason) }
      return nil
    }
  }
}
