import Foundation
import SecureElementCredential
import Tessera
import TestSupport
import Testing

/// Every error that iOS still throws, and the state that it leaves.
@Suite struct ErrorTests {
  let wallet: Wallet
  var phone: Phone { wallet.phone }
  var session: CredentialSession { wallet.session }

  init() async throws { wallet = try await Wallet(.payment) }

  func expect(
    _ code: ErrorCode, leaving state: String, sourceLocation: SourceLocation = #_sourceLocation,
    _ body: () async throws -> Any
  ) async {
    await #expect(throws: code, sourceLocation: sourceLocation) { _ = try await body() }
    #expect(await session.state.name == state, sourceLocation: sourceLocation)
  }

  func provision(name: String = "x") async throws -> Credential {
    try await session.provisionCredential(configurationUUID: Product(.payment).configurationUUID, name: name)
  }

  @Test func anAppHasOneSessionAndStartsItInTheForeground() async throws {
    await expect(.resourceUnavailable, leaving: "management") { try await phone.app.startSession() }
    let other = phone.addApp(named: "Other")
    await #expect(throws: ErrorCode.resourceUnavailable) { try await other.startSession() }
    other.enterForeground()
    _ = try await other.startSession()  // Released at once, which ends it.
    #expect(try await other.startSession().state == .management)
  }

  @Test func anIneligibleOrBusyPhoneSaysSo() async throws {
    try await session.invalidate()
    phone.settings.isEligible = false
    #expect(try await phone.run { try await !CredentialSession.isEligible })
    await expect(.ineligible, leaving: "invalid") { try await phone.app.startSession() }
    phone.faults.isResourceBusy = true
    await expect(.resourceUnavailable, leaving: "invalid") {
      try await phone.run { try await CredentialSession.isEligible }
    }
  }

  @Test func aRefusalOfConsentLastsUntilSettingsChangeIt() async throws {
    let phone = Phone()
    phone.user.will(.cancel, at: .privacy)
    await #expect(throws: ErrorCode.accessDenied) { try await phone.app.startSession() }
    #expect(phone.app.secureElementConsent == .notAsked)
    phone.user.will(.approve, at: .privacy)
    phone.user.will(.cancel, at: .secureElementConsent)
    for _ in 1...2 { await #expect(throws: ErrorCode.accessDenied) { try await phone.app.startSession() } }
    phone.app.secureElementConsent = .granted
    _ = try await phone.app.startSession()
    #expect(phone.sheets.map(\.kind) == [.privacy, .privacy, .secureElementConsent, .privacy])
  }

  @Test func provisioningChecksItsInputTheAccountAndTheNetwork() async throws {
    await expect(.invalidInput, leaving: "management") { try await provision(name: "") }
    await expect(.invalidProductConfigID, leaving: "management") {
      try await session.provisionCredential(configurationUUID: UUID(), name: "x")
    }
    phone.faults.hasNoNetwork = true
    await expect(.network, leaving: "management") { try await provision() }
    phone.settings.hasPasscodeAndAccount = false
    await expect(.conditionsNotSatisfied, leaving: "management") { try await provision() }
    #expect(phone.credentials.count == 1)
  }

  @Test func aFullCardAsksTheUserToMakeRoom() async throws {
    phone.faults.isCardFull = true
    await expect(.insufficientSpace, leaving: "management") { try await provision() }

    let product = try Product(.badge)
    let phone = Phone(products: [product], card: try .probing { $0.persistentMemory = 2000 })
    let (first, session) = (try phone.app.provision(product), try await phone.app.startSession())
    phone.user.will(.keepWaiting, at: .storageFull)
    async let second = session.provisionCredential(configurationUUID: product.configurationUUID, name: "second")
    try await phone.waitForSheet(.storageFull)
    try phone.user.removeCredential(first)
    try phone.user.approve()
    #expect(try await second.state == .installationPending)
    try await phone.finishInstalling()
    #expect(phone.credentials.map(\.instanceAIDs) == [product.instanceAIDs])
  }

  @Test func aFailedInstallationHasNoEventLeavesNothingAndShowsInAListing() async throws {
    let product = try Fixtures.product(#"{ "module": "a" }, { "module": "b", "installParameters": "04" }"#)
    let before = phone.card.instances.count
    phone.register(product)
    let pending = try await session.provisionCredential(configurationUUID: product.configurationUUID, name: "bad")
    await expect(.invalidCredentialState, leaving: "management") { try await session.deleteCredential(pending) }
    try await phone.finishInstalling()
    #expect(
      phone.card.instances.count == before && phone.credentials[1].failure?.reason.hasSuffix("told to refuse") == true)
    let failed = try #require(await session.listCredentials().first { $0.name == "bad" })
    #expect(failed.state == .installationFailed)
    await expect(.invalidCredentialState, leaving: "management") { try await session.enterWiredMode(using: failed) }
    try await session.deleteCredential(failed)
    #expect(try await wallet.remainingEvents().count == 1)
  }

  @Test func aStaleOrDeletedCredentialCannotBeUsed() async throws {
    let before = phone.card.instances.map(\.aid)
    let stale = try await provision()
    try await phone.finishInstalling()
    await expect(.invalidCredentialState, leaving: "management") { try await session.enterWiredMode(using: stale) }
    try await session.deleteCredential(stale)
    #expect(phone.card.instances.map(\.aid) == before)
    await expect(.credentialDoesNotExist, leaving: "management") { try await session.deleteCredential(stale) }
  }

  @Test func anAppSeesOnlyItsOwnCredentialsAndMaintenanceNeedsTheOwner() async throws {
    let (other, credential) = (phone.addApp(named: "Other"), wallet.credential)
    other.enterForeground()
    let guest = try await other.startSession()
    #expect(try await guest.listCredentials().isEmpty)
    await #expect(throws: ErrorCode.credentialDoesNotExist) {
      try await guest.performTransaction(using: credential, over: other.scene)
    }
    try other.grantAccess(to: credential.identifier)
    #expect(try await guest.listCredentials() == [credential])
    await #expect(throws: ErrorCode.accessDenied) { try await guest.enterWiredMode(using: credential) }
    await #expect(throws: ErrorCode.accessDenied) { try await guest.deleteCredential(credential) }
    try await guest.performTransaction(using: credential, over: other.scene)
    await expect(.resourceUnavailable, leaving: "management") { try await session.deleteCredential(credential) }
  }

  @Test func mostErrorsLeaveWiredModeAlone() async throws {
    try await session.enterWiredMode(using: wallet.credential)
    await expect(.instanceDoesNotExist, leaving: "wired") {
      try await session.performWiredTransaction(using: wallet.credential, over: wallet.scene, instanceAID: Data([1]))
    }
    await expect(.invalidView, leaving: "wired") {
      try await session.performTransaction(using: wallet.credential, over: phone.addApp(named: "Other").scene)
    }
    for command in ["", "00A404", "FFCA000000"] {
      await expect(.commandNotSupported, leaving: "wired") { try await wallet.send(command) }
    }
    phone.settings.hardwareRelease = nil
    await expect(.featureUnavailable, leaving: "wired") { try await session.secureElementInfo }
  }

  @Test func threeErrorsEndWiredMode() async throws {
    try await session.enterWiredMode(using: wallet.credential)
    phone.faults.reclaimsCard = true
    await expect(.acquiredResourceRelinquished, leaving: "management") { try await wallet.send("00B2010C00") }
    try await session.enterWiredMode(using: wallet.credential)
    phone.user.will(.cancel, at: .authorization)
    await expect(.userCanceledAuthorization, leaving: "management") { try await wallet.authorizeWired() }
    try await session.enterWiredMode(using: wallet.credential)
    phone.faults.isResourceBusy = true
    await expect(.resourceUnavailable, leaving: "management") { try await wallet.send("00B2010C00") }
    await expect(.resourceUnavailable, leaving: "management") {
      try await wallet.credential.instances[0].securityDomainCounter
    }
    #expect(phone.billableEvents.isEmpty)
  }

  @Test func aCardThatLosesPowerOrAFaultInTheSystemEndsTheSession() async throws {
    try await wallet.authorizeWired()
    try phone.card.cutPower(.afterWrite(1))
    await expect(.internalError, leaving: "invalid") { try await wallet.send("80A8000002830000") }
    #expect(try await wallet.remainingEvents() == ["invalidated internalError"])
    let next = try await phone.app.startSession()
    phone.app.failCredentialSession()
    #expect(await next.eventStream.first { _ in true }?.name == "invalidated internalError")
  }

  @Test func oneAppPresentsAtATime() async throws {
    let other = phone.addApp(named: "Other")
    let identifier = try other.provision(Product(.badge))
    let assertion = try await session.acquirePresentmentAssertion()
    await expect(.resourceUnavailable, leaving: "management") { try await session.acquirePresentmentAssertion() }
    await expect(.resourceUnavailable, leaving: "management") { try await wallet.emulate() }

    other.enterForeground()
    let rival = try await other.startSession()
    let badge = try #require(await rival.listCredentials().first { $0.identifier == identifier })
    await #expect(throws: ErrorCode.resourceUnavailable) { _ = try await rival.acquirePresentmentAssertion() }
    await #expect(throws: ErrorCode.resourceUnavailable) {
      try await rival.performTransaction(using: badge, over: other.scene)
    }
    try await assertion.relinquish()
    await expect(.invalidSessionState, leaving: "management") { try await assertion.relinquish() }
    try await rival.performTransaction(using: badge, over: other.scene)
    await expect(.resourceUnavailable, leaving: "management") {
      try await session.enterWiredMode(using: wallet.credential)
    }
  }

  @Test func leavingTheForegroundOrCancellingTheTaskTakesTheSheetAway() async throws {
    phone.user.will(.keepWaiting, at: .authorization)
    for interrupt: (Task<Void, any Error>) -> Void in [{ $0.cancel() }, { _ in phone.app.enterBackground() }] {
      let call = Task { try await wallet.emulate() }
      try await phone.waitForSheet(.authorization)
      await expect(.resourceUnavailable, leaving: "management") { try await wallet.emulate() }
      interrupt(call)
      await expect(.userCanceledAuthorization, leaving: "management") { try await call.value }
      #expect(phone.sheets.last?.outcome == .dismissed)
    }
  }

  @Test @available(*, deprecated) func userDeclinedWorksInACatch() {
    func catches(_ error: any Error) -> Bool {
      do { throw error } catch CredentialSession.ErrorCode.userDeclined { return true } catch { return false }
    }
    #expect(catches(ErrorCode.userCanceledAuthorization) && !catches(ErrorCode.accessDenied))
  }

  @Test func aMissingEntitlementCrashesUnlessThePhoneIsSetToThrow() async throws {
    let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
      let phone = Phone()
      phone.app.entitlements.secureElementCredential = false
      _ = try await phone.app.startSession()
    }
    let cause = "App would crash on iOS: it lacks the entitlement com.apple.developer.secure-element-credential"
    #expect(errors(of: result).contains(cause))

    phone.settings.throwsInsteadOfCrashing = true
    phone.app.entitlements.secureElementCredential = false
    #expect(try await failure { try await phone.run { try await CredentialSession.isEligible } }.code == .fatalOnDevice)
    #expect(phone.fatalErrors == [cause])
  }

  @Test func anApprovalIsOnlyForTheCredentialThatTheSheetNamed() async throws {
    let wallet = try await Wallet(.badge, .payment)
    wallet.phone.user.will(.keepWaiting, at: .authorization)
    try await wallet.session.enterWiredMode(using: wallet.credentials[0])
    let call = Task {
      try await wallet.session.performCardEmulationTransactionWithCurrentCredential(over: wallet.scene)
    }
    try await wallet.phone.waitForSheet(.authorization)
    try await wallet.session.enterWiredMode(using: wallet.credentials[1])
    try wallet.phone.user.approve()
    await #expect(throws: ErrorCode.invalidSessionState) { try await call.value }
    #expect(wallet.phone.mode == .wired && wallet.phone.billableEvents.isEmpty)
  }

  @Test func maintenanceWaitsForAnotherAppsAssertion() async throws {
    let other = phone.addApp(named: "Other")
    other.enterForeground()
    let rival = try await other.startSession()
    let assertion = try await rival.acquirePresentmentAssertion()
    await expect(.resourceUnavailable, leaving: "management") {
      try await session.enterWiredMode(using: wallet.credential)
    }
    try await assertion.relinquish()
    try await rival.invalidate()
  }

  @Test func aSessionThatEndsTakesItsSheetsWithIt() async throws {
    phone.faults.isCardFull = true
    for kind in [Phone.Sheet.Kind.storageFull, .privacy] {
      phone.user.will(.keepWaiting, at: kind)
      let call = Task {
        if kind == .privacy { _ = try await phone.app.startSession() } else { _ = try await provision() }
      }
      try await phone.waitForSheet(kind)
      phone.app.failCredentialSession()
      await #expect(throws: ErrorCode.sessionInvalidated) { try await call.value }
      #expect(phone.sheets.last?.outcome == .dismissed)
    }
  }

  @Test func aUserCanCloseEmulationAtOnceAndWithdrawConsent() async throws {
    phone.user.will(.cancel, at: .emulation)
    try await wallet.emulate()
    #expect(await session.state == .management && phone.billableEvents.map(\.mode) == [.cardEmulation])
    phone.app.secureElementConsent = .refused
    #expect(try await wallet.remainingEvents().last == "invalidated accessDenied")
  }
}
