import TesseraLinks

/// What this framework asks of an app. Its methods, and those of a session, throw an `ErrorCode` where iOS would.
package protocol CredentialApp: AppLink {
  func isEligibleForCredentials() throws -> Bool
  /// The checks, the privacy sheet, and the user's consent on first use.
  func startCredentialSession() async throws -> any CredentialLink
  /// Asks the card each time.
  func securityDomainCounter(of credential: UUID) throws -> Int
}

/// What a ``CredentialSession`` holds of the phone.
package protocol CredentialLink: AnyObject, Sendable {
  var owner: any AppLink { get }
  var state: CredentialSession.State { get }

  /// Nil after the last one, or if the task is cancelled.
  func nextEvent() async -> CredentialSession.Event?
  func invalidate() throws
  /// The app has released its session object. Its events can still be read.
  func release()
  func secureElementInfo() throws -> (release: String, certificate: [UInt8], platform: String)

  func listCredentials() throws -> [Credential]
  /// If the card is full, the user gets one chance to make room.
  func provision(_ configuration: UUID, name: String) async throws -> Credential
  func delete(_ credential: Credential) throws

  func enterWiredMode(using credential: Credential) throws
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

/// What an app asks the user to authorize.
package enum TransactionRequest: Sendable {
  case wired(Credential, instance: Data)
  case cardEmulation(Credential)
  case cardEmulationOfCurrentCredential
}
