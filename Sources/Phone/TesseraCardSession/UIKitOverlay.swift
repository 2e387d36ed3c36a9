/// Why the default contactless app was opened.
public enum NFCWindowSceneEvent: Hashable, Codable, CustomStringConvertible {
  /// The phone met a reader's field.
  case readerDetected
  /// The user pressed the side button twice.
  case presentation

  /// The case's name.
  public var description: String { self == .readerDetected ? "readerDetected" : "presentation" }

  package init(_ trigger: SceneTrigger) { self = trigger == .readerDetected ? .readerDetected : .presentation }
}

/// A scene delegate that hears why its running app was opened.
public protocol NFCWindowSceneDelegate {
  /// It is called on the main actor.
  func windowScene(_ windowScene: UIWindowScene, didReceiveNFCWindowSceneEvent event: NFCWindowSceneEvent)
}

extension UIScene.ConnectionOptions {
  /// The event that caused the scene to be made.
  @MainActor @preconcurrency public var nfcEvent: NFCWindowSceneEvent? { nfcTrigger.map(NFCWindowSceneEvent.init) }
}
