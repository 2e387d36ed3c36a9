import Foundation
import Tessera
import TestSupport
import Testing

/// What a run says of steps and options that did nothing, and of plugins that said too much.
@Suite struct WarningTests {
  private let scratch: Scratch
  private let select = "00A4040005A000000308\n"
  /// It makes one write.
  private let wrongPIN = "0020008008313131313131FFFF\n"

  init() throws { scratch = try Scratch() }

  private func run(_ text: String, _ options: String...) throws -> ProcessResult {
    try scratch.write("s", text)
    return try TestSupport.run([Paths.tessera, "run", "--load", "badge", "s"] + options, in: scratch.path)
  }

  @Test(arguments: [("cut after write 5", 2), ("cut after write 5 on 0020", 3)])
  func aPowerCutThatNeverComesIsAWarning(cut: String, line: Int) throws {
    let warning = "tessera: warning: s:\(line): the power cut after write 5 never came: there was 1 write\n"
    for option in ["--keep-going", "--record", "--json"] {
      let result = try run(select + cut + "\n" + wrongPIN, option)
      #expect(result.status == 0 && result.errors == warning)
    }
    try tessera("card", "create", "a.card", "--load", "badge", in: scratch.path)
    #expect(try run(select + cut + "\n" + wrongPIN, "--card", "a.card").errors == warning)
  }

  @Test func aCutThatComesOrIsClearedIsNoWarningAndOneThatIsReplacedIs() throws {
    #expect(try run(select + "cut after write 1\n" + wrongPIN + "cut after write 9\nclear faults").errors == "")
    let replaced = try run(select + "cut before write 2\ncut after write 1\n" + wrongPIN)
    #expect(replaced.errors.hasSuffix("s:3: the power cut before write 2 never came: there were 0 writes\n"))
  }

  @Test func settingsThatDoNothingAreWarnings() throws {
    try tessera("card", "create", "a.card", in: scratch.path)
    try scratch.write("i", "seed 3\nreset -> *")
    #expect(try run("seed 3\n" + select, "--card", "a.card").errors.contains("s: its seed is not used"))
    #expect(try run(select + wrongPIN, "--tear", "i").errors.contains("i: an invariant runs on the script's card"))
    #expect(try run(select, "--show-secrets").errors.contains("--show-secrets does nothing without --trace"))
  }

  @Test func aRecordingPassesWithTheSeedThatMadeIt() throws {
    #expect(try run("seed 1 # mine\n80500000 08 1111111111111111 00\n", "--seed", "2", "--record").status == 0)
    let recorded = String(decoding: try contents(of: scratch.path + "/s"), as: UTF8.self)
    #expect(recorded.hasPrefix("seed 2 # mine\n"))
    #expect(try run(recorded, "--seed", "2").status == 0 && run(recorded).status == 0)
    #expect(try run(recorded, "--seed", "1").status == 1)
  }

  @Test func aPluginThatLogsForGoodGivesAShortReport() throws {
    let result = try run(Careless.select + "\n80060000", "--load", Careless.path, "--deadline", "2")
    #expect(result.status == 1 && result.lines.count < 200 && result.lines[2].contains("its deadline"))
    #expect(result.output.contains("more events, which --trace would show") && result.output.contains("crash: "))
  }

  @Test(arguments: [
    ("00200080 -> 63C3\n00200080 ; the tries again\n", "s:2: a comment starts with #, not ;"),
    ("00200080\n00200080 -- again\n", "s:2: a comment starts with #, not --"),
    ("00200080\n00200080;\n", "(the ; on line 2 makes this an apdutool script)"),
  ])
  func anotherLanguagesCommentIsBlamedOnItsOwnLine(text: String, message: String) throws {
    #expect(try failure { try Script(text: text, name: "s") }.reason.hasSuffix(message))
  }
}
