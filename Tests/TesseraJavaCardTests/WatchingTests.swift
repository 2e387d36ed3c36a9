import Foundation
import Tessera
import TesseraTesting
import TestSupport
import Testing

/// What the interpreter tells of running code: coverage, writes, memory, lines and fields.
@Suite struct WatchingTests {
  private static let aid: AID = "F0000000AA01"
  private static let select = "00A4040006F0000000AA01"
  private static let source = """
    public class A extends Applet {
      static class Entry { byte id = -3; boolean isUsed; Entry next; byte[] name = {1, 2}; static short made; Entry() { made++; } }
      private short total;
      private final Object[] entries = {new Entry(), null};
      private final byte[] marks = new byte[5], scratch = JCSystem.makeTransientByteArray((short) 24, JCSystem.CLEAR_ON_RESET);
      private final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 4);
      public static void install(byte[] b, short o, byte l) { new A().register(); }
      public void process(APDU apdu) {
        byte[] buffer = apdu.getBuffer();
        switch (buffer[1]) {
          case 1: mark(buffer[2]); break;
          case 2: entries[1] = new byte[buffer[2]]; break;
          case 3: unused(); break;
        }
      }
      private void mark(byte count) {
        for (short i = 0; i < count; i++)
          marks[i] = 1;
        Util.setShort(scratch, (short) 0, count);
        total += count;
      }
      private void unused() {
        if (total > 0)
          total = 0;
      }
    }
    """
  private static let sources = Result { try JavaSources(["a/A.java": source]) }
  private static let cap = Result { try sources.get().cap("a", "--debug") }

  private func card() throws -> SecureElement {
    let card = SecureElement(seed: 1)
    try card.install(Plugin(path: Self.cap.get()))
    try card.transmit(hex: Self.select)
    return card
  }

  /// The loop's test runs once more than its body in each call.
  @Test func coverageCountsLinesBranchesAndCalls() throws {
    let scratch = try Scratch()
    let result = try tessera(
      "apdu", "--load", Self.cap.get(), "--coverage", "a.info", "--sources", ".", Self.select, "80010300", "80010200",
      in: scratch.path)
    let records = try Set(String(contentsOfFile: scratch.path + "/a.info", encoding: .utf8).split(separator: "\n"))
    let expected: Set<Substring> = [
      "SF:./a/A.java", "FNDA:2,a.A.mark", "FNDA:0,a.A.unused", "FNDA:1,a.A.install", "DA:9,3", "DA:11,2", "DA:12,0",
      "DA:17,7",
      "DA:18,5", "DA:20,2", "DA:24,0", "BRDA:17,0,0,5", "BRDA:17,0,1,2", "BRDA:23,0,0,-", "BRDA:10,0,0,2",
      "BRDA:10,0,1,0",
      "BRDA:10,0,3,1", "BRF:8", "BRH:4",
    ]
    #expect(expected.subtracting(records) == [])
    #expect(
      result.errors.hasSuffix("lines, 4 of 8 branches; never ran: 12-13, 23-25\n")
        && result.output == "9000\n9000\n9000\n")
  }

  @Test func whatFollowsAPowerCutIsNotCovered() throws {
    let scratch = try Scratch()
    try scratch.write("cut.apdu", "\(Self.select)\ncut after write 1\n80010300 -> none")
    let result = try tessera("run", "--load", Self.cap.get(), "--coverage", "a.info", "cut.apdu", in: scratch.path)
    #expect(result.status == 0 && result.errors.hasSuffix("never ran: 12-13, 19-25\n"))
  }

  @Test func checkHasCoverageToo() throws {
    let result = try tessera("check", Self.cap.get(), "--commands", "10", "--coverage", "a.info")
    #expect(result.errors.contains(/a\/A.java: \d+ of \d+ lines, [5-8] of 8 branches/))
  }

  @Test func coverageSaysWhyItHasNothing() throws {
    let plain = try tessera("apdu", "--load", Self.sources.get().cap("a"), "--coverage", "a.info", Self.select)
    #expect(plain.errors.contains("a has no source lines, and so no coverage"))
    #expect(try tessera("apdu", "--load", "badge", "--usage", "00200080").errors.contains("no Java Card code ran"))
    let scratch = try Scratch()
    try scratch.write("notes.info", "my notes")
    #expect(
      try tessera("apdu", "--coverage", "notes.info", "00200080", in: scratch.path).errors.contains(
        "is not an LCOV file"))
  }

  @Test func usageHasTheInstallAndTheWorstCommandByLine() throws {
    let report = try tessera(
      "apdu", "--load", Self.cap.get(), "--usage", Self.select, "80010200", "80010400", "80010100"
    ).errors
    let memory = try #require(report.firstMatch(of: /install: (\d+) bytes of persistent memory, and (\d+) of RAM\n/))
    // The PIN's flag is in RAM too.
    #expect((24...26).contains(Int(memory.2) ?? 0))
    #expect(
      report[memory.range.upperBound...] == """
          command 8001: up to 5 writes
            4 by a.A.mark (A.java:18)
            1 by a.A.mark (A.java:20)
          no writes: command 00A4

        """)
  }

  /// An object takes 10 bytes more than its contents.
  @Test func theTraceHasWhatAnInstallTakes() throws {
    let card = SecureElement(seed: 1)
    let trace = Trace(of: card)
    try card.install(Plugin(path: Probes.path("multiply")))
    #expect(
      trace.description.contains("run multiply's install, which takes 26 bytes of persistent memory, and 64 of RAM"))
  }

  @Test func anAllocationInProcessIsWarnedOfOnceForEachPlace() throws {
    let card = try card()
    #expect(card.warnings == [])
    try card.expect(script: "80020100 -> 9000\n80020200 -> 9000")
    #expect(
      card.warnings.count == 1
        && card.warnings[0].hasPrefix("F0000000AA01 makes an object during a command, at a.A.process (A.java:12)."))
  }

  @Test func aTraceHasTheLinesOfACommandAmongItsWrites() throws {
    let card = try card()
    let plain = Trace(of: card)
    try card.transmit(hex: "80010100")
    #expect(!plain.description.contains("runs"))
    let trace = Trace(of: card, showingLines: true)
    try card.transmit(hex: "80010100")
    let steps = trace.description.matches(of: /\] (runs|write) .*?A.java:(\d+)/).map {
      ($0.1 == "runs" ? "" : "w") + $0.2
    }
    #expect(steps == ["9", "10", "11", "17", "18", "w18", "17", "19", "20", "w20", "21", "15"])
  }

  /// The budget is the one thing that counts instructions.
  @Test func watchingChangesNoAnswer() throws {
    for budget in stride(from: 100, through: 700, by: 37) {
      var profile = CardProfile.standard
      profile.instructionBudget = budget + 3000
      let outcomes = try [false, true].map { isWatched in
        let card = try SecureElement(profile: profile, seed: 1)
        try card.install(Plugin(path: Probes.path("multiply")))
        try card.transmit(.select("F00000003101"))
        let trace = Trace(of: card, showingLines: isWatched)
        try card.transmit([0x80, 1, 0, 0, 64] + repeatElement(7, count: 64) + [0])
        return trace.complaints
      }
      #expect(outcomes[0] == outcomes[1] && outcomes[0].count == 1)
    }
  }

  @Test func aScriptReadsFieldsByName() throws {
    try card().expect(
      script: """
        80010200                                -> 9000
        field \(Self.aid) total                 -> 2
        field \(Self.aid) marks                 -> 0101 000000
        field \(Self.aid) marks.length          -> 5
        field \(Self.aid) scratch               -> 0002 *
        field \(Self.aid) entries[0].id         -> -3
        field \(Self.aid) entries[0].isUsed     -> false
        field \(Self.aid) entries[0].name[1]    -> 2
        field \(Self.aid) entries[0].next       -> none
        field \(Self.aid) Entry.made            -> 1
        reset
        field \(Self.aid) scratch               -> 0000 *
        """)
  }

  @Test(arguments: [
    ("totl", "a.A has no field \"totl\"; its fields are entries, marks, scratch, pin, total"),
    ("entries", "it is a java.lang.Object[2]; add .length, or an index such as [0]"),
    ("entries[2]", "a java.lang.Object[2] has no [2]"), ("marks[-1]", "a byte[5] has no [-1]"),
    ("entries[1].id", "what comes before \"id\" is null"), ("total.x", "what comes before \"x\" is no object"),
    ("pin.tries", "the API's objects have no fields"), ("", "has no field \"\""),
  ])
  func aWrongNameIsExplained(path: String, reason: String) throws {
    let card = try card()
    #expect(try failure { try card.field(path, of: Self.aid) }.reason.contains(reason))
  }

  @Test func aScriptSetsFieldsAndTheAppletGoesOnFromThere() throws {
    let card = try card()
    try card.setField("Entry.made", of: Self.aid, to: 0xFFFE)
    try card.expect(
      script: """
        set field \(Self.aid) total 0x7FFE
        set field \(Self.aid) marks 0A0B 0C0D0E
        set field \(Self.aid) marks[4] -1
        set field \(Self.aid) scratch[23] 9
        set field \(Self.aid) entries[0].isUsed TRUE
        80010200                                -> 9000
        field \(Self.aid) total                 -> -32768
        field \(Self.aid) marks                 -> 0101 0C0DFF
        field \(Self.aid) scratch[23]           -> 9
        reset
        field \(Self.aid) scratch[23]           -> 0
        field \(Self.aid) entries[0].isUsed     -> true
        field \(Self.aid) Entry.made            -> -2
        """)
  }

  @Test func settingAFieldIsOneWriteThatCanBeTorn() throws {
    let card = try card()
    try card.cutPower(.beforeWrite(1))
    #expect(try failure { try card.setField("marks", of: Self.aid, to: [1, 2, 3, 4, 5]) }.code == .powerLost)
    try card.cutPower(.afterWrite(1))
    #expect(try failure { try card.setField("total", of: Self.aid, to: 7) }.code == .powerLost)
    #expect(try ["marks", "total"].map { try card.field($0, of: Self.aid) } == [[0, 0, 0, 0, 0], 7])
  }

  @Test(arguments: [
    ("total 65536", "short, so give a number from -32768 to 65535"), ("total true", "give a number"),
    ("entries[0].id -129", "from -128 to 255"), ("entries[0].isUsed 1", "give true or false"),
    ("marks 0102", "it is a byte[5], so give 5 bytes"), ("marks.length 4", "cannot change"),
    ("entries[1] 00", "it is null"), ("pin 00", "the API's objects have no fields"),
  ])
  func aValueThatDoesNotSuitItsFieldChangesNothing(words: String, reason: String) throws {
    let card = try card()
    let (writes, script) = (card.writeCount, try Script(forCardInUse: "set field \(Self.aid) \(words)"))
    #expect(try failure { try ScriptRunner(FaultyReader(card)).run(script) }.reason.contains(reason))
    #expect(card.writeCount == writes)
  }

  @Test func fieldsNeedNamesAndJava() throws {
    let card = try SecureElement(loading: "badge", Self.sources.get().cap("a"))
    #expect(try failure { try card.field("total", of: Self.aid) }.reason.hasSuffix("so convert it with --debug"))
    #expect(
      try failure { try card.field("pin", of: "A000000308000010000100") }.reason.contains("it is no Java Card applet"))
  }
}
