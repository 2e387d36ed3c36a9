import Foundation
import Tessera
import TestSupport
import Testing

@Suite struct IsolationTests {
  private func expectTornAndWorking(_ card: SecureElement) throws {
    #expect(card.records(of: Unruly.aid) == ["before": "01", "tries": "03"])
    try card.expect(
      """
      8003000000 -> 6999
      \(Unruly.select)
      8003000000 -> 019000
      8004000000 -> 019000
      """)
  }

  @Test(arguments: [
    ("00", "crashed on a bad memory access"), ("01", "hit a trap"), ("02", "aborted"), ("03", "exited with status 3"),
    ("04", "overflowed its stack"), ("08", "ran out of memory at its limit of 256 MiB"),
  ])
  func aCrashIsAPowerLossForThatInstanceAlone(death: String, cause: String) throws {
    let card = try Unruly.card()
    try card.expect(
      """
      8003000000 -> 019000
      8004000000 -> 019000
      01A4040006F00000000A02 -> 9000
      8104000000 -> 019000
      8001\(death)00 -> 6F00
      """)
    let crash = try #require(card.crashes.last)
    #expect(try crash.description == "\(Unruly.path) \(cause), in command 8001\(death)00 of F00000000A01")
    #expect(death == "03" || crash.output.contains { $0.contains("unruly-fixture.so") })
    try card.expect("8104000000 -> 029000")
    try expectTornAndWorking(card)
    #expect(card.crashes.count == 1)
  }

  /// It spins alone, on services, with signals blocked, and while it prints.
  @Test(arguments: ["05", "06", "07", "09"])
  func anEndlessLoopEndsAtTheDeadline(death: String) throws {
    let card = try Unruly.card(Isolation(deadline: .seconds(2)))
    try card.expect("8001\(death)00 -> 6F00")
    #expect(card.crashes.map(\.cause) == ["did not finish within its deadline of 2.0 seconds"])
    #expect(card.crashes.flatMap(\.output).count <= 40)
    try expectTornAndWorking(card)
  }

  @Test(arguments: [
    ("die(NULL, SEGFAULT)", "crashed on a bad memory access"), ("die(NULL, EXIT)", "exited with status 3"),
    ("die(NULL, SPIN)", "did not finish within its deadline"),
  ])
  func aCrashWhileLoadingIsALoadError(statement: String, cause: String) throws {
    let scratch = try Scratch()
    let path = try Fixtures.compile("unruly", to: scratch.path + "/bad.so", flags: ["-DON_LOAD=" + statement])
    let seconds = statement.contains("SPIN") ? 2 : 600
    let error = try failure { try Plugin(path: path, isolation: Isolation(deadline: .seconds(seconds))) }
    #expect(error.code == .pluginCrashed && "\(error)".contains(path) && "\(error)".contains(cause))
    let inspection = try run([Paths.tessera, "inspect", "--deadline", "\(seconds)", path])
    #expect(inspection.status == 2 && inspection.errors.contains("while it was loading, the plugin " + cause))
  }

  /// A message is its type, three numbers and three lengths. Each type is sent bare, and with the largest numbers.
  @Test func noMessageFromAWorkerHarmsTheHost() throws {
    func babbled(_ words: [UInt32]) throws -> SecureElement {
      let card = try Unruly.card()
      _ = try card.transmit(bytes("800600001C") + words.withUnsafeBytes(Array.init))
      try card.expect("00A4040000 -> 6F.*9000")
      return card
    }
    for type in UInt32(0)...40 {
      for number in [0, UInt32.max] { _ = try babbled([type, number, number, number, 0, 0, 0]) }
    }
    for words in [[99, 0, 0, 0, 0, 0, 0], [14, 0, 0, 0, UInt32.max, .max, .max]] {
      let card = try babbled(words)
      #expect(card.crashes.count == 1)
      try card.expect(Unruly.select)
    }
  }

  @Test func aSwiftTrapIsACrashWithItsPlace() throws {
    let card = SecureElement(seed: 7)
    let plugin = try Plugin(path: Paths.build + "/lib_TesseraTestApplet.so", isolation: Isolation())
    try card.install(plugin.modules[1], parameters: [0x12, 0x34])
    try card.expect("00A4040007F00000000A020100 -> .*9000")
    try card.expect("807E0000 -> 6F00")
    #expect(card.crashes.map(\.cause) == ["hit a trap"])
    #expect(card.crashes.flatMap(\.output).contains { $0.contains("Kit.swift") && $0.contains("asked to trap") })
    try card.expect("00A4040007F00000000A020100 -> .*9000")
  }

  @Test(arguments: [0, 1 << 20]) func aMemoryLimitThatIsTooLowIsNamed(limit: Int) throws {
    let error = try failure { try Product(.payment, isolation: Isolation(memoryLimit: limit)) }
    #expect("\(error)".contains("limit of \(limit >> 20) MiB"))
  }

  @Test func anOverflowIsKnownWhateverTheUsersStackLimit() throws {
    let script = #"ulimit -s "$(ulimit -Hs)"; exec "$0" apdu --load "$1" 00A4040006F00000000A01 80010400"#
    #expect(try run(["sh", "-c", script, Paths.tessera, Unruly.path]).errors.contains("overflowed its stack"))
  }

  @Test func cardsDoNotShareAWorker() throws {
    let card = try Unruly.card()
    let twin = try card.fork()
    try card.expect(
      """
      8003000000 -> 019000
      8003000000 -> 029000
      """)
    try twin.expect(
      """
      8003000000 -> 019000
      80010200 -> 6F00
      """)
    try card.expect("8003000000 -> 039000")
  }

  @Test func globalsThatAreRAMEndWithThePower() throws {
    let card = try Unruly.card()
    let select = "00A4040006F00000000A03 -> 9000"
    try card.expect(
      """
      8003000000 -> 019000
      \(select)
      8003000000 -> 019000
      8003000000 -> 029000
      """)
    #expect(throws: TesseraError.self) { try card.fork() }
    _ = try card.reset()
    try card.fork().expect(
      """
      \(select)
      8003000000 -> 019000
      """)
    try card.expect(
      """
      \(select)
      8003000000 -> 019000
      """)
  }

  @Test func theCommandLineKeepsResultsApartFromWhatAPluginPrintsAndFromCrashes() throws {
    let scratch = try Scratch()
    let result = try run(
      [
        Paths.tessera, "apdu", "--load", Unruly.path, "--trace", "t.txt", "00A4040006F00000000A01",
        Unruly.command("80050000", "hi"), "80010200",
      ],
      in: scratch.path)
    #expect(result.status == 0 && result.lines == ["9000", "009000", "6F00"])
    #expect(result.errors.contains("aborted, in command 80010200 of F00000000A01") && !result.errors.contains("err hi"))
    let trace = try String(contentsOfFile: scratch.path + "/t.txt", encoding: .utf8)
    #expect(trace.contains("out hi") && trace.contains("err hi") && trace.contains("aborted"))
  }

  @Test func aSpinningWorkerEndsWhenItsHostIsKilled() throws {
    let script = """
      "$0" apdu --deadline 0 --load "$1" 00A4040006F00000000A01 8007000000 80010700 >out & host=$!
      until [ "$(wc -l <out)" = 2 ]; do kill -0 $host || exit 1; sleep 0.05; done
      worker=$(sed -n '2{s/9000$//;s/3\\(.\\)/\\1/gp}' out)
      until grep -q 'State:.R' /proc/$worker/status; do [ -e /proc/$worker ] || exit 1; sleep 0.05; done
      kill -9 $host
      for _ in $(seq 400); do grep -qs 'State:.[RSD]' /proc/$worker/status || exit 0; sleep 0.05; done
      kill -9 $worker; exit 1
      """
    try require(["sh", "-c", "touch out; " + script, Paths.tessera, Unruly.path])
  }
}
