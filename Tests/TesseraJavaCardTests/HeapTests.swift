import Foundation
import Tessera
import TesseraJavaCard
import TestSupport
import Testing

@Suite struct HeapTests {
  private static let begin = "invokestatic JCSystem.beginTransaction"
  private static let abort = "invokestatic JCSystem.abortTransaction"

  @Test(arguments: [
    ("aload_2; ifnull yes", "0001"), ("aload_2; aconst_null; if_acmpeq yes", "0001"),
    ("getstatic_a a; sconst_0; aaload; ifnull yes", "0001"),
    ("aload_2; putfield_a_this a; getfield_s_this s; pop; getfield_a_this a; ifnull yes", "0001"),
    ("sconst_5; newarray 11; aload_2; if_acmpne yes", "0001"),
    (
      "aload_2; arraylength; pop",
      "6F00 uncaught NullPointerException: the object was made in a transaction that was aborted"
    ),
  ])
  func anObjectOfAnAbortedTransactionIsNull(test: String, expected: String) throws {
    let code = """
      \(Self.begin); sspush 700; newarray 11; astore_2; getstatic_a a; sconst_0; aload_2; aastore; \(Self.abort)
      \(test); sconst_0; sreturn; yes:; sconst_1
      """
    let install = "sconst_1; sconst_1; invokestatic JCSystem.makeTransientObjectArray; putstatic_a a"
    #expect(try Assembly.computing(code, install: install).answer() == expected)
  }

  @Test func anAbortGivesBackMemoryThatIsZeroAgain() throws {
    let code = """
      \(Self.begin); sspush 700; newarray 11; sconst_0; sspush 700; sconst_m1; invokestatic Util.arrayFillNonAtomic; pop
      sspush 99; sconst_1; invokestatic JCSystem.makeTransientByteArray; pop; \(Self.abort); sconst_0
      """
    let card = try Assembly.computing(code).card()
    let before = card.cardMemory
    #expect(try card.outcome() == "0000" && card.cardMemory == before)
  }

  /// Each write costs 8 more than its length.
  @Test func aTransactionHasACapacity() throws {
    let twice =
      "\(Self.begin); sconst_1; putfield_s_this s; sconst_2; putstatic_s s; invokestatic JCSystem.getUnusedCommitCapacity; \(Self.abort)"
    #expect(try Assembly.computing(twice).answer { $0.commitCapacity = 23 } == "0003")
    #expect(
      try Assembly.computing(twice).answer { $0.commitCapacity = 19 }.hasPrefix(
        "6F00 uncaught TransactionException, reason BUFFER_FULL"))
    let fill = "sspush 30; newarray 11; sconst_0; sspush 30; sconst_1; invokestatic Util.arrayFill"
    #expect(try Assembly.computing(fill).answer { $0.commitCapacity = 29 }.contains("BUFFER_FULL"))
    #expect(try Assembly.computing(fill + "NonAtomic").answer { $0.commitCapacity = 29 } == "001E")
  }

  @Test(arguments: [("arrayFill", ["0000", "0707"]), ("arrayFillNonAtomic", ["0000", "0700", "0707"])])
  func onlyANonAtomicFillCanBeTornInItsMiddle(method: String, expected: [String]) async throws {
    let code = """
      aload_1; invokevirtual APDU.getBuffer; sconst_1; baload; ifeq read
      getstatic_a a; sconst_0; sconst_2; bspush 7; invokestatic Util.\(method); pop
      read:; getstatic_a a; sconst_0; invokestatic Util.getShort
      """
    var seen: Set<String> = []
    try await tear(Assembly.computing(code, install: "sconst_2; newarray 11; putstatic_a a").card()) {
      try $0.transmit(hex: "8001000000")
    } check: { card, _ in
      try card.transmit(.select("F0000000AA01"))
      seen.insert(try card.outcome())
    }
    #expect(seen.sorted() == expected)
  }

  /// It keeps one new array of each kind, with a count in them, and drops the old ones.
  private static func churn(_ request: String) -> Assembly {
    .computing(
      """
      sspush 300; newarray 12; dup; sspush 299; getfield_a_this a; sspush 299; saload; sconst_1; sadd; sastore; putfield_a_this a
      sspush 40; sconst_1; invokestatic JCSystem.makeTransientShortArray; dup; sconst_3; getstatic_a a; sconst_3; saload
      sspush 256; sadd; sastore; putstatic_a a; \(request)
      getfield_a_this a; sspush 299; saload; getstatic_a a; sconst_3; saload; sadd
      """,
      install: """
        aload 4; sspush 300; newarray 12; putfield_a a; sconst_4; sconst_1; invokestatic JCSystem.makeTransientShortArray; putstatic_a a
        """)
  }

  @Test func objectsAreCollectedOnRequestAndTheRestKeepTheirContents() throws {
    let card = try Self.churn("invokestatic JCSystem.requestObjectDeletion").card {
      ($0.persistentMemory, $0.transientMemory) = (4000, 170)
    }
    for count: UInt8 in 1...50 { try #require(try card.outcome() == [count, count].hex) }
  }

  @Test(arguments: [(4000, 9999, "NO_RESOURCE"), (9999, 170, "NO_TRANSIENT_SPACE")])
  func nothingIsCollectedUnasked(persistent: Int, transient: Int, reason: String) throws {
    let card = try Self.churn("nop").card { ($0.persistentMemory, $0.transientMemory) = (persistent, transient) }
    let outcomes = try (1...6).map { _ in try card.outcome() }
    #expect(
      outcomes[1] == "0202" && outcomes[5].hasPrefix("6F00 uncaught SystemException, reason " + reason), "\(outcomes)")
  }

  @Test func aCollectionSurvivesAPowerCutAtEachWrite() async throws {
    try await tear(Self.churn("invokestatic JCSystem.requestObjectDeletion").card()) {
      try $0.transmit(hex: "8000000000")
    } check: { card, _ in
      let scratch = try Scratch()
      try card.createImage(at: scratch.path + "/a.card")
      card.closeImage()
      let opened = try SecureElement(image: scratch.path + "/a.card")
      try opened.transmit(.select("F0000000AA01"))
      #expect(["0101", "0102"].contains(try opened.outcome()))
    }
  }

  @Test func anInstancesQuotaCountsItsObjects() throws {
    var installation = Installation(
      module: try Assembly.computing("sspush 100; newarray 11; arraylength").plugin().modules[0])
    installation.memoryQuota = 250
    let card = SecureElement(seed: 1)
    try card.manage { [installation] rights throws(TesseraError) in try rights.install(installation) }
    try card.transmit(.select(installation.aid))
    #expect(try [card.outcome(), card.outcome()] == ["0064", "0064"])
    #expect(try card.outcome().hasSuffix("byte[100] needs 110 bytes, which the instance's quota of 250 lacks"))
  }

  /// `TESSERA_THROWS=1000000` makes it the million that the docs speak of.
  @Test func throwingOnEveryCommandCostsNoMemoryAndNoWrite() throws {
    let card = try Assembly(process: "sspush 0x6985; invokestatic ISOException.throwIt").card()
    let (memory, writes) = (card.cardMemory, card.writeCount)
    let count = ProcessInfo.processInfo.environment["TESSERA_THROWS"].flatMap { Int($0) } ?? 5000
    #expect(try (1...count).allSatisfy { _ in try card.transmit([0x80, 0, 0, 0]).status == .conditionsNotSatisfied })
    #expect(card.cardMemory == memory && card.writeCount == writes)
  }

  /// The count is in all three kinds of memory: a field, RAM and the random stream.
  @Test func aForkAndASnapshotContinueWithTheSameBytes() throws {
    let code = """
      getfield_s_this s; sconst_1; sadd; putfield_s_this s
      getstatic_a a; sconst_0; getstatic_a a; sconst_0; baload; sconst_3; sadd; bastore
      getfield_a_this a; getstatic_a a; sconst_1; sconst_1; invokevirtual RandomData.generateData
      getstatic_a a; sconst_0; invokestatic Util.getShort; getfield_s_this s; bspush 12; sshl; sadd
      """
    let install = """
      sconst_2; sconst_2; invokestatic JCSystem.makeTransientByteArray; putstatic_a a
      aload 4; sconst_2; invokestatic RandomData.getInstance(B); putfield_a a
      """
    let card = try Assembly.computing(code, install: install).card()
    #expect(try card.outcome().hasPrefix("13"))
    let (fork, snapshot) = try (card.fork(), card.snapshot())
    let next = try [card.outcome(), card.outcome()]
    #expect(next.map { $0.prefix(2) } == ["26", "39"])
    #expect(try [fork.outcome(), fork.outcome()] == next)
    try card.restore(snapshot)
    #expect(try [card.outcome(), card.outcome()] == next)
  }

  /// A command that only reads keeps what it has looked up. The next must not write to RAM that a fork now shares.
  @Test func aForkSharesNoRAMWithACardThatWritesNothingElse() throws {
    let card = try Assembly.computing(
      "getstatic_a a; sconst_0; dup2; baload; sconst_1; sadd; dup_x 0x13; bastore",
      install: "sconst_1; sconst_1; invokestatic JCSystem.makeTransientByteArray; putstatic_a a"
    ).card()
    #expect(try [card.outcome(), card.outcome()] == ["0001", "0002"])
    let fork = try card.fork()
    #expect(try [card.outcome(), card.outcome(), fork.outcome()] == ["0003", "0004", "0003"])
  }

  /// An image's checksums are no defence against a stranger, so the heap itself is changed here.
  @Test func noChangedByteOfASavedHeapTraps() throws {
    let card = try Self.churn("invokestatic JCSystem.requestObjectDeletion").card()
    let state = card.read { $0 }
    let original = card.cardMemory
    var refusals = 0
    for index in original.indices where index < 260 || original[index] != 0 {
      for value: UInt8 in [original[index] ^ 1, 0xFF] {
        var damaged = state
        damaged.cardMemory.write([value].span, at: index)
        let victim = SecureElement(state: damaged)
        let isRefused =
          (try? victim.manage { rights throws(TesseraError) in try rights.openEmbeddedCode() }) == nil
        if isRefused { refusals += 1 } else { _ = try [victim.outcome(), victim.outcome()] }
      }
    }
    #expect(refusals > 100)
  }

  @Test func aHeapOfALaterVersionIsRefusedAsThat() throws {
    var state = try Assembly.computing("sconst_0").card().read { $0 }
    state.cardMemory.write([0, 2].span, at: 0)
    let scratch = try Scratch()
    try SecureElement(state: state).createImage(at: scratch.path + "/a.card")
    let error = try failure { try SecureElement(image: scratch.path + "/a.card") }
    #expect(
      error.code == .newerImage && error.reason.hasSuffix("its Java Card heap has version 2, and this Tessera reads 1"))
  }
}
