import CoreNFC
import SecureElementCredential
import Tessera
import TestSupport
import Testing

/// What the phone refuses, and what it says when nothing seems to happen.
@Suite(.timeLimit(.minutes(5))) struct ExplanationTests {
  @Test func onlyTheOwnerReachesTheSecurityDomain() async throws {
    let wallet = try await Wallet(.badge)
    let (phone, info) = (wallet.phone, wallet.credential.instances[0])
    let select = try CommandAPDU.select(AID(bytes: [UInt8](info.securityDomainAID))).bytes
    try await wallet.authorizeWired()
    #expect(try await wallet.send(select.hex).hasSuffix("9000"))
    try await wallet.session.invalidate()

    let (guest, trace) = (phone.addApp(named: "Guest"), Trace(of: phone.card))
    try guest.grantAccess(to: wallet.credential.identifier)
    guest.enterForeground()
    let session = try await guest.run { try await CredentialSession.startSession() }
    try await session.performWiredTransaction(
      using: wallet.credential, over: guest.scene, instanceAID: info.instanceAID)
    // By its AID, by a prefix, as the default, and on another channel.
    for command in [select.hex, "00A4040005A00000015100", "00A4040000", "0070000001", "01" + select.dropFirst().hex] {
      let selected = try await session.transceive(Data(bytes(command))).hex
      #expect(!selected.contains(info.securityDomainAID.hex))
      for cla in ["80", "81"] {
        #expect(try await session.transceive(Data(bytes(cla + "50000008010203040506070800"))).count == 2)
      }
    }
    #expect(trace.description.contains("only for the credential's owner"))
  }

  @Test(arguments: [[], ["A0"], ["A000000003", "not hex"]]) func anAppThatChecksFirstDoesNotCrash(prefixes: [String])
    async
  {
    let phone = Phone()
    phone.app.entitlements.selectIdentifierPrefixes = prefixes
    #expect(await phone.run { await !CardSession.isEligible })
  }

  @Test func aSelectOutsideThePrefixesHasItsCauseInTheTrace() async throws {
    let phone = Phone()
    let (trace, session) = (Trace(of: phone.card), try await phone.run { try await CardSession() })
    try await session.startEmulation()
    #expect(try await phone.tap { try await $0.transmit(bytes("00A4040005F000000001")) }.status == .notFound)
    #expect(trace.description.contains("F000000001 starts with none of the app's entitled prefixes: 325041592E,"))
    session.invalidate()
  }

  @Test func aWaitThatRunsOutNamesTheAppsLastErrorAndWhatItAwaits() async throws {
    let wallet = try await Wallet(.badge)
    let listener = Task { for await _ in await wallet.session.eventStream {} }
    defer { listener.cancel() }
    await #expect(throws: ErrorCode.invalidView) {
      try await wallet.session.performTransaction(using: wallet.credential, over: Phone().app.scene)
    }
    try await wallet.phone.wait {
      let reason =
        await #expect(throws: TesseraError.self) { try await wallet.phone.tap(timeout: .milliseconds(1)) { _ in } }?
        .reason ?? ""
      #expect(
        reason.contains("The last error of App: performTransaction() threw invalidView: the scene is not the app's"))
      return reason.contains("App is waiting for an event of its CredentialSession")
    }
  }

  @Test func anAppThatWaitsForWhatNeverComesIsReportedOnce() async {
    let result = await #expect(processExitsWith: .success, observing: [\.standardErrorContent]) {
      let phone = Phone()
      phone.settings.stallNotice = .milliseconds(20)
      phone.user.will(.keepWaiting, at: .privacy)
      // The first notice is awaited through a pipe, however long it takes. Any second one goes straight out.
      let (pipe, standardError) = (Pipe(), dup(STDERR_FILENO))
      dup2(pipe.fileHandleForWriting.fileDescriptor, STDERR_FILENO)
      Task { try await phone.run { try await CredentialSession.startSession() } }
      try await phone.waitForSheet(.privacy)
      let first = pipe.fileHandleForReading.availableData
      dup2(standardError, STDERR_FILENO)
      FileHandle.standardError.write(first)
      try await Task.sleep(for: .milliseconds(300))
      try phone.user.approve()
    }
    let notices = errors(of: result).split(separator: "\n").filter { $0.contains("nothing is happening") }
    #expect(
      notices.count == 1
        && notices[0].contains(
          "App is waiting for the user to answer the privacy sheet. The test is waiting for nothing")
    )
  }

  @Test func faultsOnThePhonesFieldReachItsApp() async throws {
    let wallet = try await Wallet(.payment)
    try await wallet.emulate()
    try await wallet.phone.tap { field in
      let reader = FaultyReader(field)
      try reader.inject(.loseReply, on: "80AE")
      await #expect(throws: TesseraError.self) { try await PaymentTerminal().pay(cents: 1, with: reader) }
      try reader.remove()
      reader.present()
      #expect(try await reader.exchange(.select("A0000000031010")).status == .success)
    }
    #expect(
      try await wallet.remainingEvents().dropLast() == [
        "fieldAbsent", "fieldPresent", "A0000000031010 9F2701809F36020001", "fieldAbsent", "fieldPresent",
        "fieldAbsent",
      ])
  }
}
