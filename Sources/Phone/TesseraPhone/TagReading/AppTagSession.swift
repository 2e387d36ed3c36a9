import TesseraISO7816
import TesseraLinks
import TesseraReaders
import TesseraRuntime

/// Carries an app's calls of one reader session to the phone, and to its tag.
///
/// It talks to a tag with the phone's lock released, since the tag may be another phone.
struct AppTagSession: TagSessionLink {
  private enum Turn: Sendable {
    case poll(TagSessionState, FaultyReader)
    case end(ReaderFailure)
  }

  private let app: Phone.App
  private let id: Int

  private var engine: PhoneEngine { app.engine }

  init(beginning kind: ScanKind, for app: Phone.App, text: String) throws {
    id = try app.call("begin()") { state in
      guard app.launch == state.apps[app.id].launch else {
        throw state.refuse(ReaderFailure.terminatedUnexpectedly, "the session is from before the app quit")
      }
      return try state.openTagSession(kind, for: app.id, text: text)
    }
    self.app = app
  }

  var isActive: Bool { engine.update { $0.tagSession?.id == id } }

  func scan(_ found: @escaping @Sendable (FoundTag) -> Void) async -> ReaderFailure {
    while true {
      switch await engine.wait(by: app.id, for: "a tag to be presented", takeTurn) {
      case nil: invalidate(errorMessage: nil, reason: .userCanceled)
      case .end(let reason): return reason
      case .poll(let session, let reader):
        reader.switchField(on: true)
        let search = Task { if let tag = await discover(in: session, through: reader) { found(tag) } }
        _ = await engine.wait { $0.tagSession?.round == session.round ? nil : true }
        search.cancel()
        await search.value
        reader.switchField(on: false)
        engine.update { $0.isOwnFieldOn = false }
      }
    }
  }

  func setAlertMessage(_ text: String) { whileActive { $0.scans[$0.scans.count - 1].text = text } }

  func invalidate(errorMessage: String?, reason: ReaderFailure) {
    if let errorMessage { setAlertMessage(errorMessage) }
    let cause =
      errorMessage.map { "the app said \"\($0)\"" }
      ?? (reason == .userCanceled ? "the app asked" : "it has read a message")
    whileActive { $0.endTagSession(reason, showing: errorMessage == nil ? .success : .failure, because: cause) }
  }

  func restartPolling() {
    whileActive { state in
      state.note(app.id, "restartPolling()")
      state.tagSession?.isPolling = true
      state.startRound()
    }
  }

  func awaitAnotherTag() { whileActive { $0.tagSession?.isPolling = true } }

  func isAvailable(_ tag: FoundTag) -> Bool {
    engine.update { $0.tagSession?.round == tag.round ? $0.tag : nil }?.isAnswering == true
  }

  func isConnected(_ tag: FoundTag) -> Bool {
    engine.update { $0.tagSession?.round == tag.round && $0.tagSession?.isConnected == true }
  }

  func connect(to tag: FoundTag) throws {
    let isAnswering = isAvailable(tag)
    try app.call("connect(to:)") { state in
      _ = try session(of: tag, in: state)
      guard isAnswering else { throw state.refuse(ReaderFailure.tagConnectionLost, "the tag does not answer") }
      state.tagSession?.isConnected = true
    }
  }

  func start(_ call: String, on tag: FoundTag, sending command: [UInt8]?) throws {
    try app.call(call) { state in
      let session = try session(of: tag, in: state)
      guard session.isConnected else { throw state.refuse(ReaderFailure.tagNotConnected, "call connect(to:) first") }
      guard let command else { return }
      guard let header = CommandHeader(parsing: command.span) else {
        throw state.refuse(ReaderFailure.invalidParameter, "the APDU's lengths are out of range")
      }
      guard header.ins == .select, header.p1 == 0x04 else { return }
      if let obstacle = state.obstacleToSelecting(Array(command[header.dataRange]), among: session.identifiers) {
        throw state.refuse(ReaderFailure.securityViolation, obstacle)
      }
    }
  }

  private func takeTurn(_ state: inout PhoneState) -> Turn? {
    if let reason = state.tagSessionEnds.removeValue(forKey: id) { return .end(reason) }
    guard let session = state.tagSession, session.isPolling, let tag = state.tag, !state.isOwnFieldOn else {
      return nil
    }
    state.isOwnFieldOn = true
    return .poll(session, tag)
  }

  /// Selects each of the session's AIDs in turn, until the tag accepts one.
  private func discover(in session: TagSessionState, through reader: FaultyReader) async -> FoundTag? {
    guard await reader.waitForAnswers() else { return nil }
    for aid in session.identifiers {
      if let obstacle = engine.update({ $0.obstacleToSelecting(aid.bytes, among: [aid]) }) {
        engine.update { $0.note(nil, obstacle) }
        continue
      }
      let tag = FoundTag(
        round: session.round, selectedAID: aid, uid: reader.card.uid,
        historicalBytes: reader.card.profile.atr.historicalBytes)
      guard let status = try? await exchange(CommandAPDU.select(aid).bytes, with: tag).status else { return nil }
      guard status == .success || status.sw1 == StatusWord.bytesRemaining(0).sw1 else { continue }
      return engine.update { state in
        guard state.tagSession?.round == session.round else { return nil }
        state.tagSession?.isPolling = false
        state.note(app.id, "detects a tag with \(aid)")
        return tag
      }
    }
    let tried = session.identifiers.map(\.description).joined(separator: ", ")
    engine.update { state in
      let cause =
        "the tag was ignored: "
        + (tried.isEmpty ? "the session does not poll for ISO 14443" : "it has none of \(tried)")
      state.note(nil, cause)
      state.apps[app.id].lastError = cause
    }
    return nil
  }

  func exchange(_ command: [UInt8], with tag: FoundTag) async throws -> ResponseAPDU {
    let reader = try engine.update { state in
      _ = try session(of: tag, in: state)
      guard let reader = state.tag else { throw ReaderFailure.tagConnectionLost }
      state.card.record(.command(.contactless, command))
      return reader
    }
    let result: Result<ResponseAPDU, any Error>
    do { result = .success(try await reader.transmit(command, answeringClassFF: false)) } catch {
      result = .failure(error)
    }
    return try engine.update { state in
      _ = try session(of: tag, in: state)
      switch result {
      case .success(let response):
        state.card.record(.response(response))
        return response
      case .failure(let error):
        state.apps[app.id].lastError = "the tag did not answer: \(error)"
        let isMalformed = (error as? TesseraError)?.code == .protocolViolation
        throw state.refuse(
          isMalformed ? ReaderFailure.tagResponseError : .tagConnectionLost, "the tag did not answer: \(error)")
      }
    }
  }

  private func session(of tag: FoundTag, in state: PhoneState) throws(ReaderFailure) -> TagSessionState {
    guard let session = state.tagSession, session.id == id else { throw .sessionInvalidated }
    guard session.round == tag.round else {
      throw state.refuse(ReaderFailure.tagConnectionLost, "the tag has been taken away, or polling has restarted")
    }
    return session
  }

  private func whileActive(_ change: (inout PhoneState) -> Void) {
    engine.update { if $0.tagSession?.id == id { change(&$0) } }
  }
}
