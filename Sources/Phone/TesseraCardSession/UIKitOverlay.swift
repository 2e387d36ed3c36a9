/// Why the default contactless app was opened.
public enum NFCWindowSceneEvent: Hashable, Codable, CustomStringConvertible {
  /// The phone met a reader's field.
  case readerDetected
  /// The user pressed the side button twice.
  case presentation

  /// The case's name.
  public var description: String { self == .readerDetected ? "readerDetected" : "presentation" }

  fileprivate init(_ trigger: _SceneTrigger) { self = trigger == .readerDetected ? .readerDetected : .presentation }
}

/// A scene delegate that hears why its running app was opened.
public protocol NFCWindowSceneDelegate: _NFCSceneEventReceiver {
  /// It is called on the main actor.
  func windowScene(_ windowScene: UIWindowScene, didReceiveNFCWindowSceneEvent event: NFCWindowSceneEvent)
}

extension NFCWindowSceneDelegate {
  /// Not for apps.
  public func _receiveNFCEvent(_ trigger: _SceneTrigger, in scene: UIWindowScene) {
    windowScene(scene, didReceiveNFCWindowSceneEvent: .init(trigger))
  }
}

extension UIScene.ConnectionOptions {
  /// The event that caused the scene to be made.
  @MainActor @preconcurrency public var nfcEvent: NFCWindowSceneEvent? { nfcTrigger.map(NFCWindowSceneEvent.init) }
}
