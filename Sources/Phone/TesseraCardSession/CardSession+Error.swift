internal import TesseraLinks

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

    init(_ end: CardSessionFailure) {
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
}

/// Gives the phone's failures Apple's type. Tessera's own errors, such as that no phone is bound, pass as they are.
func translating<Value>(_ body: () async throws -> Value) async throws -> Value {
  do { return try await body() } catch let end as CardSessionFailure { throw CardSession.Error(end) }
}
