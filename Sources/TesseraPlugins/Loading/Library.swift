internal import CTesseraABI
internal import CTesseraLoader
import Glibc
import TesseraISO7816
import TesseraRuntime

/// Opens plugin libraries, each once.
package enum Library {
  package static let abiVersion: UInt32 = UInt32(TESSERA_ABI_VERSION)

  private static let entryPoint: String = "tessera_plugin_entry"
  /// By resolved path.
  private static let loaded: Lock<[String: Plugin]> = Lock([:])

  /// The folder of the program or library that Tessera is linked into, where a build puts the plugins too.
  package static let homeFolder: String? = tessera_own_path()
    .flatMap { RegularFile.resolve(String(cString: $0)) }
    .flatMap { path in path.lastIndex(of: "/").map { String(path[..<$0]) } }

  static func load(_ path: String) throws(TesseraError) -> Plugin {
    let file: RegularFile = try RegularFile(path: path)
    let resolved: String = file.resolvedPath
    if let plugin = loaded.withLock({ $0[resolved] }) { return plugin }
    try ELFHeader.check(file)
    return try loaded.withLock { loaded throws(TesseraError) in
      if let plugin = loaded[resolved] { return plugin }
      let plugin: Plugin = try open(resolved)
      loaded[resolved] = plugin
      return plugin
    }
  }

  private static func open(_ path: String) throws(TesseraError) -> Plugin {
    guard let handle = tessera_open_library(path) else {
      throw explain(dlerror().map { String(cString: $0) } ?? "dlopen gave no reason", path: path)
    }
    guard let symbol = dlsym(handle, entryPoint) else {
      throw TesseraError(.missingEntryPoint, "it is not a Tessera plugin: it does not export \(entryPoint)")
    }
    let entry: @convention(c) (UInt32) -> UnsafeRawPointer? = unsafeBitCast(
      symbol, to: (@convention(c) (UInt32) -> UnsafeRawPointer?).self)
    guard let descriptor = entry(abiVersion) else {
      throw TesseraError(
        .unsupportedABI, "it declined to load in a host with ABI \(abiVersion): \(entryPoint) returned null")
    }
    return try Descriptor.plugin(at: descriptor, path: path)
  }

  private static func explain(_ message: String, path: String) -> TesseraError {
    let detail: String = (message.hasPrefix(path + ": ") ? String(message.dropFirst(path.count + 2)) : message)
      .printable
    guard message.hasPrefix(path + ": "), !detail.hasPrefix("undefined symbol") else {
      return TesseraError(.missingDependency, "it needs something that is missing: \(detail)")
    }
    return TesseraError(.notALibrary, "it cannot be loaded as a shared library: \(detail)")
  }
}
