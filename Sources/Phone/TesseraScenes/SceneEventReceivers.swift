// Not for apps. Each framework's scene delegate protocol refines one of these and implements it, which lets the phone
// call a delegate without importing either framework.

/// What opened the default contactless app.
public enum _SceneTrigger: Sendable {
  /// The phone met a reader's field.
  case readerDetected
  /// The user pressed the side button twice.
  case presentation
}

/// The base of `CredentialSessionWindowSceneDelegate`.
public protocol _CredentialSceneEventReceiver {
  /// Passes an event on to the delegate's own method.
  func _receiveCredentialEvent(_ trigger: _SceneTrigger, in scene: UIWindowScene)
}

/// The base of `NFCWindowSceneDelegate`.
public protocol _NFCSceneEventReceiver {
  /// Passes an event on to the delegate's own method.
  func _receiveNFCEvent(_ trigger: _SceneTrigger, in scene: UIWindowScene)
}
