import Tessera
import TestSupport
import Testing

/// In each applet, instruction 01 has the body. 02 reads `to`, with the PIN if `isLocked`; 03 gives `here`; 20 is VERIFY.
@Suite struct JavaTearTests {
  static let receive =
    "short n = apdu.setIncomingAndReceive(); if (n < 1 || n > 8) ISOException.throwIt((short) 0x6700);"
  static let copy = "Util.arrayCopy(buffer, (short) 5, to, (short) 0, n);"
  static func atomic(_ code: String) -> String { "JCSystem.beginTransaction(); \(code) JCSystem.commitTransaction();" }

  static let bodies: [String: String] = [
    "fields": "hidden--; there++;",
    "arrays": "from[0]--; spare[0]++;",
    "mended": atomic("hidden--; there++; from[0]--; spare[0]++;"),
    "logged": "busy = true; spare[there] = 1; there++; busy = false;",
    "flagLast": "if (busy) ISOException.throwIt((short) 0x6985); hidden = 1; from[0] = 2; busy = true;",
    "dataFirst": "\(receive) \(copy) length = n;",
    "nonAtomic": receive + atomic("Util.arrayCopyNonAtomic(buffer, (short) 5, to, (short) 0, n); length = n;"),
    "checkedLate":
      "\(receive) \(atomic(copy + "length = n;")) if (buffer[5] == 0) ISOException.throwIt((short) 0x6A80);",
    "stored": "\(receive) if (buffer[5] == 0) ISOException.throwIt((short) 0x6A80); \(atomic(copy + "length = n;"))",
    "switched": """
    \(receive) if (n != 2) ISOException.throwIt((short) 0x6700);
    Util.arrayCopyNonAtomic(buffer, (short) 5, spare, (short) 0, n);
    \(atomic("byte[] old = to; to = spare; spare = old; length = n;"))
    """,
    "opensFirst": "isLocked = false; length = 0; here = 9;",
    "wipesFirst": "length = 0; here = 9; isLocked = false;",
  ]

  static let sources = Result {
    try JavaSources(
      bodies.reduce(into: [:]) { files, entry in
        files["\(entry.key)/A.java"] = JavaSources.applet(
          """
          byte here = 9, hidden = 9, there, tries = 3; short length; boolean busy, isLocked;
          byte[] from = {9}, to = new byte[9], spare = new byte[9];
          boolean[] isIn = JCSystem.makeTransientBooleanArray((short) 1, JCSystem.CLEAR_ON_DESELECT);
          """,
          process: """
            switch (buffer[1]) {
            case 1: if (there == 9 || from[0] == 0) ISOException.throwIt(ISO7816.SW_FILE_FULL); \(entry.value) return;
            case 2: if (isLocked && !isIn[0]) ISOException.throwIt((short) 0x6982);
              apdu.setOutgoingAndSend((short) 0, Util.arrayCopy(to, (short) 0, buffer, (short) 0, length)); return;
            case 3: buffer[0] = here; apdu.setOutgoingAndSend((short) 0, (short) 1); return;
            case 4: if (!\(entry.key.hasSuffix("sFirst")) || isLocked) break;
              \(atomic("to[0] = 7; length = 1; here = 1; isLocked = true;")) return;
            case 0x20: if (apdu.setIncomingAndReceive() != 4 || tries == 0) ISOException.throwIt((short) 0x6983);
              tries--; isIn[0] = Util.getShort(buffer, (short) 5) == 0x3132 && Util.getShort(buffer, (short) 7) == 0x3334;
              if (!isIn[0]) ISOException.throwIt((short) (0x63C0 | tries));
              tries = 3; return;
            case 0x21: buffer[0] = tries; apdu.setOutgoingAndSend((short) 0, (short) 1); return;
            }
            ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
            """)
      })
  }

  static let storing = ["0001000002AABB", "0002000000", "002000000431323334", "0021000000"]
  static let wiping = ["00040000", "002000000431323334", "0002000000", "0003000000", "00010000"]

  func findings(in file: String, commands: [String]) throws -> [Finding] {
    let load = try Loadable.all([file], isolation: nil, variables: [:])[0]
    let select = CommandAPDU.select(try #require(load.plugins.first?.modules.first?.aid)).bytes.hex
    let script = try Script(text: ([select] + commands).joined(separator: "\n"), name: "use")
    var settings = Check.Settings()
    settings.randomCommands = 0
    return try Check(load, scripts: commands.isEmpty ? [] : [script], settings: settings).findings.filter {
      [.tornWrites, .nonAtomicWrite, .refusedWrite].contains($0.kind)
    }
  }

  @Test(arguments: [
    ("fields", [], Finding.Kind.tornWrites, "fields.A.hidden has changed and fields.A.there has not", "mended"),
    ("arrays", [], .tornWrites, "arrays.A.from has changed and arrays.A.spare has not", "mended"),
    // The script writes only once, which a cut does not harm.
    ("dataFirst", storing, .tornWrites, "and on a whole card AABB 9000 or AB 9000", "stored"),
    ("nonAtomic", storing, .nonAtomicWrite, "writes nonAtomic.A.to with a non-atomic method", "stored"),
    ("checkedLate", storing, .refusedWrite, "is refused with 6A80, and has changed the card", "stored"),
    ("opensFirst", wiping, .tornWrites, "gives 07 9000, and on a whole card 6982 or 9000", "wipesFirst"),
  ])
  func aHalfDoneCommandIsFoundWithAScriptThatFailsUntilItIsMended(
    name: String, commands: [String], kind: Finding.Kind, words: String, mended: String
  ) throws {
    let sources = try Self.sources.get()
    let faulty = try sources.cap(name, "--debug")
    let found = try findings(in: faulty, commands: commands)
    // A write that escapes its transaction can be torn too.
    try #require(
      found.map(\.kind) == [kind] + (kind == .nonAtomicWrite ? [.tornWrites] : []), "\(found.map(\.summary))")
    #expect(found[0].summary.contains(words) && found[0].place?.file == "\(name)/A.java")
    let scratch = try Scratch()
    let script = try scratch.write("found.apdu", found[0].text)
    #expect(try tessera("run", "--load", faulty, script).status == 1)
    #expect(try tessera("run", "--load", sources.cap(mended, "--debug"), script).status == 0, "\(found[0].text)")
  }

  @Test func aFileWithNoNamesStillGetsAScriptThatFails() throws {
    let faulty = try Self.sources.get().cap("fields")
    let found = try #require(try findings(in: faulty, commands: []).first)
    let scratch = try Scratch()
    #expect(try tessera("run", "--load", faulty, scratch.write("found.apdu", found.text)).status == 1)
  }

  @Test(arguments: [
    ("mended", []), ("logged", []), ("flagLast", []), ("stored", storing), ("switched", storing),
    ("wipesFirst", wiping),
  ])
  func soundCodeHasNoFinding(name: String, commands: [String]) throws {
    #expect(try findings(in: Self.sources.get().cap(name, "--debug"), commands: commands).map(\.summary) == [])
  }
}
