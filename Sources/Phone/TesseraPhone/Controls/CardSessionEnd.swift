import TesseraLinks

extension Phone {
  /// Why a `CardSession` ended: each case of `CardSession.Error` but `transmissionError`.
  public enum CardSessionEnd: Error, CaseIterable, Sendable {
    /// The system or the app ended it.
    case invalidated
    /// The user closed its sheet.
    case userInvalidated
    /// It emulated for 60 seconds.
    case maxSessionDurationReached
    /// A system resource is busy.
    case systemNotAvailable
    /// The user has not allowed it.
    case accessNotAccepted
    /// The phone does not qualify.
    case systemEligibilityFailed
    /// Emulation has stopped.
    case emulationStopped
    /// The radio is off.
    case radioDisabled
  }
}

extension CardSessionFailure {
  init(_ end: Phone.CardSessionEnd) {
    self =
      switch end {
      case .invalidated: .invalidated
      case .userInvalidated: .userInvalidated
      case .maxSessionDurationReached: .maxSessionDurationReached
      case .systemNotAvailable: .systemNotAvailable
      case .accessNotAccepted: .accessNotAccepted
      case .systemEligibilityFailed: .systemEligibilityFailed
      case .emulationStopped: .emulationStopped
      case .radioDisabled: .radioDisabled
      }
  }
}
