import TesseraISO7816
import TesseraJavaCard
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
  public let name: String
  /// Its own version, in any form.
  public let version: String
  /// The AID of the package that its modules form.
  public let packageAID: AID
  /// Its modules. Only a CAP file that is a library of classes has none.
  public let modules: [Module]

  /// Nil for a CAP file.
  package let abiVersion: UInt32?
  package let origin: LoadFile.Origin
}

extension Plugin {
  /// Loads the shared library, CAP file or `.ijc` load file at `path`, and checks it. An error names the path and the
  /// cause.
  public init(path: String, isolation: Isolation? = .fromEnvironment) throws(TesseraError) {
    do throws(TesseraError) {
      guard !Path.isPipe(path) else {
        try self.init(piped: Pipe.read(path, upTo: CAPFile.fileLimit + 1), from: path)
        return
      }
      let file = try RegularFile(path: path)
      if try CAPFile.isRecognized(startingWith: file.read(FileType.prefixLength), named: path) {
        try self.init(CAPFile(file), path: file.resolvedPath)
      } else {
        self = try Library.load(file, isolation: isolation)
      }
    } catch {
      throw error.at(path)
    }
  }

  /// A CAP file that has come through a pipe.
  package init(piped bytes: [UInt8], from path: String) throws(TesseraError) {
    guard FileType(startingWith: bytes) != .elf else {
      throw TesseraError(.unreadableFile, "it is a shared library, and a plugin cannot come through a pipe")
    }
    try self.init(CAPFile(bytes: bytes), path: path)
  }

  private init(_ file: CAPFile, path: String) {
    let loaded = CAPKind.loadFile(from: file, fileName: Path.fileName(of: path))
    self.init(
      path: path, name: loaded.origin.name, version: loaded.origin.version, packageAID: loaded.aid,
      modules: loaded.modules, abiVersion: nil, origin: loaded.origin)
  }
}

extension SecureElement {
  /// Makes a plugin a load file of the card, from which GlobalPlatform's INSTALL can make instances.
  public func load(_ plugin: Plugin) throws(TesseraError) {
    try manage { rights throws(TesseraError) in try rights.load([plugin]) }
  }

  /// Deletes the load file with a plugin's package AID, and its instances: all of them, or none.
  public func unload(_ plugin: Plugin) throws(TesseraError) {
    try manage { rights throws(TesseraError) in try rights.unload(plugin.packageAID, withInstances: true) }
  }

  /// Installs each module of a plugin under its default AID: all of them, or none.
  public func install(_ plugin: Plugin) throws(TesseraError) {
    try manage { rights throws(TesseraError) in try rights.install(plugin) }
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
    do throws(TesseraError) {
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
    } catch {
      throw error.at(plugin.path)
    }
  }

  /// Where the card has a CAP file's code from another build, it takes this build's names and lines.
  package func adoptSymbols(of plugins: [Plugin]) throws(TesseraError) {
    for plugin in plugins where !plugin.origin.symbols.isEmpty {
      guard let file = registry.loadFiles.all.first(where: { $0.aid == plugin.packageAID }),
        file.origin.symbols != plugin.origin.symbols, CAPKind.haveSameCode(file.origin, plugin.origin)
      else { continue }
      try replaceBuild(of: file, with: plugin.origin, kind: CAPKind())
    }
  }

  private func loadIfMissing(_ cap: Plugin) throws(TesseraError) {
    try adoptSymbols(of: [cap])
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
