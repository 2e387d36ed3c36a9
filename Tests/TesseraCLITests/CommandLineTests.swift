import Foundation
import Tessera
import TestSupport
import Testing

@Suite struct CommandLineTests {
  @Test func theDemoPaysRidesAndOpensADoorAndRepeatsWithASeed() throws {
    let result = try tessera("demo", "--seed", "5")
    #expect(result.status == 0 && result.errors.isEmpty && !result.output.contains("\u{1B}"))
    for outcome in [
      "Payment approved: $12.50", "Fare debited: $2.75, which leaves $17.25", "Door opened",
      "Web payment approved: $42.00", "CardSession answered: $2.75",
    ] {
      #expect(result.lines.contains { $0.hasPrefix("ok      " + outcome) })
    }
    #expect(try tessera("demo", "--seed=5").output == result.output)
    #expect(try tessera("demo", "--seed=6").output != result.output)
  }

  @Test func noPluginIsLinkedInAndTheDemoFailsWithABrokenOne() throws {
    let scratch = try Scratch()
    try require([
      "cp", Paths.tessera, Paths.build + "/tessera-worker", Paths.build + "/libTesseraPayment.so",
      Paths.build + "/libTesseraBadge.so", scratch.path,
    ])
    let missing = try run([scratch.path + "/tessera", "demo"])
    #expect(missing.status == 2 && missing.errors.contains("no such file: \(scratch.path)/libTesseraTransit.so"))

    let impostor = #"-DBREAK=module->name = "transit", module->personalize = accept"#
    _ = try Fixtures.compile("minimal", to: scratch.path + "/libTesseraTransit.so", flags: [impostor])
    let broken = try run([scratch.path + "/tessera", "demo", "--json"])
    let report = try JSONSerialization.jsonObject(with: Data(broken.output.utf8)) as? [String: Any]
    let failed = (report?["transactions"] as? [[String: Any]])?.filter { $0["succeeded"] as? Bool == false }
    #expect(broken.status == 1 && failed?.map { $0["name"] as? String } == ["transit", "card session"])
  }

  @Test func apduPrintsOneLineForEachCommandAndSendsNothingOfItsOwn() throws {
    let result = try tessera(
      "apdu", "00A4040000", "--load", "badge", "00 a4 04 00 05 a0:00:00:03:08 02", "00", "", "FFCA000000", "Reset")
    #expect(result.status == 0 && result.errors.isEmpty)
    #expect(
      result.lines == [
        "6F108408A000000151000000A5049F6501FF9000", "61116111", "6700", "6700", "6E00", "3B858001534553494D45",
      ])
  }

  @Test func apduReadsLinesAsPeopleSaveThem() throws {
    let result = try tessera(
      "apdu", "--load", "transit",
      input: "\u{FEFF}# select\r\n00A4040007D2760000850100 # it\r\n\r\n  RESET\r906E000000")
    #expect(result.status == 0 && result.lines == ["9000", "3B858001534553494D45", "6D00"])
  }

  @Test func apduAnswersEachLineBeforeItReadsTheNext() throws {
    let conversation =
      #"coproc card { "$0" apdu; }; echo 00060000 >&"${card[1]}"; read -t 60 -r answer <&"${card[0]}"; echo "$answer""#
    #expect(try require(["bash", "-c", conversation, Paths.tessera]) == "6D00\n")
  }

  @Test func aLibraryBuiltElsewhereLoadsByItsBareNameOnEitherInterface() throws {
    let scratch = try Scratch()
    _ = try Fixtures.compile("probe", to: scratch.path + "/mine.so")
    let result = try tessera(
      "apdu", "--load", "mine.so", "--contactless", "--seed", "7", "--in-process", "--trace", "t.txt",
      "00A4040006F00000000501",
      "00A4040006F00000000101", "00840004", in: scratch.path)
    #expect(result.lines == ["6A82", "9000", "682461C39000"])
    let trace = try String(contentsOfFile: scratch.path + "/t.txt", encoding: .utf8)
    #expect(
      trace.hasPrefix("* card with seed 7 ") && trace.contains("[a] log: process 84\n< 9000 success\n    682461C3\n"))
  }

  @Test func inspectDescribesProductsAndPluginsWithoutShowingKeys() throws {
    let text = try tessera("inspect", "payment").output
    #expect(
      text.contains("7E55E7A0-0000-4000-8000-000000000001") && text.contains("Instance A0000000031010")
        && !text.contains("A768CE"))
    let json = try JSONSerialization.jsonObject(
      with: Data(tessera("inspect", "--json", Fixtures.probe.path).output.utf8))
    let modules = try #require((json as? [String: Any])?["modules"] as? [[String: Any]])
    #expect(
      modules.map { $0["name"] as? String }.last == "wireless"
        && modules.last?["interfaces"] as? [String] == ["contactless"])
  }

  @Test(arguments: [
    (["apdu", "00A40400", "00A4Z4"], "command 2 (\"00A4Z4\"): 'Z' at column 5 is not a hex digit"),
    (["apdu", "--load", "paymnet"], "paymnet: no such file, and it is not one of the samples"),
    (["apdu", "--load", "gone.json"], "gone.json: no such file"),
    (["apdu", "--load", "badge", "--load", "badge"], "an instance of badge has that AID"),
    (["apdu", "--load"], "--load needs a value"),
    (["apdu", "--laod", "x"], "there is no option --laod (did you mean --load?)"),
    (["apdu", "--seed", "-1"], "--seed takes a whole number"),
    (["apdu", "--seed", "1", "--seed", "2"], "--seed is given twice"),
    (["apdu", "--trace", "t.doc"], "t.doc: a trace's name must end in"),
    (["apdu", "--trace", "gone/t.txt"], "cannot write gone/t.txt: no such file or directory"),
    (["inspect"], "name one plugin or product"),
    (["inspect", "a\u{1B}.so"], "a\\u{1B}.so: no such file"),
    (["dmeo"], "there is no command \"dmeo\"; did you mean demo?"),
    ([], "Usage: tessera COMMAND"),
  ])
  func badUsageOrInputGetsStatus2AndItsCause(words: [String], cause: String) throws {
    let result = try run([Paths.tessera] + words)
    #expect(result.status == 2 && result.output.isEmpty && result.errors.contains(cause), "\(result)")
  }

  private func apdu(reading text: String, in encoding: String) throws -> (lines: [String], errors: String) {
    let result = try run(["sh", "-c", #"iconv -f UTF-8 -t "$1" | "$0" apdu"#, Paths.tessera, encoding], input: text)
    return (result.lines, result.errors)
  }

  @Test(arguments: [("\u{FEFF}", "UTF-16BE"), ("\u{FEFF}", "UTF-16LE"), ("", "CP1252")])
  func standardInputMayHaveAByteOrderMarkOrLegacyComments(mark: String, encoding: String) throws {
    let text = mark + "# café\r\n" + String(repeating: "00 a4:04 0x00\t00 # é\r\n", count: 200)
    #expect(try apdu(reading: text, in: encoding).lines.count { $0.hasSuffix("9000") } == 200)
  }

  @Test(arguments: [("CP1252", "is not UTF-8; save"), ("UTF-16LE", "UTF-16 with no byte-order mark")])
  func standardInputThatIsNoTextIsRefused(encoding: String, cause: String) throws {
    let errors = try apdu(reading: "00\u{A0}A40400\n", in: encoding).errors
    #expect(errors.hasPrefix("tessera: standard input, line 1: ") && errors.contains(cause))
  }

  @Test func recordingKeepsTheBytesOfLegacyComments() throws {
    let scratch = try Scratch()
    let comment: [UInt8] = [0x23, 0xE9, 0x20, 0xC3, 0xA0, 0x85, 0xA0, 0x0D, 0x0A]
    let path = try scratch.write("s", comment + "00060000 -> 90 \\\r\n00 ".utf8 + comment)
    #expect(try tessera("run", "--record", path).status == 0)
    #expect(try contents(of: path) == comment + "00060000 -> 6D00\r\n".utf8 + comment)
  }

  @Test func badInputOnALineStopsThereAndNamesIt() throws {
    let result = try tessera("apdu", input: "00060000\r\n\r00A\n00060000\n")
    #expect(
      result.status == 2 && result.lines == ["6D00"]
        && result.errors.hasPrefix("tessera: standard input, line 3: odd number"))
    #expect(
      try tessera("apdu", input: String(repeating: "0", count: 2 << 20)).errors.contains("line 1: a line has at most"))
  }

  @Test(arguments: ["demo", "apdu", "inspect"]) func everyCommandsHelpHasAnExampleThatWorks(command: String) throws {
    let example = try #require(tessera(command, "--help").lines.last).split(separator: " ").map(String.init)
    #expect(example.starts(with: ["tessera", command]))
    #expect(try run([Paths.tessera] + example.dropFirst()).status == 0)
  }
}
