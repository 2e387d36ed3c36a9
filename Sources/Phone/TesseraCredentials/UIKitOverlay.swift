extension CredentialSession {
  /// Asks the user, then lets readers reach a credential for up to 60 seconds. It returns when emulation starts.
  public func performTransaction(
    using credential: Credential, over scene: UIScene, options: CardEmulationOptions = .init()
  ) async throws {
    try await link.perform("performTransaction()", .cardEmulation(credential), over: scene)
  }

  /// Asks the user, then moves the credential from wired mode to card emulation. Clear-on-reset memory survives.
  public func performCardEmulationTransactionWithCurrentCredential(
    over scene: UIScene, options: CardEmulationOptions = .init()
  ) async throws {
    let name = "performCardEmulationTransactionWithCurrentCredential()"
    try await link.perform(name, .cardEmulationOfCurrentCredential, over: scene)
  }

  /// Asks the user, gives an instance the authorization, and enters wired mode.
  public func performWiredTransaction(using credential: Credential, over scene: UIScene, instanceAID: Data) async throws
  {
    try await link.perform("performWiredTransaction()", .wired(credential, instance: instanceAID), over: scene)
  }

  /// Returns from card emulation to management.
  public func endCardEmulation() async throws { try link.endCardEmulation() }
}

/// Why the default contactless app was opened.
public enum CredentialSessionWindowSceneEvent: Hashable, Codable, CustomStringConvertible {
  /// The phone met a reader's field.
  case readerDetected
  /// The user pressed the side button twice.
  case presentation

  /// The case's name.
  public var description: String { self == .readerDetected ? "readerDetected" : "presentation" }

  package init(_ trigger: SceneTrigger) { self = trigger == .readerDetected ? .readerDetected : .presentation }
}

/// A scene delegate that hears why its running app was opened.
public protocol CredentialSessionWindowSceneDelegate {
  /// It is called on the main actor.
  func windowScene(
    _ windowScene: UIWindowScene, didReceiveCredentialSessionWindowSceneEvent event: CredentialSessionWindowSceneEvent)
}

extension UIScene.ConnectionOptions {
  /// The event that caused the scene to be made.
  @MainActor @preconcurrency public var credentialSessionEvent: CredentialSessionWindowSceneEvent? {
    credentialTrigger.map(CredentialSessionWindowSceneEvent.init)
  }
}
