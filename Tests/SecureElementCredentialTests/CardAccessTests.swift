import Foundation
import SecureElementCredential
import Tessera
import TestSupport
import Testing

/// What an app and a reader can reach on the card, and what its applets see.
@Suite struct CardAccessTests {
  let group: Product

  init() throws {
    group = try Fixtures.product(
      """
      { "module": "a", "role": "member" }, { "module": "b", "role": "head" }, { "module": "multi", "role": "member" },
      { "module": "wide", "defaultSelection": [{ "interface": "contactless" }] }
      """)
  }

  @Test func wiredModeReachesOnlyTheCurrentCredentialOnAnyChannelAndByAnyPrefix() async throws {
    let other = try Fixtures.product(
      #"{ "module": "joiner", "aid": "F000000000", "privileges": ["cardReset", "finalApplication"] }"#, number: 1)
    let wallet = try await Wallet([other, group, Product(.payment)])
    try await wallet.session.enterWiredMode(using: wallet.credentials[1])
    let domain = wallet.credentials[1].instances[0].securityDomainAID.hex
    #expect(try await wallet.send("0070000001") + wallet.send("01020000") == "019000" + "6999")
    for cla in ["00", "01", "4F"] {
      for name in [
        "", "05F000000000", "07A0000000031010", "08A000000151000000", "0132",
        "08" + wallet.credential.instances[0].securityDomainAID.hex,
      ] {
        #expect(try await wallet.send(cla + "A40400" + name) == "6A82")
      }
      #expect(try await wallet.send(cla + "A4040001A0").hasPrefix("6F108408" + domain))
      #expect(try await wallet.send(cla + "A4040201A0") == "6A82")
      #expect(try await wallet.send(cla + "A4040001F0") + wallet.send(cla + "020000") == "9000F000000001019000")
      _ = try await wallet.send(cla + "A4040008" + domain)
    }
    let reader = await wallet.phone.enterField()
    #expect(
      try await failure { try await reader.transmit(bytes("00A4040001F0")) }.reason
        == "the phone is not emulating a card")
  }

  @Test func enteringWiredModeSelectsTheAuthorizedInstanceElseTheFirstUnlessThatIsTurnedOff() async throws {
    let wallet = try await Wallet([group])
    try await wallet.session.enterWiredMode(using: wallet.credential)
    #expect(try await wallet.send("00020000") == "F000000001019000")
    try await wallet.authorizeWired(instance: 2)
    #expect(try await wallet.send("00020000") == "F000000002019000")
    wallet.phone.settings.selectsOnEnteringWiredMode = false
    try await wallet.session.enterWiredMode(using: wallet.credential)
    #expect(try await wallet.send("00020000") == "6999")
  }

  @Test(arguments: [(0, "x---"), (1, "xxx-"), (2, "--x-"), (3, "---x"), (nil, "----")] as [(Int?, String)])
  func aHeadsAuthorizationReachesItsMembersAndAnyOtherStaysWithOneInstance(authorized: Int?, tokens: String)
    async throws
  {
    let wallet = try await Wallet([group])
    #expect(
      wallet.credential.instances.map(\.instanceType) == [
        .groupApplication, .headApplication, .groupApplication, .standalone,
      ])
    try await wallet.authorizeWired(instance: authorized ?? 1)
    if authorized == nil { try await wallet.session.enterWiredMode(using: wallet.credential) }
    var found = ""
    for instance in wallet.credential.instances {
      _ = try await wallet.send("00A4040006" + instance.instanceAID.hex)
      found += try await wallet.send("00520000") == "009000" ? "x" : "-"
      #expect(try await wallet.send("00520000") == "019000")
    }
    #expect(found == tokens)
  }

  @Test func theSwitchToEmulationDeselectsEveryChannelAndKeepsClearOnResetMemory() async throws {
    let wallet = try await Wallet([group])
    try await wallet.session.enterWiredMode(using: wallet.credential)
    for command in ["00220011", "00220122", "01A4040006F00000000102", "0052010001AA"] {
      _ = try await wallet.send(command)
    }
    let trace = Trace(of: wallet.phone.card)
    try await wallet.session.performCardEmulationTransactionWithCurrentCredential(over: wallet.scene)
    #expect(trace.logs == ["deselect 0/1 flags 0 reason 3 sees 00", "deselect 0/0 flags 0 reason 3 sees 11"])
    let answers = try await wallet.phone.tap { reader in
      var answers: [String] = []
      for command in ["00020000", "00A4040006F00000000101", "00200000", "00200100", "0052010001BB", "00A4040000"] {
        answers.append(try await reader.transmit(bytes(command)).description)
      }
      return answers
    }
    #expect(answers == ["F000000003019000", "9000", "009000", "229000", "009000", "6A82"])
    #expect(trace.logs.last == "deselect 1/0 flags 0 reason 4 sees 00")
    // The event that was raised in wired mode is not among them.
    #expect(
      try await wallet.remainingEvents().dropLast() == [
        "fieldAbsent", "fieldPresent", "F00000000101 BB", "fieldAbsent",
      ])
  }

  @Test func aCommandRaisesSixteenEventsAndAnAppThatNeverReadsKeepsTheLastTenThousand() async throws {
    let wallet = try await Wallet([Fixtures.product(#"{ "module": "a" }"#)])
    try await wallet.emulate()
    try await wallet.phone.tap { reader in
      try await reader.transmit(bytes("00A4040006F00000000101"))
      #expect(try await reader.transmit(bytes("0052110001AA")).description == "029000")
      for _ in 1...625 { #expect(try await reader.transmit(bytes("0052100001BB")).description == "009000") }
    }
    let events = try await wallet.remainingEvents()
    #expect(events.count == 10_000 && events.first == "F00000000101 BB")
  }

  @Test func eachPaymentNeedsAFreshAuthorization() async throws {
    let (wallet, terminal) = (try await Wallet(.payment), PaymentTerminal())
    func payWired() async throws -> Int {
      try await terminal.pay(cents: 1, with: wallet.wired, application: "A0000000031010").transactionCounter
    }
    func payByTap() async throws -> Int {
      try await wallet.phone.tap { try await terminal.pay(cents: 1, with: $0) }.transactionCounter
    }

    try await wallet.session.enterWiredMode(using: wallet.credential)
    #expect(try await failure(payWired).status == .conditionsNotSatisfied)
    try await wallet.authorizeWired()
    #expect(try await payWired() == 1)
    #expect(try await failure(payWired).status == .conditionsNotSatisfied)
    try await wallet.emulate()
    #expect(try await payByTap() == 2)
    #expect(try await failure(payByTap).status == .conditionsNotSatisfied)

    // A transaction that was started with the user's authorization does not outlive its mode either.
    try await wallet.authorizeWired()
    _ = try await wallet.send("80A8000002830000")
    try await wallet.session.enterWiredMode(using: wallet.credential)
    #expect(try await wallet.send("80AE80001D" + String(repeating: "00", count: 30)) == "6985")
  }

  @Test func aSecondCredentialOfAProductGetsASuffixAndIsTheOnlyOneThatAReaderSees() async throws {
    let wallet = try await Wallet(.payment, .payment, .transit, .transit)
    #expect(
      wallet.phone.credentials.flatMap(\.instanceAIDs) == [
        "A0000000031010", "A000000003101001", "D2760000850100", "D276000085010001",
      ])
    try await wallet.session.performTransaction(using: wallet.credentials[1], over: wallet.scene)
    try await wallet.phone.tap { try await PaymentTerminal().pay(cents: 1, with: $0) }
    #expect(
      try await failure { try await wallet.phone.tap { try await FareGate().balance(of: $0) } }.status == .notFound)
    try await wallet.session.endCardEmulation()
    try await wallet.session.performTransaction(using: wallet.credentials[3], over: wallet.scene)
    try await wallet.phone.tap { try await FareGate().admit($0, fare: 1) }
    #expect(
      wallet.phone.credentials.map { wallet.phone.card.records(of: $0.instanceAIDs[0]) }.map {
        $0["counter"] ?? $0["data/7E55E7/01"]
      } == [nil, "0001", "D0070000", "CF070000"])
  }

  @Test func aReaderThatLeavesBeforeTheCommitChargesNothing() async throws {
    let wallet = try await Wallet(.transit)
    try await wallet.emulate()
    struct Hasty: CardConnection {
      let reader: Phone.FieldReader

      func transmit(_ command: [UInt8]) async throws -> ResponseAPDU {
        if command[1] == 0xC7 { reader.leave() }
        return try await reader.transmit(command)
      }
    }
    #expect(
      try await failure { try await wallet.phone.tap { try await FareGate().admit(Hasty(reader: $0), fare: 5) } }.code
        == .noAnswer)
    #expect(try await wallet.phone.tap { try await FareGate().balance(of: $0) } == 2000)
  }

  @Test func theUserOrTheRadioCanEndATap() async throws {
    let wallet = try await Wallet(.badge)
    let reader = await wallet.phone.enterField()
    try await wallet.emulate()
    wallet.phone.faults.isRadioOff = true
    #expect(try await failure { try await Door().open(for: reader) }.reason == "the phone's radio is off")
    try wallet.phone.user.cancel()
    #expect(await wallet.session.state == .management)
    await #expect(throws: ErrorCode.resourceUnavailable) { try await wallet.emulate() }
    #expect(try await wallet.remainingEvents().dropLast() == ["fieldPresent", "fieldAbsent"])
  }

  @Test func theListsOrderIsRandomAndRepeatsWithTheSeed() async throws {
    func orders() async throws -> [[UUID]] {
      let wallet = try await Wallet(.payment, .payment, .payment)
      var orders: [[UUID]] = []
      for _ in 1...8 { orders.append(try await wallet.session.listCredentials().map(\.identifier)) }
      return orders
    }
    let first = try await orders()
    #expect(Set(first).count > 1)
    #expect(try await orders() == first)
  }

  @Test func theChipDescribesItself() async throws {
    let info = try await Wallet { $0.hardwareRelease = "JCOP 7.2" }.session.secureElementInfo
    let copy = try JSONDecoder().decode(CredentialSession.SecureElementInfo.self, from: JSONEncoder().encode(info))
    #expect(copy.hardwareReleaseVersionInfo == "JCOP 7.2")
    #expect(try TLV(bytes: [UInt8](copy.secureElementPlatformSigningCertificate))[0x7F49]?[0xB0]?.value.count == 65)
  }

  /// One published client sends no SELECT, has no keep-alive, and cleans up with `try?` in whatever state it is.
  @Test func aClientThatSelectsNothingAndPausesFindsItsSessionGoneAndCanCleanUp() async throws {
    let wallet = try await Wallet(.badge)
    try await wallet.session.enterWiredMode(using: wallet.credential)
    #expect(try await wallet.send("00200080") == "63C3")
    wallet.phone.clock.advance(by: .seconds(15))
    await #expect(throws: ErrorCode.sessionInvalidated) { try await wallet.send("00200080") }
    await #expect(throws: ErrorCode.sessionInvalidated) { try await wallet.session.endWiredMode() }
    try await wallet.session.invalidate()
  }

  @Test func anOwnerPersonalizesItsAppletThroughItsOwnSecurityDomain() async throws {
    let wallet = try await Wallet(.badge, .payment)
    let (info, neighbour) = (wallet.credential.instances[0], wallet.credentials[1].instances[0])
    let (badge, domain) = try (AID(bytes: [UInt8](info.instanceAID)), AID(bytes: [UInt8](info.securityDomainAID)))
    #expect(info.securityDomainKeyInfo.hex == "E012C00401FF8810C00402FF8810C00403FF8810")
    try await wallet.session.enterWiredMode(using: wallet.credential)
    var host = try await SecureChannelHost(wallet.wired, selecting: domain)
    #expect(try await [info.securityDomainCounter, neighbour.securityDomainCounter] == [1, 0])
    #expect(try await host.applications().map(\.aid) == [domain, badge])
    #expect(
      try await failure { try await host.personalize("A0000000031010", with: [DataGroup(identifier: 1, value: [])]) }
        .status == .referencedDataNotFound)

    let object = TLV(0x53, Array(repeating: 7, count: 700))
    try await host.personalize(badge, with: [DataGroup(identifier: 0x7000, value: bytes("5C035FC10C") + object.bytes)])
    try await host.putKeys(
      .init(encryption: Array(1...16), mac: Array(2...17), dataEncryption: Array(3...18)), version: 5)
    _ = try await wallet.wired.exchange(.select(badge))
    #expect(try await wallet.wired.exchange(CommandAPDU(bytes: bytes("00CB3FFF055C035FC10C00"))).data == object.bytes)
    try await wallet.session.endWiredMode()
    let versions = try await wallet.session.listCredentials().map { $0.instances[0].securityDomainKeyInfo[5] }
    #expect(versions.sorted() == [5, 0xFF])
  }
}
