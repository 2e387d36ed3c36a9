import Foundation
import Tessera
import TestSupport
import Testing

/// Ordinary files are accepted, and the refusal of any other names its real cause.
@Suite struct InputFileTests {
  private let scratch: Scratch
  private let echo = "00A4040006F00000000101 8001000001AA00"

  init() throws {
    scratch = try Scratch()
    try scratch.shell(
      "cp '\(Probes.path("echo"))' e.cap; cp -R '\(Probes.path("echo", suffix: ""))' c; unzip -q e.cap -d x")
  }

  @Test(arguments: [
    ("echo 'version https://git-lfs.github.com/spec/v1'", "Git LFS pointer"),
    (#"printf '\xEF\xBB\xBF\n<!DOCTYPE html>'"#, "it is a web page"), ("gzip < e.cap", "compressed with gzip"),
    (#"printf '\xCF\xFA\xED\xFE'"#, "built for macOS"),
  ])
  func whateverTakesAFileSaysWhatItGotInstead(making: String, cause: String) throws {
    let commands = [
      "f.cap": "apdu --load", "f.so": "apdu --load", "f.json": "apdu --load", "f.ijc": "inspect", "f.apdu": "run",
      "f.card": "apdu --card", "g.json": "apdu --profile", "f.class": "convert --aid F000000001 --output o.cap",
      "f.exp": "convert --aid F000000001 --output o.cap c --import",
    ]
    for (name, command) in commands {
      let result = try scratch.shell("\(making) > \(name); tessera \(command) \(name)")
      #expect(result.status == 2 && result.errors.contains(cause), "\(name): \(result.errors)")
    }
  }

  @Test(arguments: [
    (": > a.cap", "a.cap: it is empty"), ("cp c/Echo.class a.cap", "it is a Java class file"),
    ("echo hello > a.cap", "neither a ZIP archive nor a load file"), ("head -c 300 e.cap > a.cap", "cut short"),
    ("zip -q a.cap e.cap", "it has e.cap; if that is the CAP file, unpack it"),
    ("zip -qr a.cap c", "class files must be converted first"), ("cd x; zip -qr -P secret ../a.cap .", "is encrypted"),
    ("cd x; yes | head -n 999 > echo/javacard/Z.cap; zip -qr -Z bzip2 ../a.cap .", "compressed with bzip2"),
  ])
  func aFileThatIsNoCAPFileSaysWhy(making: String, cause: String) throws {
    let errors = try scratch.shell("(\(making)); tessera apdu --load a.cap").errors
    #expect(errors.contains(cause) && !errors.contains("shared library"), "\(errors)")
  }

  @Test(arguments: [
    "zip -qr -fz ../a.cap .", "zip -qr - . | cat > ../a.cap", "zip -qr -fz -0 ../a.cap .", "jar cf ../a.cap .",
    #"zip -qr ../a.cap .; printf 'PK\5\6%030d' 0 | zip -qz ../a.cap"#, "(echo '#!/bin/sh'; cat ../e.cap) > ../a.cap",
    "(echo '#!/bin/sh'; cat ../e.cap) > ../a.cap; zip -qA ../a.cap", "zip -qr -s 64k ../a.zip .; mv ../a.zip ../a.cap",
  ])
  func everyKindOfZIPArchiveLoads(packing: String) throws {
    #expect(try scratch.shell("(cd x; \(packing)); tessera apdu --load a.cap \(echo)").lines == ["9000", "AA9000"])
  }

  @Test func aCAPFileComesThroughAPipe() throws {
    #expect(try scratch.shell("cat e.cap | tessera apdu --load /dev/stdin \(echo)").lines == ["9000", "AA9000"])
    #expect(try scratch.shell("diff <(tessera inspect e.cap) <(tessera inspect <(cat e.cap))").status == 0)
  }

  @Test(arguments: ["c/ c", "c c/Echo.class", "c/Echo.class ./c", "c link", "c.jar ./c.jar"])
  func classesThatAreNamedTwiceAreReadOnce(input: String) throws {
    let making = "ln -s c link; zip -qr -fz c.jar c; tessera convert --aid F000000001 --debug --output a.cap \(input)"
    #expect(try scratch.shell("\(making) && cmp a.cap e.cap").status == 0)
  }

  /// The Persian word has a zero-width non-joiner, and the two Han letters lie beyond 16 bits.
  @Test func namesMayBeInAnyScript() throws {
    let (persian, han) = ("کیف\u{200C}پول", ["𠮷", "𠀋"])
    let members =
      "short \(han[0]) = 1, \(han[1]) = 2, счёт; short \(han[0])() { return 3; } short \(han[1])() { return 4; }"
    let sources = try JavaSources(["a/A.java": JavaSources.applet(members, process: "счёт = \(han[1])();")])
    try scratch.write(
      "p.json",
      #"{"formatVersion": 1, "configurationUUID": "\#(UUID())", "name": "\#(persian)", "plugins": ["\#(persian).cap"],"#
        + #" "instances": [{"module": "a"}]}"#)
    try scratch.write(
      "s.apdu", "00A4040006F0000000AA01\n80000000\nfield F0000000AA01 \(han[1]) -> 2\nfield F0000000AA01 счёт -> 4")
    let result = try scratch.shell(
      "cp '\(sources.cap("a", "--debug"))' '\(persian).cap'; tessera run --load p.json s.apdu && tessera inspect p.json"
    )
    #expect(result.status == 0 && result.output.contains("Product \(persian)"), "\(result)")
  }

  @Test(arguments: ["9000", "90 00", "6a82", "63C2"]) func aLineThatIsOnlyAStatusWordIsRefused(line: String) throws {
    try scratch.write("s.apdu", "00A4040000\n\(line)\n")
    let result = try scratch.shell("tessera run s.apdu")
    #expect(result.status == 2 && result.errors.contains("s.apdu:2: ") && result.errors.contains("as in COMMAND -> "))
    try scratch.write("s.apdu", "\(line) -> *\n6C01\n")
    #expect(try scratch.shell("tessera run s.apdu").status == 0)
  }
}
