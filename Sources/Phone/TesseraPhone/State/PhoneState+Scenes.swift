import TesseraCardSession
import TesseraCredentials
import TesseraScenes

@MainActor final class SceneDelegateHolder {
  var delegate: (any UISceneDelegate)?

  nonisolated init() {}
}

/// A call that an app's scene delegate is owed. They are made in order on the main actor, with the phone's lock released.
struct SceneCall: Sendable {
  typealias Body = @MainActor @Sendable (any UISceneDelegate, UIWindowScene) -> Void

  let recipient: AppID
  /// As it was at that moment.
  let app: AppState
  let body: Body
}

extension PhoneState {
  mutating func callScene(of app: AppID, _ body: @escaping SceneCall.Body) {
    if apps[app].hasSceneDelegate { sceneCalls.append(SceneCall(recipient: app, app: apps[app], body: body)) }
  }

  /// Tells an app that is being launched why, in each framework for which it may be the default app.
  mutating func connectScene(of app: AppID, launchedBy trigger: SceneTrigger?) {
    callScene(of: app) { [entitlements = apps[app].entitlements] delegate, scene in
      let options = UIScene.ConnectionOptions(
        credentialTrigger: entitlements.credentialDefaultApp ? trigger : nil,
        nfcTrigger: entitlements.hceDefaultApp ? trigger : nil)
      delegate.scene(scene, willConnectTo: UISceneSession(), options: options)
    }
  }

  /// The same, for an app that is running.
  mutating func sendSceneEvent(_ trigger: SceneTrigger, to app: AppID) {
    callScene(of: app) { [entitlements = apps[app].entitlements] delegate, scene in
      if entitlements.credentialDefaultApp {
        (delegate as? any CredentialSessionWindowSceneDelegate)?
          .windowScene(scene, didReceiveCredentialSessionWindowSceneEvent: .init(trigger))
      }
      if entitlements.hceDefaultApp {
        (delegate as? any NFCWindowSceneDelegate)?.windowScene(scene, didReceiveNFCWindowSceneEvent: .init(trigger))
      }
    }
  }
}

extension PhoneEngine {
  /// Returns once every call that is owed has been made.
  func makeSceneCalls() async {
    guard update({ !$0.sceneCalls.isEmpty }) else { return }
    await MainActor.run {
      while let call = update({ $0.sceneCalls.first }) {
        Phone.App(engine: self, id: call.recipient, launch: call.app.launch).bind {
          if let delegate = call.app.sceneEvents.delegate { call.body(delegate, call.app.scene) }
        }
        update { $0.sceneCalls.removeFirst() }
      }
    }
  }

  /// For a change that cannot wait for them.
  func startSceneCalls() {
    if update({ !$0.sceneCalls.isEmpty }) { Task.detached { await self.makeSceneCalls() } }
  }
}
