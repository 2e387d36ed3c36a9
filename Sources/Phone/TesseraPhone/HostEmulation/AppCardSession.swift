import Synchronization
import TesseraCardSession

/// Carries an app's calls of one card session to the phone.
final class AppCardSession: CardSessionLink {
  fileprivate let app: Phone.App
  fileprivate let id: Int

  init(startingFor app: Phone.App) async throws {
    let (prefixes, sheet): ([[UInt8]], SheetID?) = try app.call("CardSession()") { state in
      let prefixes: [[UInt8]] = try state.requireHostEmulationSupport(app.id)
      try state.checkHostEmulation(for: app.id)
      return (
        prefixes, state.apps[app.id].cardSessionConsent == .granted ? nil : state.show(.cardSessionConsent, for: app.id)
      )
    }
    if let sheet { _ = await app.engine.isApproved(sheet) }
    id = try app.call("CardSession() goes on") { state in
      guard app.launch == state.apps[app.id].launch else {
        throw state.refuse(CardSession.Error.invalidated, "the app has quit since")
      }
      return try state.openCardSession(for: app.id, prefixes: prefixes)
    }
    self.app = app
  }

  deinit {
    release()
    app.engine.update { $0.cardSessions[id] = nil }
  }

  var isEmulating: Bool { app.engine.update { $0.emulatingCardSession == id } }

  var alertMessage: String { app.engine.update { $0.cardSessions[id]?.alertMessage ?? "" } }

  func setAlertMessage(_ text: String) { app.engine.update { $0.setAlertMessage(text, of: id) } }

  func nextEvent() async -> CardSession.Event? {
    let event = await app.engine.wait(by: app.id, for: "an event of its CardSession") { [id] in
      $0.cardSessions[id]?.events.take()
    }
    return switch event ?? nil {
    case .ready(let event): event
    case .command(let number, let bytes): .received(.init(payload: Data(bytes), link: AppCommand(number, in: self)))
    case nil: nil
    }
  }

  func startEmulation() throws { try app.call("startEmulation()") { try $0.startEmulation(id) } }

  func stopEmulation(succeeded: Bool) {
    app.engine.update { state in
      state.note(app.id, "stopEmulation()")
      state.stopEmulation(id, showing: succeeded ? .success : .failure)
    }
  }

  func invalidate() {
    app.engine.update { $0.note(app.id, "invalidate()") }
    release()
  }

  func release() { app.engine.update { $0.invalidateCardSession(id, reason: .invalidated) } }
}

private final class AppCommand: CommandLink {
  private let session: AppCardSession
  private let number: Int
  /// Whether the app has had its one answer. A transmission error does not use it up.
  private let isSpent: Atomic<Bool> = Atomic(false)

  init(_ number: Int, in session: AppCardSession) {
    self.number = number
    self.session = session
  }

  deinit { session.app.engine.update { $0.dropCommand(number, in: session.id) } }

  func respond(_ response: [UInt8]) throws -> Bool {
    try session.app.call("respond()") { state in
      guard !isSpent.exchange(true, ordering: .relaxed) else {
        throw state.crash(session.app.id, "it answered one APDU twice; only a transmissionError allows a retry")
      }
      if try state.respond(response, to: number, in: session.id) { return true }
      state.note(session.app.id, "respond() throws transmissionError")
      isSpent.store(false, ordering: .relaxed)
      return false
    }
  }
}
