import Foundation
import SecureElementCredential
import Tessera
import TestSupport
import Testing

@Suite struct TimerTests {
  func expectState(
    _ before: String, until duration: Duration, then after: String, _ wallet: Wallet,
    sourceLocation: SourceLocation = #_sourceLocation
  ) async {
    wallet.phone.clock.advance(toJustBefore: duration)
    #expect(await wallet.session.state.name == before, sourceLocation: sourceLocation)
    wallet.phone.clock.tick()
    #expect(await wallet.session.state.name == after, sourceLocation: sourceLocation)
  }

  func expectNoAssertion(until duration: Duration, _ wallet: Wallet, sourceLocation: SourceLocation = #_sourceLocation)
    async throws
  {
    wallet.phone.clock.advance(toJustBefore: duration)
    await #expect(throws: ErrorCode.resourceUnavailable, sourceLocation: sourceLocation) {
      _ = try await wallet.session.acquirePresentmentAssertion()
    }
    wallet.phone.clock.tick()
    try await wallet.session.acquirePresentmentAssertion().relinquish()
  }

  @Test(arguments: [false, true]) func cardEmulationLasts60SecondsAndTakesTheAssertionWithIt(fromWired: Bool)
    async throws
  {
    let wallet = try await Wallet(.badge)
    if fromWired {
      try await wallet.session.enterWiredMode(using: wallet.credential)
      try await wallet.session.performCardEmulationTransactionWithCurrentCredential(over: wallet.scene)
    } else {
      try await wallet.emulate()
    }
    let reader = await wallet.phone.enterField()
    wallet.phone.clock.advance(by: .seconds(10))
    let assertion = try await wallet.session.acquirePresentmentAssertion()
    await expectState("cardEmulation", until: .seconds(50), then: "management", wallet)
    #expect(await assertion.state == .invalid)
    #expect(try await failure { try await reader.transmit([0, 0xA4, 4, 0]) }.code == .noAnswer)
    #expect(try await wallet.remainingEvents().dropLast() == ["fieldAbsent", "fieldPresent", "cardEmulationTimeout"])
  }

  @Test func wiredModeNeedsACommandEvery15Seconds() async throws {
    let wallet = try await Wallet(.badge)
    try await wallet.session.enterWiredMode(using: wallet.credential)
    wallet.phone.clock.advance(toJustBefore: .seconds(15))
    _ = try await wallet.send("00200080")
    await expectState("wired", until: .seconds(15), then: "invalid", wallet)
    #expect(try await wallet.remainingEvents() == ["invalidated sessionInvalidated"])
  }

  @Test func theIdleTimerRunsWhileASheetShowsAndStopsWithWiredMode() async throws {
    let wallet = try await Wallet(.badge)
    try await wallet.session.enterWiredMode(using: wallet.credential)
    try await wallet.session.endWiredMode()
    wallet.phone.clock.advance(by: .seconds(3600))
    try await wallet.session.enterWiredMode(using: wallet.credential)
    wallet.phone.user.will(.keepWaiting, at: .authorization)
    let call = Task { try await wallet.emulate() }
    try await wallet.phone.waitForSheet(.authorization)
    await expectState("wired", until: .seconds(15), then: "invalid", wallet)
    await #expect(throws: ErrorCode.sessionInvalidated) { try await call.value }
    #expect(wallet.phone.sheets.last?.outcome == .dismissed)
  }

  @Test func theAuthorizationSheetNeverTimesOut() async throws {
    let wallet = try await Wallet(.badge)
    wallet.phone.user.will(.keepWaiting, at: .authorization)
    let call = Task { try await wallet.emulate() }
    #expect(try await wallet.phone.waitForSheet(.authorization).text == "badge")
    wallet.phone.clock.advance(by: .seconds(86_400))
    try wallet.phone.user.approve()
    try await call.value
    await expectState("cardEmulation", until: .seconds(60), then: "management", wallet)
  }

  @Test func theBackgroundEndsASessionShortlyEvenIfTheAppReturns() async throws {
    let wallet = try await Wallet(.badge)
    wallet.phone.app.enterBackground()
    wallet.phone.clock.advance(by: .seconds(1))
    wallet.phone.app.enterForeground()
    await expectState("management", until: .seconds(1), then: "invalid", wallet)
  }

  @Test func aTransceivingAppGets15SecondsInTheBackground() async throws {
    let wallet = try await Wallet(.badge)
    try await wallet.session.enterWiredMode(using: wallet.credential)
    _ = try await wallet.send("00200080")
    wallet.phone.app.enterBackground()
    wallet.phone.clock.advance(by: .seconds(10))
    #expect(try await wallet.send("00200080") == "63C3")
    await expectState("wired", until: .seconds(5), then: "invalid", wallet)
  }

  @Test(arguments: [(Phone.AssertionTiming.referencePages, 60), (.article, 15), (.strictest, 15)])
  func anAssertionRunsOutAndAnotherCanBeHadAtOnce(timing: Phone.AssertionTiming, seconds: Int) async throws {
    let wallet = try await Wallet { $0.assertionTiming = timing }
    let assertion = try await wallet.session.acquirePresentmentAssertion()
    wallet.phone.clock.advance(toJustBefore: .seconds(seconds))
    #expect(await assertion.state == .active)
    wallet.phone.clock.tick()
    #expect(await assertion.state == .invalid)
    await #expect(throws: ErrorCode.presentmentIntentAssertionTimeout) { try await assertion.relinquish() }
    _ = try await wallet.session.acquirePresentmentAssertion()
    #expect(try await wallet.remainingEvents().dropLast() == ["presentmentIntentAssertionTimeout"])
  }

  @Test(arguments: [Phone.AssertionTiming.referencePages, .strictest], [false, true])
  func givingUpAnAssertionStartsA15SecondWait(timing: Phone.AssertionTiming, byReleasing: Bool) async throws {
    let wallet = try await Wallet(.badge) { $0.assertionTiming = timing }
    var assertion: CredentialSession.PresentmentIntentAssertion? = try await wallet.session
      .acquirePresentmentAssertion()
    if byReleasing { assertion = nil } else { try await assertion?.relinquish() }
    try await wallet.emulate()  // A transaction's own assertion does not wait.
    try await expectNoAssertion(until: .seconds(15), wallet)
  }

  @Test(arguments: [Phone.AssertionTiming.article, .strictest]) func theQuotaIsTwoIn80Seconds(
    timing: Phone.AssertionTiming
  ) async throws {
    let wallet = try await Wallet { $0.assertionTiming = timing }
    for _ in 1...2 {
      try await wallet.session.acquirePresentmentAssertion().relinquish()
      wallet.phone.clock.advance(by: .seconds(20))
    }
    try await expectNoAssertion(until: .seconds(40), wallet)
  }

  @Test func anInstallationTakesItsTimeAndOutlivesItsSession() async throws {
    let wallet = try await Wallet(.badge)
    _ = try await wallet.session.provisionCredential(
      configurationUUID: Product(.badge).configurationUUID, name: "second")
    try await wallet.session.invalidate()
    wallet.phone.clock.advance(toJustBefore: .seconds(1))
    #expect(wallet.phone.credentials[1].instanceAIDs.isEmpty)
    let next = try await wallet.phone.app.startSession()
    wallet.phone.clock.tick()
    #expect(wallet.phone.credentials[1].instanceAIDs == ["A00000030800001000010001"])
    #expect(await next.eventStream.first { _ in true }?.name == "installed second")
  }
}
