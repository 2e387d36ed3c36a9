import TesseraISO7816
import TesseraReaders

extension Phone {
  /// A reader that a phone is held to. Any terminal can talk through it.
  public struct FieldReader: CardConnection {
    let engine: PhoneEngine
    /// Tells this stay in a field from earlier and later ones.
    let visit: Int

    /// Waits, as a polling reader does, until something emulates a card. The timeout is in real time.
    public func waitForCard(timeout: Duration = defaultTimeout) async throws {
      let obstacle: String? = try await engine.wait(for: "the phone to emulate a card", timeout: timeout) { state in
        state.field == visit && state.silence(for: visit) != nil ? nil : .some(state.silence(for: visit))
      }
      if let obstacle { throw TesseraError(.noAnswer, obstacle) }
    }

    /// Sends one command to whatever is emulating a card. If nothing answers, it throws with the code `noAnswer`.
    @discardableResult public func transmit(_ command: [UInt8]) async throws -> ResponseAPDU {
      switch try engine.update({ state throws(TesseraError) in try state.route(command, during: visit) }) {
      case .answered(let response): return response
      case .withApp(let id):
        defer { engine.update { $0.abandonCommand(id) } }
        return try await engine.wait(for: "the app to answer", timeout: defaultTimeout) { $0.readerResults[id] }.get()
      }
    }

    /// Takes the phone away, even in the middle of a command. Doing it again changes nothing.
    public func leave() { engine.update { $0.leaveField(visit) } }
  }

  /// Holds the phone to a reader, leaving any other. That opens the default contactless app, unless an app is presenting.
  public func enterField() async -> FieldReader {
    let visit = engine.update { $0.enterField() }
    await engine.makeSceneCalls()
    return FieldReader(engine: engine, visit: visit)
  }

  /// Holds the phone to a reader, waits until something emulates a card, runs `body`, and takes the phone away.
  @discardableResult
  public nonisolated(nonsending) func tap<Value>(
    timeout: Duration = defaultTimeout, _ body: nonisolated(nonsending) (FieldReader) async throws -> Value
  ) async throws -> Value {
    let reader: FieldReader = await enterField()
    defer { reader.leave() }
    try await reader.waitForCard(timeout: timeout)
    return try await body(reader)
  }
}

extension Phone.FieldReader: CardHolder {
  package var isAnswering: Bool { engine.update { $0.silence(for: visit) == nil } }
  package var departures: Int { engine.update { $0.departures } }

  package func switchField(on: Bool) {
    guard on else { return leave() }
    engine.update { $0.enterField(as: visit) }
    engine.startSceneCalls()
  }

  package func cycleField() { engine.update { $0.cycleField(visit) } }

  package func waitForAnswers() async -> Bool {
    await engine.wait { $0.silence(for: visit) == nil ? true : nil } ?? false
  }
}

extension FaultyReader {
  /// Puts faults between a phone and the reader that it is held to. Removing the card takes the phone out of the field.
  public convenience init(_ field: Phone.FieldReader) { self.init(field, holding: field.engine.update { $0.card }) }
}
