import Tessera
import TestSupport
import Testing

@Suite struct RegistryTests {
  let a: AID = "F00000000101"
  let b: AID = "F00000000102"

  @Test func installFieldsArriveSeparately() throws {
    let card = try SecureElement.probing()
    let trace = Trace(of: card)
    try card.installProbe("a") {
      ($0.aid, $0.parameters, $0.privileges) = ("F0000000017788", [0, 0x90, 0], .cardReset)
    }
    #expect(trace.logs == ["install aid ..88/7 privileges 040000 parameters 3"])
    #expect(card.records(of: "F0000000017788") == ["~parameters": "009000"])
  }

  @Test(
    arguments: [
      ([4], "6A80: told to refuse"), ([16], "6F00: the callback returned with a transaction open"),
      ([UInt8](repeating: 0, count: 100), "6A84: \"~parameters\" needs 119 more bytes, and the card has 36 free"),
    ] as [([UInt8], String)])
  func aFailedInstallSaysWhyAndLeavesNothing(parameters: [UInt8], cause: String) throws {
    let card = try SecureElement.probing { $0.persistentMemory = 100 }
    let error = try failure { try card.installProbe("a") { ($0.parameters, $0.privileges) = (parameters, .cardReset) } }
    #expect(error.code == .installFailed)
    #expect(error.reason == "cannot install a as F00000000101: the applet answered \(cause)")
    #expect(card.instances.count == 3 && card.read(\.persistentMemoryUsed) == 0)
    try card.installProbe("a") { $0.privileges = .cardReset }
    #expect(card.records(of: a).isEmpty)
  }

  @Test func installsPastTheProfileGet6A84() throws {
    for limit: (inout CardProfile) -> Void in [{ $0.persistentMemory = 127 }, { $0.transientMemory = 15 }] {
      let card = try SecureElement.probing("a", profile: limit)
      #expect(try failure { try card.install(Fixtures.module("b")) }.status == .notEnoughMemory)
      try card.expect("00A40400 06 F00000000102 -> 6A82")
      try card.delete(a)
      try card.install(Fixtures.module("b"))
    }
  }

  @Test func aPluginsModulesAreInstalledAllOrNone() throws {
    let card = try SecureElement.probing("wide")
    let error = try failure { try card.install(Fixtures.probe) }
    #expect(error.status == .conditionsNotSatisfied)
    #expect(
      try error.reason
        == "\(Fixtures.probe.path): cannot install wide as F00000000301: an instance of wide has that AID")
    #expect(card.instances.map(\.module.name) == ["security domain", "PPSE", "contactless registry", "wide"])
  }

  @Test func aTornInstallLeavesNothing() async throws {
    try await tear(.probing()) {
      try $0.install(Fixtures.module("a"), parameters: [0])
    } check: { card, _ in
      #expect(card.instances.count == 3 && card.read(\.persistentMemoryUsed) == 0)
    }
  }

  @Test func deleteCallsUninstallAndDisturbsNoOtherInstance() throws {
    let card = try SecureElement.probing("a", "b", "multi")
    try card.expect(
      "00A40400 06 F00000000101 -> 9000\n\(script(.store("k", 1))) -> 00 9000\n01A40400 06 F00000000102 -> 9000")
    #expect(try failure { try card.delete(a) }.status == .conditionsNotSatisfied)
    #expect(try failure { try card.delete("F000000099") }.status == .referencedDataNotFound)
    #expect(try failure { try card.delete("325041592E5359532E4444463031") }.code == .conditionsNotSatisfied)
    try card.transmit(.select("F00000000201"))
    let trace = Trace(of: card)
    try card.delete(a)
    #expect(trace.logs == ["uninstall"])
    try card.expect("00020000 -> F00000000201 9000\n01020000 -> F00000000102 9000\n00A40400 06 F00000000101 -> 6A82")
    try card.install(Fixtures.module("a"))
    #expect(card.records(of: a).isEmpty)
  }

  @Test func personalizationArrivesAsStoreDataWithoutSelection() throws {
    let card = try SecureElement.probing("a")
    let trace = Trace(of: card)
    let long = [UInt8](repeating: 5, count: 300)
    try card.personalize(
      a, with: [DataGroup(identifier: 0x0101, value: [1]), DataGroup(identifier: 0x0102, value: long)])
    #expect(trace.logs == ["personalize 80E20800 4", "personalize 80E28801 305"])
    #expect(card.records(of: a) == ["0101": "01", "0102": long.hex])
    let error = try failure { try card.personalize(a, with: [DataGroup(identifier: 0xFFFF, value: [])]) }
    #expect(error.reason == "cannot personalize F00000000101: the applet answered 6A80: no such group")
  }

  @Test func upgradeMigratesEveryInstanceOrNone() async throws {
    let scratch = try Scratch()
    let newer = try Plugin(path: Fixtures.compile("probe", to: scratch.path + "/v2.so", flags: ["-DDATA_VERSION=2"]))
      .modules[0]
    let card = try SecureElement.probing("a")
    try card.install(Fixtures.module("a"), as: b)
    try card.expect("00A40400 06 F00000000102 -> 9000\n\(script(.store("n"))) -> 00 9000\nreset")
    #expect(try failure { try card.upgrade(to: newer) }.reason.hasSuffix("6A80: cannot migrate n"))
    #expect(card.records(of: a).isEmpty && card.instances.suffix(2).map(\.module.dataVersion) == [1, 1])

    try card.expect("00A40400 06 F00000000102 -> 9000\n\(script(.delete("n"))) -> 00 9000\nreset")
    try await tear(card) {
      try $0.upgrade(to: newer)
    } check: { card, _ in
      #expect(card.records(of: a).isEmpty && card.instances.suffix(2).map(\.module.dataVersion) == [1, 1])
    }
    try card.upgrade(to: newer)
    #expect([card.records(of: a), card.records(of: b)] == [["v": "01"], ["v": "01"]])
    #expect(try failure { try card.upgrade(to: Fixtures.module("a")) }.reason.contains("data version 2, newer than 1"))
  }

  @Test func aBadProfileOrUIDIsRefusedByName() throws {
    #expect(
      try failure { try SecureElement.probing { $0.channels = 21 } }.reason.contains("channels is 1 to 20, not 21"))
    #expect(try failure { try SecureElement.probing { $0.maximumDataLength = 4 } }.reason.contains("maximumDataLength"))
    #expect(
      try failure { try SecureElement(profile: .standard, uid: [1]) }.reason == "a UID has 4, 7 or 10 bytes, not 1")
  }
}
