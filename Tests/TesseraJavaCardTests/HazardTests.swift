import Synchronization
import Tessera
import TesseraTesting
import TestSupport
import Testing

/// How a card keeps hazards, and tells of them. `Hazards.rules` has each kind.
@Suite struct HazardTests {
  private final class Tears: CutObserver {
    let survivors: Mutex<[Survivor]> = Mutex([])

    func record(_ event: CardEvent) {}

    func record(_ cut: PowerCut, leaving survivor: Survivor) -> Bool {
      survivors.withLock { $0.append(survivor) }
      return true
    }
  }

  /// Where Echo.java receives, whatever the command.
  private let receive: String = "echo.Echo.process (Echo.java:13)"
  private let select: String = "00A40400 06 F00000000101 -> 9000\n"

  private func echo(_ profile: CardProfile) throws -> SecureElement {
    let card = try SecureElement(profile: profile, seed: 1)
    try card.install(Plugin(path: Probes.path("echo")))
    return card
  }

  @Test func aPunishedHazardWarnsOnceAndFallsShortEachTime() throws {
    let card = try echo(.t0)
    for _ in 1...3 {
      try card.expect(select + "80010000 01 -> 6F00")
      #expect(card.takeShortfalls().map(\.place) == [receive])
    }
    #expect(card.hazards.map(\.place) == [receive])
    #expect(card.warnings.count == 1 && card.warnings[0].contains("\(card.hazards[0])"))
  }

  @Test func oneThatIsAllowedGivesNoWarning() throws {
    let card = try echo(.standard)
    try card.expect(select + "80010000 01 -> 9000\nE0010000 -> 6881")
    #expect(card.hazards.map(\.kind) == [.receiveWithoutData, .channelClass])
    #expect(card.hazards.map(\.place) == [receive, "echo.Echo.process (Echo.java:12)"])
    #expect(card.warnings.count == 1 && card.warnings[0].hasSuffix("[channelClass]"))
  }

  @Test func forksAndTornCardsStartWithTheHazardsSoFarAndShareTheListener() throws {
    let card = try echo(.standard)
    try card.install(Plugin(path: Probes.path("purse")))
    let heard: Mutex<[Hazard.Kind]> = Mutex([])
    card.onHazard { hazard in heard.withLock { $0.append(hazard.kind) } }
    let tears = Tears()
    card.add(tears, fromWrite: 1, isRehearsing: true)
    try card.expect(select + "80010000 01 -> 9000\n00A40400 06 F00000003001 -> 9000\n80010500 04 -> 005F0001 9000")

    let survivors = tears.survivors.withLock { $0 }
    for copy in try [card.fork(), #require(survivors.first).makeCard()] {
      try copy.expect(select + "E0010000 -> 6881")
      #expect(copy.hazards.map(\.kind) == [.receiveWithoutData, .channelClass])
    }
    #expect(card.hazards.count == 1)
    let kinds = heard.withLock { $0 }
    #expect(kinds == [.receiveWithoutData, .channelClass, .channelClass])
  }

  @Test func aCardKeepsItsFirstHundred() throws {
    let card = try echo(.standard)
    try card.manage { rights throws(TesseraError) in
      try rights.visit(AID(hex: "F00000000101")) { services in
        for line in 1...101 {
          MachineServices(services).notice(Hazard(.int, at: SourcePlace(function: "line \(line)"), ""))
        }
      }
    }
    #expect(card.hazards.count == 100 && card.hazards.last?.place == "line 100")
  }

  @Test func aPluginGetsAClassWithNoChannelAsItsBaseClass() throws {
    let card = try SecureElement.probing("wide") { $0.channelEncoding = .none }
    try card.expect("00A40400 06 F00000000301 -> 9000\nE1030000 -> E1E1000000 0000 000000 E1030000 9000")
    #expect(card.hazards.isEmpty)
  }

  @Test(arguments: ["transientMemory", "persistentMemory"]) func aPluginThatLacksMemoryFallsShort(setting: String)
    throws
  {
    var profile = CardProfile.standard
    if setting == "transientMemory" { profile.transientMemory = 100 } else { profile.persistentMemory = 100 }
    let card = try SecureElement(profile: profile)
    #expect(throws: TesseraError.self) { try card.install(Product(.transit)) }
    #expect(card.takeShortfalls().map(\.subject) == [.setting(setting)])
  }
}
