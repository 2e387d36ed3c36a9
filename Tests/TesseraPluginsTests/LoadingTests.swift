import Foundation
import Tessera
import TestSupport
import Testing

@Suite struct LoadingTests {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  func minimal(_ flags: String...) throws -> String {
    try Fixtures.compile("minimal", to: scratch.path + "/p.so", flags: flags)
  }

  func expectFailure(
    _ path: String, _ code: TesseraError.Code, _ cause: String, sourceLocation: SourceLocation = #_sourceLocation
  ) throws {
    let error = try failure({ try Plugin(path: path) }, sourceLocation: sourceLocation)
    #expect(
      error.code == code && error.reason.hasPrefix(path + ": ") && error.reason.contains(cause), "\(error)",
      sourceLocation: sourceLocation)
  }

  @Test func aPluginBuiltWithOneCommandLoadsAndCallsItsOwnFunctions() throws {
    let plugin = try Plugin(path: minimal())
    #expect(
      [plugin.name, plugin.version, "\(plugin.packageAID)", plugin.modules[0].name] == [
        "Minimal", "1", "F000000009", "minimal",
      ])
    let card = SecureElement()
    try card.install(plugin)
    try card.expect("00A40400 06 F00000000901 -> 9000\n00060000 -> 9042")
    #expect(
      try Plugin(path: scratch.path + "/./p.so", isolation: nil).modules[0]
        === Plugin(path: plugin.path, isolation: nil).modules[0])
    #expect(
      try failure { try card.personalize("F00000000901", with: [DataGroup(identifier: 1, value: [])]) }.status == 0x6A81
    )
  }

  @Test(arguments: [
    (1, "6F049F3601"), (124, "6F7F9F367C"), (125, "6F81809F367D"), (128, "6F81849F368180"), (255, "6F8201039F3681FF"),
  ])
  func theHeadersWriteLengthsInTheShortestForm(count: Int, head: String) async throws {
    let card = SecureElement()
    try card.install(Plugin(path: minimal()))
    try card.transmit(.select("F00000000901"))
    let value = (0..<count).map(UInt8.init)
    #expect(
      try await Reader(card, interface: .contact).exchange(CommandAPDU(ins: 1, data: value)).data.hex == head
        + value.hex)
  }

  @Test func aDescriptorThatHasGrownStillLoads() throws {
    #expect(try Plugin(path: minimal("-DBREAK=module->size = sizeof grown")).modules.count == 1)
  }

  @Test func filesThatAreNoLibrariesAreToldApart() throws {
    try expectFailure(scratch.path + "/absent.so", .unreadableFile, "no such file")
    try expectFailure(scratch.path, .unreadableFile, "it is a folder")
    try require(["mkfifo", scratch.path + "/pipe"])
    try expectFailure(scratch.path + "/pipe", .unreadableFile, "not a regular file")
    try expectFailure(scratch.write("empty.so", ""), .notALibrary, "it is empty")
    try expectFailure(scratch.write("text.so", "hello"), .notALibrary, "neither a shared library")
    try expectFailure(scratch.write("applet.cap", "PK\u{3}\u{4}"), .invalidCAPFile, "the archive is cut short")
    try expectFailure(minimal("-c"), .notALibrary, "link it with -shared")
  }

  @Test func aDamagedOrForeignLibraryIsRefusedBeforeItCanCrashTheLoader() throws {
    var library = try [UInt8](Data(contentsOf: URL(filePath: minimal())))
    for length in [10, 64, 700, 5000] {
      try expectFailure(scratch.write("cut\(length).so", library.prefix(length)), .notALibrary, "cut short")
    }
    library[18] = 243
    try expectFailure(scratch.write("riscv.so", library), .wrongArchitecture, "built for RISC-V")
  }

  @Test func missingSymbolsAndDependenciesAreNamed() throws {
    try expectFailure(
      minimal("-Dtessera_plugin_entry=other"), .missingEntryPoint, "does not export tessera_plugin_entry")
    let unresolved = try Fixtures.compile("minimal", to: scratch.path + "/u.so", flags: ["-DBREAK=absent_function()"])
    try expectFailure(unresolved, .missingDependency, "undefined symbol: absent_function")
    let dependency = try Fixtures.compile("minimal", to: scratch.path + "/libgone.so")
    let dependent = try Fixtures.compile(
      "minimal", to: scratch.path + "/d.so", flags: ["-Wl,--no-as-needed", "-L", scratch.path, "-lgone"])
    try FileManager.default.removeItem(atPath: dependency)
    try expectFailure(dependent, .missingDependency, "libgone.so")
  }

  @Test(arguments: [
    ("plugin.abi_version = 2", "it needs ABI 2, and this Tessera has ABI 1"),
    ("return NULL", "declined to load"),
    ("module->flags = 0x80000001", "modules[0].flags needs 80000000"),
  ])
  func aPluginForANewerHostIsRefused(statement: String, cause: String) throws {
    try expectFailure(minimal("-DBREAK=" + statement), .unsupportedABI, cause)
  }

  @Test(arguments: [
    ("return (void *)8", "the descriptor points to memory that cannot be read"),
    ("plugin.abi_version = 0", "abi_version is 0"),
    ("plugin.size = 8", "size is 8"),
    ("plugin.name = NULL", "name is null"),
    ("plugin.version = (char *)8", "version points to memory that cannot be read"),
    (#"plugin.name = "a\033[2J""#, "name is empty, or is not printable"),
    (#"plugin.package_aid = "F000""#, "package_aid \"F000\": an AID has 5 to 16 bytes"),
    ("plugin.module_count = 0", "module_count is 0"),
    ("plugin.modules = NULL", "modules is null"),
    ("modules[0] = NULL", "modules[0] is null"),
    ("plugin.module_count = 2", "modules[0] and modules[1] have the same AID"),
    ("module->size = 0", "modules[0].size is 0"),
    ("module->process = NULL", "modules[0].process is null"),
    ("module->select = (void *)8", "modules[0].select does not point to a function"),
    (#"module->instance_aid = "F00000000G""#, "modules[0].instance_aid \"F00000000G\": 'G' at column 10"),
    ("module->flags = 0x18", "allows no interface"),
    ("module->clear_on_reset_size = -1", "transient block of more than"),
  ])
  func aBadDescriptorNamesItsField(statement: String, cause: String) throws {
    try expectFailure(minimal("-DBREAK=" + statement), .invalidDescriptor, cause)
  }
}
