import TesseraCardSession
import TesseraISO7816
import TesseraLinks
import TesseraReaders
import TesseraRuntime
import TesseraScenes

/// The NFC controller: it follows the reader's field, and routes each command to a credential or to an app.
extension PhoneState {
  enum Routing: Sendable {
    case answered(ResponseAPDU)
    /// The answer will be in `readerResults` under this number.
    case withApp(Int)
  }

  /// Whether the antenna senses a field.
  var isFieldPresent: Bool { field != nil && settings.hasNFC && !faults.isRadioOff }

  /// - Parameter known: The number of an earlier stay, for a reader that goes on with it.
  @discardableResult mutating func enterField(as known: Int? = nil) -> Int {
    if let field { if field == known { return field } else { leaveField(field) } }
    let visit = known ?? newID()
    note(nil, "meets a reader")
    changeField { $0.field = visit }
    if isFieldPresent { openDefaultApp(for: .readerDetected) }
    return visit
  }

  mutating func leaveField(_ visit: Int) {
    guard field == visit else { return }
    note(nil, "leaves the reader")
    changeField { $0.field = nil }
  }

  /// A reader's reset. It is still the same reader, so a card session detects no new one and no default app opens.
  mutating func cycleField(_ visit: Int) {
    guard field == visit, isFieldPresent else { return }
    note(nil, "loses the reader's field for a moment")
    changeField { $0.field = nil }
    field = visit
    credentialFieldChanged()
  }

  mutating func setFaults(_ new: Phone.Faults) {
    if new.isRadioOff, let session = emulatingCardSession { invalidateCardSession(session, reason: .radioDisabled) }
    if new.isRadioOff { endTagSession(.radioDisabled, showing: .interrupted, because: "the radio is off") }
    changeField { $0.faults = new }
  }

  /// Why a reader would get no answer now, if it would not.
  func silence(for visit: Int) -> String? {
    if field != visit { return "the phone has left the reader" }
    if !isFieldPresent { return "the phone's radio is off" }
    return mode == .cardEmulation || mode == .hostCardEmulation ? nil : "the phone is not emulating a card"
  }

  mutating func route(_ command: [UInt8], during visit: Int) throws(TesseraError) -> Routing {
    if let silence = silence(for: visit) { throw TesseraError(.noAnswer, silence) }
    if let session = emulatingCardSession { return try route(command, toCardSession: session) }
    defer { deliverConnectivityEvents() }
    if let session = sessionWithCard { credentialSessions[session]?.taps.hasCommand = true }
    let response = try card.transmit(command, over: .contactless)
    explainHiddenInstance(selectedBy: command, answered: response)
    return .answered(response)
  }

  private mutating func changeField(_ change: (inout PhoneState) -> Void) {
    let wasPresent: Bool = isFieldPresent
    change(&self)
    guard isFieldPresent != wasPresent else { return }
    credentialFieldChanged()
    hostFieldChanged()
  }
}
