import FoundationEssentials
import Tessera

struct ProductReport: Report {
  let kind: String = "product"
  let name: String
  let configurationUUID: String
  let instances: [InstanceReport]
  let plugins: [PluginReport]
  /// Nil if it does not install.
  var memory: MemoryReport?

  init(_ product: Product) {
    name = product.name
    configurationUUID = product.configurationUUID.uuidString
    instances = product.instances.map(InstanceReport.init)
    plugins = product.plugins.map(PluginReport.init)
  }

  var lines: [String] {
    section(
      "Product \(name)", [("configuration UUID", configurationUUID)],
      parts: [memory].compactMap { $0 } + instances + plugins)
  }
}

/// It counts the personalization data and does not show it, since that holds the keys.
struct InstanceReport: Report {
  let aid: String
  let module: String
  let role: String
  let installParameters: String
  let privileges: String
  let defaultSelection: [String]
  let isInPPSE: Bool
  let personalizationBlocks: Int

  init(_ instance: Product.Instance) {
    let installation: Installation = instance.installation
    aid = installation.aid.description
    module = installation.module.name
    role = instance.role.rawValue
    installParameters = installation.parameters.hex
    privileges = installation.privileges.rawValue.bigEndianBytes.suffix(3).hex
    defaultSelection = installation.defaultOn.map { "\($0.interface) channel \($0.number)" }
    isInPPSE = installation.directoryEntry != nil
    personalizationBlocks = instance.personalization.count
  }

  var lines: [String] {
    section(
      "Instance \(aid)",
      [
        ("module", module), ("role", role), ("install parameters", installParameters), ("privileges", privileges),
        ("selected by default on", defaultSelection.joined(separator: ", ")), ("in the PPSE", isInPPSE ? "yes" : "no"),
        ("personalization blocks", "\(personalizationBlocks)"),
      ])
  }
}

struct PluginReport: Report {
  let kind: String = "plugin"
  let name: String
  let version: String
  let path: String
  /// Nil for a CAP file.
  let abiVersion: UInt32?
  let packageAID: String
  let modules: [ModuleReport]

  init(_ plugin: Plugin) {
    name = plugin.name
    version = plugin.version
    path = plugin.path
    abiVersion = plugin.abiVersion
    packageAID = plugin.packageAID.description
    modules = plugin.modules.map(ModuleReport.init)
  }

  var lines: [String] {
    section(
      "\(abiVersion == nil ? "CAP file" : "Plugin") \(name) \(version)",
      [("path", path), ("ABI", abiVersion.map(String.init)), ("package AID", packageAID)],
      parts: modules)
  }
}

struct ModuleReport: Report {
  private static let optionNames: [(flag: Module.Flags, name: String)] = [
    (.extendedLength, "extendedLength"), (.multiSelectable, "multiSelectable"), (.joinsChains, "joinsChains"),
    (.globalsAreRAM, "globalsAreRAM"), (.nativeFrames, "nativeFrames"),
  ]

  let name: String
  let aid: String
  let defaultInstanceAID: String
  let dataVersion: UInt32
  let interfaces: [String]
  let options: [String]
  let clearOnDeselectSize: Int
  let clearOnResetSize: Int
  let hooks: [String]

  init(_ module: Module) {
    name = module.name
    aid = module.aid.description
    defaultInstanceAID = module.defaultInstanceAID.description
    dataVersion = module.dataVersion
    interfaces = CardInterface.allCases.filter(module.flags.allows).map { "\($0)" }
    options = Self.optionNames.filter { module.flags.contains($0.flag) }.map(\.name)
    clearOnDeselectSize = module.clearOnDeselectSize
    clearOnResetSize = module.clearOnResetSize
    hooks = module.hooks.map(\.description)
  }

  var lines: [String] {
    section(
      "Module \(name)",
      [
        ("AID", aid), ("default instance AID", defaultInstanceAID), ("data version", "\(dataVersion)"),
        ("interfaces", interfaces.joined(separator: ", ")), ("options", options.joined(separator: ", ")),
        ("transient bytes", "\(clearOnDeselectSize) cleared on deselect, \(clearOnResetSize) on reset"),
      ] + hooks.map { ("hook", $0) })
  }
}
