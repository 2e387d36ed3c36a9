import TesseraCardSession
import TesseraCredentials
import TesseraLinks
import TesseraScenes

/// An app's place in the phone's list. Apps are never removed.
typealias AppID = Int

struct AppState: Sendable {
  let name: String
  /// How credentials know it, from one run to the next: its name, with a number if an earlier app has that name.
  let identity: String
  var entitlements: Phone.Entitlements
  var infoPlist: Phone.InfoPlist = Phone.InfoPlist()
  var secureElementConsent: Phone.App.Consent
  var cardSessionConsent: Phone.App.Consent
  var isRunning: Bool = false
  var quits: [Quit] = []
  var lastError: String?
  /// Why its latest credential session ended, if it has.
  var sessionEnd: String?
  var hasSceneDelegate: Bool = false
  var scene: UIWindowScene = UIWindowScene()
  var sceneEvents: SceneDelegateHolder = SceneDelegateHolder()
  var assertionHistory: AssertionHistory = AssertionHistory()

  /// Counts from 0.
  var launch: Int { quits.count }
}

extension PhoneState {
  mutating func addApp(named name: String, entitlements: Phone.Entitlements) -> AppID {
    var identity: String = name
    for number in 2... {
      guard apps.contains(where: { $0.identity == identity }) else { break }
      identity = "\(name) \(number)"
    }
    let saved = notes.consents[identity]
    apps.append(
      AppState(
        name: name, identity: identity, entitlements: entitlements,
        secureElementConsent: .init(answer: saved?.secureElement),
        cardSessionConsent: .init(answer: saved?.cardSession)))
    return apps.count - 1
  }

  /// - Parameter trigger: What launches the app, if it is not running.
  mutating func setForegroundApp(_ app: AppID?, launchedBy trigger: SceneTrigger? = nil) {
    guard app != foregroundApp else { return }
    if let old = exchange(&foregroundApp, with: app) { didEnterBackground(old) }
    guard let app else { return }
    if !exchange(&apps[app].isRunning, with: true) { connectScene(of: app, launchedBy: trigger) }
    callScene(of: app) { $0.sceneWillEnterForeground($1) }
    callScene(of: app) { $0.sceneDidBecomeActive($1) }
    note(app, "enters the foreground")
  }

  mutating func quit(_ app: AppID, _ quit: Quit) {
    if foregroundApp == app { setForegroundApp(nil) }
    note(app, "quits")
    invalidateCredentialSession(of: app, reason: .sessionInvalidated)
    if exchange(&apps[app].isRunning, with: false) { callScene(of: app) { $0.sceneDidDisconnect($1) } }
    apps[app].quits.append(quit)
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
    if let reader = tagSession?.app { return "\(apps[reader].name) has a reader session" }
    return presentingApps.first { $0 != app }.map { "\(apps[$0].name) is presenting" }
  }

  mutating func openDefaultApp(for trigger: SceneTrigger) {
    if trigger == .presentation { note(nil, "the user presses the side button twice") }
    guard let app = defaultApp else { return }
    if let presenter = presentingApps.first ?? tagSession?.app {
      return note(nil, "the default app stays shut: \(apps[presenter].name) is presenting")
    }
    let wasRunning = apps[app].isRunning
    setForegroundApp(app, launchedBy: trigger)
    if wasRunning { sendSceneEvent(trigger, to: app) }
    note(app, "scene event \(trigger)")
  }

  private mutating func didEnterBackground(_ app: AppID) {
    note(app, "enters the background")
    callScene(of: app) { $0.sceneWillResignActive($1) }
    callScene(of: app) { $0.sceneDidEnterBackground($1) }
    if tagSession?.app == app {
      endTagSession(.terminatedUnexpectedly, showing: .interrupted, because: "the app left the foreground")
    }
    for id in sheets.indices where sheets[id].app == app && sheets[id].kind != .emulation {
      close(sheet: id, .dismissed)
    }
    startBackgroundTimer(of: app)
    invalidateCardSession(of: app, reason: .invalidated)
    if nfcAssertion?.app == app { endNFCAssertion() }
  }
}
