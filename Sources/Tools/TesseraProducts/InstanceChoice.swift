import FoundationEssentials
import TesseraISO7816
import TesseraPlugins
import TesseraRuntime
import TesseraSupport

/// A plugin's file with the one instance to make of it, written as in `wallet.cap,aid=F00000000102,params=0102`.
///
/// Each `library=FILE` names a CAP file to load first, with no instances. A relative path starts at the plugin's folder.
struct InstanceChoice {
  private static let keys: [String] = ["aid", "params", "module", "library"]

  let path: String
  /// Each is a key, `=` and a value.
  private let settings: [Substring]

  /// Nil if the name has no settings. A file may have commas in its own name, so the longest name that exists counts.
  init?(_ name: String) {
    let parts: [Substring] = name.split(separator: ",", omittingEmptySubsequences: false)
    func path(_ count: Int) -> String { parts[..<count].joined(separator: ",") }
    let lastOfName: Int = parts.lastIndex { part in !Self.keys.contains { part.hasPrefix($0 + "=") } } ?? 0
    let count: Int = (1...parts.count).last { Path.exists(path($0)) } ?? lastOfName + 1
    guard count < parts.count, parts[count...].contains(where: { $0.contains("=") }) else { return nil }
    self.path = path(count)
    settings = Array(parts[count...])
  }

  /// The same as a product file with only that instance.
  func product(of plugin: Plugin) throws(TesseraError) -> Product {
    var values: [String: String] = [:]
    var libraries: [Plugin] = []
    for setting in settings {
      guard let key = Self.keys.first(where: { setting.hasPrefix($0 + "=") }) else {
        throw .invalid(
          .wrongArguments,
          "expected aid=HEX, params=HEX, module=NAME or library=FILE after the file, not \"\(setting.printable)\"")
      }
      let value = String(setting.dropFirst(key.count + 1))
      if key == "library" {
        libraries.append(try Plugin(capFile: value.hasPrefix("/") ? value : Path.folderPrefix(of: path) + value))
      } else if values.updateValue(value, forKey: key) != nil {
        throw .invalid(.wrongArguments, "\(key) is given twice")
      }
    }
    var installation: Installation = try Installation(module: Self.module(named: values["module"], in: plugin))
    if let aid = values["aid"] { installation.aid = try AID(typed: aid) }
    installation.parameters = try TesseraError.at("params") { try [UInt8](hex: values["params"] ?? "") }
    guard installation.parameters.count <= Product.longestParameters else {
      throw .invalid(.overLimit, "params has at most \(Product.longestParameters) bytes")
    }
    let instance = Product.Instance(installation: installation, role: .standalone, personalization: [], place: path)
    return Product(
      configurationUUID: UUID(uuid: (0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)), name: plugin.name,
      plugins: libraries + [plugin], instances: [instance], variableNames: [], hasFile: false)
  }

  private static func module(named name: String?, in plugin: Plugin) throws(TesseraError) -> Module {
    guard !plugin.modules.isEmpty else { throw .invalid(.wrongArguments, "it is a library, with no applet to install") }
    if let name { return try plugin.modules.module(named: name) }
    guard plugin.modules.count == 1 else {
      throw .invalid(.wrongArguments, "it has the modules \(plugin.modules.listing), so choose one with module=NAME")
    }
    return plugin.modules[0]
  }
}

extension [Module] {
  fileprivate var listing: String { map { "\($0.name) (\($0.aid))" }.joined(separator: ", ") }

  /// By its name, in any letter case, or by its AID.
  func module(named name: String) throws(TesseraError) -> Module {
    let aid: AID? = try? AID(hex: name)
    let exact: [Module] = filter { $0.name == name || $0.aid == aid }
    let matches: [Module] = exact.isEmpty ? filter { $0.name.lowercased() == name.lowercased() } : exact
    guard let module = matches.first else {
      throw .invalid(.notFound, "the plugins have no module \"\(name.printable)\"; they have \(listing)")
    }
    guard matches.allSatisfy({ $0 === module }) else {
      throw .invalid(.wrongArguments, "several plugins have such a module; give its AID")
    }
    return module
  }
}
