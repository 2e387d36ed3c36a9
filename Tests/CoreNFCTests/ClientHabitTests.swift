import CoreNFC
import Foundation
import Tessera
import TestSupport
import Testing

/// What published apps do with a `CardSession`, and must be able to do here.
@Suite @MainActor struct ClientHabitTests {
  @Test func startingBeforeReadingAnyEventLosesNone() async throws {
    let app = try await Emulation()
    #expect(try await app.exchange(from: app.phone.enterField()) == ["sessionStarted", "readerDetected"])
  }

  @Test func callsAfterInvalidationAreHarmless() async throws {
    let app = try await Emulation()
    app.session.invalidate()
    app.session.alertMessage = "Done"
    await app.session.stopEmulation(status: .success)
    #expect(try await app.remainingEvents() == ["sessionStarted", "invalidated"])
    #expect(app.phone.sheets.last?.text == "" && app.phone.sheets.last?.outcome == .dismissed)
  }

  @Test func aRetryAfterATransmissionErrorGetsThrough() async throws {
    let app = try await Emulation()
    let (apdu, answer) = try await app.send(from: app.phone.enterField())
    app.phone.faults.transmissionErrors = 2
    for _ in 1...2 {
      await #expect(throws: CardSession.Error.transmissionError) { try await apdu.respond(response: ok) }
    }
    try await apdu.respond(response: ok)
    #expect(try await answer.value == .success)
  }

  @Test func aPersistentTransmissionErrorExposesAnEndlessRetryLoop() async throws {
    let app = try await Emulation()
    let (apdu, answer) = try await app.send(from: app.phone.enterField())
    app.phone.faults.transmissionErrors = .max
    var attempts = 0
    let loop = Task {
      while true {
        do { return try await apdu.respond(response: ok) } catch CardSession.Error.transmissionError { attempts += 1 }
      }
    }
    try await app.phone.wait { attempts > 200 }
    app.phone.clock.advance(by: .seconds(60))
    await #expect(throws: CardSession.Error.maxSessionDurationReached) { try await loop.value }
    #expect(try await failure { try await answer.value }.code == .noAnswer)
  }

  @Test func readersComeAndGoWithinOneSession() async throws {
    let app = try await Emulation()
    for _ in 1...2 { await app.phone.enterField().leave() }
    let events = try await app.exchange(from: app.phone.enterField())
    #expect(
      events == [
        "sessionStarted", "readerDetected", "readerDeselected", "readerDetected", "readerDeselected", "readerDetected",
      ])
  }

  @Test(arguments: [false, true]) func aReaderSwitchesBetweenTwoOfTheAppsAIDs(deselects: Bool) async throws {
    let app = try await Emulation { $0.deselectsBetweenAIDs = deselects }
    let reader = await app.phone.enterField()
    try await app.exchange(from: reader)
    #expect(try await app.exchange("00A4040005A000000308", from: reader) == (deselects ? ["readerDeselected"] : []))
  }

  @Test func aForeignAIDDeselects() async throws {
    let app = try await Emulation()
    let reader = await app.phone.enterField()
    try await app.exchange(from: reader)
    #expect(try await reader.transmit(bytes("00A4040005F000000001")).status == .notFound)
    #expect(try await reader.transmit(bytes("00B0000000")).status == .selectionFailed)
    #expect(try await app.remainingEvents() == ["readerDeselected", "invalidated"])
  }

  @Test func anAssertionInALocalVariableEndsAtOnceCoolsDownAndLeavesTheSessionAlone() async throws {
    let app = try await Emulation()
    _ = try await app.acquire()
    app.phone.clock.advance(toJustBefore: .seconds(15))
    await #expect(throws: NFCPresentmentIntentAssertion.Error.systemNotAvailable) { try await app.acquire() }
    app.phone.clock.tick()
    #expect(try await app.acquire().isValid)
    try await app.exchange(from: app.phone.enterField())
  }

  @Test(arguments: [
    CardSession.Error.invalidated, .userInvalidated, .maxSessionDurationReached, .systemNotAvailable,
    .accessNotAccepted,
    .systemEligibilityFailed, .emulationStopped, .radioDisabled,
  ]) func everyReasonCanBeInjected(reason: CardSession.Error) async throws {
    let app = try await Emulation()
    app.phone.app.invalidateCardSession(reason: reason)
    #expect(try await app.remainingEvents() == ["sessionStarted", "\(reason)"])
  }

  @Test func anAnswerMayComeLaterFromAnotherTaskUntilTheReaderGivesUp() async throws {
    let app = try await Emulation()
    let reader = await app.phone.enterField()
    let (slow, answer) = try await app.send(from: reader)
    app.phone.clock.advance(toJustBefore: .seconds(5))
    try await Task.detached { try await slow.respond(response: ok) }.value
    #expect(try await answer.value == .success)

    let (tooSlow, noAnswer) = try await app.send(from: reader)
    app.phone.clock.advance(by: .seconds(5))
    #expect(try await failure { try await noAnswer.value }.code == .noAnswer)
    await #expect(throws: CardSession.Error.transmissionError) { try await tooSlow.respond(response: ok) }
  }

  @Test func aSecondAnswerIsACrash() async throws {
    let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
      let app = try await Emulation()
      let apdu = try await app.send(from: app.phone.enterField()).0
      for _ in 1...2 { try await apdu.respond(response: ok) }
    }
    #expect(errors(of: result).contains("it answered one APDU twice"))
  }

  @Test func aSecondAnswerAfterAnotherErrorIsFlaggedToo() async throws {
    let app = try await Emulation { $0.throwsInsteadOfCrashing = true }
    let apdu = try await app.send(from: app.phone.enterField()).0
    try app.phone.user.cancel()
    await #expect(throws: CardSession.Error.userInvalidated) { try await apdu.respond(response: ok) }
    #expect(try await failure { try await apdu.respond(response: Data([0x6F, 0])) }.code == .fatalOnDevice)
    #expect(app.phone.fatalErrors.count == 1)
  }
}
