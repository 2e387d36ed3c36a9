import TesseraScenes

@MainActor final class SceneDelegateHolder {
  var delegate: (any UISceneDelegate)?

  nonisolated init() {}
}

/// A call that an app's scene delegate is owed. They are made in order on the main actor, with the phone's lock released.
struct SceneCall: Sendable {
  enum Kind: Sendable {
    case willConnect(_SceneTrigger?)
    case willEnterForeground
    case didBecomeActive
    case event(_SceneTrigger)
    case willResignActive
    case didEnterBackground
    case didDisconnect
  }

  let kind: Kind
  let recipient: AppID
  /// As it was at that moment.
  let app: AppState

  @MainActor func make() {
    let (delegate, entitlements, scene) = (app.sceneEvents.delegate, app.entitlements, app.scene)
    switch kind {
    case .willConnect(let trigger):
      let options = UIScene.ConnectionOptions(
        credentialTrigger: entitlements.credentialDefaultApp ? trigger : nil,
        nfcTrigger: entitlements.hceDefaultApp ? trigger : nil)
      delegate?.scene(scene, willConnectTo: UISceneSession(), options: options)
    case .willEnterForeground: delegate?.sceneWillEnterForeground(scene)
    case .didBecomeActive: delegate?.sceneDidBecomeActive(scene)
    case .event(let trigger):
      if entitlements.credentialDefaultApp {
        (delegate as? any _CredentialSceneEventReceiver)?._receiveCredentialEvent(trigger, in: scene)
      }
      if entitlements.hceDefaultApp { (delegate as? any _NFCSceneEventReceiver)?._receiveNFCEvent(trigger, in: scene) }
    case .willResignActive: delegate?.sceneWillResignActive(scene)
    case .didEnterBackground: delegate?.sceneDidEnterBackground(scene)
    case .didDisconnect: delegate?.sceneDidDisconnect(scene)
    }
  }
}

extension PhoneState {
  mutating func callScene(of app: AppID, _ kinds: SceneCall.Kind...) {
    guard apps[app].hasSceneDelegate else { return }
    sceneCalls += kinds.map { SceneCall(kind: $0, recipient: app, app: apps[app]) }
    sceneCallsUnderWay += kinds.count
  }
}

extension PhoneEngine {
  /// Returns once every call that is owed has been made.
  func makeSceneCalls() async {
    guard update({ $0.sceneCallsUnderWay > 0 }) else { return }
    await MainActor.run {
      while let call = update({ $0.sceneCalls.popFirst() }) {
        Phone.App(engine: self, id: call.recipient, launch: call.app.launch).bind { call.make() }
        update { $0.sceneCallsUnderWay -= 1 }
      }
    }
  }

  /// For a change that cannot wait for them.
  func startSceneCalls() {
    if update({ !$0.sceneCalls.isEmpty }) { Task.detached { await self.makeSceneCalls() } }
  }
}
