import Foundation
import SecureElementCredential
import Tessera
import TestSupport
import Testing

private let timings = [Phone.AssertionTiming.referencePages, .article]

/// The flows of Apple's article, step by step, against the real plugins and terminals.
@Suite @MainActor struct FlowTests {
  /// Under the reference pages' timing, the article's closing assertion has to wait.
  func acquireAgain(_ wallet: Wallet) async throws {
    if wallet.phone.settings.assertionTiming == .referencePages {
      await #expect(throws: ErrorCode.resourceUnavailable) {
        _ = try await wallet.session.acquirePresentmentAssertion()
      }
      wallet.phone.clock.advance(by: .seconds(15))
    }
    try await wallet.session.acquirePresentmentAssertion().relinquish()
  }

  @Test func startListAndProvision() async throws {
    let product = try Product(.badge)
    let phone = Phone(products: [product])
    try await phone.run {
      #expect(try await CredentialSession.isEligible)
      let session = try await CredentialSession.startSession()
      #expect(try await session.listCredentials().isEmpty)
      let pending = try await session.provisionCredential(configurationUUID: product.configurationUUID, name: "Office")
      #expect(pending.state == .installationPending)
      #expect(try await session.listCredentials() == [pending])

      try await phone.finishInstalling()
      var events = await session.eventStream.makeAsyncIterator()
      guard case .credentialFinishedInstalling(let installed) = await events.next(isolation: #isolation) else {
        throw TestFailure("no event")
      }
      #expect(try await session.listCredentials() == [installed])
      #expect(installed.identifier == pending.identifier && installed.name == "Office")
      let info = installed.instances[0]
      #expect(
        [info.instanceAID, info.packageAID, info.moduleAID, info.lifeCycleState].map(\.hex) == [
          "A000000308000010000100", "F07E55E7A003", "F07E55E7A00301", "07",
        ])
      try await session.invalidate()
      #expect(await session.state == .invalid)
    }
    #expect(phone.sheets.map(\.kind) == [.privacy, .secureElementConsent])
  }

  @Test(arguments: timings) func holdTheUI(timing: Phone.AssertionTiming) async throws {
    let wallet = try await Wallet { $0.assertionTiming = timing }
    let other = wallet.phone.addApp(named: "Other")
    try wallet.phone.user.chooseDefaultApp(other)
    let assertion = try await wallet.session.acquirePresentmentAssertion()
    await wallet.phone.user.doublePress()
    #expect(await assertion.state == .active && !other.isInForeground)
    try await assertion.relinquish()
    await wallet.phone.user.doublePress()
    #expect(await assertion.state == .invalid && other.isInForeground)
  }

  @Test func maintenanceInWiredMode() async throws {
    let wallet = try await Wallet(.transit)
    try await wallet.session.enterWiredMode(using: wallet.credential)
    #expect(await wallet.session.state == .wired(credential: wallet.credential))
    #expect(try await FareGate().balance(of: wallet.wired) == 2000)
    try await wallet.session.endWiredMode()
    #expect(await wallet.session.state == .management)
    #expect(wallet.phone.billableEvents.isEmpty && !wallet.phone.sheets.map(\.kind).contains(.authorization))
  }

  @Test(arguments: timings) func webPaymentInUIKit(timing: Phone.AssertionTiming) async throws {
    let wallet = try await Wallet(.payment) { $0.assertionTiming = timing }
    try await wallet.session.acquirePresentmentAssertion().relinquish()
    try await wallet.authorizeWired()
    #expect(
      try await PaymentTerminal().pay(cents: 1, with: wallet.wired, application: "A0000000031010").transactionCounter
        == 1)
    try await wallet.session.endWiredMode()
    try await acquireAgain(wallet)
    #expect(wallet.phone.billableEvents.map(\.mode) == [.wired])
  }

  @Test(arguments: timings) func webPaymentInSwiftUI(timing: Phone.AssertionTiming) async throws {
    let wallet = try await Wallet(.payment) { $0.assertionTiming = timing }
    let assertion = try await wallet.session.acquirePresentmentAssertion()
    let configuration = try await wallet.session.configuration()
    var receipt: PaymentTerminal.Receipt?
    await wallet.scene.transactionTask(configuration) { transaction in
      do {
        let fresh = try #require(
          await wallet.session.listCredentials().first { $0.identifier == wallet.credential.identifier })
        try await assertion.relinquish()
        try await transaction.performTransactionInWiredMode(using: fresh, instanceAID: fresh.instances[0].instanceAID)
        receipt = try await PaymentTerminal().pay(cents: 1, with: wallet.wired, application: "A0000000031010")
        try await configuration.invalidate()
      } catch {
        Issue.record(error)
      }
    }.value
    #expect(receipt?.transactionCounter == 1)
    #expect(await wallet.session.state == .management)
  }

  @Test(arguments: timings) func tapInUIKit(timing: Phone.AssertionTiming) async throws {
    let wallet = try await Wallet(.payment) { $0.assertionTiming = timing }
    try await wallet.session.acquirePresentmentAssertion().relinquish()
    try await wallet.emulate()
    #expect(await wallet.session.state == .cardEmulation(credential: wallet.credential))
    try await wallet.phone.tap { try await PaymentTerminal().pay(cents: 1, with: $0) }
    try await wallet.session.endCardEmulation()
    try await acquireAgain(wallet)
    #expect(
      try await wallet.remainingEvents().dropLast() == [
        "fieldAbsent", "fieldPresent", "A0000000031010 9F2701809F36020001", "fieldAbsent",
      ])
    #expect(
      wallet.phone.billableEvents.map { "\($0.app) \($0.mode) \($0.credential)" } == [
        "App cardEmulation \(wallet.credential.identifier)"
      ])
  }

  @Test(arguments: timings) func tapInSwiftUI(timing: Phone.AssertionTiming) async throws {
    let wallet = try await Wallet(.badge) { $0.assertionTiming = timing }
    let assertion = try await wallet.session.acquirePresentmentAssertion()
    let configuration = try await wallet.session.configuration()
    wallet.scene.transactionTask(configuration) { transaction in
      do {
        try await assertion.relinquish()
        try await transaction.performTransaction(using: wallet.credential)
      } catch {
        Issue.record(error)
      }
    }
    #expect(try await wallet.phone.tap { try await Door().open(for: $0) } == "Sample Badge 0001")
    try await configuration.invalidate()
    #expect(wallet.phone.mode == .idle)
    try await acquireAgain(wallet)
  }

  @Test(arguments: timings) func topUpOnFirstUseThenTap(timing: Phone.AssertionTiming) async throws {
    let wallet = try await Wallet(.transit) { $0.assertionTiming = timing }
    let assertion = try await wallet.session.acquirePresentmentAssertion()
    try await wallet.session.enterWiredMode(using: wallet.credential)
    try await wallet.wired.sendFrames(.selectApplication, [0xE7, 0x55, 0x7E])
    var topUp = try await DESFireSession(
      card: wallet.wired, keyNumber: 2, key: Array(0x20...0x2F), challenge: Array(1...16))
    try await topUp.send(.credit, [1], payload: [100, 0, 0, 0], mode: .encrypted)
    try await topUp.send(.commitTransaction)
    try await assertion.relinquish()
    try await wallet.session.performCardEmulationTransactionWithCurrentCredential(over: wallet.scene)
    #expect(try await wallet.phone.tap { try await FareGate().admit($0, fare: 275) }.balance == 1825)
    try await wallet.session.endCardEmulation()

    try await wallet.emulate()
    #expect(try await wallet.phone.tap { try await FareGate().admit($0, fare: 275) }.balance == 1550)
  }

  @Test func aTransactionTaskWaitsForAConfigurationAndEndsItsTransactionWhenItsViewGoes() async throws {
    let wallet = try await Wallet(.badge)
    await wallet.scene.transactionTask(nil) { _ in Issue.record("it has no configuration") }.value
    var later: (any Error)?
    let task = wallet.scene.transactionTask(try await wallet.session.configuration()) { transaction in
      try? await transaction.performTransaction(using: wallet.credential)
      try? await wallet.phone.clock.sleep(for: .seconds(30))
      do { try await transaction.performTransaction(using: wallet.credential) } catch { later = error }
    }
    try await wallet.phone.waitForMode(.cardEmulation)
    task.cancel()
    await task.value
    #expect(await wallet.session.state == .management)
    #expect(later as? ErrorCode == .invalidView)
  }
}
