import FoundationEssentials
import TesseraScenes

/// What `SecureElementCredential` holds of one session.
package protocol CredentialLink: AnyObject, Sendable {
  var owner: any AppLink { get }
  var mode: CredentialMode { get }

  /// Nil after the last one, or if the task is cancelled.
  func nextEvent() async -> CredentialEvent?
  func invalidate() throws
  /// The app has released its session object. Its events can still be read.
  func release()
  func secureElementInfo() throws -> (release: String, certificate: [UInt8], platform: String)

  func listCredentials() throws -> [CredentialFacts]
  /// If the card is full, the user gets one chance to make room.
  func provision(_ configuration: UUID, name: String) async throws -> CredentialFacts
  func delete(_ credential: CredentialReference) throws

  func enterWiredMode(using credential: CredentialReference) throws
  func transceive(_ command: [UInt8]) throws -> [UInt8]
  func endWiredMode() throws
  func endCardEmulation() throws
  /// With no scene, it throws `invalidView`.
  func perform(_ name: String, _ request: TransactionRequest, over scene: UIScene?) async throws
  func checkConfiguration() throws
  /// Ends a transaction at whatever stage it is. An invalid session has nothing left to end.
  func invalidateConfiguration(endingTransaction: Bool) throws

  func acquireAssertion() throws -> Int
  func holdsAssertion(_ assertion: Int) -> Bool
  func relinquishAssertion(_ assertion: Int) throws
  func releaseAssertion(_ assertion: Int)
}

/// A credential as an app passes it back: a snapshot.
package struct CredentialReference: Sendable {
  package let identifier: UUID
  package let isInstalled: Bool

  package init(identifier: UUID, isInstalled: Bool) {
    self.identifier = identifier
    self.isInstalled = isInstalled
  }
}

/// What an app asks the user to authorize.
package enum TransactionRequest: Sendable {
  case wired(CredentialReference, instance: [UInt8])
  case cardEmulation(CredentialReference)
  case cardEmulationOfCurrentCredential
}

/// The cases of Apple's `ErrorCode` that iOS still throws.
package enum CredentialFailure: Error, Sendable {
  case accessDenied
  case invalidSessionState
  case invalidCredentialState
  case credentialDoesNotExist
  case instanceDoesNotExist
  case sessionInvalidated
  case userCanceledAuthorization
  case commandNotSupported
  case network
  case resourceUnavailable
  case insufficientSpace
  case presentmentIntentAssertionTimeout
  case featureUnavailable
  case ineligible
  case invalidView
  case acquiredResourceRelinquished
  case conditionsNotSatisfied
  case invalidInput
  case invalidProductConfigID
  case internalError
}
