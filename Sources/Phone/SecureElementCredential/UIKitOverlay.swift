internal import TesseraLinks

extension CredentialSession {
  /// Asks the user, then lets readers reach a credential for up to 60 seconds. It returns when emulation starts.
  public func performTransaction(
    using credential: Credential, over scene: UIScene, options: CardEmulationOptions = .init()
  )
    async throws
  {
    try await call { try await $0.perform("performTransaction()", .cardEmulation(credential.reference), over: scene) }
  }

  /// Asks the user, then moves the credential from wired mode to card emulation. Clear-on-reset memory survives.
  public func performCardEmulationTransactionWithCurrentCredential(
    over scene: UIScene, options: CardEmulationOptions = .init()
  )
    async throws
  {
    let name: String = "performCardEmulationTransactionWithCurrentCredential()"
    try await call { try await $0.perform(name, .cardEmulationOfCurrentCredential, over: scene) }
  }

  /// Asks the user, gives an instance the authorization, and enters wired mode.
  public func performWiredTransaction(using credential: Credential, over scene: UIScene, instanceAID: Data) async throws
  {
    let request: TransactionRequest = .wired(credential.reference, instance: [UInt8](instanceAID))
    try await call { try await $0.perform("performWiredTransaction()", request, over: scene) }
  }

  /// Returns from card emulation to management.
  public func endCardEmulation() async throws {
    try await call { try $0.endCardEmulation() }
  }
}

/// Why the default contactless app was opened.
public enum CredentialSessionWindowSceneEvent: Hashable, Codable, CustomStringConvertible {
  /// The phone met a reader's field.
  case readerDetected
  /// The user pressed the side button twice.
  case presentation

  /// The case's name.
  public var description: String { self == .readerDetected ? "readerDetected" : "presentation" }

  fileprivate init(_ trigger: _SceneTrigger) { self = trigger == .readerDetected ? .readerDetected : .presentation }
}

/// A scene delegate that hears why its running app was opened.
public protocol CredentialSessionWindowSceneDelegate: _CredentialSceneEventReceiver {
  /// It is called on the main actor.
  func windowScene(
    _ windowScene: UIWindowScene, didReceiveCredentialSessionWindowSceneEvent event: CredentialSessionWindowSceneEvent)
}

extension CredentialSessionWindowSceneDelegate {
  /// Not for apps.
  public func _receiveCredentialEvent(_ trigger: _SceneTrigger, in scene: UIWindowScene) {
    windowScene(scene, didReceiveCredentialSessionWindowSceneEvent: .init(trigger))
  }
}

extension UIScene.ConnectionOptions {
  /// The event that caused the scene to be made.
  @MainActor @preconcurrency public var credentialSessionEvent: CredentialSessionWindowSceneEvent? {
    credentialTrigger.map(CredentialSessionWindowSceneEvent.init)
  }
}
