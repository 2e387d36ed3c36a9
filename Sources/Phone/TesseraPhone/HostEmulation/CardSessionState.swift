import TesseraCardSession
import TesseraISO7816

/// An event that the app has yet to take. A command becomes an object only then, since releasing that ends the emulation.
enum CardSessionEvent: Sendable {
  case ready(CardSession.Event)
  case command(number: Int, [UInt8])
}

struct CardSessionState: Sendable {
  let app: AppID
  let prefixes: [[UInt8]]
  var end: CardSession.Error?
  var events: EventQueue<CardSessionEvent> = EventQueue()
  var alertMessage: String = ""
  /// It is showing for as long as the session emulates.
  var emulationSheet: SheetID?
  var restartableAt: Duration = .zero

  /// What the reader last selected, if it was one of the app's AIDs.
  var selection: [UInt8]?
  /// Whether the app is owed a `readerDeselected` when the link drops.
  var isLinked: Bool = false
  /// The command that the reader is waiting on.
  var pendingCommand: Int?
}

/// The life of a `CardSession`.
extension PhoneState {
  /// A phone has at most one.
  var liveCardSession: Int? { cardSessions.first { $0.value.end == nil }?.key }
  var emulatingCardSession: Int? { cardSessions.first { $0.value.emulationSheet != nil }?.key }
  var supportsCardSession: Bool { settings.hasNFC && settings.supportsCardSession }

  /// Apple says that an app which checks this does not crash.
  func isEligibleForCardSession(_ app: AppID) -> Bool {
    guard let problem = hostEmulationProblem(app) else { return settings.isEligible }
    note(app, "isEligible is false: \(problem)")
    return false
  }

  /// Crashes where iOS does, and returns the app's AID prefixes.
  mutating func requireHostEmulationSupport(_ app: AppID) throws(TesseraError) -> [[UInt8]] {
    if let problem = hostEmulationProblem(app) { throw crash(app, problem) }
    return apps[app].entitlements.selectIdentifierPrefixes.compactMap { try? AID(hex: $0).bytes }
  }

  private func hostEmulationProblem(_ app: AppID) -> String? {
    let entitlements = apps[app].entitlements
    let key = "com.apple.developer.nfc.hce.iso7816.select-identifier-prefixes"
    guard supportsCardSession else { return "this phone does not support card sessions; check isSupported first" }
    guard entitlements.hce else { return "it lacks the entitlement com.apple.developer.nfc.hce" }
    guard !entitlements.selectIdentifierPrefixes.isEmpty else { return "it lacks the entitlement \(key)" }
    return entitlements.selectIdentifierPrefixes.first { (try? AID(hex: $0)) == nil }
      .map { "\"\($0.printable)\" in \(key) is not 5 to 16 bytes of hex" }
  }

  /// The four errors of `init()` and `startEmulation()`.
  func checkHostEmulation(for app: AppID) throws(CardSession.Error) {
    guard settings.isEligible else { throw .systemEligibilityFailed }
    guard apps[app].cardSessionConsent != .refused else { throw .accessNotAccepted }
    guard !faults.isRadioOff else { throw .radioDisabled }
    if let obstacle = obstacleToPresenting(app) { throw refuse(CardSession.Error.systemNotAvailable, obstacle) }
  }

  mutating func openCardSession(for app: AppID, prefixes: [[UInt8]]) throws(CardSession.Error) -> Int {
    guard apps[app].cardSessionConsent == .granted else { throw .accessNotAccepted }
    try checkHostEmulation(for: app)
    guard liveCardSession == nil else {
      throw refuse(CardSession.Error.systemNotAvailable, "another card session is alive")
    }
    let id: Int = newID()
    cardSessions[id] = CardSessionState(app: app, prefixes: prefixes)
    post(.sessionStarted, to: id)
    if isFieldPresent { post(.readerDetected, to: id) }
    return id
  }

  mutating func startEmulation(_ id: Int) throws(CardSession.Error) {
    guard let session = cardSessions[id], session.end == nil else { throw .invalidated }
    try checkHostEmulation(for: session.app)
    guard mode == .idle else {
      throw refuse(CardSession.Error.systemNotAvailable, "the phone is already in the mode \(mode)")
    }
    guard now >= max(session.restartableAt, hostEmulationAvailableAt) else {
      throw refuse(CardSession.Error.systemNotAvailable, "emulation is cooling down")
    }
    let sheet: SheetID = show(.emulation, for: session.app, text: session.alertMessage)
    cardSessions[id]?.emulationSheet = sheet
    let isInField: Bool = isFieldPresent
    cardSessions[id]?.isLinked = isInField
    start(.hostEmulation(session: id), after: Limit.emulation)
    reactToEmulationSheet()
  }

  mutating func stopEmulation(_ id: Int, showing outcome: Phone.Sheet.Outcome) {
    guard emulatingCardSession == id else { return }
    endEmulation(id, showing: outcome)
    cardSessions[id]?.restartableAt = now + settings.emulationCoolDown
    if settings.stopEmulationEndsSession { invalidateCardSession(id, reason: .emulationStopped) }
  }

  mutating func setAlertMessage(_ text: String, of id: Int) {
    cardSessions[id]?.alertMessage = text
    if let sheet = cardSessions[id]?.emulationSheet { sheets[sheet].text = text }
  }

  mutating func hostEmulationTimedOut(_ id: Int) {
    hostEmulationAvailableAt = now + settings.emulationCoolDown
    invalidateCardSession(id, reason: .maxSessionDurationReached)
  }

  mutating func invalidateCardSession(_ id: Int, reason: CardSession.Error) {
    guard liveCardSession == id else { return }
    endEmulation(id, showing: .dismissed)
    cardSessions[id]?.end = reason
    if let app = cardSessions[id]?.app, reason != .emulationStopped, reason != .invalidated {
      apps[app].lastError = "its CardSession ended with \(reason)"
    }
    post(.sessionInvalidated(reason: reason), to: id)
  }

  mutating func invalidateCardSession(of app: AppID, reason: CardSession.Error) {
    if let id = liveCardSession, cardSessions[id]?.app == app { invalidateCardSession(id, reason: reason) }
  }

  mutating func post(_ event: CardSession.Event, to id: Int) {
    guard let session = cardSessions[id] else { return }
    note(session.app, session.end.map { "event sessionInvalidated(\($0))" } ?? "event \(event)")
    cardSessions[id]?.events.post(.ready(event), isLast: session.end != nil)
  }

  /// The app cuts the reader off, so it is not told that the reader has gone.
  private mutating func endEmulation(_ id: Int, showing outcome: Phone.Sheet.Outcome) {
    if emulatingCardSession == id { departures += 1 }
    cardSessions[id]?.isLinked = false
    dropLink(of: id, because: "the app stopped emulating")
    close(sheet: cardSessions[id]?.emulationSheet.take(), outcome)
    stop(.hostEmulation(session: id))
  }
}
