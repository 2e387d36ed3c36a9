import Foundation
import Tessera
import TestSupport
import Testing

@Suite struct DisassemblyTests {
  private static let sources = Result {
    try JavaSources([
      "a/A.java": """
      public class A extends Applet {
        static short limit; short total; PIN pin;
        public static void install(byte[] b, short o, byte l) { new A().register(); }
        public void process(APDU apdu) {
          short amount = twice(limit);
          try { total = amount; } catch (ISOException caught) { pin.reset(); }
        }
        short twice(short value) { return (short) (value + value); }
      }
      """
    ])
  }

  /// Each line with single spaces.
  private func code(of path: String) throws -> [String] {
    try require([Paths.tessera, "inspect", "--code", path]).split(separator: "\n").map {
      $0.split(separator: " ").joined(separator: " ")
    }
  }

  @Test func theOpcodesHaveTheNamesAndTheOrderOfTheSpecification() {
    #expect(Opcode.allCases.map { "\($0)" } == Mnemonics.all.map(\.name) && Opcode.putfield_i_this.rawValue == 0xB8)
  }

  /// The instruction is at offset 3, and a return follows it.
  @Test(arguments: [
    ("02", "sconst_m1"), ("10 FE", "bspush -2"), ("14 80000000", "iipush -2147483648"), ("16 04", "sload 4"),
    ("96 04 FF00", "sinc_w 4 -256"), ("3F 12", "dup_x 1 2"), ("98 0003", "ifeq_w 6"), ("90 0B", "newarray byteArray"),
    ("95 0E 0000", "instanceof referenceArray #0 class at 0"), ("AB 0001", "getfield_s_w #1 field 0 of class at 0"),
    ("7D 0004", "getstatic_s #4 static field at 0"),
    ("8C 0005", "invokespecial #5 javacard.framework.Applet.<init>()V"),
    ("8B 0002", "invokevirtual #2 javacard.framework.Applet.register()V"),
    ("73 000B FFFF 0000 000B 000B", "stableswitch -1:14 0:14 default:14"),
    ("76 000B 0001 00010000 000B", "ilookupswitch 65536:14 default:14"),
  ])
  func operandsAreShownInAFileWithNoNames(instruction: String, expected: String) throws {
    let scratch = try Scratch()
    let lines = try code(of: scratch.write("a.ijc", TinyFile(code: instruction + "7A").loadFile()))
    #expect(lines.suffix(3).prefix(2) == ["method at 1: offset 1, stack 5, arguments 3, locals 2", "3 " + expected])
  }

  @Test func debugDataGivesNamesLinesAndVariables() throws {
    let lines = try code(of: Self.sources.get().cap("a", "--debug")).drop { !$0.hasPrefix("a.A.process(") }
    let words = lines.prefix(15).map {
      $0.replacing(/^\d+ | #\d+/, with: "").replacing(/(offset|goto|from|until|at) \d+/) { $0.1 }
    }
    #expect(
      words == [
        "a.A.process(Ljavacard/framework/APDU;)V: offset, stack 2, arguments 2, locals 2", "A.java:5", "aload_0 this",
        "getstatic_s a.A.limit", "invokevirtual a.A.twice(S)S", "sstore_2 amount", "A.java:6", "sload_2 amount",
        "putfield_s_this a.A.total", "goto", "astore_3 caught", "getfield_a_this a.A.pin",
        "invokeinterface 1 3 javacard.framework.PIN.reset()V", "A.java:7", "return",
      ])
    #expect(
      lines.dropFirst(15).first?.contains(/^from \d+ until \d+, catch javacard.framework.ISOException at \d+$/) == true)
  }

  @Test func jsonHasTheSameInstructions() throws {
    struct Report: Decodable {
      struct Method: Decodable { let instructions: [Instruction] }
      struct Instruction: Decodable { let opcode: String }
      let methods: [Method]
    }
    let json = try require([Paths.tessera, "inspect", "--code", "--json", Self.sources.get().cap("a")])
    let report = try JSONDecoder().decode(Report.self, from: Data(json.utf8))
    #expect(report.methods.last?.instructions.map(\.opcode) == ["sload_1", "sload_1", "sadd", "sreturn"])
  }

  @Test func onlyACAPFileHasCode() throws {
    let result = try tessera("inspect", "--code", "badge")
    #expect(result.status == 2 && result.errors.contains("--code is for a CAP file"))
  }
}
