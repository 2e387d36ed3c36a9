import Foundation
import Tessera
import TestSupport
import Testing

/// An output replaces only an earlier one of its kind, and whole or not at all.
@Suite struct OutputFileTests {
  private let scratch: Scratch
  private let convert: String

  init() throws {
    scratch = try Scratch()
    convert = try "tessera convert --aid F000000003 --int --debug '\(Probes.path("base", suffix: ""))'"
    try scratch.write("s.apdu", "00A4040005A000000308 -> * 9000\n")
  }

  private func files() throws -> [String] { try FileManager.default.contentsOfDirectory(atPath: scratch.path).sorted() }

  @Test(arguments: [
    ("zip -q a.jar s.apdu", "api a.jar", "a.jar"), ("tessera api a.jar; zip -q a.jar s.apdu", "api a.jar", "a.jar"),
    ("tessera api b.jar; unzip -q b.jar -d b; (cd b; zip -0qrX ../a.jar .)", "api a.jar", "a.jar"),
    ("$convert --output a.cap; mv a.cap a.jar", "api a.jar", "a.jar"),
    ("tessera api a.jar; mv a.jar a.cap", "$convert --output a.cap", "a.cap"),
    ("cp s.apdu a.exp", "$convert --output a.cap --export a.exp", "a.exp"),
    ("echo '<phpunit><testsuites/></phpunit>' > a.xml", "run --junit a.xml s.apdu", "a.xml"),
  ])
  func anotherFileIsRefusedAndNothingIsWritten(making: String, command: String, name: String) throws {
    func spelled(_ text: String) -> String { text.replacing("$convert", with: convert) }
    try scratch.shell(spelled(making))
    let before = try (files(), contents(of: "\(scratch.path)/\(name)"))
    let result = try scratch.shell(command.hasPrefix("$") ? spelled(command) : "tessera " + command)
    #expect(result.status == 2 && result.errors.contains("\(name) exists, and is not a"))
    #expect(try before == (files(), contents(of: "\(scratch.path)/\(name)")))
  }

  @Test func aFragmentOfOurOwnCAPFileIsReplaced() throws {
    #expect(
      try scratch.shell("\(convert) --output a.cap; truncate -s 512 a.cap; \(convert) --output a.cap").status == 0)
  }

  @Test func aKillLeavesNoPartOfANewProject() throws {
    let kill = try "LD_PRELOAD='\(Fixtures.interference)' KILL_AT=5 tessera new p/ --lang c"
    #expect(try scratch.shell("\(kill); test ! -e p").status == 0)
    #expect(try scratch.shell("tessera new p/ --lang c; test -f p/Makefile").status == 0 && files() == ["p", "s.apdu"])
  }

  @Test func anEarlierOutputKeepsItsModeAndItsLinks() throws {
    let result = try scratch.shell(
      """
      set -e; ln -s real.jar a.jar; tessera api a.jar; chmod 640 real.jar; tessera api --target 2.2.2 a.jar
      tessera api --target 2.2.2 b.jar; cmp real.jar b.jar; test -L a.jar; stat -c %a real.jar
      """)
    #expect(result.status == 0 && result.lines == ["640"])
  }

  @Test(arguments: [
    "tessera api a.jar", "$convert --output a.cap --export a.exp", "tessera apdu --trace t.html reset",
    "tessera run --load \"$ops\" --coverage c.info \"$script\"",
  ])
  func aFullDiskLeavesTheEarlierOutputsWhole(text: String) throws {
    let command =
      try "ops='\(Probes.path("ops"))' script='\(Probes.sources)/ops.apdu'; "
      + text.replacing("$convert", with: convert)
    let before = try scratch.shell("\(command) > /dev/null; sha256sum *; ls -A").output
    #expect(try scratch.shell("(ulimit -f 1; \(command)) 2>&1 | tail").output.contains("file too large"))
    #expect(try scratch.shell("sha256sum *; ls -A").output == before)
  }

  @Test func aTraceThatOutgrowsTheDiskEndsAfterAWholeEntry() throws {
    let result = try scratch.shell("ulimit -f 1; tessera apdu --trace t.jsonl $(yes reset | head -n 20) > /dev/null")
    #expect(try result.status == 2 && scratch.text("t.jsonl").hasSuffix("}\n"))
  }

  @Test func aRunThatFailsKeepsTheEarlierCoverageAndSaysSo() throws {
    try scratch.write("c.info", "TN:\n")
    let result = try scratch.shell("tessera apdu --coverage c.info --load ./gone.cap")
    #expect(try result.errors.contains("c.info is still an earlier run's") && scratch.text("c.info") == "TN:\n")
  }

  /// With `NETWORK`, the file system has no nameless files.
  @Test(arguments: ["", "NETWORK=1"]) func aKillLeavesAWholeFileAndTheNextRunNoHiddenOne(setting: String) throws {
    try scratch.shell("tessera api --target 2.2.2 old.jar; tessera api new.jar")
    var leftovers = 0
    for step in 1... {
      let kill = try "env \(setting) LD_PRELOAD='\(Fixtures.interference)' KILL_AT=\(step) tessera api a.jar"
      let status = try scratch.shell("cp old.jar a.jar; \(kill)").status
      #expect(try scratch.shell("cmp a.jar \(status == 0 ? "new" : "old").jar").status == 0)
      leftovers += try files().count { $0.hasPrefix(".") }
      try scratch.shell("tessera api a.jar")
      #expect(try files() == ["a.jar", "new.jar", "old.jar", "s.apdu"])
      if status != 128 + SIGKILL { break }
    }
    #expect(leftovers > 0)
  }

  @Test func onlyWhatADeadProcessLeftIsRemoved() throws {
    let result = try scratch.shell(
      """
      echo x | tee .tessera-000000000{A,B} .tessera-notes > /dev/null; mkdir tessera-000000000{C,D}
      touch tessera-000000000D/.tessera-temporary; flock .tessera-000000000B tessera api a.jar; LC_ALL=C ls -A
      """)
    #expect(result.lines == [".tessera-000000000B", ".tessera-notes", "a.jar", "s.apdu", "tessera-000000000C"])
  }
}
