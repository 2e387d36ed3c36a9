import Foundation
import Tessera
import TestSupport
import Testing

@Suite struct PluginDataTests {
  struct Report: Decodable {
    struct Finding: Decodable { let kind, summary, script: String }

    let findings: [Finding]
  }

  static let start = "00A4040006F00000000D01\n80120000080042373134393238\n"
  static let slots = "8006000005616C706861\n800601000462657461\n8008000005\n8008010004\n"
  static let others = """
    801400000706373134393238\n800200000601046E6F7465\n8004000008\n800A000006020107030109
    800C000003416461\n800E000001\n801000000402000000\n8016000002
    """
  static let kinds = ["overflow", "stale-reply", "short-input", "long-input", "missing-field", "secret-sent"]

  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  func plugin(isFaulty: Bool) throws -> String {
    try Fixtures.shared("data_faults", flags: ["-DFAULTY=\(isFaulty ? 1 : 0)"])
  }

  func findings(isFaulty: Bool, _ commands: String) throws -> [Report.Finding] {
    let script = try scratch.write("use.apdu", Self.start + commands)
    let result = try run([
      Paths.tessera, "check", "--json", "--commands=0", "--deadline=0", plugin(isFaulty: isFaulty), script,
    ])
    return try JSONDecoder().decode(Report.self, from: Data(result.output.utf8)).findings.filter {
      Self.kinds.contains($0.kind)
    }
  }

  /// The plugin has one line that reads and one that writes, so a check reports each kind once.
  @Test(arguments: [
    (slots, ["whose end lies in the next slot", "reads past its value into the next slot"]),
    (
      others,
      [
        "(800C0000) accepts a value of 8 bytes, which spills into what 800E0000 reads",
        "(80040000) sends bytes that an earlier",
        "(80020000) stores bytes that an earlier", "needs the field 02, but takes a second 03",
        "(80160000) sends a PIN",
        "(80100000) takes 4294967500 from a number of 32 bits",
      ]
    ),
  ])
  func eachFaultIsFoundWithAScriptThatFailsUntilItIsMended(commands: String, expected: [String]) throws {
    let found = try findings(isFaulty: true, commands)
    for words in expected {
      let finding = try #require(found.first { $0.summary.contains(words) }, "\(found.map(\.summary))")
      let script = try scratch.write("found.apdu", finding.script)
      #expect(try tessera("run", "--load", plugin(isFaulty: true), script).status == 1, "\(finding.script)")
      #expect(try tessera("run", "--load", plugin(isFaulty: false), script).status == 0, "\(finding.script)")
    }
  }

  @Test func soundCodeHasNoFinding() throws {
    #expect(try findings(isFaulty: false, Self.slots + Self.others).map(\.summary) == [])
  }
}
