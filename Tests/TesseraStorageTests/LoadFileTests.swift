import Foundation
import Tessera
import TestSupport
import Testing

/// Two builds of the probe have the same AIDs. Each answers instruction 05 with a mark of its own.
@Suite struct LoadFileTests {
  private let image: Image
  private let first: AID = "F00000000101"
  private let second: AID = "F00000000177"

  init() throws { image = try Image() }

  private func build(_ file: String, mark: Int, name: String = "Probe") throws -> String {
    let path = "\(image.scratch.path)/\(file)"
    try require(["mkdir", "-p", (path as NSString).deletingLastPathComponent])
    return try Fixtures.compile("probe", to: path, flags: ["-DMARK=\(mark)", "-DNAME=\"\(name)\""])
  }

  private func product(_ name: String, _ plugin: String, _ aid: AID) throws -> String {
    try image.scratch.write(
      name + ".json",
      """
      { "formatVersion": 1, "configurationUUID": "\(UUID())", "name": "\(name)", "plugins": ["\(plugin)"],
        "instances": [{ "module": "a", "aid": "\(aid)" }] }
      """)
  }

  private func marks(_ card: SecureElement, _ aids: AID...) throws -> [UInt8] {
    defer { _ = try? card.reset() }
    return try aids.flatMap { try card.transmit(.select($0)).data + card.transmit(hex: "00050000").data }
  }

  private func card(with one: Plugin, _ two: Plugin) throws -> SecureElement {
    let card = SecureElement(seed: 1)
    try card.install(one.modules[0], as: first)
    try card.install(two.modules[0], as: second)
    return card
  }

  @Test func eachInstanceKeepsItsOwnCodeInMemoryAndInAnImage() throws {
    let (one, two) = try (Plugin(path: build("one.so", mark: 1)), Plugin(path: build("two.so", mark: 2)))
    let card = try card(with: one, two)
    #expect(try marks(card, first, second) == [1, 2])
    try card.fork().createImage(at: image.path)
    for plugins in [[], [one], [two], [two, one], [one, two]] {
      let opened = try SecureElement(image: image.path, plugins: plugins, isolation: Isolation())
      #expect(try marks(opened, first, second) == [1, 2] && opened.warnings.isEmpty)
      opened.closeImage()
    }
    let refusal = try failure { try SecureElement(image: image.path, plugins: [two], isolation: nil) }
    #expect(refusal.code == .missingPlugin && refusal.reason.contains("several plugins with those AIDs"))
  }

  @Test func productsTellApartPluginsThatHaveMovedAndHaveOneName() throws {
    func products(in folder: String) throws -> [String] {
      try ["--load", product("two", build("\(folder)/b/libApplet.so", mark: 2), second)]
        + ["--load", product("one", build("\(folder)/a/libApplet.so", mark: 1), first)]
    }
    try require([Paths.tessera, "card", "create", image.path] + products(in: "old"))
    try require(["rm", "-r", image.scratch.path + "/old"])
    try require([Paths.tessera, "apdu", "--card", image.path, "reset"] + products(in: "new"))
    #expect(try marks(SecureElement(image: image.path, isolation: Isolation()), first, second) == [1, 2])
  }

  @Test func installingAnotherProductLeavesTheFirstOnesCodeAlone() throws {
    try tessera("card", "create", image.path, "--load", product("one", build("one.so", mark: 1), first))
    let result = try tessera("card", "install", image.path, "--load", product("two", build("two.so", mark: 2), second))
    #expect(result.status == 0 && result.errors.isEmpty)
    #expect(try marks(SecureElement(image: image.path, isolation: Isolation()), first, second) == [1, 2])
  }

  @Test(arguments: ["--in-process", "--no-sandbox"])
  func anotherProductsCodeIsBorrowedOnlyToRunAndWithAWarning(mode: String) throws {
    let one = try product("one", build("one.so", mark: 1), first)
    let two = try product("two", build("two.so", mark: 2), second)
    func savedMarks() throws -> [UInt8] {
      let card = try SecureElement(image: image.path, isolation: Isolation())
      defer { card.closeImage() }
      return try marks(card, first, second)
    }
    try tessera("card", "create", image.path, "--load", one)
    #expect(try tessera("card", "install", mode, image.path, "--load", two).errors == "" && savedMarks() == [1, 2])

    try require(["rm", image.path])
    try tessera("card", "create", image.path, "--load", one)
    let borrowing = try tessera("apdu", mode, "--card", image.path, "--load", two, "reset")
    #expect(
      try borrowing.errors.contains("one.so could not be loaded, so its instances now run") && savedMarks() == [2, 2])
    #expect(try tessera("apdu", "--card", image.path, "--load", one, "--load", two, "reset").errors == "")
    #expect(try savedMarks() == [1, 2])

    let stray = try tessera("apdu", "--card", image.path, "--load", build("three.so", mark: 3), "reset")
    #expect(try stray.errors.contains("three.so is not used") && savedMarks() == [1, 2])
  }

  @Test func aRebuildIsSilentAndAnotherPluginIsNot() throws {
    try tessera("card", "create", image.path, "--load", product("one", build("one.so", mark: 1), first))
    func run(_ plugin: String) throws -> ProcessResult {
      try tessera("apdu", "--card", image.path, "--load", plugin, "00A4040006\(first)", "00050000")
    }
    let rebuilt = try run(build("elsewhere.so", mark: 2))
    #expect(rebuilt.lines.last == "029000" && rebuilt.errors.isEmpty)
    let other = try run(build("other.so", mark: 3, name: "Other"))
    #expect(other.lines.last == "039000")
    #expect(other.errors.contains("warning: \(first) was installed from the plugin \"Probe\", and now runs \"Other\""))
    #expect(try run(image.scratch.path + "/other.so").errors.isEmpty)
  }

  @Test func anUpgradeTakesOnlyItsNamesakeAndWarnsIfThereIsNone() throws {
    let card = try card(
      with: Plugin(path: build("one.so", mark: 1, name: "One")), Plugin(path: build("two.so", mark: 2, name: "Two")))
    try card.upgrade(to: Plugin(path: build("newer.so", mark: 3, name: "One")).modules[0])
    #expect(try marks(card, first, second) == [3, 2] && card.warnings.isEmpty)
    let trace = Trace(of: card)
    try card.upgrade(to: Plugin(path: build("third.so", mark: 4, name: "Third")).modules[0])
    #expect(try marks(card, first, second) == [4, 4] && card.warnings.count == 2)
    #expect(
      trace.events.contains(
        .warning(
          .other("\(second) was installed from the plugin \"Two\", and now runs \"Third\", which has the same AIDs"))))
  }

  @Test func installTakesThePluginThatWasLoadedLast() async throws {
    let (one, two) = try (Plugin(path: build("one.so", mark: 1)), Plugin(path: build("two.so", mark: 2)))
    let card = SecureElement(seed: 1)
    try card.install(one.modules[0])
    try card.load(two)
    try card.createImage(at: image.path)
    card.closeImage()
    let opened = try SecureElement(image: image.path, plugins: [one, two])
    var issuer = try await SecureChannelHost(Reader(opened))
    try await issuer.install(package: "F000000000", module: first, as: second)
    #expect(try marks(opened, first, second) == [1, 2])
  }

  @Test func embeddedCodeItsDomainAndTheCardWideMemoryAreInTheImage() throws {
    var random = SeededGenerator(seed: 1)
    let module = MemoryApplet.module(code: [0x42] + random.bytes(70_000))
    let card = SecureElement(seed: 1)
    try card.createImage(at: image.path)
    try card.manage { rights throws(TesseraError) in
      try rights.load(module.packageAID, from: module.origin, modules: [module], domain: "A000000151000000")
    }
    try card.install(module)
    try card.transmit(.select(module.aid))
    try card.run(.resize(1500), .write([1, 2, 3], at: 1023))
    card.closeImage()

    let opened = try SecureElement(image: image.path, supplying: [], isolation: nil, kind: MemoryApplet.Kind())
    #expect(opened.read(persistentState) == card.read(persistentState))
    #expect(try opened.transmit(.select(module.aid)).data == [0x42])
    let rival = try failure { try opened.install(MemoryApplet.module(code: [1]), as: second) }
    #expect(rival.status == .conditionsNotSatisfied && rival.reason.contains("another load file with the AID"))
    try opened.reset()
    try opened.manage { rights throws(TesseraError) in try rights.unload(module.packageAID, withInstances: true) }
    #expect(try image.sql("SELECT count(*) FROM code; SELECT count(*) FROM load_files") == "0\n0\n")
  }

  @Test func codeOfAnUnknownKindIsNamedAndKept() throws {
    try SecureElement.withMemoryApplet().fork().createImage(at: image.path)
    #expect(try failure { try image.open() }.reason.contains("is of the kind \"memory\""))
    #expect(try tessera("card", "install", image.path, "--load", "transit").status == 0)
    #expect(try image.sql("SELECT hex(value) FROM code") == "07\n")
  }
}
