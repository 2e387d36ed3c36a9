import TesseraCardSession
import TesseraISO7816
import TesseraReaders
import TesseraRuntime

/// Commands between a reader and a `CardSession`.
extension PhoneState {
  /// The app gets a SELECT that matches its entitlement, and all that follows until one that does not.
  mutating func route(_ command: [UInt8], toCardSession id: Int) throws(TesseraError) -> Routing {
    guard let session = cardSessions[id], session.pendingCommand == nil else {
      throw TesseraError.invalid(.wrongMoment, "a reader sends one command at a time, and the last is not answered")
    }
    card.record(.command(.contactless, command))
    if let header = CommandHeader(parsing: command.span), header.isAppletSelection {
      let name: [UInt8] = Array(command[header.dataRange])
      let isListed: Bool = session.prefixes.contains { name.starts(with: $0) }
      if let old = session.selection, !isListed || (settings.deselectsBetweenAIDs && old != name) { deselect(id) }
      guard isListed else {
        note(
          nil,
          "\(name.hex) starts with none of the app's entitled prefixes: \(session.prefixes.map(\.hex).joined(separator: ", "))"
        )
        return answer(.notFound)
      }
      cardSessions[id]?.selection = name
    } else if session.selection == nil {
      note(nil, "the app gets no command until a SELECT has matched its entitled prefixes")
      return answer(.selectionFailed)
    }
    let number: Int = newID()
    cardSessions[id]?.isLinked = true
    cardSessions[id]?.pendingCommand = number
    start(.readerPatience(session: id), after: settings.readerTimeout)
    note(session.app, "event received")
    cardSessions[id]?.events.post(.command(number: number, command))
    return .withApp(number)
  }

  /// Returns false for a transmission error: one that a test has set, or a reader that has gone.
  mutating func respond(_ response: [UInt8], to command: Int, in id: Int) throws(CardSession.Error) -> Bool {
    if let end = cardSessions[id]?.end { throw end }
    guard emulatingCardSession == id else { throw .emulationStopped }
    guard cardSessions[id]?.pendingCommand == command else { return false }
    guard faults.transmissionErrors <= 0 else {
      if faults.transmissionErrors < .max { faults.transmissionErrors -= 1 }
      return false
    }
    guard let parsed = try? ResponseAPDU(bytes: response) else {
      finishCommand(of: id, with: .failure(TesseraError(.protocolViolation, "the app's response has no status word")))
      return true
    }
    card.record(.response(parsed))
    finishCommand(of: id, with: .success(parsed))
    return true
  }

  /// The app has released a command without answering it.
  mutating func dropCommand(_ command: Int, in id: Int) {
    guard let session = cardSessions[id], session.pendingCommand == command else { return }
    note(session.app, "releases a command unanswered, which ends the emulation")
    invalidateCardSession(id, reason: .emulationStopped)
  }

  /// The reader has stopped waiting, with its result or without.
  mutating func abandonCommand(_ command: Int) {
    if let id = emulatingCardSession, cardSessions[id]?.pendingCommand == command {
      dropLink(of: id, because: "the reader gave up")
    }
    readerResults[command] = nil
  }

  mutating func hostFieldChanged() {
    guard let id = liveCardSession else { return }
    guard isFieldPresent else { return dropLink(of: id, because: "the phone has left the reader") }
    let isEmulating: Bool = emulatingCardSession == id
    cardSessions[id]?.isLinked = isEmulating
    post(.readerDetected, to: id)
  }

  mutating func dropLink(of id: Int, because cause: String) {
    finishCommand(of: id, with: .failure(TesseraError(.noAnswer, cause)))
    deselect(id)
  }

  private mutating func deselect(_ id: Int) {
    if cardSessions[id]?.isLinked == true { post(.readerDeselected, to: id) }
    cardSessions[id]?.isLinked = false
    cardSessions[id]?.selection = nil
  }

  private mutating func finishCommand(of id: Int, with result: Result<ResponseAPDU, TesseraError>) {
    guard let command = cardSessions[id]?.pendingCommand.take() else { return }
    stop(.readerPatience(session: id))
    readerResults[command] = result
  }

  private func answer(_ status: StatusWord) -> Routing {
    card.record(.response(ResponseAPDU(status: status)))
    return .answered(ResponseAPDU(status: status))
  }
}
