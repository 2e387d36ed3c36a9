import Foundation
import TestSupport
import Testing

/// What Java Card lacks is an error with the file, the line and the cure.
@Suite struct RefusalTests {
  /// Members of a class, which start on line 2, and what is said of them after the file's name.
  private static let cases: [(members: String, error: String)] = [
    ("long total;", ": total: Java Card has no long; keep the number in an array of bytes"),
    ("short f(short a) {\n return (short) (a * 5L); }", ":3: Java Card has no long"),
    ("short f(short a) {\n return (short) (a * 1.5); }", ":3: Java Card has no float or double; use whole numbers"),
    ("char letter;", ": letter: Java Card has no char"),
    ("Object f() {\n return \"text\"; }", ":3: Java Card has no String; use an array of bytes"),
    ("String name;", ": name: Java Card has no String"),
    ("Object f() {\n return new byte[2][3]; }", ":3: Java Card has no array of two dimensions; use one long array"),
    ("byte[][] rows;", ": rows: Java Card has no array of two dimensions"),
    (
      "int count;",
      ": count: many chips have no int, and this field, array or method has one; make it a short, or convert with --int"
    ),
    (
      "boolean f(short a, short b) {\n return a + b > 5; }",
      ":3: an int that may not fit 16 bits is compared, so shorts would give another result; cast it to short"
    ),
    (
      "short f(short a, short b) {\n return (short) ((a + b) / 2); }",
      ":3: an int that may not fit 16 bits is used in a division"
    ),
    (
      "short f(short a) {\n return (short) ((a & 0xFFFF) >> 4); }",
      ":3: an int that may not fit 16 bits is shifted to the right"
    ),
    (
      "byte f(byte[] a, short i) {\n return a[i + 1]; }",
      ":3: an array's index or length is a short, and this one may not fit 16 bits; cast it to short"
    ),
    ("synchronized void f() {\n}", ":3: Java Card has no native or synchronized method"),
    ("volatile short v;", ": v: Java Card has no volatile or transient field"),
    ("interface I { void g(); }\n I f() { return () -> {}; }", ":3: Java Card has no lambda"),
    ("enum Colour { RED }", ": Java Card has no enum; use constants"),
    ("Object f() {\n return new java.util.ArrayList<Object>(); }", ":3: Java Card has no java.util.ArrayList"),
    ("Object f(byte[] a) {\n return a.clone(); }", ":3: Java Card has no clone; make a new array"),
    (
      "void f(byte[] a) {\n System.arraycopy(a, 0, a, 1, 2); }",
      ":3: Java Card has no java.lang.System; copy with Util.arrayCopy"
    ),
    ("short f(short a) {\n return (short) Math.min(a, 2); }", ":3: Java Card has no java.lang.Math"),
    ("short f() {\n return (short) hashCode(); }", ":3: Java Card has no java.lang.Object.hashCode"),
    (
      "void f() {\n throw new IllegalStateException(); }",
      ":3: Java Card has no java.lang.IllegalStateException; refuse a command with ISOException"
    ),
    ("boolean f(short a) {\n return a == 0x9000; }", ":3: a constant above 0x7FFF is an int"),
    (
      "private short s; class B { void f() {\n s += 2; } }",
      ":3: javac uses an int when a nested class changes a private member"
    ),
    (
      "static Object made =\n new Object();",
      ":2: in Java Card a static initializer can make only numbers and arrays of them, and calls nothing; do this in"
    ),
    ("static byte[] a = {1}, b = a;", ": b: two static fields cannot start with the same array"),
    ("static short s; static {\n while (s == 0) {} }", ":3: there are 5000001 steps in the static initializers"),
    (
      "void f() {\n JCSystem.isArrayView(null); }",
      ":3: javacard.framework.JCSystem.isArrayView came with Java Card 3.1, and the target is 3.0.5; do without it, or give --target 3.1"
    ),
    ("interface I extends java.rmi.Remote {}", ": java.rmi.Remote is part of remote method invocation (RMI)"),
    (
      "void f() {\n sim.toolkit.T.g(); }",
      ":3: sim.toolkit.T is in sim.toolkit, which Tessera lacks: it is part of the SIM toolkit"
    ),
    (
      "void f() {\n library.L.g(); }",
      ":3: library.L is in another package; give the export file of library with --import"
    ),
  ]

  private static let sources = Result {
    var files = [
      "library/L.java": "public class L { public static void g() {} }",
      "sim/toolkit/T.java": "public class T { public static void g() {} }",
      "several/A.java": JavaSources.applet("\n long a;\n void f() { Object o = \"\"; }\n char c;"),
      "onlyconstants/A.java": JavaSources.applet(
        "static final String NAME = \"unused\"; static final int N = 4; byte[] a = new byte[N];"),
      "unfinished/A.java": "public class A extends Applet { public void process(APDU apdu) {} }",
      "oneshot/A.java": JavaSources.applet(process: "javacard.security.RandomData.OneShot.open((byte) 1);"),
    ]
    for (number, item) in cases.enumerated() { files["p\(number)/A.java"] = JavaSources.applet("\n" + item.members) }
    return try JavaSources(files)
  }

  private func errors(_ package: String, _ options: String...) throws -> String {
    let (sources, output) = try (Self.sources.get(), UUID().uuidString + ".cap")
    let result = try sources.convert(package, to: output, options)
    #expect(result.status == 2 && !FileManager.default.fileExists(atPath: sources.scratch.path + "/" + output))
    return result.errors
  }

  @Test(arguments: cases.indices) func theErrorHasItsPlaceAndItsCure(number: Int) throws {
    #expect(try errors("p\(number)").contains("p\(number)/A.java" + Self.cases[number].error))
  }

  @Test func oneRunShowsEveryError() throws {
    #expect(try errors("several").hasSuffix("nothing was written, after 3 errors\n"))
  }

  @Test func aConstantThatNoCodeNeedsMayHaveAnyType() throws {
    #expect(try Self.sources.get().convert("onlyconstants", to: "constants.cap").status == 0)
  }

  /// `OneShot` came with 3.0.5.
  @Test(arguments: ["2.2.2", "3.0.1", "3.0.4"]) func anOlderTargetRefusesAClassThatItLacks(target: String) throws {
    #expect(
      try errors("oneshot", "--target", target).contains("came with Java Card 3.0.5, and the target is \(target)"))
  }

  @Test(arguments: [
    (
      ["unfinished"],
      "unfinished.A is no applet; an applet extends Applet, and declares its own public static void install"
    ),
    (["."], "a compact CAP file holds one package, which --package must choose among: library, oneshot,"),
    (["oneshot/A.java"], "it is source; compile it with javac"),
    (["absent"], "absent"),
    (["oneshot", "--applet", "B=F0000000AA01"], "the package has no class B; its applets are: oneshot.A"),
    (["oneshot", "--applet", "A=A00000000001"], "must start with the first 5 bytes of the package's"),
    (["oneshot", "--aid", "A0000000620101"], "it imports javacard.framework, which has the AID A0000000620101 too"),
    (["oneshot", "--export", "a.exp"], "there is nothing to --export"),
    (["oneshot", "--import", "oneshot/A.class"], "oneshot/A.class: it is not an export file"),
    (["oneshot", "--target", "2.1"], "--target takes 2.2.1, 2.2.2, 3.0.1, 3.0.4, 3.0.5, 3.1, 3.2"),
  ])
  func aWrongCommandLineIsExplained(words: [String], error: String) throws {
    let result = try Self.sources.get().convert(words[0], to: "wrong.cap", Array(words.dropFirst()))
    #expect(result.status == 2 && result.errors.contains(error), "\(result.errors)")
  }

  @Test func debugWithNoLinesIsWarnedOf() throws {
    let sources = try JavaSources(["a/A.java": JavaSources.applet()], options: ["-g:none", "--release", "8"])
    #expect(try sources.convert("a", to: "a.cap", ["--debug"]).errors.contains("no source lines"))
  }

  /// To let the nested class call it, the method would become virtual, and the subclass's would override it.
  @Test func fromJava11APrivateMethodOfANestMustHaveNoNamesake() throws {
    let nest = "class B { private void f() {} class C { void g() { f(); } } }"
    let files = ["a/A.java": JavaSources.applet(), "a/B.java": nest]
    #expect(try JavaSources(files, options: ["--release", "11"]).convert("a", to: "a.cap").errors.isEmpty)
    let namesake = ["a/D.java": "class D extends B { void f() {} }"]
    let both = try JavaSources(files.merging(namesake) { own, _ in own }, options: ["--release", "11"])
    #expect(
      try both.convert("a", to: "a.cap").errors.contains("private method a.B.f, and a.D has one of the same name"))
  }

  @Test func aFileThatIsNoArchiveIsNotOverwritten() throws {
    let sources = try Self.sources.get()
    let path = try sources.scratch.write("notes.cap", "my notes")
    #expect(try sources.convert("oneshot", to: path).errors.contains("is not a CAP file"))
    #expect(try contents(of: path) == Array("my notes".utf8))
  }

  @Test func aClassFileThatIsCutShortAnywhereIsRefused() throws {
    let (whole, scratch) = try (contents(of: Probes.path("echo", suffix: "/Echo.class")), Scratch())
    let paths = try whole.indices.map { try scratch.write("\($0).class", whole[..<$0]) }
    let result = try run([Paths.tessera, "convert", "--aid", "F0000000AA", "--output", "a.cap"] + paths)
    #expect(result.status == 2 && result.errors.hasSuffix("after \(whole.count) errors\n"))
  }
}
