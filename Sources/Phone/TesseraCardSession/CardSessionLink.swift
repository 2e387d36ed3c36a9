import TesseraLinks

/// What card sessions ask of an app.
package protocol CardSessionApp: AppLink {
  var supportsCardSession: Bool { get }
  var isEligibleForCardSession: Bool { get }
  /// With the user's consent on first use.
  func startCardSession() async throws -> any CardSessionLink
  func acquireNFCAssertion() throws -> any NFCAssertionLink
}

typealias App = CurrentApp<any CardSessionApp>

/// What a ``CardSession`` holds of the phone.
package protocol CardSessionLink: AnyObject, Sendable {
  var isEmulating: Bool { get }
  var alertMessage: String { get }

  func setAlertMessage(_ text: String)
  /// Nil after the last one, or if the task is cancelled.
  func nextEvent() async -> CardSession.Event?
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
