import TesseraISO7816
import TesseraRuntime

/// A shared library of applet modules. Any number of cards can install them.
///
/// Without ``Isolation`` it runs inside this process, and is never unloaded: load only code that you trust that way.
public struct Plugin: Sendable {
  /// The library's absolute path.
  public let path: String
  /// The name that it gives itself.
  public let name: String
  /// Its own version, in any form.
  public let version: String
  /// The AID of the package that its modules form.
  public let packageAID: AID
  /// Its modules. There is at least one.
  public let modules: [Module]

  package let abiVersion: UInt32
}

extension Plugin {
  /// Loads the library at `path`, and checks its descriptor. An error names the path and the cause.
  public init(path: String, isolation: Isolation? = .fromEnvironment) throws(TesseraError) {
    do { self = try Library.load(path, isolation: isolation) } catch { throw error.at(path) }
  }
}

extension SecureElement {
  /// Makes a plugin a load file of the card, from which GlobalPlatform's INSTALL can make instances.
  public func load(_ plugin: Plugin) throws(TesseraError) {
    try manage { rights throws(TesseraError) in try rights.load(plugin.modules) }
  }

  /// Installs each module of a plugin under its default AID: all of them, or none.
  public func install(_ plugin: Plugin) throws(TesseraError) {
    try manage { rights throws(TesseraError) in try rights.install(plugin) }
  }
}

extension RegistryRights {
  /// An instance whose AID is in `aliases` gets the other one.
  package func install(_ plugin: Plugin, aliases: [AID: AID] = [:]) throws(TesseraError) {
    do throws(TesseraError) {
      try installing { () throws(TesseraError) in
        for module in plugin.modules {
          try install(Installation(module: module, aid: aliases[module.defaultInstanceAID]))
        }
      }
    } catch {
      throw error.at(plugin.path)
    }
  }
}

extension TesseraError.Code {
  /// The file is not a shared library, or is cut short.
  public static let notALibrary: Self = Self("notALibrary")
  /// The library was built for another processor.
  public static let wrongArchitecture: Self = Self("wrongArchitecture")
  /// The library needs another library, or a symbol, that cannot be found.
  public static let missingDependency: Self = Self("missingDependency")
  /// The library does not export `tessera_plugin_entry`.
  public static let missingEntryPoint: Self = Self("missingEntryPoint")
  /// The plugin needs a newer Tessera.
  public static let unsupportedABI: Self = Self("unsupportedABI")
  /// The plugin's descriptor is incomplete or contradicts itself.
  public static let invalidDescriptor: Self = Self("invalidDescriptor")
}

extension Plugin: CustomStringConvertible {
  /// Its name and version.
  public var description: String { "\(name) \(version)" }
}
