import TesseraTesting
import Testing

let aid: AID = "F00000000401"
let select = "00A40400 06 F00000000401"

/// A till. It makes the card draw RFC 4493's second example, whose CMAC is published, under that RFC's key.
func stamp(_ card: SecureElement) throws {
  try card.supplyRandom([UInt8](hex: "6BC1BEE22E409F96E93D7E117393172A"), to: aid)
  try card.transmit(hex: select)
  try card.transmit(hex: "00840000 10")
  #expect(try card.transmit(hex: "80100000 10 070A16B46B4D4144F79BDD9DD04A287C").status == .success)
}

@Suite struct LoyaltyTests {
  /// Made once, and forked for each test.
  static let regular = CardTemplate(loading: "Loyalty", "payment") { card in
    try card.personalize(
      aid, with: [DataGroup(identifier: 0x8000, value: [UInt8](hex: "2B7E151628AED2A6ABF7158809CF4F3C"))])
    try card.call("set_stamps", on: aid, 9)
  }

  @Test(arguments: [nil, Isolation()]) func aStampNeedsAFreshChallengeAndItsProof(isolation: Isolation?) throws {
    try SecureElement(loading: "product.json", isolation: isolation).expect(
      script: """
        \(select)        -> 9000
        80100000 01 00   -> 6985
        00840000 10      -> * 9000
        80100000 01 00   -> 6982
        80100000 01 00   -> 6985    # the challenge is spent
        80CA0000 02      -> 00 00 9000
        """)
  }

  @Test func theTenthStampIsADrinkAndPayingForTheNextStillWorks() async throws {
    let card = try await Self.regular.card()
    try stamp(card)
    try card.expect("80CA0000 02", "00 01 9000")
    try card.expect("80120000", "9000")
    try card.expect("80120000", "6985")
    #expect(try await PaymentTerminal().pay(cents: 350, with: Reader(card)).transactionCounter == 1)
  }

  @Test func noPowerCutLosesNineStampsOrGivesADrinkForThem() async throws {
    try await Self.regular.card().expectTearSafe(stamp) { card, _ in
      try card.expect(select, "9000")
      try card.expect("80CA0000 02", "09 00 9000 | 00 01 9000")
    }
  }

  @Test(.phone(loading: "product.json")) func aPhoneProvisionsIt() throws {
    try Phone.current.app.provision(Product(path: "product.json"))
    #expect(try Phone.current.credentials.map(\.instanceAIDs) == [[aid]])
  }
}
