import CoreNFC
import Foundation
import Tessera
import TestSupport
import Testing

@Suite @MainActor struct CardSessionTests {
  /// Apple's flow, with a plugin behind it.
  static func emulate(_ card: SecureElement) async throws -> CardSession.Error? {
    guard NFCReaderSession.readingAvailable, CardSession.isSupported, await CardSession.isEligible else { return nil }
    let assertion = try await NFCPresentmentIntentAssertion.acquire()
    defer { withExtendedLifetime(assertion) {} }
    let session = try await CardSession()
    defer { session.invalidate() }
    for try await event in session.eventStream {
      switch event {
      case .sessionStarted: session.alertMessage = String(localized: "Hold near reader \(1)", comment: "A prompt")
      case .readerDetected: try await session.startEmulation()
      case .received(let apdu):
        try await apdu.respond(response: Data(card.transmit([UInt8](apdu.payload), over: .contactless).bytes))
      case .readerDeselected: await session.stopEmulation(status: .success)
      case .sessionInvalidated(let reason): return reason
      }
    }
    return nil
  }

  @Test(arguments: Product.Sample.allCases) func eachPluginAnswersItsTerminalThroughACardSession(sample: Product.Sample)
    async throws
  {
    let (phone, card) = (Phone(), try SecureElement.holding(sample))
    async let reason = phone.run { try await Self.emulate(card) }
    let outcome = try await phone.tap { reader in
      switch sample {
      case .payment: try await PaymentTerminal().pay(cents: 1, with: reader).pan
      case .transit: try await String(FareGate().admit(reader, fare: 1).balance)
      default: try await Door().open(for: reader)
      }
    }
    #expect(outcome == ["payment": "4111111111111111", "transit": "1999", "badge": "Sample Badge 0001"][sample.name])
    #expect(try await reason == .emulationStopped)
    #expect(phone.sheets.map(\.kind) == [.cardSessionConsent, .emulation])
    #expect(phone.sheets.last?.text == "Hold near reader 1" && phone.sheets.last?.outcome == .success)
  }

  static let phases = ["started", "emulating", "stopped", "invalid"]

  /// For each of `phases`, the error or else whether it is emulating afterwards.
  @Test(arguments: [
    ("startEmulation", ["true", "systemNotAvailable", "systemNotAvailable", "invalidated"]),
    ("stopEmulation", ["false", "false", "false", "false"]), ("invalidate", ["false", "false", "false", "false"]),
    ("alertMessage", ["false", "true", "false", "false"]),
  ])
  func everyMethodInEveryPhase(method: String, outcomes: [String]) async throws {
    for (phase, expected) in zip(Self.phases, outcomes) {
      let session = try await Emulation(starting: phase != "started") { $0.stopEmulationEndsSession = false }.session
      if phase == "stopped" { await session.stopEmulation(status: .failure) }
      if phase == "invalid" { session.invalidate() }
      do {
        if method == "startEmulation" { try await session.startEmulation() }
        if method == "stopEmulation" { await session.stopEmulation(status: .success) }
        if method == "invalidate" { session.invalidate() }
        if method == "alertMessage" { session.alertMessage = "x" }
        #expect(await "\(session.isEmulationInProgress)" == expected, "\(phase)")
      } catch {
        #expect("\(error)" == expected, "\(phase)")
      }
    }
  }

  @Test func theReaderReachesTheAppOnlyThroughItsPrefixes() async throws {
    let app = try await Emulation()
    let reader = await app.phone.enterField()
    #expect(try await reader.transmit(bytes("00B0000000")).status == .selectionFailed)
    for name in ["", "04D2760000", "05F000000001"] {
      #expect(try await reader.transmit(bytes("00A40400" + name)).status == .notFound)
    }
    try await app.exchange("00A4040005D276000085", from: reader)
    try await app.exchange("00", from: reader)
  }

  @Test(arguments: [CardSession.Error.systemEligibilityFailed, .radioDisabled, .systemNotAvailable, .accessNotAccepted])
  func startingASessionAndStartingToEmulateFailAlike(error: CardSession.Error) async throws {
    func spoil(_ phone: Phone) {
      if error == .systemEligibilityFailed { phone.settings.isEligible = false }
      if error == .radioDisabled { phone.faults.isRadioOff = true }
      if error == .systemNotAvailable { phone.faults.isResourceBusy = true }
      if error == .accessNotAccepted { phone.app.cardSessionConsent = .refused }
    }
    let (phone, app) = (Phone(), try await Emulation(starting: false))
    spoil(phone)
    spoil(app.phone)
    await #expect(throws: error) { _ = try await phone.run { try await CardSession() } }
    await #expect(throws: error) { try await app.session.startEmulation() }
  }

  @Test func aRefusalLastsAndOnlyOneSessionLives() async throws {
    let phone = Phone()
    phone.user.will(.cancel, at: .cardSessionConsent)
    for _ in 1...2 {
      await #expect(throws: CardSession.Error.accessNotAccepted) { _ = try await phone.run { try await CardSession() } }
    }
    #expect(phone.sheets.count == 1)
    phone.app.cardSessionConsent = .granted
    var first: CardSession? = try await phone.run { try await CardSession() }
    await #expect(throws: CardSession.Error.systemNotAvailable) { _ = try await phone.run { try await CardSession() } }
    try await first?.startEmulation()
    first = nil
    #expect(phone.mode == .idle)
    _ = try await phone.run { try await CardSession() }
  }

  @Test func theUserTheBackgroundAndTheRadioEachEndASession() async throws {
    let causes: [(String, (Phone) throws -> Void)] = [
      ("userInvalidated", { try $0.user.cancel() }), ("invalidated", { $0.app.enterBackground() }),
      ("radioDisabled", { $0.faults.isRadioOff = true }),
    ]
    for (reason, cause) in causes {
      let app = try await Emulation()
      try cause(app.phone)
      #expect(app.phone.mode == .idle)
      #expect(try await app.remainingEvents() == ["sessionStarted", reason])
    }
  }

  @Test func releasingACommandUnansweredEndsTheEmulation() async throws {
    let app = try await Emulation()
    let answer = try await app.send(from: app.phone.enterField()).1
    #expect(try await failure { try await answer.value }.code == .noAnswer)
    #expect(try await app.remainingEvents() == ["emulationStopped"])
  }

  @Test func aReaderCanLeaveInTheMiddleOfACommand() async throws {
    let app = try await Emulation()
    let reader = await app.phone.enterField()
    let (apdu, answer) = try await app.send(from: reader)
    reader.leave()
    #expect(try await failure { try await answer.value }.reason == "the phone has left the reader")
    await #expect(throws: CardSession.Error.transmissionError) { try await apdu.respond(response: ok) }
    #expect(try await app.remainingEvents() == ["readerDeselected", "invalidated"])
  }

  @Test func aResponseWithNoStatusWordIsTheReadersProblem() async throws {
    let app = try await Emulation()
    let (apdu, answer) = try await app.send(from: app.phone.enterField())
    try await apdu.respond(response: Data())
    #expect(try await failure { try await answer.value }.code == .protocolViolation)
  }

  @Test func emulationLasts60SecondsAndThenCoolsDown() async throws {
    let app = try await Emulation(starting: false)
    app.phone.clock.advance(by: .seconds(3600))
    try await app.session.startEmulation()
    app.phone.clock.advance(toJustBefore: .seconds(60))
    #expect(await app.session.isEmulationInProgress)
    app.phone.clock.tick()
    #expect(try await app.remainingEvents() == ["sessionStarted", "maxSessionDurationReached"])

    let next = try await app.phone.run { try await CardSession() }
    app.phone.clock.advance(toJustBefore: .seconds(15))
    await #expect(throws: CardSession.Error.systemNotAvailable) { try await next.startEmulation() }
    app.phone.clock.tick()
    try await next.startEmulation()
  }

  @Test func aSessionThatSurvivesStoppingRestartsAfterTheCoolDownWithAFreshLimit() async throws {
    let app = try await Emulation { $0.stopEmulationEndsSession = false }
    app.phone.clock.advance(by: .seconds(50))
    await app.session.stopEmulation(status: .failure)
    app.phone.clock.advance(toJustBefore: .seconds(15))
    await #expect(throws: CardSession.Error.systemNotAvailable) { try await app.session.startEmulation() }
    app.phone.clock.tick()
    try await app.session.startEmulation()
    app.phone.clock.advance(toJustBefore: .seconds(60))
    #expect(app.phone.sheets.suffix(2).map(\.outcome) == [.failure, nil])
  }

  @Test func anAssertionLasts15SecondsOrUntilTheBackground() async throws {
    let app = try await Emulation()
    let assertion = try await app.acquire()
    await #expect(throws: NFCPresentmentIntentAssertion.Error.systemNotAvailable) { try await app.acquire() }
    app.phone.clock.advance(toJustBefore: .seconds(15))
    #expect(assertion.isValid)
    app.phone.clock.tick()
    #expect(!assertion.isValid && app.phone.mode == .hostCardEmulation)

    app.phone.clock.advance(by: .seconds(15))
    let second = try await app.acquire()
    app.phone.app.enterBackground()
    #expect(!second.isValid)
    app.phone.settings.isEligible = false
    await #expect(throws: NFCPresentmentIntentAssertion.Error.systemEligibilityFailed) { try await app.acquire() }
  }

  @Test(arguments: [
    "does not support card sessions", "lacks the entitlement com.apple.developer.nfc.hce", "select-identifier-prefixes",
    "\"A0000000\" in",
  ])
  func whatCrashesOnIOSNamesItsCause(cause: String) async throws {
    let phone = Phone()
    phone.settings.throwsInsteadOfCrashing = true
    switch cause.first {
    case "d": phone.settings.supportsCardSession = false
    case "l": phone.app.entitlements.hce = false
    case "s": phone.app.entitlements.selectIdentifierPrefixes = []
    default: phone.app.entitlements.selectIdentifierPrefixes = ["A0000000"]
    }
    #expect(try await failure { try await phone.run { try await CardSession() } }.code == .fatalOnDevice)
    #expect(
      try await failure { try await phone.run { try await NFCPresentmentIntentAssertion.acquire() } }.code
        == .fatalOnDevice)
    #expect(phone.fatalErrors.count { $0.contains(cause) } == 2)
  }

  @Test func aPhoneWithoutNFCSaysSo() async throws {
    let phone = Phone()
    phone.settings.hasNFC = false
    #expect(
      await phone.run { await [NFCReaderSession.readingAvailable, CardSession.isSupported, CardSession.isEligible] }
        == [false, false, false])
  }
}
