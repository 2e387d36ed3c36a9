import Tessera
import TestSupport
import Testing

/// Each instruction has a number of its own, with a fault that can be mended, or with a sound design that looks like one.
@Suite struct JavaNumberTests {
  static let members = """
    short purse = 900, count, fare, tolls = 900, taxed = 900, points, sequence, limited, owed = 5, fares = 30;
    byte rides = 3, top = -1;
    static void need(boolean is) { if (!is) ISOException.throwIt((short) 0x9401); }
    """

  static let process = """
    need(buffer[0] == 0 && buffer[2] == 0 && buffer[3] == 0 && apdu.setIncomingAndReceive() == 4);
    short amount = Util.getShort(buffer, (short) 7), other = Util.getShort(buffer, (short) 5);
    need(buffer[1] == 0x0C || other == 0);
    need(amount > 0 || FAULTY && (buffer[1] == 0x02 || buffer[1] == 0x06));
    JCSystem.beginTransaction();
    switch (buffer[1]) {
    case 0x02: need(amount <= purse && count < 0x7FFF); purse -= amount; count++; break;
    case 0x04: need(FAULTY ? rides >= 0 : rides > 0); rides--; break;
    case 0x06: fare = amount; break;
    case 0x08: need(fare <= tolls); tolls -= fare; break;
    case 0x0A: need(amount <= (short) (FAULTY ? taxed : taxed - amount / 50));
      taxed -= (short) (amount + amount / 50); break;
    case 0x0C: need(other > sequence && amount <= 9000 && (FAULTY || amount <= (short) (20000 - points)));
      sequence = other; points += amount; break;
    case 0x0E: need(amount <= 400 && (FAULTY ? limited < 500 : amount <= (short) (500 - limited)));
      limited += amount; break;
    case 0x10: need(top < 3); top++; break;
    case 0x12: need(top >= 0); top--; break;
    case 0x14: need(owed > -20); owed -= 2; break;
    case 0x16: need(fares > 0 && amount <= 100); fares -= amount; break;
    case 0x18: need(fares < 200 && amount <= 100); fares += amount; break;
    default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
    }
    JCSystem.commitTransaction();
    """

  static let commands = [
    "000200000400000100", "000400000400000001", "000600000400000019", "000800000400000001", "000A00000400000005",
    "000C00000400010005", "000E00000400000005", "001000000400000001", "001000000400000001", "001200000400000001",
    "001400000400000001", "001600000400000007", "001800000400000005",
  ]

  static let sources = Result {
    try JavaSources(
      ["faulty", "mended"].reduce(into: [:]) { files, name in
        files["\(name)/A.java"] = JavaSources.applet(
          "static final boolean FAULTY = \(name == "faulty"); \(members)", process: process)
      })
  }

  func overflows(in file: String) throws -> [Finding] {
    let load = try Loadable.all([file], isolation: nil, variables: [:])[0]
    let select = CommandAPDU.select(try #require(load.plugins.first?.modules.first?.aid)).bytes.hex
    let script = try Script(text: ([select] + Self.commands).joined(separator: "\n"), name: "use")
    var settings = Check.Settings()
    settings.randomCommands = 0
    return try Check(load, scripts: [script], settings: settings).findings.filter { $0.kind == .overflow }
  }

  @Test func eachFaultIsFoundWithAScriptThatFailsUntilItIsMended() throws {
    let expected = [
      ("00020000", "takes a negative amount"), ("00040000", "goes below zero"), ("00060000", "the wrong way"),
      ("000A0000", "goes below zero"), ("000C0000", "wraps round"), ("000E0000", "past a limit"),
    ]
    let (sources, scratch) = (try Self.sources.get(), try Scratch())
    let (faulty, mended) = try (sources.cap("faulty", "--debug"), sources.cap("mended", "--debug"))
    let found = try overflows(in: faulty)
    #expect(found.count == expected.count, "\(found.map(\.summary))")
    for (header, words) in expected {
      let finding = try #require(
        found.first { $0.summary.contains("(\(header)) takes") || $0.summary.contains("(\(header)) adds") },
        "\(header): \(found.map(\.summary))")
      #expect(finding.summary.contains(words))
      let script = try scratch.write("found.apdu", finding.text)
      #expect(try tessera("run", "--load", faulty, script).status == 1, "\(finding.text)")
      #expect(try tessera("run", "--load", mended, script).status == 0, "\(finding.text)")
    }
  }

  /// It has neighbours that move together, a stack whose top is -1 when it is empty, an overdraft in fixed steps, a
  /// last ride that overdraws, and a top-up only below a threshold.
  @Test func soundCodeHasNoFinding() throws {
    #expect(try overflows(in: Self.sources.get().cap("mended", "--debug")).map(\.summary) == [])
  }
}
