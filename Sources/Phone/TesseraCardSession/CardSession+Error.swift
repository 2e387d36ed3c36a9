extension CardSession {
  /// Why a call failed, or a session ended. The phone's trace has the exact cause.
  public enum Error: Swift.Error, Sendable, Equatable, Hashable {
    /// The session has ended.
    case invalidated
    /// The user ended it.
    case userInvalidated
    /// It has emulated for 60 seconds.
    case maxSessionDurationReached
    /// The response did not reach the reader. It may be sent again.
    case transmissionError
    /// A system resource is busy, or emulation is cooling down.
    case systemNotAvailable
    /// The user has not allowed the app to emulate a card.
    case accessNotAccepted
    /// The phone does not qualify.
    case systemEligibilityFailed
    /// Emulation has stopped.
    case emulationStopped
    /// The radio is off.
    case radioDisabled
  }
}
