import Tessera
import TestSupport
import Testing

@Suite struct RandomnessTests {
  /// The first 48 bytes for seed 7 and AID F00000000101, from Python's hashlib by the method in docs/cryptography.md.
  let stream = "682461C38322A4FBD1B0171028C0D7E6102DB18EA31588F68A858817223D845D5B442F93754BDDF1C6CFD6FA03F23660"

  func draw(_ count: UInt8, from card: SecureElement, _ aid: AID = "F00000000101") throws -> String {
    try card.transmit(.select(aid))
    return try card.transmit([0, 0x84, 0, count]).data.hex
  }

  @Test func aSeedGivesTheDocumentedStreamHoweverItIsDrawnAndWhoeverElseDraws() throws {
    let card = try SecureElement.probing("b", "a")
    let first = try draw(5, from: card)
    #expect(try draw(5, from: card, "F00000000102") != first)
    #expect(try first + draw(0, from: card) + draw(43, from: card) == stream)
    try card.expect("00040000 -> 07 047150253A3F1E 9000")
  }

  @Test func resetPowerLossAndReinstallNeverRewindIt() throws {
    let card = try SecureElement.probing("a")
    var drawn = try draw(12, from: card)
    try card.reset()
    drawn += try draw(12, from: card)
    try card.cutPower(.beforeWrite(1))
    _ = try failure { try card.transmit(hex: script(.store("k"))) }
    drawn += try draw(12, from: card)
    try card.reset()
    try card.delete("F00000000101")
    try card.install(Fixtures.module("a"))
    #expect(try drawn + draw(12, from: card) == stream)
  }

  @Test func aForkCopiesTheStreamUnlessItIsReseeded() throws {
    let card = try SecureElement.probing("a", seed: 8)
    let (copy, reseeded) = try (card.fork(), card.fork(seed: 7))
    #expect(try draw(16, from: copy) == draw(16, from: card))
    #expect(try draw(48, from: reseeded) == stream)
    #expect(reseeded.uid == card.uid)
  }

  @Test func withNoSeedOneIsDrawnAndTheTraceHasIt() throws {
    let cards = [SecureElement(), SecureElement()]
    for card in cards { try card.install(Fixtures.module("a")) }
    #expect(Trace(of: cards[0]).description.contains("seed \(cards[0].seed) "))
    let drawn = try cards.map { try draw(16, from: $0) }
    #expect(drawn[0] != drawn[1])
    #expect(try draw(16, from: .probing("a", seed: cards[0].seed)) == drawn[0])
  }

  @Test func suppliedBytesComeBeforeTheStream() throws {
    let card = try SecureElement.probing("a")
    try card.supplyRandom([0xAA, 0xBB, 0xCC], to: "F00000000101")
    #expect(try [draw(2, from: card), draw(3, from: card)] == ["AABB", "CC6824"])
  }

  /// Python's hashlib gave these: 04, and the start of the SHA-256 of the seed, sixteen zeros and "UID".
  @Test func aUIDIsAHashOfTheSeed() {
    #expect([1, .max].map { SecureElement(seed: $0).uid.hex } == ["04F758DF335490", "047E9F070E38D9"])
  }
}
