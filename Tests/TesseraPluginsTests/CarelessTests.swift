import Foundation
import Tessera
import TesseraSupport
import TestSupport
import Testing

private let modes = [nil, Isolation()]

@Suite struct CarelessTests {
  @Test(arguments: modes) func bytesThatAnAppletDidNotWriteAreZeros(isolation: Isolation?) throws {
    let card = try Careless.card(isolation)
    try card.install(Plugin(path: Careless.path, isolation: isolation).modules[0], as: "F00000000D11")
    let long = String(repeating: "5E", count: 3000)
    try card.expect(
      """
      80010000 000BB8 \(long) 0000 -> (5E){3000} 9000
      00A4040006F00000000D11 -> 9000
      80020BB8 000000 -> (00){3000} 9000
      80030100 -> 9000
      \(Careless.select) -> 9000
      80020100 00 -> (00){256} 9000
      8003FFFF -> 9000
      00A4040006F00000000D02 -> 9000
      """)
    #expect(try card.transmit(hex: "8002FFFF 000000").data == Array(repeating: 0, count: 0xFFFF))
  }

  /// The applet fills 4,096 bytes of the buffer, and replies with none of them.
  @Test(arguments: modes) func whatAnInstanceLeavesInTheBufferReachesNoOtherInstanceOrCard(isolation: Isolation?) throws
  {
    let (scribble, zeros) = ("80031000 -> 9000", "80021000 000000 -> (00){4096} 9000")
    let module = try Plugin(path: Careless.path, isolation: isolation).modules[0]
    let card = try Careless.card(isolation)
    try card.install(module, as: "F00000000D11")
    try card.expect("\(scribble)\n00A4040006F00000000D11 -> 9000\n\(zeros)\n\(scribble)\nreset")
    try card.delete("F00000000D11")
    try card.install(module, as: "F00000000D11")
    try card.expect("00A4040006F00000000D11 -> 9000\n\(zeros)")
    // A new card takes over the buffer of one that has been released.
    for _ in 1...20 { try card.fork().expect("\(zeros)\n\(scribble)") }
  }

  /// The stand-in answers with what it can read and write, in the form of a source line.
  @Test(arguments: [([], "read-0-wrote-0:1"), (["--no-sandbox"], "read-1-wrote-1:1")])
  func addr2lineIsInTheSandboxToo(options: [String], place: String) throws {
    let scratch = try Scratch()
    try scratch.write(
      "tool.c",
      """
      #include <stdio.h>
      int main(int count, char **words) {
        int has_read = fopen("\(scratch.path)/tool.c", "r") != 0, has_written = fopen("\(scratch.path)/new", "w") != 0;
        for (int i = 3; i < count; i++) printf("0x1\\nfunction\\nread-%d-wrote-%d:1\\n", has_read, has_written);
      }
      """)
    let crash = try "tessera apdu \(options.joined()) --load '\(Careless.path)' \(Careless.select) 80050000"
    #expect(try scratch.shell("cc tool.c -o addr2line && PATH=$PWD:$PATH \(crash)").errors.contains("at " + place))
  }

  @Test(arguments: modes) func hooksAndPersonalizationGetClearedBuffers(isolation: Isolation?) throws {
    let card = try Careless.card(isolation)
    let zeros = [UInt8](repeating: 0, count: 8)
    try card.expect("80010000 08 5EC2E75EC2E75EC2 00 -> <8> 9000")
    #expect(try card.call("unfilled", on: "F00000000D02").bytes == zeros)
    try card.expect("80030100 -> 9000")
    let answer = try card.manage { rights throws(TesseraError) in
      try rights.personalize("F00000000D02", p1: 0x81, p2: 0, data: [1], on: Channel(basicOf: .contact))
    }
    #expect(answer == zeros)
  }

  @Test(arguments: modes, 0...2)
  func aCryptoCallThatFailsLeavesTheRandomStreamAlone(isolation: Isolation?, way: Int) throws {
    let expected = try Careless.card(isolation).transmit(hex: "800A000000")
    try Careless.card(isolation).expect("80090\(way)0000 -> 01 9000\n800A000000 -> \(expected)")
  }

  @Test(arguments: modes) func theIssuerCanAuthenticateAndDeleteOnAFullCard(isolation: Isolation?) async throws {
    let card = try Careless.card(isolation)
    try card.expect("800B0000 -> 9000")
    #expect(try failure { try card.install(Fixtures.module("a")) }.status == .notEnoughMemory)
    var issuer = try await SecureChannelHost(Reader(card, interface: .contact))
    try await issuer.delete("F00000000D01")
    try card.install(Fixtures.module("a"))
  }

  @Test func theCParserSkipsPadding() throws {
    try Careless.card(nil).expect(
      """
      800C0000 0A 00 500100 0000 5A0142 00 00 -> 505A 01 9000
      800C0000 06 500141 00 5A02 00 -> 50 00 9000
      """)
  }

  @Test func aCrashHasItsOwnCauseAndItsSourceLine() throws {
    let source = try String(contentsOfFile: Paths.repository + "/Tests/Fixtures/careless.c", encoding: .utf8)
    let index = try #require(source.components(separatedBy: "\n").firstIndex { $0.contains("The crash's line") })
    let card = try Careless.card(Isolation())
    try card.expect("80040000 -> 9000\n80050000 -> 6F00")
    let crash = try #require(card.crashes.first)
    #expect(crash.cause == "crashed on a bad memory access")
    #expect(crash.description.hasSuffix("/careless.c:\(index + 1)"))
    #expect(crash.output.first?.hasSuffix("/careless.c:\(index + 1)") == true)
  }

  @Test func theHostsTimeInAServiceIsNotThePluginsHang() throws {
    let card = try Careless.card(Isolation(deadline: .seconds(2)))
    let link = SlowHost()
    card.add(link)
    try card.expect("80090000 00 -> 01 9000")
    #expect(link.hasStalled && card.crashes.isEmpty)
  }

  @Test func aLinkBesideAPluginOpensOnlyALibraryToIt() throws {
    let (scratch, elsewhere) = try (Scratch(), Scratch())
    let library = try Fixtures.compile("minimal", to: elsewhere.path + "/real")
    for (target, isReadable) in [(try elsewhere.write("secret", "not for plugins"), false), (library, true)] {
      try require(["ln", "-sf", target, "libextra.so"], in: scratch.path)
      let statement = "-DON_LOAD=if (attempt(READ_FILE, \"\(target)\") == 0) abort()"
      let path = try Fixtures.compile("unruly", to: scratch.path + "/early.so", flags: [statement])
      #expect(((try? Plugin(path: path, isolation: Isolation())) == nil) == isReadable)
    }
  }

  @Test func aLibraryThatTheSandboxHidesIsBlamedOnIt() throws {
    let (scratch, elsewhere) = try (Scratch(), Scratch())
    _ = try Fixtures.compile("minimal", to: elsewhere.path + "/libhelper.so")
    let flags = ["-Wl,--no-as-needed", "-L" + elsewhere.path, "-lhelper", "-Wl,-rpath," + elsewhere.path]
    let path = try Fixtures.compile("careless", to: scratch.path + "/p.so", flags: flags)
    let refusal = try tessera("inspect", path)
    #expect(refusal.errors.contains("libhelper.so") && refusal.errors.contains("the sandbox"))
    #expect(try run(["env", "LD_LIBRARY_PATH=" + elsewhere.path, Paths.tessera, "inspect", path]).status == 0)
  }
}

/// Makes the first service that fails take the host three seconds, as a large RSA key can.
private final class SlowHost: CardObserver {
  private let stalled = Lock(false)

  var hasStalled: Bool { stalled.withLock { $0 } }

  func record(_ event: CardEvent) {
    guard case .instance(_, _, .fault) = event, !stalled.withLock({ exchange(&$0, with: true) }) else { return }
    sleep(3)
  }
}
