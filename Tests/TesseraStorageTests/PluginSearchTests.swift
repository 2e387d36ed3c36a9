import Foundation
import Tessera
import TestSupport
import Testing

@Suite struct PluginSearchTests {
  let select = "00A4040006F00000000101"
  let read = script(.read("k"))

  private func image(with steps: Step...) throws -> (Image, plugin: String) {
    let image = try Image()
    let plugin = try Fixtures.compile("probe", to: image.scratch.path + "/probe.so", flags: ["-DDATA_VERSION=2"])
    try require([Paths.tessera, "card", "create", image.path, "--load", plugin])
    try require([Paths.tessera, "apdu", "--card", image.path, select, Step.command([.store("k", 5)] + steps)])
    return (image, plugin)
  }

  @Test func aMissingPluginIsNamedItsDataIsKeptAndItCanBeSupplied() throws {
    let (image, plugin) = try image()
    let elsewhere = try Scratch()
    try require(["mv", plugin, elsewhere.path + "/renamed.so"])
    let before = try contents(of: image.path)
    let refusal = try tessera("apdu", "--card", image.path, select)
    #expect(refusal.status == 2 && refusal.output.isEmpty)
    for part in ["plugin Probe 1 (package F000000000", "probe.so: no such file", "--load"] {
      #expect(refusal.errors.contains(part))
    }
    #expect(try contents(of: image.path) == before)

    #expect(try tessera("card", "install", image.path, "--load", "badge").status == 0)
    #expect(try tessera("card", "delete", image.path, "F00000000102").status == 0)
    let supplied = try tessera("apdu", "--card", image.path, "--load", elsewhere.path + "/renamed.so", select, read)
    #expect(supplied.lines == ["9000", "05009000"])
    #expect(try tessera("apdu", "--card", image.path, select, read).lines == supplied.lines)
    #expect(try !tessera("card", "list", image.path).output.contains("F00000000102"))
    withExtendedLifetime(elsewhere) {}
  }

  @Test func anImageFindsItsPluginBesideItAndTheShippedOnesBesideTheProgram() throws {
    let (image, plugin) = try image()
    try tessera("card", "install", image.path, "--load", "transit")
    let other = try Scratch()
    try require(["mv", plugin, image.path, other.path])
    try require([
      "cp", Paths.tessera, Paths.build + "/tessera-worker", Paths.build + "/libTesseraTransit.so", other.path,
    ])
    let words = ["./tessera", "apdu", "--card", "test.card", select, read, "00A4040007D276000085010000"]
    #expect(try run(words, in: other.path).lines == ["9000", "05009000", "9000"])
    try require(["rm", "libTesseraTransit.so"], in: other.path)
    #expect(try run(words, in: other.path).errors.contains(other.path + "/libTesseraTransit.so: no such file"))
  }

  @Test func anImageAloneRunsNoCodeOutsideASandbox() throws {
    let image = try Image()
    let witness = image.scratch.path + "/witness"
    let plugin = try Fixtures.compile(
      "minimal", to: image.scratch.path + "/libTesseraBadge.so", flags: ["-DBREAK=(void)fopen(\"\(witness)\", \"w\")"])
    try require([Paths.tessera, "card", "create", image.path, "--load", plugin])
    for option in ["--in-process", "--no-sandbox"] {
      #expect(try tessera("apdu", "--card", image.path, option, "reset").errors.contains("outside a sandbox"))
    }
    #expect(try failure { try SecureElement(image: image.path, isolation: nil) }.code == .missingPlugin)
    #expect(try tessera("apdu", "--card", image.path, "00A4040006F00000000901").lines == ["9000"])
    #expect(try !image.files.contains("witness"))
    try tessera("apdu", "--card", image.path, "--in-process", "--load", plugin, "reset")
    #expect(try image.files.contains("witness"))
  }

  @Test func aNewerDataVersionUpgradesOnceAndAnOlderOneIsRefused() throws {
    let (image, plugin) = try image()
    _ = try Fixtures.compile("probe", to: plugin, flags: ["-DDATA_VERSION=3"])
    let version = script(.read("v"), .delete("v"))
    #expect(
      try tessera("apdu", "--card", image.path, select, read, version).lines == ["9000", "05009000", "0200009000"])
    #expect(try tessera("apdu", "--card", image.path, select, version).lines == ["9000", "01019000"])
    _ = try Fixtures.compile("probe", to: plugin, flags: ["-DDATA_VERSION=2"])
    let before = try contents(of: image.path)
    #expect(try tessera("apdu", "--card", image.path, select).errors.contains("has data version 3, newer than 2"))
    #expect(try contents(of: image.path) == before)
  }

  @Test func aRefusedUpgradeLeavesTheImageUntouched() throws {
    let (image, plugin) = try image(with: .store("n"))
    _ = try Fixtures.compile("probe", to: plugin, flags: ["-DDATA_VERSION=3"])
    let before = try contents(of: image.path)
    #expect(try tessera("apdu", "--card", image.path, select).errors.contains("cannot migrate n"))
    #expect(try contents(of: image.path) == before)
  }

  @Test func loadAddsOnlyWhatTheImageLacksAndInstallAndDeleteAreAllOrNothing() throws {
    let image = try Image(of: SecureElement(seed: 1))
    func instances() throws -> [String] {
      let report = try JSONSerialization.jsonObject(
        with: Data(tessera("card", "list", "--json", image.path).output.utf8))
      let all = try #require((report as? [String: Any])?["instances"] as? [[String: Any]])
      return all.dropFirst(3).compactMap { $0["aid"] as? String }
    }
    let wrongPIN = ["00A4040005A000000308", "0020008008313131313131FFFF"]
    for left in ["63C2", "63C1"] {
      #expect(try run([Paths.tessera, "apdu", "--card", image.path, "--load", "badge"] + wrongPIN).lines.last == left)
    }
    #expect(try tessera("card", "install", image.path, "--load", "transit", "--load", "badge").status == 2)
    #expect(try tessera("card", "delete", image.path, "A000000308000010000100", "F000000001").status == 2)
    #expect(try tessera("card", "delete", image.path).status == 2)
    #expect(try instances() == ["A000000308000010000100"])
    try tessera("card", "install", image.path, "--load", "transit")
    try tessera("card", "delete", image.path, "a000000308000010000100")
    #expect(try instances() == ["D2760000850100"])
  }
}
