import TesseraISO7816
import TesseraRuntime

/// Lines for the trace, where an app or a reader sees only that nothing happened.
extension PhoneState {
  mutating func explainEmulationWithNoTap(by app: AppID) {
    let advice = "; performTransaction returns as soon as emulation starts, unless settings.returnsAfterFirstTap is set"
    let text = "card emulation ended with no tap, and was billed" + (settings.returnsAfterFirstTap ? "" : advice)
    note(app, text)
    apps[app].lastError = text
  }

  /// A SELECT may fail because the phone hides an instance that the card does have.
  func explainHiddenInstance(selectedBy command: [UInt8], answered response: ResponseAPDU) {
    guard response.status.isError, let header = CommandHeader(parsing: command.span), header.isAppletSelection,
      let id = sessionWithCard,
      let credential = credentials.first(where: { $0.identifier == credentialSessions[id]?.currentCredential })
    else { return }
    let name = command[header.dataRange]
    let (matches, visible) = card.read { card in
      (
        card.registry.entries.map(\.aid).filter { $0.bytes.starts(with: name) },
        Set(card.surroundings.filters.values.joined())
      )
    }
    guard let hidden = matches.first, visible.isDisjoint(with: matches) else { return }
    let isDomain = matches.contains { $0 == credential.contents?.securityDomain }
    note(
      nil,
      isDomain
        ? "the security domain is only for the credential's owner, in wired mode"
        : "\(hidden) is hidden, since it is no part of \"\(credential.name)\"")
  }
}
