import TesseraISO7816
import TesseraRuntime
import TesseraScenes
import TesseraTerminals

/// The NFC controller: it follows the reader's field, and routes each command to a credential or to an app.
extension PhoneState {
  enum Routing: Sendable {
    case answered(ResponseAPDU)
    /// The answer will be in `readerResults` under this number.
    case withApp(Int)
  }

  /// Whether the antenna senses a field.
  var isFieldPresent: Bool { field != nil && settings.hasNFC && !faults.isRadioOff }

  mutating func enterField() -> (visit: Int, event: SceneEvent?) {
    if let field { leaveField(field) }
    let visit: Int = newID()
    note(nil, "meets a reader")
    changeField { $0.field = visit }
    return (visit, isFieldPresent ? openDefaultApp(for: .readerDetected) : nil)
  }

  mutating func leaveField(_ visit: Int) {
    guard field == visit else { return }
    note(nil, "leaves the reader")
    changeField { $0.field = nil }
  }

  mutating func setFaults(_ new: Phone.Faults) {
    if new.isRadioOff, let session = emulatingCardSession { invalidateCardSession(session, reason: .radioDisabled) }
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
    return .answered(try card.transmit(command, over: .contactless))
  }

  private mutating func changeField(_ change: (inout PhoneState) -> Void) {
    let wasPresent: Bool = isFieldPresent
    change(&self)
    guard isFieldPresent != wasPresent else { return }
    credentialFieldChanged()
    hostFieldChanged()
  }
}
