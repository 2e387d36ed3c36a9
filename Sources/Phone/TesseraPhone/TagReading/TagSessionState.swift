import TesseraISO7816
import TesseraLinks
import TesseraReaders

/// The one reader session that is active.
struct TagSessionState: Sendable {
  let id: Int
  let app: AppID
  /// What is selected, in this order, to find a tag.
  let identifiers: [AID]
  /// The field is on for one round at a time. A new tag or a restart begins another, and earlier tags become invalid.
  var round: Int
  var isPolling: Bool = true
  var isConnected: Bool = false
}

/// The life of a reader session.
extension PhoneState {
  private static let formatsKey: String = "com.apple.developer.nfc.readersession.formats"
  /// The PPSE, and the providers Visa, Mastercard, American Express, JCB, Discover and UnionPay.
  private static let paymentPrefixes: [AID] = [
    "325041592E", "A000000003", "A000000004", "A000000025", "A000000065", "A000000152", "A000000333",
  ]

  mutating func openTagSession(_ kind: ScanKind, for app: AppID, text: String) throws(ReaderFailure) -> Int {
    guard settings.hasNFC else { throw refuse(ReaderFailure.unsupportedFeature, "the phone has no NFC") }
    let identifiers = try requireReaderRights(kind, of: app)
    guard !faults.isRadioOff else { throw .radioDisabled }
    guard foregroundApp == app else {
      throw refuse(ReaderFailure.terminatedUnexpectedly, "the app is not in the foreground")
    }
    if let obstacle = obstacleToPresenting(app) ?? (mode == .idle ? nil : "the phone is in the mode \(mode)") {
      throw refuse(ReaderFailure.systemIsBusy, obstacle)
    }
    let id = newID()
    tagSession = TagSessionState(id: id, app: app, identifiers: identifiers, round: id)
    scans.append(Phone.Scan(text: text))
    note(nil, "shows the scan sheet" + (text.isEmpty ? "" : " for \"\(text)\""))
    start(.tagSession, after: Limit.tagSession)
    return id
  }

  mutating func endTagSession(_ reason: ReaderFailure, showing outcome: Phone.Scan.Outcome, because cause: String) {
    guard let session = tagSession.take() else { return }
    stop(.tagSession)
    scans[scans.count - 1].outcome = outcome
    tagSessionEnds[session.id] = reason
    note(session.app, "the reader session is invalid: \(cause)")
    if outcome != .success { apps[session.app].lastError = "its reader session ended: \(cause)" }
  }

  mutating func setTag(_ new: FaultyReader?) {
    tag = new
    note(nil, new == nil ? "the tag is taken away" : "a tag is held to the phone")
    startRound()
  }

  mutating func startRound() {
    let round = newID()
    tagSession?.round = round
    tagSession?.isConnected = false
  }

  /// Why an app may not select that name, if it may not.
  func obstacleToSelecting(_ name: [UInt8], among identifiers: [AID]) -> String? {
    if Self.paymentPrefixes.contains(where: { name.starts(with: $0.bytes) }) {
      return "a reader session cannot select the payment application \(name.hex)"
    }
    return identifiers.contains { name.starts(with: $0.bytes) }
      ? nil : "\(name.hex) is not in the Info.plist's \(Phone.InfoPlist.identifiersKey)"
  }

  /// Returns what the session selects to find a tag.
  private func requireReaderRights(_ kind: ScanKind, of app: AppID) throws(ReaderFailure) -> [AID] {
    func violation(_ lack: String) -> ReaderFailure { refuse(ReaderFailure.securityViolation, "the app lacks \(lack)") }
    let (formats, info) = (apps[app].entitlements.readerSessionFormats, apps[app].infoPlist)
    guard !formats.isEmpty else { throw violation("the entitlement \(Self.formatsKey)") }
    guard !info.readerUsageDescription.isEmpty else {
      throw violation("an NFCReaderUsageDescription in its Info.plist")
    }
    guard case .tags(let includesISO14443) = kind else { return [.ndef] }
    guard formats.contains("TAG") else { throw violation("TAG in \(Self.formatsKey)") }
    guard includesISO14443 else { return [] }
    let identifiers = info.selectIdentifiers.compactMap { try? AID(hex: $0) }
    guard !identifiers.isEmpty else { throw violation("a valid AID in \(Phone.InfoPlist.identifiersKey)") }
    return identifiers
  }
}
