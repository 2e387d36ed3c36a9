import CTesseraABI
import Tessera
import TesseraPlugins
import TestSupport
import Testing

/// Tests/Fixtures/services.c, in both modes.
@Suite struct ServiceTests {
  private static let modes = [nil, Isolation()]
  private static let path = Result { try Fixtures.shared("services") }
  private let aid: AID = "F00000000C01"

  private func card(_ isolation: Isolation?, selecting: Bool = true) throws -> SecureElement {
    let card = SecureElement(seed: 1)
    try card.install(Plugin(path: Self.path.get(), isolation: isolation))
    if selecting { try card.transmit(.select(aid)) }
    return card
  }

  @Test func eachTableHasEveryFunctionOfItsHeader() {
    func size(_ table: ServiceTable?) -> Int { 8 + 8 * (table?.services.count ?? 0) }
    let tables = ServiceTables.all
    #expect(size(tables.host) == MemoryLayout<tessera_host>.size)
    #expect(size(tables.extensions[TESSERA_BROKER]) == MemoryLayout<tessera_broker>.size)
    #expect(size(tables.extensions[TESSERA_SECURE_CHANNEL]) == MemoryLayout<tessera_secure_channel>.size)
  }

  @Test(arguments: modes) func argumentsOfAnySizeAndPlaceGiveTheSameResults(isolation: Isolation?) throws {
    let card = try card(isolation)
    try card.expect(
      """
      80010000 00 -> 00 00 00 9000      # 3 MB go and come back
      80020000 00 -> 02 06 9000         # a length of -1 is no space, and a misuse
      80030000 00 -> 00 00 00 00 9000   # a pointer with no length is never followed
      80040000 00 -> 00 00 9000         # nor is anything read past an argument's end
      """)
    #expect(card.records(of: aid)["k"] == "6B00" && card.crashes.isEmpty)
  }

  @Test func aWildPointerCrashesTheWorkerInThePluginsOwnCall() throws {
    let card = try card(Isolation())
    try card.expect("80030000 00 -> <4> 9000\n80070000 00 -> 6F00")
    let crash = try #require(card.crashes.last)
    #expect(crash.cause == "crashed on a bad memory access" && crash.output.contains { $0.contains("services") })
    #expect(card.records(of: aid)["k"] == "")
  }

  /// A key of the wrong length, no such operation, an output that is too short, and none at all.
  @Test(arguments: modes, [(0, "04"), (1, "05"), (2, "06"), (3, "06")])
  func aCryptoCallThatFailsLeavesTheRandomStreamAlone(isolation: Isolation?, way: (Int, String)) throws {
    let undisturbed = try card(isolation).transmit(hex: "80060000 00")
    try card(isolation).expect("80050\(way.0)00 00 -> \(way.1) 9000\n80060000 00 -> \(undisturbed)")
  }

  @Test(arguments: modes) func theIssuersSecureChannelIsLentToNoOtherCallback(isolation: Isolation?) async throws {
    let card = try card(isolation, selecting: false)
    let trace = Trace(of: card)
    var issuer = try await SecureChannelHost(Reader(card))
    try await issuer.install(package: "F00000000C", module: aid, as: "F00000000C02")
    try await issuer.personalize("F00000000C02", with: [DataGroup(identifier: 1, value: [1])])
    try await issuer.delete("F00000000C02")
    #expect(trace.logs == ["install", "personalize", "uninstall"].map { "level in \($0): 00" })
    #expect(trace.faults == Array(repeating: "the secure channel can be used only in process", count: 3))
  }

  @Test(arguments: modes) func aDeletionThatIsTornLeavesTheInstanceWhole(isolation: Isolation?) async throws {
    let tears = try await tear(card(isolation, selecting: false)) {
      try $0.delete(aid)
    } check: { card, _ in
      #expect(card.instances.last?.aid != aid || card.records(of: aid) == ["installed": ""])
    }
    #expect(tears == 4)
  }
}
