import Foundation
import Tessera
import TestSupport
import Testing

@Suite struct CheckTests {
  struct Report: Decodable {
    struct Finding: Decodable { let kind, summary, script: String }
    struct Instruction: Decodable {
      let header: String
      let hasSucceeded: Bool
    }
    struct Instance: Decodable { let instructions: [Instruction] }

    let findings: [Finding]
    let instances: [Instance]
  }

  static let login = "00A40400 06 F00000000C01 -> 9000\n80200000 04 31323334 -> 9000\n"

  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  func plugin(_ fault: String) throws -> String {
    try Fixtures.compile("faulty", to: "\(scratch.path)/\(fault).so", flags: ["-DFAULT=\(fault)"])
  }

  /// With no deadline, the search does not depend on how busy the machine is.
  func check(_ words: String..., deadline: String = "0") throws -> (status: Int32, report: Report) {
    let result = try run(
      [Paths.tessera, "check", "--json", "--commands", "500", "--deadline", deadline] + words, in: scratch.path)
    try #require(result.errors.isEmpty, "\(result.errors)")
    return (result.status, try JSONDecoder().decode(Report.self, from: Data(result.output.utf8)))
  }

  @Test func aCrashOnAFrameOfOneByteIsAFindingToo() throws {
    let plugin = try Fixtures.compile("one_byte_frame", to: scratch.path + "/frames.so")
    let (status, report) = try check(plugin, scratch.write("own.apdu", "00A4040006F00000000C01\n60"), "--contactless")
    #expect(status == 1 && report.findings.contains { $0.kind == "crash" })
  }

  /// The last number is the most steps that the reproducer may have.
  @Test(arguments: [
    ("CRASH", "crash", 2), ("CRASH_BEHIND_PIN", "crash", 3), ("HANG", "hang", 2), ("GLOBAL_LOGIN", "hidden-state", 11),
    ("GLOBAL_COUNTER", "hidden-state", 10), ("GLOBAL_FROM_INSTALL", "hidden-state", 7),
    ("OWN_RANDOM", "foreign-randomness", 8), ("OWN_RANDOM_IN_INSTALL", "foreign-randomness", 1),
    ("CLOCK", "foreign-randomness", 9), ("CRASH_ON_REPEAT", "crash", 21), ("TORN_PURSE", "torn-writes", 4),
    ("OPEN_TRANSACTION", "open-transaction", 2), ("ANY_AID", "foreign-aid", 2),
    ("RAW_CLASS", "other-channel", 2), ("OWN_AID", "other-aid", 1),
  ])
  func eachFaultIsFoundWithAShortScriptThatFailsUntilItIsMended(fault: String, kind: String, limit: Int) throws {
    let faulty = try plugin(fault)
    let deadline = fault == "HANG" ? "2" : "0"
    let scripts = fault.hasSuffix("PIN") || fault.hasSuffix("LOGIN") ? Self.login : "reset"
    let (status, report) = try check(
      faulty, scratch.write("own.apdu", scripts), "--save", "found", deadline: deadline)
    #expect(status == 1 && report.findings.map(\.kind) == [kind], "\(report.findings)")

    let path = "\(scratch.path)/found/finding-1-\(kind).apdu"
    #expect(try Script(path: path).steps.count <= limit, "\(report.findings)")
    #expect(try tessera("run", "--load", faulty, "--deadline", deadline, path).status == 1)
    // That one expects the bytes of one install, which no mended applet will draw either.
    if fault != "OWN_RANDOM_IN_INSTALL" { #expect(try tessera("run", "--load", plugin("NONE"), path).status == 0) }
  }

  @Test func aSoundAppletPassesAndAScriptShowsTheWayPastItsPIN() throws {
    func unreached(_ report: Report) -> [String] {
      report.instances[0].instructions.filter { !$0.hasSucceeded }.map(\.header)
    }
    let sound = try plugin("NONE")
    let (blind, led) = try (check(sound), check(sound, scratch.write("login.apdu", Self.login)))
    #expect(blind.status == 0 && led.status == 0 && blind.report.findings.isEmpty && led.report.findings.isEmpty)
    #expect(unreached(blind.report) == ["8020", "8022", "8040"] && unreached(led.report) == ["8040"])
  }

  @Test func anAppletThatCannotBeReachedOrAScriptThatFailsIsNoPass() throws {
    #expect(try check(plugin("NEVER_SELECTED")).report.findings.map(\.kind) == ["script"])
    let (status, report) = try check(
      plugin("NONE"), scratch.write("wrong.apdu", "00A4040000 -> 6A82"), "--junit", "out.xml")
    #expect(
      status == 1 && report.findings.count == 1 && report.findings[0].summary.contains("wrong.apdu:1: expected 6A82"))
    #expect(
      try require(
        ["xmllint", "--xpath", "concat(count(//testcase), ' ', count(//failure))", "out.xml"], in: scratch.path)
        == "\(Finding.Kind.allCases.count) 1\n")
  }
}
