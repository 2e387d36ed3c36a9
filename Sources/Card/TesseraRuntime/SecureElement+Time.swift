import TesseraISO7816

/// The card's time, which Java Card applets read with `SysTime.uptime`. No command moves it, and no real clock.
extension SecureElement {
  /// The time since the card last got power. Forks and snapshots keep it, and a reset or a loss of power makes it zero.
  public var uptime: Duration { read(\.uptime) }

  /// Adds to ``uptime`` at once, without waiting. That stops at 2⁶³ − 1 microseconds, the most that an applet can read.
  ///
  /// - Throws: ``TesseraError`` if the duration is negative, since a chip's time never goes back.
  public func advanceTime(by duration: Duration) throws(TesseraError) {
    guard duration >= .zero else { throw .invalid(.outOfRange, "a card's time cannot go back; a reset makes it zero") }
    withEngine { engine in
      engine.card.uptime += min(duration, .microseconds(Int64.max) - engine.card.uptime)
      engine.recording.note(.advance(duration))
    }
  }
}

extension Duration {
  /// It stops at the ends of its type.
  package var wholeMicroseconds: Int64 { Int64(clamping: attoseconds / Duration.microseconds(1).attoseconds) }
}
