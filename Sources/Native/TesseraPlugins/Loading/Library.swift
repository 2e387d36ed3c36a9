internal import CTesseraABI
internal import CTesseraLoader
import Glibc
import TesseraISO7816
import TesseraRuntime
import TesseraSupport

/// Opens plugin libraries: in this process, each once, or in a worker.
package enum Library {
  package static let abiVersion: UInt32 = UInt32(TESSERA_ABI_VERSION)

  private static let entryPoint: String = "tessera_plugin_entry"
  /// By resolved path, or by the address of a linked entry point.
  private static let loaded: Lock<[String: Plugin]> = Lock([:])

  /// The folder of the program or library that Tessera is linked into, where a build puts the plugins too.
  package static let homeFolder: String? = tessera_own_path().flatMap { Path.folder(of: String(fromSystem: $0)) }

  static var missingEntryPoint: TesseraError {
    TesseraError(.missingEntryPoint, "it is not a Tessera plugin: it does not export \(entryPoint)")
  }

  package static func load(_ file: borrowing RegularFile, isolation: Isolation?) throws(TesseraError) -> Plugin {
    let resolved: String = file.resolvedPath
    if isolation == nil, let plugin = loaded.withLock({ $0[resolved] }) { return plugin }
    let library = try IsolatedLibrary(file, elf: ELFFile(checking: file), isolation: isolation)
    guard isolation == nil else { return try library.plugin() }
    return try once(resolved) { () throws(TesseraError) in try open(library) }
  }

  private static func once(_ key: String, _ open: () throws(TesseraError) -> Plugin) throws(TesseraError) -> Plugin {
    try loaded.withLock { loaded throws(TesseraError) in
      let plugin = if let known = loaded[key] { known } else { try open() }
      loaded[key] = plugin
      return plugin
    }
  }

  /// A module whose globals are RAM runs in a worker all the same.
  private static func open(_ library: IsolatedLibrary) throws(TesseraError) -> Plugin {
    guard let handle = tessera_open_library(library.path.forSystem) else {
      throw explain(dlerror().map { String(fromSystem: $0) } ?? "dlopen gave no reason", path: library.path)
    }
    guard let symbol = dlsym(handle, entryPoint) else { throw missingEntryPoint }
    return try plugin(from: symbol, path: library.path, worker: library)
  }

  /// The plugin of an entry point that is linked into this program.
  package static func linked(_ entry: UnsafeRawPointer) throws(TesseraError) -> Plugin {
    guard tessera_is_in_library(entry) else { throw TesseraError(.missingEntryPoint, "the entry point is no function") }
    return try once("\(entry)") { () throws(TesseraError) in try plugin(from: entry, path: "(linked in)", worker: nil) }
  }

  private static func plugin(from symbol: UnsafeRawPointer, path: String, worker: IsolatedLibrary?) throws(TesseraError)
    -> Plugin
  {
    let entry = unsafeBitCast(symbol, to: (@convention(c) (UInt32) -> UnsafeRawPointer?).self)
    let descriptor: Descriptor = Descriptor(
      read: { address, count in
        var bytes: [UInt8] = [UInt8](repeating: 0, count: count)
        return tessera_copy_if_readable(&bytes, address, count) ? bytes : []
      }, isInLibrary: { tessera_is_in_library($0) },
      applet: { index, module, hooks in
        guard module.flags & TESSERA_MODULE_GLOBALS_ARE_RAM != 0, let worker else {
          return PluginApplet(module, hooks: hooks)
        }
        if DebuggedFirmware.isWanted, let saved = tessera_save_globals(symbol) {
          return PluginApplet(module, hooks: hooks, firmware: DebuggedFirmware(savedGlobals: saved))
        }
        return IsolatedApplet(library: worker, index: index, module: module, hooks: hooks)
      })
    let plugin = try descriptor.plugin(at: entry(abiVersion), path: path)
    guard worker != nil || !plugin.modules.contains(where: { $0.flags.contains(.globalsAreRAM) }) else {
      throw .invalid(
        .wrongArguments, "a module whose globals are RAM cannot be linked in, since only a new process clears them")
    }
    return plugin
  }

  static func explain(_ message: String, path: String) -> TesseraError {
    let detail: String = (message.hasPrefix(path + ": ") ? String(message.dropFirst(path.count + 2)) : message)
      .printable
    guard message.hasPrefix(path + ": "), !detail.hasPrefix("undefined symbol") else {
      return TesseraError(.missingDependency, "it needs something that is missing: \(detail)")
    }
    return TesseraError(.notALibrary, "it cannot be loaded as a shared library: \(detail)")
  }
}
