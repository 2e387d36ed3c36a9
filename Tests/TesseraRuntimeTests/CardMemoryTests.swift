import Tessera
import TestSupport
import Testing

@Suite struct CardMemoryTests {
  @Test(arguments: 1...3 as ClosedRange<UInt64>) func pagedBytesBehaveAsAnArrayDoes(seed: UInt64) {
    var random = SeededGenerator(seed: seed)
    var (paged, plain) = (PagedBytes(), [UInt8]())
    for _ in 1...300 {
      let (before, plainBefore) = (paged, plain)
      let length = random.pick([0, 1, 511, 512, 513, 1024, random.below(3000), plain.count, plain.count])
      paged.resize(to: length)
      plain = Array((plain + repeatElement(0, count: length)).prefix(length))
      let start = random.below(length + 1)
      let bytes = random.bytes(random.below(length - start + 1))
      paged.write(bytes.span, at: start)
      plain.replaceSubrange(start..<start + bytes.count, with: bytes)
      let from = random.below(length + 1)
      #expect(paged.all == plain && paged[from..<length] == plain[from...] && paged == PagedBytes(plain))
      #expect(before.all == plainBefore)
    }
  }

  @Test func anAbortUndoesWritesAndGrowthButNotWhatEscapes() throws {
    let card = try SecureElement.withMemoryApplet()
    try card.run(.resize(4), .write([1, 2, 3, 4], at: 0))
    let results = try card.run(
      .begin, .write([9], at: 0), .write([8], at: 1, escapesRollback: true), .resize(2), .resize(2000),
      .write([7, 7], at: 511), .abort)
    #expect(results == [0, 0, 0, 0, 0, 0, 0] && card.cardMemory == [1, 8, 3, 4])
  }

  @Test func aPowerCutLeavesATransactionWholeOrUndone() async throws {
    let card = try SecureElement.withMemoryApplet()
    try card.run(.resize(1000))
    var seen: Set<[UInt8]> = []
    let tears = try await tear(card) {
      try $0.run(.write([1], at: 0), .begin, .write([2], at: 511), .write([3], at: 999), .commit)
    } check: { card, _ in
      seen.insert([0, 511, 999].map { card.cardMemory[$0] })
    }
    #expect(tears == 8 && seen == [[0, 0, 0], [1, 0, 0], [1, 2, 3]])
  }

  @Test func aForkHasItsOwn() throws {
    let card = try SecureElement.withMemoryApplet()
    try card.run(.resize(2))
    let fork = try card.fork()
    try card.run(.write([1], at: 0))
    try fork.run(.write([2], at: 1))
    #expect(card.cardMemory == [1, 0] && fork.cardMemory == [0, 2])
  }

  /// The instance takes 64 bytes, and its code one.
  @Test func itSharesTheCardsMemoryAndCommitCapacity() throws {
    let card = try SecureElement.withMemoryApplet { ($0.persistentMemory, $0.commitCapacity) = (100, 20) }
    let (noSpace, commitCapacity, misuse): (UInt8, UInt8, UInt8) = (2, 3, 6)
    #expect(try card.run(.resize(36), .resize(35), .write([1, 2], at: 34)) == [noSpace, 0, misuse])
    let twelve = [UInt8](1...12)
    #expect(try card.run(.begin, .write(twelve, at: 0), .write([1], at: 20), .commit) == [0, 0, commitCapacity, 0])
    #expect(card.read(\.persistentMemoryUsed) == 100)
  }

  @Test func anInstallThatFailsLeavesNeitherItsWritesNorItsCode() throws {
    let card = SecureElement(seed: 1)
    let steps = try MemoryApplet.command([.resize(600), .write([1], at: 0), .write([1], at: 600)]).data
    #expect(try failure { try card.install(MemoryApplet.module(), parameters: steps) }.code == .installFailed)
    #expect(card.cardMemory.isEmpty && card.read(\.persistentMemoryUsed) == 0)
  }
}
