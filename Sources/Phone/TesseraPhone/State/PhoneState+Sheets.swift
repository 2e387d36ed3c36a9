import TesseraCardSession
import TesseraISO7816

/// A sheet's place in the phone's list.
typealias SheetID = Int

extension PhoneState {
  /// Shows a sheet, to which the user may react at once.
  mutating func show(_ kind: Phone.Sheet.Kind, for app: AppID, text: String = "") -> SheetID {
    let id: SheetID = sheets.count
    sheets.append(Phone.Sheet(kind: kind, text: text, app: app))
    note(nil, "shows the \(kind) sheet" + (text.isEmpty ? "" : " for \"\(text)\""))
    switch kind == .emulation ? .keepWaiting : reactions[kind] ?? .approve {
    case .approve: close(sheet: id, .approved)
    case .cancel: close(sheet: id, .cancelled)
    case .keepWaiting: break
    }
    return id
  }

  /// A sheet keeps its first outcome.
  mutating func close(sheet id: SheetID?, _ outcome: Phone.Sheet.Outcome) {
    guard let id, sheets[id].outcome == nil else { return }
    sheets[id].outcome = outcome
    note(nil, "the \(sheets[id].kind) sheet closes: \(outcome)")
    guard outcome != .dismissed else { return }
    let consent: Phone.App.Consent = outcome == .approved ? .granted : .refused
    if sheets[id].kind == .secureElementConsent { apps[sheets[id].app].secureElementConsent = consent }
    if sheets[id].kind == .cardSessionConsent { apps[sheets[id].app].cardSessionConsent = consent }
  }

  /// The emulation sheet can be closed only once its emulation has started.
  mutating func reactToEmulationSheet() {
    if reactions[.emulation] == .cancel { try? answerTopSheet(.cancelled) }
  }

  mutating func answerTopSheet(_ outcome: Phone.Sheet.Outcome) throws(TesseraError) {
    guard let id = sheets.lastIndex(where: { $0.outcome == nil && ($0.kind != .emulation || outcome == .cancelled) })
    else {
      throw TesseraError.invalid(
        .wrongMoment, "no sheet is showing for the user to answer; wait for it with waitForSheet")
    }
    close(sheet: id, outcome)
    guard sheets[id].kind == .emulation else { return }
    if let session = emulatingCardSession {
      invalidateCardSession(session, reason: .userInvalidated)
    } else if let session = sessionWithCard {
      returnToManagement(session)
    }
  }
}

extension PhoneEngine {
  /// Waits for the user, and returns whether they approved. Cancelling the task takes the sheet away.
  func isApproved(_ sheet: SheetID) async -> Bool {
    let shown = update { $0.sheets[sheet] }
    if shown.outcome == nil {
      _ = await wait(by: shown.app, for: "the user to answer the \(shown.kind) sheet") { $0.sheets[sheet].outcome }
    }
    return update { state in
      state.close(sheet: sheet, .dismissed)
      return state.sheets[sheet].outcome == .approved
    }
  }
}
