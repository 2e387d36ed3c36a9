import Foundation
import Tessera
import TestSupport
import Testing

/// What the command does to the user's files, and which it can read.
@Suite struct FileTests {
  private let scratch: Scratch
  private let script = "00A4040005A000000308 -> * 9000\n"

  init() throws {
    scratch = try Scratch()
    try scratch.write("s.txt", script)
  }

  private func shell(_ text: String) throws -> ProcessResult { try scratch.shell(text) }

  private func text(_ name: String) throws -> String { try scratch.text(name) }

  @Test(arguments: ["--trace t.txt", "--trace t.jsonl", "--trace t.html", "--trace t.pcapng", "--junit t.xml"])
  func anOutputReplacesOnlyNothingOrItsOwnKind(option: String) throws {
    let name = String(option.dropFirst("--trace ".count))
    let command = "tessera run --load badge \(option) s.txt"
    try scratch.write(name, script)
    let refusal = try shell(command)
    #expect(try refusal.status == 2 && refusal.errors.contains("\(name) exists, and is not a") && text(name) == script)
    #expect(try shell(": > \(name); \(command) && test -s \(name) && \(command)").status == 0)
  }

  @Test func noFileGetsAStandardStreamsText() throws {
    let shared = try shell("tessera run --load badge --trace t.txt s.txt > t.txt")
    #expect(shared.status == 2 && shared.errors.contains("standard output goes to the same file"))
    _ = try shell("tessera apdu --trace t.jsonl 00 00 00 00 >&- 2>&-")
    #expect(try text("t.jsonl").split(separator: "\n").allSatisfy { $0.hasPrefix("{") })
    let image = try shell("tessera card create a.card; cp a.card b.card; tessera card list a.card >&-; cmp ?.card")
    #expect(image.status == 0 && image.errors.contains("cannot write standard output"))
    #expect(try shell("tessera apdu --card a.card reset >&-; tessera card list a.card").status == 0)
  }

  @Test(arguments: [
    ("run --load ./gone.so s.txt", "gone.so"), ("run --lod badge s.txt", "no option --lod"), ("run", "name a script"),
    ("check ./gone.so", "gone.so"),
  ])
  func aCommandThatStopsLeavesNoGreenReport(command: String, cause: String) throws {
    #expect(try shell("tessera run --load badge --junit j.xml s.txt; tessera \(command) --junit j.xml").status == 2)
    let report = try text("j.xml")
    #expect(report.contains(#"failures="0" errors="1""#) && report.contains("<error ") && report.contains(cause))
  }

  @Test func aRunThatIsKilledLeavesNoGreenReportEither() throws {
    try scratch.write("slow", "echo started\nwait 60000 ms")
    _ = try shell(
      """
      tessera run --load badge --junit j.xml s.txt; mkfifo out
      tessera run --junit j.xml slow > out & read -r < out; kill -9 $!
      """)
    #expect(try text("j.xml").contains("it did not finish"))
  }

  @Test func savedFindingsReplaceOnlyFindingsAndEarlierOnesAreNamed() throws {
    _ = try Fixtures.compile("faulty", to: scratch.path + "/p.so", flags: ["-DFAULT=NEVER_SELECTED"])
    let check = "tessera check ./p.so --commands 0 --save ."
    let name = try #require(shell("\(check) > /dev/null; \(check) > /dev/null; ls finding-1-*").lines.first)
    let again = try shell("touch finding-9-hang.apdu; \(check)")
    #expect(again.status == 1 && again.errors.hasSuffix("from an earlier check: finding-9-hang.apdu\n"))
    try scratch.write(name, script)
    #expect(try shell(check).errors.contains("is not a saved finding") && text(name) == script)
  }

  @Test func aProjectThatCannotBeWrittenWholeIsNotLeftInPart() throws {
    let result = try shell("mkdir old; ulimit -f 2; tessera new old --lang c; tessera new new --lang c; find old new")
    #expect(result.lines == ["old"] && result.errors.contains("file too large"))
  }

  @Test func aTraceThatIsLeftFromAnEarlierRunIsNamed() throws {
    let result = try shell(
      "tessera run --load badge --trace t.txt s.txt; tessera run --load ./gone.so --trace t.txt s.txt")
    #expect(result.errors.hasPrefix("tessera: warning: no card was made, so t.txt is still an earlier run's\n"))
  }

  @Test func aFileWithAJournalsNameIsKept() throws {
    let result = try shell(
      "tessera card create a; tessera card copy a a-journal; tessera apdu --card a reset; cmp a a-journal")
    #expect(result.status == 0 && result.errors.contains("a-journal is not a journal"))
    let long = try shell("tessera card create \(String(repeating: "a", count: 248))")
    #expect(long.status == 2 && long.errors.contains("file name too long"))
  }

  @Test func scriptsAndProductsComeThroughPipes() throws {
    let product = Paths.repository + "/Plugins/Badge/product.json"
    #expect(try shell("cat s.txt | tessera run --load <(cat '\(product)') /dev/stdin").status == 0)
    #expect(try shell("tessera run --load badge <(sleep 1.5; cat s.txt)").status == 0)
    #expect(try shell("tessera run --record <(cat s.txt)").errors.contains("cannot be a pipe"))
    #expect(
      try shell("tessera inspect <(cat '\(Careless.path)')").errors.contains("a plugin cannot come through a pipe"))
    #expect(try shell("yes | tessera run /dev/stdin").errors.contains("at most 32 MiB"))
  }

  @Test func namesNeedNotBeUnicode() throws {
    let result = try shell(
      #"""
      set -e; n=$'caf\xe9'; mkdir $n; cd $n; cp '\#(Careless.path)' $n.so; echo \#(Careless.select) > $n.apdu
      tessera card create $n.card --load ./$n.so
      tessera run --card $n.card --record --trace $n.txt $n.apdu
      tessera run --in-process --load ./$n.so --junit $n.xml $n.apdu
      tessera new $n --lang c --aid F000000001 > /dev/null; test -f $n/Makefile; test -s $n.txt -a -s $n.xml
      tessera run $n.gone
      """#)
    #expect(result.errors.hasSuffix(#"tessera: caf\xE9.gone: no such file"# + "\n"))
  }

  @Test func aProductThatIsPartlyInstalledIsCompleted() throws {
    try scratch.write(
      "p.json",
      """
      {"formatVersion": 1, "configurationUUID": "\(UUID())", "name": "Both", "plugins": ["\(Careless.path)"],
       "instances": [{"module": "one"}, {"module": "one", "aid": "F00000000D11"}]}
      """)
    let result = try shell(
      """
      tessera card create a.card --load p.json; tessera card delete a.card F00000000D11
      tessera apdu --card a.card 00A4040006F00000000D11; tessera apdu --card a.card --load p.json 00A4040006F00000000D11
      """)
    #expect(result.lines == ["6A82", "9000"] && result.errors.isEmpty)
  }

  @Test func aLongSelectLeavesAWellFormedCapture() throws {
    let select = "00A40400 009C40" + String(repeating: "A5", count: 40_000)
    try tessera("apdu", "--trace", "t.pcapng", select, in: scratch.path)
    var file = try ByteReader(contents(of: scratch.path + "/t.pcapng"))
    var lengths: [Int] = []
    while !file.isAtEnd {
      let type = try file.integer(UInt32.self)
      var block = try ByteReader(file.bytes(Int(file.integer(UInt32.self)) - 8).dropLast(4))
      guard type == 6 else { continue }
      _ = try block.bytes(16)
      lengths.append(Int(try block.integer(UInt32.self)))
      _ = try block.bytes((lengths[lengths.count - 1] + 3) & ~3)
      while try block.integer(UInt16.self) != 0 { _ = try block.bytes((Int(block.integer(UInt16.self)) + 3) & ~3) }
      #expect(block.remainder() == [0, 0])
    }
    #expect(lengths == [24 + 40_007, 24 + 2])
  }
}
