import FoundationEssentials
import TesseraCredentials
import TesseraISO7816

typealias ErrorCode = CredentialSession.ErrorCode

extension CredentialSession.Event {
  fileprivate var summary: String {
    switch self {
    case .sessionInvalidated(let reason): "sessionInvalidated(\(reason))"
    case .credentialFinishedInstalling(let credential): "credentialFinishedInstalling(\"\(credential.name)\")"
    case .fieldStateChanged(let info): "fieldStateChanged(\(info))"
    case .connectivityEvent(let event):
      "connectivityEvent(\(event.instanceApplicationIdentifier.hex), \(event.data.hex))"
    case .cardEmulationTimeout, .presentmentIntentAssertionTimeout: "\(self)"
    }
  }
}

struct CredentialSessionState: Sendable {
  let app: AppID
  /// What the snapshots that it gives out ask for their live values.
  let client: any CredentialApp
  var mode: CredentialSession.State = .management
  var events: EventQueue<CredentialSession.Event> = EventQueue()
  /// The authorization that a transaction call is waiting for.
  var authorizationSheet: SheetID?
  var emulationSheet: SheetID?
  /// Whether the app has sent a command since it entered wired mode.
  var isTransceiving: Bool = false
  /// In this emulation: whether a reader has sent a command, and whether such a reader has left.
  var taps: (hasCommand: Bool, hasEnded: Bool) = (false, false)

  var isLive: Bool { mode != .invalid }

  var currentCredential: UUID? {
    switch mode {
    case .wired(let credential), .cardEmulation(let credential): credential.identifier
    case .management, .invalid: nil
    }
  }

  /// A transaction holds one while it asks the user, and while it emulates.
  var holdsInternalAssertion: Bool { authorizationSheet != nil || emulationSheet != nil }
}

/// The start and the end of a credential session.
extension PhoneState {
  /// The one session that is in wired mode or emulation.
  var sessionWithCard: Int? { credentialSessions.first { $0.value.currentCredential != nil }?.key }

  func liveCredentialSession(of app: AppID) -> Int? {
    credentialSessions.first { $0.value.app == app && $0.value.isLive }?.key
  }

  func live(_ id: Int) throws(ErrorCode) -> CredentialSessionState {
    guard let session = credentialSessions[id], session.isLive else { throw .sessionInvalidated }
    return session
  }

  func requireService() throws(ErrorCode) {
    guard !faults.isResourceBusy else {
      throw refuse(ErrorCode.resourceUnavailable, "the system's service is busy")
    }
  }

  mutating func isEligibleForCredentials(_ app: AppID) throws -> Bool {
    guard apps[app].entitlements.secureElementCredential else {
      throw crash(app, "it lacks the entitlement com.apple.developer.secure-element-credential")
    }
    try requireService()
    return settings.isEligible && settings.hasNFC
  }

  /// The session exists from here, so that a second start finds it while the first waits for the user.
  mutating func openCredentialSession(for app: AppID, as client: any CredentialApp) throws -> Int {
    guard try isEligibleForCredentials(app) else { throw ErrorCode.ineligible }
    guard apps[app].secureElementConsent != .refused else {
      throw refuse(ErrorCode.accessDenied, "the user has refused this app the Secure Element")
    }
    guard foregroundApp == app else {
      throw refuse(ErrorCode.resourceUnavailable, "the app is not in the foreground")
    }
    guard liveCredentialSession(of: app) == nil else {
      throw refuse(ErrorCode.resourceUnavailable, "the app already has a session")
    }
    let id: Int = newID()
    credentialSessions[id] = CredentialSessionState(app: app, client: client)
    apps[app].sessionEnd = nil
    return id
  }

  mutating func post(_ event: CredentialSession.Event, to id: Int) {
    guard let session = credentialSessions[id] else { return }
    note(session.app, "event \(event.summary)")
    credentialSessions[id]?.events.post(event, isLast: !session.isLive)
  }

  mutating func invalidate(_ id: Int, reason: ErrorCode, because cause: String) {
    guard let session = try? live(id) else { return }
    dismissAuthorization(of: id)
    for sheet in sheets.indices
    where sheets[sheet].app == session.app
      && [.privacy, .secureElementConsent, .storageFull].contains(sheets[sheet].kind)
    {
      close(sheet: sheet, .dismissed)
    }
    returnToManagement(id)
    if assertion?.session == id { endAssertion() }
    stop(.background(session: id))
    credentialSessions[id]?.mode = .invalid
    note(session.app, "the session is invalid: \(cause)")
    apps[session.app].sessionEnd = cause
    post(.sessionInvalidated(reason: reason), to: id)
  }

  mutating func invalidateCredentialSession(of app: AppID, reason: ErrorCode) {
    if let id = liveCredentialSession(of: app) { invalidate(id, reason: reason, because: "the system ended it") }
  }

  /// Coming back to the foreground does not stop it, and leaving again does not prolong it.
  mutating func startBackgroundTimer(of app: AppID) {
    guard let id = liveCredentialSession(of: app), !timers.contains(where: { $0.timer == .background(session: id) })
    else { return }
    let isTransceiving: Bool = credentialSessions[id]?.isTransceiving == true
    start(.background(session: id), after: isTransceiving ? Limit.transceivingInBackground : settings.backgroundDelay)
  }
}
