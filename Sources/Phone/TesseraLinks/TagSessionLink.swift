import TesseraISO7816

/// What `CoreNFC`'s reader sessions ask of an app.
package protocol ReaderApp: AppLink {
  var hasNFC: Bool { get }
  /// Shows the sheet. The caller then runs ``TagSessionLink/scan(_:)``.
  func beginTagSession(_ kind: ScanKind, text: String) throws -> any TagSessionLink
}

/// What `CoreNFC` holds of an active reader session.
package protocol TagSessionLink: Sendable {
  var isActive: Bool { get }

  /// Polls for as long as the session lasts, and returns why it ended.
  func scan(_ found: @escaping @Sendable (FoundTag) -> Void) async -> ReaderFailure
  func setAlertMessage(_ text: String)
  func invalidate(errorMessage: String?, reason: ReaderFailure)
  func restartPolling()
  /// Polls again once the tag has been taken away.
  func awaitAnotherTag()

  func isAvailable(_ tag: FoundTag) -> Bool
  func isConnected(_ tag: FoundTag) -> Bool
  func connect(to tag: FoundTag) throws
  /// Starts a call that needs a connection. An app's own command is checked: a SELECT must be in its list.
  func start(_ call: String, on tag: FoundTag, sending command: [UInt8]?) throws
  func exchange(_ command: [UInt8], with tag: FoundTag) async throws -> ResponseAPDU
}

/// A tag that a session has found.
package struct FoundTag: Sendable {
  /// The round of polling in which it is valid.
  package let round: Int
  package let selectedAID: AID
  package let uid: [UInt8]
  package let historicalBytes: [UInt8]

  package init(round: Int, selectedAID: AID, uid: [UInt8], historicalBytes: [UInt8]) {
    self.round = round
    self.selectedAID = selectedAID
    self.uid = uid
    self.historicalBytes = historicalBytes
  }
}

extension AID {
  /// That of an NFC Forum Type 4 tag.
  package static let ndef: AID = "D2760000850101"
}

/// The codes of Apple's `NFCReaderError` that a simulated phone gives.
package enum ReaderFailure: Int, Error, Sendable {
  case unsupportedFeature = 1
  case securityViolation
  case invalidParameter
  case radioDisabled = 6
  case tagConnectionLost = 100
  case tagResponseError = 102
  case sessionInvalidated
  case tagNotConnected
  case userCanceled = 200
  case sessionTimeout
  case terminatedUnexpectedly
  case systemIsBusy
  case firstNDEFTagRead
  case tagNotWritable = 400
  case tagUpdateFailure
  case tagSizeTooSmall
  case zeroLengthMessage
}

/// What a reader session polls for.
package enum ScanKind: Sendable {
  case ndef
  /// Every Tessera card is of the kind ISO 14443, so a session that polls for others finds none.
  case tags(includesISO14443: Bool)
}
