import TesseraScenes

/// An app's place in the phone's list. Apps are never removed.
typealias AppID = Int

struct AppState: Sendable {
  let name: String
  /// How credentials know it, from one run to the next: its name, with a number if an earlier app has that name.
  let identity: String
  var entitlements: Phone.Entitlements
  var secureElementConsent: Phone.App.Consent = .notAsked
  var cardSessionConsent: Phone.App.Consent = .notAsked
  var isRunning: Bool = false
  var scene: UIWindowScene = UIWindowScene()
  let sceneEvents: SceneDelegateHolder = SceneDelegateHolder()
  var assertionHistory: AssertionHistory = AssertionHistory()
}

@MainActor final class SceneDelegateHolder {
  var delegate: (any UISceneDelegate)?

  nonisolated init() {}
}

/// An event for the default contactless app. It is delivered on the main actor, after the phone's lock is released.
struct SceneEvent: Sendable {
  let trigger: _SceneTrigger
  let recipient: AppID
  /// As it was before the event.
  let app: AppState

  @MainActor func deliver(through engine: PhoneEngine) async {
    await Phone.App(engine: engine, id: recipient).run { callDelegate() }
  }

  @MainActor private func callDelegate() {
    let (delegate, entitlements): ((any UISceneDelegate)?, Phone.Entitlements) = (
      app.sceneEvents.delegate, app.entitlements
    )
    guard app.isRunning else {
      let options: UIScene.ConnectionOptions = UIScene.ConnectionOptions(
        credentialTrigger: entitlements.credentialDefaultApp ? trigger : nil,
        nfcTrigger: entitlements.hceDefaultApp ? trigger : nil)
      delegate?.scene(app.scene, willConnectTo: UISceneSession(), options: options)
      return
    }
    if entitlements.credentialDefaultApp {
      (delegate as? any _CredentialSceneEventReceiver)?._receiveCredentialEvent(trigger, in: app.scene)
    }
    if entitlements.hceDefaultApp {
      (delegate as? any _NFCSceneEventReceiver)?._receiveNFCEvent(trigger, in: app.scene)
    }
  }
}

extension PhoneState {
  mutating func addApp(named name: String, entitlements: Phone.Entitlements) -> AppID {
    var identity: String = name
    for number in 2... {
      guard apps.contains(where: { $0.identity == identity }) else { break }
      identity = "\(name) \(number)"
    }
    apps.append(AppState(name: name, identity: identity, entitlements: entitlements))
    return apps.count - 1
  }

  mutating func setForegroundApp(_ app: AppID?) {
    guard app != foregroundApp else { return }
    if let old = exchange(&foregroundApp, with: app) { didEnterBackground(old) }
    guard let app else { return }
    apps[app].isRunning = true
    note(app, "enters the foreground")
  }

  mutating func quit(_ app: AppID) {
    if foregroundApp == app { setForegroundApp(nil) }
    note(app, "quits")
    invalidateCredentialSession(of: app, reason: .sessionInvalidated)
    apps[app].isRunning = false
    apps[app].scene = UIWindowScene()
  }

  /// The apps that hold an assertion of either framework, their own or a transaction's, or that emulate a card.
  var presentingApps: [AppID] {
    credentialSessions.values.filter(\.holdsInternalAssertion).map(\.app)
      + [assertion?.app, nfcAssertion?.app, emulatingCardSession.flatMap { cardSessions[$0]?.app }].compactMap { $0 }
  }

  /// Why an app cannot start to present now, if it cannot.
  func obstacleToPresenting(_ app: AppID) -> String? {
    if faults.isResourceBusy { return "the system's service is busy" }
    if foregroundApp != app { return "\(apps[app].name) is not in the foreground" }
    return presentingApps.first { $0 != app }.map { "\(apps[$0].name) is presenting" }
  }

  mutating func openDefaultApp(for trigger: _SceneTrigger) -> SceneEvent? {
    if trigger == .presentation { note(nil, "the user presses the side button twice") }
    guard let app = defaultApp else { return nil }
    if let presenter = presentingApps.first {
      note(nil, "the default app stays shut: \(apps[presenter].name) is presenting")
      return nil
    }
    let event: SceneEvent = SceneEvent(trigger: trigger, recipient: app, app: apps[app])
    setForegroundApp(app)
    note(app, "scene event \(trigger)")
    return event
  }

  private mutating func didEnterBackground(_ app: AppID) {
    note(app, "enters the background")
    for id in sheets.indices where sheets[id].app == app && sheets[id].kind != .emulation {
      close(sheet: id, .dismissed)
    }
    startBackgroundTimer(of: app)
    invalidateCardSession(of: app, reason: .invalidated)
    if nfcAssertion?.app == app { endNFCAssertion() }
  }
}
