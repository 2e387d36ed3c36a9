internal import TesseraLinks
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
    get async throws { try await translating { try CurrentApp.starting().isEligibleForCredentials() } }
  }

  /// Starts the app's one session, in the management state.
  public static func startSession() async throws -> CredentialSession {
    CredentialSession(link: try await translating { try await CurrentApp.starting().startCredentialSession() })
  }

  /// Ends the session for good.
  public func invalidate() async throws {
    try await translating { try started?.invalidate() }
  }

  /// What the session is doing.
  public var state: State {
    get async { started.map { State($0.mode, app: $0.owner) } ?? .invalid }
  }

  /// The session's events, from its start. Each goes to one reader, and the stream ends with the session.
  public var eventStream: AsyncStream<Event> {
    get async {
      AsyncStream { [started] in
        guard let started, let event = await started.nextEvent() else { return nil }
        return Event(event, app: started.owner)
      }
    }
  }

  /// Facts about the chip.
  public nonisolated var secureElementInfo: SecureElementInfo {
    get async throws {
      let info: (release: String, certificate: [UInt8], platform: String) = try await call {
        try $0.secureElementInfo()
      }
      return SecureElementInfo(
        hardwareReleaseVersionInfo: info.release, secureElementPlatformSigningCertificate: Data(info.certificate),
        platformIdentifier: info.platform)
    }
  }

  /// Snapshots of the app's credentials, in random order.
  public func listCredentials() async throws -> [Credential] {
    try await call { link in try link.listCredentials().map { Credential($0, app: link.owner) } }
  }

  /// Starts to install a product. The credential that it returns is still pending.
  public func provisionCredential(configurationUUID: UUID, name: String) async throws -> Credential {
    try await call { Credential(try await $0.provision(configurationUUID, name: name), app: $0.owner) }
  }

  /// Removes a credential from the Secure Element.
  public func deleteCredential(_ credential: Credential) async throws {
    try await call { try $0.delete(credential.reference) }
  }

  /// Connects the app to a credential that it owns, for maintenance.
  public func enterWiredMode(using credential: Credential) async throws {
    try await call { try $0.enterWiredMode(using: credential.reference) }
  }

  /// Sends a command to the current credential, and returns the response with its status word.
  public func transceive(_ data: Data) async throws -> Data {
    Data(try await call { try $0.transceive([UInt8](data)) })
  }

  /// Returns from wired mode to management.
  public func endWiredMode() async throws {
    try await call { try $0.endWiredMode() }
  }

  /// Keeps the default contactless app, and other apps, from stepping in.
  public func acquirePresentmentAssertion() async throws -> sending PresentmentIntentAssertion {
    let (link, id): (any CredentialLink, Int) = try await call { ($0, try $0.acquireAssertion()) }
    return PresentmentIntentAssertion(link: link, id: id)
  }

  nonisolated func call<Value: Sendable>(_ body: (any CredentialLink) async throws -> Value) async throws -> Value {
    guard let started else { throw ErrorCode.sessionInvalidated }
    return try await translating { try await body(started) }
  }
}
