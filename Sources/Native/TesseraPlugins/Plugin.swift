import TesseraISO7816
import TesseraRuntime
import TesseraSupport

/// A shared library of applet modules, or a Java Card CAP file. Any number of cards can install them.
///
/// Without ``Isolation`` a shared library runs inside this process, and is never unloaded: load only code that you trust
/// that way. A CAP file is interpreted, and needs no isolation.
public struct Plugin: Sendable {
  /// The file's absolute path.
  public let path: String
  /// The name that it gives itself.
  public var name: String { origin.name }
  /// Its own version, in any form.
  public var version: String { origin.version }
  /// The AID of the package that its modules form.
  public let packageAID: AID
  /// Its modules. Only a CAP file that is a library of classes has none.
  public let modules: [Module]

  /// Nil for a CAP file.
  package let abiVersion: UInt32?
  package let origin: LoadFile.Origin
}

extension Plugin {
  /// The plugin of a load file whose bytes become part of the card.
  package init(embedding file: LoadFile, path: String) {
    self.init(path: path, packageAID: file.aid, modules: file.modules, abiVersion: nil, origin: file.origin)
  }
}

extension SecureElement {
  /// Makes a plugin a load file of the card, from which GlobalPlatform's INSTALL can make instances.
  public func load(_ plugin: Plugin) throws(TesseraError) {
    try setUp { rights throws(TesseraError) in try rights.load([plugin]) }
  }

  /// Deletes the load file with a plugin's package AID, and its instances: all of them, or none.
  public func unload(_ plugin: Plugin) throws(TesseraError) {
    try manage { rights throws(TesseraError) in try rights.unload(plugin.packageAID, withInstances: true) }
  }

  /// Replaces CAP files with other versions, whose instances get what the old ones save through `OnUpgradeListener`.
  ///
  /// A failure leaves the card as it was. After a power cut the card is in the middle of GlobalPlatform's upgrade, as a
  /// chip would be, and the same call goes on from there.
  ///
  /// - Parameter capFiles: Each comes after the libraries that it imports. No instance of theirs may be selected.
  public func upgrade(to capFiles: [Plugin]) throws(TesseraError) {
    if let native = capFiles.first(where: { !$0.origin.isEmbedded }) {
      throw TesseraError(.upgradeFailed, "\(native.path) is no CAP file; upgrade a shared library module by module")
    }
    guard !capFiles.isEmpty else { throw .invalid(.wrongArguments, "an upgrade needs a CAP file") }
    let files = capFiles.map {
      LoadFile(serial: LoadFile.firstSerial, aid: $0.packageAID, origin: $0.origin, modules: $0.modules)
    }
    try manage { rights throws(TesseraError) in try rights.upgrade(to: files) }
  }

  /// Installs each module of a plugin under its default AID: all of them, or none.
  public func install(_ plugin: Plugin) throws(TesseraError) {
    try setUp { rights throws(TesseraError) in try rights.install(plugin) }
  }
}

extension RegistryRights {
  /// Loads CAP files in their order, and then shared libraries. An error names the file.
  package func load(_ plugins: [Plugin]) throws(TesseraError) {
    for plugin in plugins where plugin.origin.isEmbedded {
      do { try loadIfMissing(plugin) } catch { throw error.at(plugin.path) }
    }
    let native = plugins.filter { !$0.origin.isEmbedded }
    if !native.isEmpty { try load(native.flatMap(\.modules)) }
  }

  /// An instance whose AID is in `aliases` gets the other one. Of a CAP file, what the card has already is left alone.
  package func install(_ plugin: Plugin, aliases: [AID: AID] = [:]) throws(TesseraError) {
    try TesseraError.at(plugin.path) {
      try installing { () throws(TesseraError) in
        let isEmbedded = plugin.origin.isEmbedded
        if isEmbedded { try loadIfMissing(plugin) }
        for module in plugin.modules {
          let installation = Installation(module: module, aid: aliases[module.defaultInstanceAID])
          if isEmbedded, let index = registry.index(of: installation.aid), registry[index].module.isBuild(of: module) {
            continue
          }
          try install(installation)
        }
      }
    }
  }

  private func loadIfMissing(_ cap: Plugin) throws(TesseraError) {
    try adoptSymbols(of: cap.origin, package: cap.packageAID)
    guard registry.loadFiles.file(cap.packageAID, from: cap.origin)?.modules.count != cap.modules.count else { return }
    try load(cap.packageAID, from: cap.origin, modules: cap.modules)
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
