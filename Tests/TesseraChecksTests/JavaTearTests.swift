import Tessera
import TestSupport
import Testing

@Suite struct JavaTearTests {
  static let bodies: [String: String] = [
    "fields": "here--; there++;",
    "arrays": "from[0]--; to[0]++;",
    "mended": "JCSystem.beginTransaction(); here--; there++; from[0]--; to[0]++; JCSystem.commitTransaction();",
    "logged": "busy = true; to[there] = 1; there++; busy = false;",
  ]

  static let sources = Result {
    try JavaSources(
      Dictionary(
        uniqueKeysWithValues: bodies.map { name, body in
          let applet = JavaSources.applet(
            "byte here = 9, there; boolean busy; byte[] from = {9}, to = new byte[9];",
            process: """
              if (buffer[1] != 1) ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
              if (there == 9 || from[0] == 0) ISOException.throwIt(ISO7816.SW_FILE_FULL); \(body)
              """)
          return ("\(name)/A.java", applet)
        }))
  }

  func findings(in file: String) throws -> [Finding] {
    var settings = Check.Settings()
    settings.randomCommands = 0
    return try Check(Loadable.all([file], isolation: nil, variables: [:])[0], scripts: [], settings: settings).findings
  }

  @Test(arguments: [
    ("fields", true, "fields.A.here has changed and fields.A.there has not"), ("fields", false, "field 2 of"),
    ("arrays", true, "byte[1] #"),
  ])
  func checkFindsTornJavaMemoryWithAScriptThatFailsUntilItIsMended(name: String, hasNames: Bool, words: String) throws {
    let sources = try Self.sources.get()
    let faulty = try hasNames ? sources.cap(name, "--debug") : sources.cap(name)
    let found = try findings(in: faulty)
    try #require(found.map(\.kind) == [.tornWrites])
    #expect(found[0].summary.contains(words))
    let scratch = try Scratch()
    let script = try scratch.write("found.apdu", found[0].text)
    #expect(try tessera("run", "--load", faulty, script).status == 1)
    #expect(try tessera("run", "--load", sources.cap("mended", "--debug"), script).status == 0)
  }

  @Test(arguments: ["mended", "logged"]) func soundCodeHasNoFinding(name: String) throws {
    #expect(try findings(in: Self.sources.get().cap(name, "--debug")).map(\.summary) == [])
  }
}
