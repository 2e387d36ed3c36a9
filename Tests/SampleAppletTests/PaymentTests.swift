import Foundation
import Tessera
import TestSupport
import Testing

@Suite struct PaymentTests {
  let card: SecureElement
  let select = "00A40400 07 A0000000031010 00"
  let data = "000000001000 000000000000 0840 0000000000 0840 260101 00 11223344"

  init() throws { card = try .holding(.payment) }

  /// The cryptograms are pyemv 1.5.0's, for the sample's PAN and issuer master key.
  @Test func cryptogramsMatchAnotherImplementation() throws {
    let cases = [
      ("80", "0001", "FDC88F3C5813C37F", "A0"), ("40", "0002", "94151A9006203F86", "90"),
      ("00", "0003", "9E352BB5BD307BB1", "80"),
    ]
    for (type, counter, cryptogram, results) in cases {
      try card.expect(
        """
        reset
        \(select)           -> 6F1B 8407A0000000031010 A510 500B<11> 870101 9000
        80A80000 02 8300 00 -> 770E 82021C00 94080801010010010100 9000
        80AE\(type)00 1D \(data) 00 -> 771E 9F2701\(type) 9F3602\(counter) 9F2608\(cryptogram) 9F100706011203\(results)0000 9000
        """)
    }
  }

  @Test func commandsOutOfOrderOrMalformedAreRefusedAndCountNothing() throws {
    try card.expect(
      """
      \(select)               -> <29> 9000
      80AE8000 1D \(data) 00  -> 6985
      80A80100 02 8300 00     -> 6A86
      80A80000 03 830100 00   -> 6700
      00A80000 02 8300 00     -> 6D00
      A0A80000 02 8300 00     -> 6E00
      00B2020C 00             -> 6A83
      00B20108 00             -> 6A86
      """)
    #expect(card.records(of: "A0000000031010")["counter"] == nil)
    try card.expect(
      """
      80A80000 02 8300 00     -> <16> 9000
      80A80000 02 8300 00     -> 6985
      80AEC000 1D \(data) 00  -> 6A86
      80AE8000 01 00 00       -> 6700
      80AE8000 1D \(data) 00  -> <32> 9000
      """)
  }

  @Test func theCounterDoesNotWrap() async throws {
    try card.personalize("A0000000031010", with: [DataGroup(identifier: 0x9F36, value: [0xFF, 0xFE])])
    #expect(try await PaymentTerminal().pay(cents: 1, with: Reader(card)).transactionCounter == 0xFFFF)
    #expect(
      try await failure { try await PaymentTerminal().pay(cents: 1, with: Reader(card)) }.status
        == .conditionsNotSatisfied)
  }

  @Test(arguments: [CardProfile.TransmissionProtocol.t0, .t1])
  func theTerminalFindsItThroughThePPSEAndTheIssuerApproves(mode: CardProfile.TransmissionProtocol) async throws {
    let card = try SecureElement.probing { $0.transmissionProtocol = mode }
    try card.installProbe("a") { $0.directoryEntry = [] }
    try card.installProbe("b") { $0.directoryEntry = [TLV(.applicationPriority, [2])] }
    try card.install(Product(.payment))
    let receipt = try await PaymentTerminal().pay(cents: 999_999_999_999, with: Reader(card, interface: .contact))
    #expect(receipt.pan == "4111111111111111" && receipt.transactionCounter == 1)
  }

  @Test func theTerminalSendsItsDataInEMVsCoding() async throws {
    let connection = Tampering(card) { command, send in
      if command[1] == 0xAE {
        #expect(command.dropFirst(5).prefix(25).hex == "00000000123400000000000008400000000000084026010100")
      }
      return try send(command)
    }
    try await PaymentTerminal().pay(cents: 1234, with: connection, date: Date(timeIntervalSince1970: 1_767_225_600))
  }

  @Test func theIssuerDeclinesAChangedAmountAnotherKeyAndAClone() async throws {
    let (terminal, clone) = (PaymentTerminal(), try card.fork())
    let cheat = Tampering(card) { command, send in
      if command[1] == 0xAE { command[10] = 0x01 }
      return try send(command)
    }
    #expect(
      try await failure { try await terminal.pay(cents: 99, with: cheat) }.reason.hasSuffix("the cryptogram is wrong"))
    let stranger = PaymentTerminal(issuer: try Issuer(masterKey: Array(0..<16)))
    #expect(try await failure { try await stranger.pay(cents: 99, with: Reader(card)) }.code == .declined)
    try await terminal.pay(cents: 99, with: Reader(card))
    #expect(
      try await failure { try await terminal.pay(cents: 99, with: Reader(clone)) }.reason.hasSuffix(
        "counter 1 does not follow 3"))
  }

  @Test func aTornPaymentIsFollowedByOneWithAFreshCounter() async throws {
    try await tear(card) {
      try await PaymentTerminal().pay(cents: 1, with: Reader($0))
    } check: { card, cut in
      let receipt = try await PaymentTerminal().pay(cents: 1, with: Reader(card))
      #expect(receipt.transactionCounter == (cut == .beforeWrite(1) ? 1 : 2))
    }
  }

  @Test func withoutPersonalizationItHasNoKeyToUse() throws {
    let bare = SecureElement()
    try bare.install(Product(.payment).plugins[0])
    try bare.expect("\(select) -> 6F0B8407A0000000031010A500 9000\n80A80000 02 8300 00 -> 6985")
  }
}
