// The few UIKit names that the signatures of Apple's two card frameworks need. This module is not called UIKit, since
// that would turn `canImport(UIKit)` on for other code.

/// What opened the default contactless app.
package enum SceneTrigger: Sendable {
  case readerDetected
  case presentation
}

/// A stand-in for one instance of an app's user interface. A test gets one from its app, as `app.scene`.
@MainActor public class UIScene {
  /// Why a scene is being connected.
  @MainActor public final class ConnectionOptions {
    package let credentialTrigger: SceneTrigger?
    package let nfcTrigger: SceneTrigger?

    package init(credentialTrigger: SceneTrigger?, nfcTrigger: SceneTrigger?) {
      self.credentialTrigger = credentialTrigger
      self.nfcTrigger = nfcTrigger
    }
  }

  package nonisolated init() {}
}

/// A stand-in for a scene that has windows.
@MainActor public final class UIWindowScene: UIScene {
  package nonisolated override init() {}
}

/// A stand-in for the information about a scene.
@MainActor public final class UISceneSession {
  package init() {}
}

/// A stand-in for the object that responds to a scene's life cycle.
@MainActor public protocol UISceneDelegate: AnyObject {
  /// The system has made a scene for the app. `connectionOptions` holds the event that caused it.
  func scene(
    _ scene: UIScene, willConnectTo session: UISceneSession, options connectionOptions: UIScene.ConnectionOptions)
  /// The scene is about to be shown.
  func sceneWillEnterForeground(_ scene: UIScene)
  /// The scene is in the foreground.
  func sceneDidBecomeActive(_ scene: UIScene)
  /// The scene is about to leave the foreground.
  func sceneWillResignActive(_ scene: UIScene)
  /// The scene is in the background.
  func sceneDidEnterBackground(_ scene: UIScene)
  /// The app has quit, and the scene is gone.
  func sceneDidDisconnect(_ scene: UIScene)
}

extension UISceneDelegate {
  /// Does nothing.
  public func scene(
    _ scene: UIScene, willConnectTo session: UISceneSession, options connectionOptions: UIScene.ConnectionOptions
  ) {}

  /// Does nothing.
  public func sceneWillEnterForeground(_ scene: UIScene) {}

  /// Does nothing.
  public func sceneDidBecomeActive(_ scene: UIScene) {}

  /// Does nothing.
  public func sceneWillResignActive(_ scene: UIScene) {}

  /// Does nothing.
  public func sceneDidEnterBackground(_ scene: UIScene) {}

  /// Does nothing.
  public func sceneDidDisconnect(_ scene: UIScene) {}
}

/// A stand-in for the delegate of a window scene.
@MainActor public protocol UIWindowSceneDelegate: UISceneDelegate {}
