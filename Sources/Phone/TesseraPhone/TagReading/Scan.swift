import TesseraISO7816
import TesseraLinks
import TesseraReaders
import TesseraRuntime

extension Phone {
  /// One reader session of an app's, as its sheet shows it.
  public struct Scan: Hashable, Sendable {
    /// How its sheet went away.
    public enum Outcome: Sendable {
      /// With a tick: the app invalidated the session, or it had read its one NDEF message.
      case success
      /// The app invalidated it with an error message.
      case failure
      /// The user closed it.
      case cancelled
      /// It had run for 60 seconds.
      case timedOut
      /// The app left the foreground, or the radio went off.
      case interrupted
    }

    /// The session's last `alertMessage`, or its error message.
    public internal(set) var text: String
    /// Nil while the sheet is showing.
    public internal(set) var outcome: Outcome?
  }

  /// Every reader session that has shown its sheet, oldest first.
  public var scans: [Scan] { engine.update { $0.scans } }

  /// Holds a card to the phone, in place of any other, until ``removeTag()``. An app's reader session can then find it.
  public func present(_ card: SecureElement) { present(FaultyReader(card)) }

  /// The same, for the card of a reader whose faults then come between it and the phone.
  public func present(_ reader: FaultyReader) { engine.update { $0.setTag(reader) } }

  /// Holds another phone to this one. It is in a field while an app here scans, and is found once it emulates a card.
  public func present(_ other: Phone) throws(TesseraError) {
    guard other !== self else { throw .invalid(.wrongArguments, "a phone cannot be held to itself") }
    present(FaultyReader(FieldReader(engine: other.engine, visit: other.engine.update { $0.newID() })))
  }

  /// Takes away what was presented.
  public func removeTag() { engine.update { $0.setTag(nil) } }

  /// Waits until an app's reader session is showing its sheet.
  @discardableResult public func waitForScan(timeout: Duration = defaultTimeout) async throws -> Scan {
    try await engine.wait(for: "an app to begin a reader session", timeout: timeout) {
      $0.tagSession == nil ? nil : $0.scans.last
    }
  }

  /// Waits until there has been a reader session, and the latest has ended.
  @discardableResult public func waitForEndOfScan(timeout: Duration = defaultTimeout) async throws -> Scan {
    try await engine.wait(for: "a reader session to end", timeout: timeout) {
      $0.tagSession == nil && !$0.isOwnFieldOn ? $0.scans.last : nil
    }
  }
}

extension Phone.User {
  /// Closes the sheet of a reader session. Throws if none is showing.
  public func cancelScan() throws(TesseraError) {
    try engine.update { state throws(TesseraError) in
      guard state.tagSession != nil else {
        throw .invalid(.wrongMoment, "no app is scanning; wait for that with waitForScan")
      }
      state.endTagSession(.userCanceled, showing: .cancelled, because: "the user closed its sheet")
    }
  }
}
