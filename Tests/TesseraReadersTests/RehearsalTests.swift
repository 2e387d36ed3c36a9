import Tessera
import TestSupport
import Testing

/// Tears that come from one run must be those that real power cuts give, for work that is linear in the writes.
@Suite struct RehearsalTests {
  static let sources = Result {
    try JavaSources([
      "a/A.java": JavaSources.applet(
        """
        short count, other; byte[] log = new byte[4], large = new byte[30000];
        javacard.security.RandomData random = javacard.security.RandomData.getInstance((byte) 2);
        """,
        process: """

          short n = Util.getShort(buffer, (short) 2);
          switch (buffer[1]) {
          case 1: for (; n > 0; n--)
            count++;
            break;
          case 2:
            other++;
            JCSystem.beginTransaction();
            count++;
            Util.arrayFillNonAtomic(log, (short) 0, (short) 4, (byte) count);
            other++;
            random.generateData(buffer, (short) 0, (short) 4);
            log[1] = buffer[0];
            if (n == 0) JCSystem.commitTransaction(); else JCSystem.abortTransaction();
            log = new byte[4];
            random.generateData(buffer, (short) 0, (short) 4);
            break;
          case 3: random.generateData(buffer, (short) 0, (short) 8); apdu.setOutgoingAndSend((short) 0, (short) 8); break;
          case 4: for (; n > 0; n--) { Util.arrayCopy(large, (short) 1, large, (short) 0, (short) 29999); count++; }
          }
          """)
    ])
  }

  let select = "00A4040006F0000000AA01"
  let file: String
  let card = SecureElement(seed: 1)

  init() throws {
    file = try Self.sources.get().cap("a", "--debug")
    try card.install(Plugin(path: file))
  }

  func series(by method: TearSeries.Method) -> TearSeries {
    TearSeries(by: method) { [card] () throws(TesseraError) in try card.fork() }
  }

  @Test func theyEqualRealCutsInMemoryRandomnessAndWords() throws {
    let transit = try Product(.transit)
    func scenario(_ card: SecureElement) throws(TesseraError) {
      for command in [select, "80020000", "80020001", "80010002"] { try card.transmit(hex: command) }
      try card.install(transit)
    }
    func results(by method: TearSeries.Method) throws -> [String] {
      let series = series(by: method)
      var results: [String] = []
      while let (torn, tear) = try series.next(scenario) {
        let memory = torn.read { [$0.cardMemory.all] + $0.memories.flatMap { $0.records.all.map(\.value) } }
        try torn.transmit(hex: select)
        results.append("\(tear) \(memory.hashValue) \(torn.instances.count) \(try torn.transmit(hex: "8003000008"))")
      }
      return results
    }
    let real = try results(by: .reruns)
    #expect(real.count > 40)
    #expect(try results(by: .rehearsal) == real)
  }

  @Test(arguments: [120, 1200]) func aScriptsWritesAreEachMadeTwiceHoweverManyTheyAre(writes: Int) throws {
    let scratch = try Scratch()
    try scratch.write("there.apdu", "\(select) -> 9000")
    try scratch.write("s.apdu", "\(select)\n8001\(UInt16(writes).bigEndianBytes.hex) -> 9000")
    let words = ["run", "--load", file, "--coverage", "c.info", "--tear", "there.apdu", "s.apdu"]
    #expect(try run([Paths.tessera] + words, in: scratch.path).output.contains("\(2 * writes) tears"))
    // Line 6 is the loop's body. It runs for the script's own expectations, and once more for all the tears.
    #expect(try run(["grep", "^DA:6,", "c.info"], in: scratch.path).output == "DA:6,\(2 * writes)\n")
  }

  @Test func tearsThatWouldFillMemoryWaitForAnotherRun() throws {
    let rounds = 1200
    let series = series(by: .rehearsal)
    var runs = 0
    func scenario(_ card: SecureElement) throws(TesseraError) {
      runs += 1
      for command in [select] + repeatElement("80040064", count: rounds / 100) { try card.transmit(hex: command) }
    }
    var counts: [HookValue] = []
    while let (torn, _) = try series.next(scenario) { counts.append(try torn.field("count", of: "F0000000AA01")) }
    #expect(runs == 2)
    #expect(counts == (0..<rounds).flatMap { [$0, $0, $0, $0 + 1] }.map { HookValue($0) })
  }
}
