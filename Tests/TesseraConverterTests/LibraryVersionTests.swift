import Foundation
import Tessera
import TestSupport
import Testing

/// An applet that was converted against version 1.0 of a library must run on 1.1, or 1.1 must be refused.
@Suite struct LibraryVersionTests {
  private static let first = [
    "Fee": """
    public class Fee { public static final short RATE = 3; public static short last; public short rounding;
    public byte[] note; public Fee() {} public static short times(short a, short b) { return last = (short) (a * b); }
    public short base() { return 5; } }
    """,
    "Base":
      "public abstract class Base { Base() {} public short one() { return 1; } public short two() { return 2; } }",
    "Meter": "public final class Meter extends Base { public short a = 6, b = 7; public short eight() { return 8; } }",
    "Rule": "public interface Rule { short left(); short right(); }",
    "Rules": "public class Rules { public static short apply(Rule r) { return (short) (16 * r.left() + r.right()); } }",
  ]
  /// Every kind of token would move, if they followed the source.
  private static let second = [
    "Ahead": "public interface Ahead extends Shareable {}",
    "Fee": """
    public class Fee { public static short total; public static final short RATE = 3; public static short last;
    public byte[] extra, note; public short rounding; public static short minus(short a, short b) { return 0; }
    public static short times(short a, short b) { return last = (short) (a * b); } public short base() { return 5; }
    public Fee(short s) {} public Fee() {} }
    """,
    "Base":
      "public abstract class Base { Base() {} public short two() { return 2; } public short one() { return 1; } }",
    "Meter": """
    public final class Meter extends Base { public short c, b = 7, a = 6; public short nine() { return 9; }
    public short eight() { return 8; } }
    """,
    "Rule": "public interface Rule { short right(); short left(); }",
  ]
  private static let applet = JavaSources.applet(
    "static class R implements lib.Rule { public short left() { return 1; } public short right() { return 2; } }",
    process: """
      lib.Meter m = new lib.Meter(); lib.Fee f = new lib.Fee(); f.note = new byte[4];
      short[] all = {lib.Fee.times((short) 7, lib.Fee.RATE), lib.Fee.last, f.base(), (short) f.note.length, m.one(), m.two(),
        m.a, m.b, m.eight(), lib.Rules.apply(new R())};
      for (short i = 0; i < all.length; i++) buffer[i] = (byte) all[i];
      apdu.setOutgoingAndSend((short) 0, (short) all.length);
      """)

  private let scratch: Scratch
  private let convert = "tessera convert --aid F000000002"

  private static func compile(changing changes: [String: String]) throws -> JavaSources {
    let files = first.merging(changes) { $1 }.map { ("lib/\($0).java", $1) }
    return try JavaSources(Dictionary(uniqueKeysWithValues: files + (changes.isEmpty ? [("a/A.java", applet)] : [])))
  }

  init() throws {
    scratch = try Scratch()
    let sources = try Self.compile(changing: [:])
    let result = try scratch.shell(
      """
      cp -R '\(sources.scratch.path)' v1; \(convert) --output lib.cap --export lib.exp v1/lib
      tessera convert --aid F000000001 --output a.cap --import lib.exp v1/a; cp lib.cap first.cap; cp lib.exp first.exp
      """)
    try #require(withExtendedLifetime(sources) { result.status == 0 }, "\(result.errors)")
  }

  private func convert(_ changes: [String: String], _ options: String) throws -> ProcessResult {
    let sources = try Self.compile(changing: changes)
    return try withExtendedLifetime(sources) {
      try scratch.shell("\(convert) \(options) '\(sources.scratch.path)/lib'")
    }
  }

  @Test(arguments: [
    "--output lib.cap --export lib.exp", "--output lib.cap", "--output lib.cap --export new.exp",
    "--output new.cap --export lib.exp", "--output new.cap --export new.exp --import first.exp",
  ])
  func aMinorVersionKeepsEveryToken(options: String) throws {
    let result = try convert(Self.second, "--package-version 1.1 " + options)
    #expect(result.status == 0 && result.errors.isEmpty, "\(result.errors)")
    let library = options.split(separator: " ")[1]
    let replies = try scratch.shell("tessera apdu --load \(library) --load a.cap 00A4040006F00000000101 8000000000")
    #expect(replies.lines == ["9000", "151505040102060708129000"])
  }

  @Test func convertingAgainGivesTheSameBytes() throws {
    let again = "\(convert) --output lib.cap --export lib.exp v1/lib && cmp lib.cap first.cap && cmp lib.exp first.exp"
    #expect(try scratch.shell(again).status == 0)
  }

  /// Release 1.1 wrote such CAP files.
  @Test func aCAPFileThatLacksItsExportFileNeedsThatBesideIt() throws {
    try scratch.shell("zip -qd lib.cap '*.exp'; mv lib.exp away.exp")
    let refusal = try convert(Self.second, "--package-version 1.1 --output lib.cap")
    #expect(refusal.status == 2 && refusal.errors.contains("lib.cap has version 1.0, and nothing has the tokens"))
    try scratch.shell("mv away.exp lib.exp")
    #expect(try convert(Self.second, "--package-version 1.1 --output lib.cap").status == 0)
    let replies = try scratch.shell("tessera apdu --load lib.cap --load a.cap 00A4040006F00000000101 8000000000")
    #expect(replies.lines == ["9000", "151505040102060708129000"])
  }

  @Test func aForgottenMajorVersionIsRefused() throws {
    #expect(try convert(Self.second, "--package-version 2.0 --output lib.cap --export lib.exp").status == 0)
    #expect(try convert(Self.second, "--output lib.cap --export lib.exp").errors.contains("lib.cap has version 2.0"))
  }

  @Test func aMinorVersionWithNothingToFollowSaysSo() throws {
    #expect(try convert(Self.second, "--package-version 1.1 --output b.cap --export b.exp").errors.contains("--import"))
  }

  @Test(arguments: [
    ("Fee", "short times(short a,", "short times(byte a,", "lib.Fee.times has gone"),
    ("Fee", "RATE = 3", "RATE = 4", "lib.Fee.RATE has another constant value"),
    ("Fee", "public Fee() {}", "public Fee() {} public void more() {}", "lib.Fee.more is new"),
    ("Fee", "public short rounding;", "public short rounding, more;", "lib.Fee.note cannot keep its token"),
    ("Fee", "public short base", "public static short base", "lib.Fee.base is now static"),
    ("Fee", "public short base", "protected final short base", "lib.Fee.base is no longer public"),
    ("Fee", "public class", "public final class", "lib.Fee is now final"),
    ("Rule", "short left();", "short left(); void more();", "lib.Rule.more is new"),
    ("Rules", "public class", "class", "lib.Rules is no longer exported"),
  ])
  func aChangeThatBreaksImportersNeedsAMajorVersion(name: String, old: String, new: String, cause: String) throws {
    let changes = [name: try #require(Self.first[name]).replacing(old, with: new)]
    let refusal = try convert(changes, "--package-version 1.1 --output lib.cap --export lib.exp")
    #expect(refusal.status == 2 && refusal.errors.contains(cause), "\(refusal.errors)")
    #expect(try scratch.shell("cmp lib.cap first.cap && cmp lib.exp first.exp").status == 0)
    #expect(try convert(changes, "--package-version 2.0 --output lib.cap --export lib.exp").status == 0)
  }
}
