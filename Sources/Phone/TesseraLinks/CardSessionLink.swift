/// What `CoreNFC` holds of one card session.
package protocol CardSessionLink: AnyObject, Sendable {
  var isEmulating: Bool { get }
  var alertMessage: String { get }

  func setAlertMessage(_ text: String)
  /// Nil after the last one, or if the task is cancelled.
  func nextEvent() async -> CardSessionEvent?
  /// For the number in a `received` event.
  func command(_ number: Int) -> any CommandLink
  func startEmulation() throws
  func stopEmulation(succeeded: Bool)
  func invalidate()
  /// The app has released its session object. Its events can still be read.
  func release()
}

/// One command of a reader's. Releasing it unanswered ends the emulation.
package protocol CommandLink: AnyObject, Sendable {
  /// Returns false for a transmission error.
  func respond(_ response: [UInt8]) throws -> Bool
}

/// An `NFCPresentmentIntentAssertion`. Releasing it gives the assertion up.
package protocol NFCAssertionLink: AnyObject, Sendable {
  var isValid: Bool { get }
}

package enum CardSessionEvent: Sendable {
  case sessionStarted
  case readerDetected
  case received(command: Int, [UInt8])
  case readerDeselected
  case sessionInvalidated(CardSessionFailure)
}

/// Why a `CardSession` ended: each case of `CardSession.Error` but `transmissionError`.
public enum CardSessionFailure: Error, CaseIterable, Sendable {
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
