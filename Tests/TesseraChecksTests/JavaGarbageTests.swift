import Tessera
import TestSupport
import Testing

/// In each applet, instruction 01 has the first body, and 02 the second. The first is on line 2.
@Suite struct JavaGarbageTests {
  static let create = "if (kept != null) ISOException.throwIt((short) 0x6A89); kept = new byte[20];"
  static let collect = "JCSystem.requestObjectDeletion();"

  static let bodies: [String: (String, String)] = [
    "replaced": ("kept = new byte[2];", ""),
    "collected": ("kept = new byte[2]; \(collect)", ""),
    "dropped": (create, "kept = null;"),
    "deleted": (create, "kept = null; \(collect)"),
    "lazy": ("if (kept == null) kept = new byte[2];", ""),
    "batched": ("kept = new byte[2]; if (++count == 8) { count = 0; \(collect) }", ""),
    "limited": ("if (count == 5) ISOException.throwIt((short) 0x6985); count++; kept = new byte[2];", ""),
    "tidied": ("kept = new byte[2]; isUntidy = true;", ""),
  ]

  static let sources = Result {
    try JavaSources(
      bodies.reduce(into: [:]) { files, entry in
        files["\(entry.key)/A.java"] = JavaSources.applet(
          """
          byte[] kept; byte count; boolean isUntidy; \
          public boolean select() { if (isUntidy) { isUntidy = false; \(collect) } return true; }
          """,
          process: """

            if (buffer[1] == 1) { \(entry.value.0) return; }
            if (buffer[1] == 2) { \(entry.value.1) return; }
            ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
            """)
      })
  }

  func findings(in name: String) throws -> [Finding] {
    let load = try Loadable.all([Self.sources.get().cap(name, "--debug")], isolation: nil, variables: [:])[0]
    let select = CommandAPDU.select(try #require(load.plugins.first?.modules.first?.aid)).bytes.hex
    var settings = Check.Settings()
    settings.randomCommands = 0
    let script = try Script(text: "\(select)\n00010000\n00020000", name: "use")
    return try Check(load, scripts: [script], settings: settings).findings.filter { $0.kind == .allocation }
  }

  @Test(arguments: [("replaced", "collected"), ("dropped", "deleted")])
  func aLostObjectIsFoundAtItsNewWithAScriptThatFailsUntilItIsMended(name: String, mended: String) throws {
    let found = try findings(in: name)
    try #require(found.map(\.place?.line) == [2], "\(found.map(\.summary))")
    let (scratch, sources) = try (Scratch(), Self.sources.get())
    let script = try scratch.write("found.apdu", found[0].text)
    #expect(try tessera("run", "--load", sources.cap(name, "--debug"), script).status == 1)
    #expect(try tessera("run", "--load", sources.cap(mended, "--debug"), script).status == 0, "\(found[0].text)")
  }

  @Test(arguments: ["collected", "deleted", "lazy", "batched", "limited", "tidied"])
  func objectsThatAreFreedOrFewAreNoFinding(name: String) throws {
    #expect(try findings(in: name).map(\.summary) == [])
  }
}
