import FoundationEssentials
import TesseraCredentials
import TesseraISO7816
import TesseraRuntime
import TesseraScenes

/// Wired mode and card emulation.
extension PhoneState {
  /// A sheet, and the credential that it names.
  typealias Authorization = (sheet: SheetID, credential: UUID)
  private typealias Usable = (credential: Phone.StoredCredential, contents: Phone.StoredCredential.Contents)

  /// Applies Apple's rule that three errors of these calls end the mode, and that the others leave it.
  mutating func changingMode<Value>(_ id: Int, _ body: (inout PhoneState) throws -> Value) throws -> Value {
    do {
      return try body(&self)
    } catch let failure as ErrorCode
      where [.resourceUnavailable, .userCanceledAuthorization, .acquiredResourceRelinquished].contains(failure)
    {
      returnToManagement(id)
      throw failure
    }
  }

  mutating func enterMaintenance(_ id: Int, using reference: Credential) throws {
    let app: AppID = try live(id).app
    let usable: Usable = try usable(reference, by: app)
    guard usable.credential.owner == apps[app].identity else {
      throw refuse(ErrorCode.accessDenied, "maintenance is for the owner")
    }
    if let other = presentingApps.first(where: { $0 != app }) {
      throw refuse(ErrorCode.resourceUnavailable, "\(apps[other].name) is presenting")
    }
    try requireCard(for: id)
    try enterWiredMode(id, usable, authorizing: nil)
  }

  /// Checks a transaction, and asks the user.
  mutating func beginTransaction(_ id: Int, _ request: TransactionRequest, over scene: UIScene?) throws -> Authorization
  {
    let (app, credential): (AppID, Phone.StoredCredential) = try (
      live(id).app, check(request, in: id, over: scene).credential
    )
    guard credentialSessions[id]?.authorizationSheet == nil else {
      throw refuse(ErrorCode.resourceUnavailable, "another transaction is waiting for the user")
    }
    guard assertion == nil else {
      throw refuse(
        ErrorCode.resourceUnavailable, "a transaction takes its own assertion: relinquish the app's first")
    }
    let sheet: SheetID = show(.authorization, for: app, text: credential.name)
    credentialSessions[id]?.authorizationSheet = sheet
    return (sheet, credential.identifier)
  }

  /// Anything may have changed while the sheet was showing, so the transaction is checked again.
  mutating func completeTransaction(
    _ id: Int, _ request: TransactionRequest, over scene: UIScene?, after asked: Authorization
  ) throws {
    let (session, sheet): (CredentialSessionState, SheetID) = (try live(id), asked.sheet)
    guard session.authorizationSheet == sheet else { throw ErrorCode.userCanceledAuthorization }
    credentialSessions[id]?.authorizationSheet = nil
    guard sheets[sheet].outcome == .approved else { throw ErrorCode.userCanceledAuthorization }
    let usable: Usable = try check(request, in: id, over: scene)
    guard usable.credential.identifier == asked.credential else {
      throw refuse(
        ErrorCode.invalidSessionState, "the current credential is no longer the one that the user approved")
    }
    if case .wired(_, let instance) = request {
      try enterWiredMode(id, usable, authorizing: AID(bytes: [UInt8](instance)))
    } else {
      enterCardEmulation(id, usable, session)
    }
    billableEvents.append(
      Phone.BillableEvent(app: apps[session.app].name, credential: usable.credential.identifier, mode: mode))
    reactToEmulationSheet()
  }

  mutating func transceive(_ id: Int, _ command: [UInt8]) throws -> [UInt8] {
    guard case .wired = try live(id).mode else { throw ErrorCode.invalidSessionState }
    try requireService()
    if exchange(&faults.reclaimsCard, with: false) { throw ErrorCode.acquiredResourceRelinquished }
    guard CommandHeader(parsing: command.span)?.cla.isValid == true else {
      throw refuse(ErrorCode.commandNotSupported, "the command is malformed, or its class is reserved")
    }
    credentialSessions[id]?.isTransceiving = true
    start(.wiredIdle(session: id), after: Limit.wiredIdle)
    return try sendWired(command, in: id).bytes
  }

  mutating func end(_ mode: Phone.Mode, of id: Int) throws(ErrorCode) {
    guard try live(id).currentCredential != nil, self.mode == mode else { throw .invalidSessionState }
    returnToManagement(id)
  }

  mutating func dismissAuthorization(of id: Int) {
    close(sheet: credentialSessions[id]?.authorizationSheet.take(), .dismissed)
  }

  mutating func returnToManagement(_ id: Int) {
    guard let session = credentialSessions[id], session.currentCredential != nil else { return }
    switchCard(to: nil, for: id)
    credentialSessions[id]?.mode = .management
    note(session.app, "the session is in management")
  }

  mutating func cardEmulationTimedOut(_ id: Int) {
    returnToManagement(id)
    if assertion?.session == id { endAssertion() }
    post(.cardEmulationTimeout, to: id)
  }

  mutating func credentialFieldChanged() {
    guard mode == .cardEmulation, let id = sessionWithCard else { return }
    // If a deselect is torn, the card has reset, which leaves nothing selected either.
    if !isFieldPresent {
      try? card.loseField()
      let hasCommand = credentialSessions[id]?.taps.hasCommand == true
      credentialSessions[id]?.taps.hasEnded = hasCommand
    }
    deliverConnectivityEvents()
    post(.fieldStateChanged(info: isFieldPresent ? .fieldPresent : .fieldAbsent), to: id)
  }

  /// Apple delivers them only during card emulation.
  mutating func deliverConnectivityEvents() {
    let events: [(instance: AID, data: [UInt8])] = card.configure { $0.takeConnectivityEvents() }
    guard mode == .cardEmulation, let id = sessionWithCard else { return }
    for event in events {
      post(.connectivityEvent(.init(instance: Data(event.instance.bytes), data: Data(event.data))), to: id)
    }
  }

  private func usable(_ reference: Credential, by app: AppID) throws(ErrorCode) -> Usable {
    let credential: Phone.StoredCredential = try credential(reference.identifier, for: app)
    guard let contents = credential.contents else { throw .invalidCredentialState }
    guard case .installed = reference.state else {
      throw refuse(
        ErrorCode.invalidCredentialState, "this snapshot is from before the installation: list again")
    }
    return (credential, contents)
  }

  private func check(_ request: TransactionRequest, in id: Int, over scene: UIScene?) throws(ErrorCode)
    -> Usable
  {
    let session: CredentialSessionState = try live(id)
    let usable: Usable
    switch (request, session.mode) {
    case (.wired(let reference, let instance), _):
      usable = try self.usable(reference, by: session.app)
      guard usable.contents.instances.contains(where: { Data($0.aid.bytes) == instance }) else {
        throw .instanceDoesNotExist
      }
    case (.cardEmulation(let reference), .management), (.cardEmulation(let reference), .wired),
      (.cardEmulationOfCurrentCredential, .wired(let reference)):
      usable = try self.usable(reference, by: session.app)
    default: throw .invalidSessionState
    }
    guard scene === apps[session.app].scene else {
      throw refuse(ErrorCode.invalidView, "the scene is not the app's")
    }
    if let obstacle = obstacleToPresenting(session.app) {
      throw refuse(ErrorCode.resourceUnavailable, obstacle)
    }
    try requireCard(for: id)
    if case .wired = request { return usable }
    guard !faults.isRadioOff else { throw refuse(ErrorCode.resourceUnavailable, "the radio is off") }
    return usable
  }

  private func requireCard(for id: Int) throws(ErrorCode) {
    try requireService()
    guard sessionWithCard ?? id == id, emulatingCardSession == nil else {
      throw refuse(ErrorCode.resourceUnavailable, "another session is using the card or the antenna")
    }
  }

  private mutating func enterWiredMode(_ id: Int, _ usable: Usable, authorizing aid: AID?) throws(ErrorCode) {
    let session = try live(id)
    let isOwner = apps[session.app].identity == usable.credential.owner
    switchCard(to: usable.contents.wiredExposure(authorizing: aid, showingDomain: isOwner), for: id)
    credentialSessions[id]?.mode = .wired(credential: usable.credential.snapshot(for: session.client))
    note(session.app, "the session is wired to \"\(usable.credential.name)\"")
    start(.wiredIdle(session: id), after: Limit.wiredIdle)
    guard settings.selectsOnEnteringWiredMode, let target = aid ?? usable.contents.instances.first?.aid else { return }
    _ = try sendWired(CommandAPDU.select(target).bytes, in: id)
  }

  private mutating func enterCardEmulation(_ id: Int, _ usable: Usable, _ session: CredentialSessionState) {
    switchCard(to: usable.contents.contactlessExposure, for: id)
    credentialSessions[id]?.mode = .cardEmulation(credential: usable.credential.snapshot(for: session.client))
    note(session.app, "the session emulates \"\(usable.credential.name)\"")
    let sheet: SheetID = show(.emulation, for: session.app, text: usable.credential.name)
    credentialSessions[id]?.emulationSheet = sheet
    start(.cardEmulation(session: id), after: Limit.emulation)
    post(.fieldStateChanged(info: isFieldPresent ? .fieldPresent : .fieldAbsent), to: id)
  }

  /// Ends a mode by deselecting on every channel. There is no reset, so clear-on-reset memory survives.
  private mutating func switchCard(to exposure: Exposure?, for id: Int) {
    if let session = credentialSessions[id], case .cardEmulation = session.mode {
      departures += 1
      if !session.taps.hasCommand { explainEmulationWithNoTap(by: session.app) }
    }
    credentialSessions[id]?.taps = (false, false)
    // If a deselect is torn, the card has reset, which leaves nothing selected either.
    try? card.deselectAll()
    card.configure { $0.expose(exposure) }
    stop(.wiredIdle(session: id))
    stop(.cardEmulation(session: id))
    close(sheet: credentialSessions[id]?.emulationSheet.take(), .dismissed)
    credentialSessions[id]?.isTransceiving = false
  }

  /// A card that loses its power is one of the underlying errors that end a session.
  private mutating func sendWired(_ command: [UInt8], in id: Int) throws(ErrorCode) -> ResponseAPDU {
    defer { deliverConnectivityEvents() }
    do {
      let response = try card.transmit(command, over: .contact)
      explainHiddenInstance(selectedBy: command, answered: response)
      return response
    } catch {
      invalidate(id, reason: .internalError, because: error.reason)
      throw .internalError
    }
  }
}
