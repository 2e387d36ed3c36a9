import Tessera
import TestSupport
import Testing

/// Each applet throws a `NullPointerException` at `lost[0]`, so a finding shows that the search has come there.
@Suite struct SearchTests {
  static let members = """
    byte[] lost; boolean isEnded; byte[] stored = {3, 1, 4, 15, 9, 26, 53, 58};
    static final byte[] CURVE = {0x2A, (byte) 0x86, 0x48, (byte) 0xCE, 0x3D, 3, 1, 7}, PIN = {'7', '1', '9', '3'};
    static void need(boolean isMet) { if (!isMet) ISOException.throwIt(ISO7816.SW_WRONG_DATA); }
    static short find(byte[] b, short at, short end, byte tag) {
      for (; (short) (at + 2) <= end; at += 2 + b[(short) (at + 1)]) {
        need(b[(short) (at + 1)] >= 0 && (short) (at + 2 + b[(short) (at + 1)]) <= end);
        if (b[at] == tag) return (short) (at + 2);
      }
      need(false); return 0;
    }
    """

  static let bodies: [String: String] = [
    "nested": """
    need(Util.getShort(buffer, (short) 2) == 0x3D17);
    short outer = find(buffer, (short) 5, end, (byte) 0xA9);
    short outerEnd = (short) (outer + buffer[(short) (outer - 1)]);
    need(buffer[find(buffer, outer, outerEnd, (byte) 0x83)] == 0x6B);
    short oid = find(buffer, outer, outerEnd, (byte) 0x06);
    need(buffer[(short) (oid - 1)] == 8 && Util.arrayCompare(buffer, oid, CURVE, (short) 0, (short) 8) == 0);
    lost[0] = 1;
    """,
    "cbor": """
    need(end > 9 && buffer[5] == (byte) 0xA1 && buffer[6] == 1 && (buffer[7] & 0xE0) == 0x60);
    short length = (short) (buffer[7] & 0x1F), at = 8;
    if (length == 24) length = (short) (buffer[at++] & 0xFF);
    need((short) (at + length) == end);
    if (length == 77) lost[0] = 1;
    """,
    "places": (1...12).map { "if (buffer[2] == \($0)) lost[0] = 1;\n" }.joined(),
    "secrets": """
    need(end == 13);
    if (buffer[2] == 0) need(Util.arrayCompare(buffer, (short) 5, stored, (short) 0, (short) 8) == 0);
    else if (buffer[2] == 1) need(Util.arrayCompare(buffer, (short) 5, PIN, (short) 0, (short) 4) == 0);
    else if (buffer[2] == 2) for (short i = 0; i < 4; i++) need(buffer[(short) (5 + i)] == stored[i]);
    else if (buffer[2] == 3) { for (short i = 0; i < 4; i++) if (buffer[(short) (5 + i)] != stored[i]) need(false); }
    else {
      boolean isRight = true;
      for (short i = 0; i < 8; i++) if (buffer[(short) (5 + i)] != stored[i]) isRight = false;
      need(isRight);
    }
    lost[0] = 1;
    """,
    "channel": """
    if (buffer[2] == 1) { need(!isEnded); isEnded = true; return; }
    need(isEnded);
    need(buffer[0] == 0);
    """,
  ]

  static let sources = Result {
    try JavaSources(
      Dictionary(
        uniqueKeysWithValues: bodies.map { name, body in
          let start = """
            if (buffer[1] != 1) ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
            short end = (short) (5 + apdu.setIncomingAndReceive());
            """
          let applet = JavaSources.applet(members.replacing("\n", with: " "), process: "\(start)\n\(body)")
          return ("\(name)/A.java", applet)
        }))
  }

  func check(_ name: String, steps: [String] = [], randomCommands: Int = 0) throws -> (file: String, check: Check) {
    let file = try Self.sources.get().cap(name, "--debug")
    let load = try Loadable.all([file], isolation: nil, variables: [:])[0]
    let select = CommandAPDU.select(try #require(load.plugins.first?.modules.first?.aid)).bytes.hex
    let text = ([select] + steps).joined(separator: "\n").replacing("reset", with: "reset\n\(select)")
    var settings = Check.Settings()
    settings.randomCommands = randomCommands
    return (file, try Check(load, scripts: steps.isEmpty ? [] : [Script(text: text, name: "use")], settings: settings))
  }

  @Test(arguments: [("nested", []), ("cbor", ["00010000 06 A10163616263 -> 9000"])])
  func comparisonsLeadIntoStructuredData(name: String, steps: [String]) throws {
    let (file, check) = try check(name, steps: steps)
    let found = try #require(check.findings.first { $0.summary.contains("NullPointerException") })
    let scratch = try Scratch()
    #expect(try tessera("run", "--load", file, scratch.write("found.apdu", found.text)).status == 1)
  }

  @Test func eachPlaceOfAnUncaughtExceptionIsReportedOnce() throws {
    let lines = try check("places").check.findings.filter { $0.kind == .uncaughtException }.compactMap(\.place?.line)
    #expect(lines.sorted() == Array(3...14))
  }

  @Test func noSecretIsLearnedFromAComparison() throws {
    #expect(
      try check("secrets", randomCommands: 20_000).check.findings.filter { $0.kind == .uncaughtException }.isEmpty)
  }

  @Test func anInstructionOfAnAppletThatIgnoresTheClassIsListedOnce() throws {
    #expect(try check("places").check.reaches[0].instructions.map(\.header) == ["0001", "00A4"])
  }

  @Test func aLaterSessionIsTriedOnAnotherChannel() throws {
    let findings = try check("channel", steps: ["00010100 -> 9000", "reset", "00010000 -> 9000"]).check.findings
    #expect(findings.filter { $0.kind == .otherChannel }.map(\.place?.line) == [5])
  }
}
