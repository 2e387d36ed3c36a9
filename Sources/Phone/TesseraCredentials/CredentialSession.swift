import TesseraLinks
@_exported import TesseraScenes

/// An app's access to its credentials in the Secure Element of a simulated phone.
public actor CredentialSession: Equatable {
  /// Nil for an empty session.
  private nonisolated let started: (any CredentialLink)?

  /// An empty session, which is invalid. Use ``startSession()``.
  public init() { started = nil }

  private init(link: any CredentialLink) { started = link }

  deinit { started?.release() }

  /// Whether the two are the same session.
  public static func == (lhs: CredentialSession, rhs: CredentialSession) -> Bool { lhs === rhs }

  /// Whether the phone and its user can use the service.
  public static var isEligible: Bool {
    get async throws { try CurrentApp<any CredentialApp>.starting().isEligibleForCredentials() }
  }

  /// Starts the app's one session, in the management state.
  public static func startSession() async throws -> CredentialSession {
    CredentialSession(link: try await CurrentApp<any CredentialApp>.starting().startCredentialSession())
  }

  /// Ends the session for good.
  public func invalidate() async throws { try started?.invalidate() }

  /// What the session is doing.
  public var state: State {
    get async { started?.state ?? .invalid }
  }

  /// The session's events, from its start. Each goes to one reader, and the stream ends with the session.
  public var eventStream: AsyncStream<Event> {
    get async { AsyncStream { [started] in await started?.nextEvent() } }
  }

  /// Facts about the chip.
  public nonisolated var secureElementInfo: SecureElementInfo {
    get async throws {
      let info = try link.secureElementInfo()
      return SecureElementInfo(
        hardwareReleaseVersionInfo: info.release, secureElementPlatformSigningCertificate: Data(info.certificate),
        platformIdentifier: info.platform)
    }
  }

  /// Snapshots of the app's credentials, in random order.
  public func listCredentials() async throws -> [Credential] { try link.listCredentials() }

  /// Starts to install a product. The credential that it returns is still pending.
  public func provisionCredential(configurationUUID: UUID, name: String) async throws -> Credential {
    try await link.provision(configurationUUID, name: name)
  }

  /// Removes a credential from the Secure Element.
  public func deleteCredential(_ credential: Credential) async throws { try link.delete(credential) }

  /// Connects the app to a credential that it owns, for maintenance.
  public func enterWiredMode(using credential: Credential) async throws { try link.enterWiredMode(using: credential) }

  /// Sends a command to the current credential, and returns the response with its status word.
  public func transceive(_ data: Data) async throws -> Data { Data(try link.transceive([UInt8](data))) }

  /// Returns from wired mode to management.
  public func endWiredMode() async throws { try link.endWiredMode() }

  /// Keeps the default contactless app, and other apps, from stepping in.
  public func acquirePresentmentAssertion() async throws -> sending PresentmentIntentAssertion {
    try PresentmentIntentAssertion(link: link, id: link.acquireAssertion())
  }

  nonisolated var link: any CredentialLink {
    get throws(ErrorCode) {
      guard let started else { throw .sessionInvalidated }
      return started
    }
  }
}
