internal import CTesseraABI
import TesseraISO7816
import TesseraRuntime

/// Copies a plugin's descriptor into checked values. No pointer in it is followed before it is known to be readable.
struct Descriptor {
  private let moduleLimit: UInt32 = 256
  private let hookLimit: UInt32 = 256
  private let signatureLimit: Int = 512
  private let textLimit: Int = 128
  private let transientLimit: UInt32 = 16 << 20
  /// The sizes in ABI 1. They are the least that a plugin may state, however the structs grow.
  private let pluginSize: Int = 48
  private let moduleSize: Int = 112
  private let hookSize: Int = 40

  /// Bytes of the process that loaded the plugin, or none if they cannot be read.
  let read: (UnsafeRawPointer, Int) throws(TesseraError) -> [UInt8]
  let isInLibrary: (UnsafeRawPointer) throws(TesseraError) -> Bool
  /// The code of the module with that index.
  let applet: (Int, tessera_module, [Hook]) -> any Applet

  func plugin(at address: UnsafeRawPointer?, path: String) throws(TesseraError) -> Plugin {
    guard let address else {
      throw TesseraError(
        .unsupportedABI, "it declined to load in a host with ABI \(Library.abiVersion): its entry point returned null")
    }
    // The version comes first: a later ABI may differ in all else.
    let (size, abiVersion): (UInt32, UInt32) = try copy(from: address, into: (0, 0), "the descriptor")
    guard abiVersion <= Library.abiVersion else {
      throw TesseraError(.unsupportedABI, "it needs ABI \(abiVersion), and this Tessera has ABI \(Library.abiVersion)")
    }
    guard abiVersion > 0 else { throw invalid("abi_version is 0; set it to TESSERA_ABI_VERSION") }
    guard size >= pluginSize else { throw invalid("size is \(size); set it to sizeof(tessera_plugin)") }
    let plugin: tessera_plugin = try copy(from: address, size: Int(size), into: tessera_plugin(), "the descriptor")

    let name: String = try text(plugin.name, "name")
    let version: String = try text(plugin.version, "version")
    let packageAID: AID = try aid(plugin.package_aid, "package_aid")
    guard (1...moduleLimit).contains(plugin.module_count) else {
      throw invalid("module_count is \(plugin.module_count), not 1 to \(moduleLimit)")
    }
    let origin = LoadFile.Origin(name: name, version: version, source: .library(path: path))
    var modules: [Module] = []
    for number in 0..<Int(plugin.module_count) {
      let address: UnsafeRawPointer? = try copy(from: plugin.modules?.advanced(by: number), into: nil, "modules")
      let module: Module = try module(at: address, number, packageAID: packageAID, origin: origin)
      if let twin = modules.firstIndex(where: { $0.aid == module.aid || $0.name == module.name }) {
        throw invalid(
          "modules[\(twin)] and modules[\(number)] have the same \(modules[twin].aid == module.aid ? "AID" : "name")")
      }
      modules.append(module)
    }
    return Plugin(path: path, packageAID: packageAID, modules: modules, abiVersion: abiVersion, origin: origin)
  }

  private func module(at address: UnsafeRawPointer?, _ number: Int, packageAID: AID, origin: LoadFile.Origin)
    throws(TesseraError) -> Module
  {
    let place: String = "modules[\(number)]"
    let size: UInt32 = try copy(from: address, into: 0, place)
    guard size >= moduleSize else { throw invalid("\(place).size is \(size); set it to sizeof(tessera_module)") }
    let module: tessera_module = try copy(from: address, size: Int(size), into: tessera_module(), place)

    let flags: Module.Flags = Module.Flags(rawValue: module.flags)
    guard flags.isSubset(of: .known) else {
      let unknown: String = flags.subtracting(.known).rawValue.bigEndianBytes.hex
      throw TesseraError(.unsupportedABI, "\(place).flags needs \(unknown), which this Tessera does not know")
    }
    guard CardInterface.allCases.contains(where: flags.allows) else {
      throw invalid("\(place).flags allows no interface")
    }
    guard max(module.clear_on_deselect_size, module.clear_on_reset_size) <= transientLimit else {
      throw invalid("\(place) asks for a transient block of more than \(transientLimit) bytes")
    }
    guard module.process != nil else { throw invalid("\(place).process is null, and it is required") }
    for case (let name, let callback?) in callbacks(of: module) {
      guard try isInLibrary(callback) else { throw invalid("\(place).\(name) does not point to a function") }
    }
    let instanceAID = try module.instance_aid == nil ? nil : aid(module.instance_aid, "\(place).instance_aid")
    return Module(
      name: try text(module.name, "\(place).name"), aid: try aid(module.aid, "\(place).aid"), packageAID: packageAID,
      origin: origin, defaultInstanceAID: instanceAID, dataVersion: module.data_version, flags: flags,
      clearOnDeselectSize: Int(module.clear_on_deselect_size), clearOnResetSize: Int(module.clear_on_reset_size),
      applet: applet(number, module, try hooks(of: module, place)))
  }

  private func hooks(of module: tessera_module, _ place: String) throws(TesseraError) -> [Hook] {
    guard module.hook_count <= hookLimit else { throw invalid("\(place).hook_count is more than \(hookLimit)") }
    var hooks: [Hook] = []
    for number in 0..<Int(module.hook_count) {
      let address: UnsafeRawPointer? = try copy(from: module.hooks?.advanced(by: number), into: nil, "\(place).hooks")
      let hook: Hook = try hook(at: address, number, "\(place).hooks[\(number)]")
      guard !hooks.contains(where: { $0.name == hook.name }) else {
        throw invalid("\(place) has two hooks called \(hook.name)")
      }
      hooks.append(hook)
    }
    return hooks
  }

  private func hook(at address: UnsafeRawPointer?, _ number: Int, _ place: String) throws(TesseraError) -> Hook {
    let size: UInt32 = try copy(from: address, into: 0, place)
    guard size >= hookSize else { throw invalid("\(place).size is \(size); set it to sizeof(tessera_hook)") }
    let fields: tessera_hook = try copy(from: address, size: Int(size), into: tessera_hook(), place)
    guard fields.flags & ~TESSERA_HOOK_PACKED == 0 else {
      throw TesseraError(.unsupportedABI, "\(place).flags has one that this Tessera does not know")
    }
    guard let function = unsafeBitCast(fields.function, to: UnsafeRawPointer?.self), try isInLibrary(function) else {
      throw invalid("\(place).function does not point to a function")
    }
    let name: String = try text(fields.name, "\(place).name")
    let signature: String = try text(fields.signature, "\(place).signature", limit: signatureLimit)
    do { return try Hook(index: number, name: name, signature: signature) } catch {
      throw invalid("\(place) (\(name)): \(error.reason)")
    }
  }

  private func callbacks(of module: tessera_module) -> [(name: String, address: UnsafeRawPointer?)] {
    func address<Callback>(_ callback: Callback?) -> UnsafeRawPointer? {
      unsafeBitCast(callback, to: UnsafeRawPointer?.self)
    }
    return [
      ("install", address(module.install)), ("uninstall", address(module.uninstall)),
      ("select", address(module.select)),
      ("deselect", address(module.deselect)), ("process", address(module.process)),
      ("personalize", address(module.personalize)), ("upgrade", address(module.upgrade)),
    ]
  }

  /// Copies as much as both sides know of a struct. Fields that an older plugin lacks keep their value in `zero`.
  private func copy<Value>(from address: UnsafeRawPointer?, size: Int = .max, into zero: Value, _ place: String)
    throws(TesseraError) -> Value
  {
    guard let address else { throw invalid("\(place) is null") }
    let bytes: [UInt8] = try bytes(at: address, count: min(size, MemoryLayout<Value>.size), place)
    var value: Value = zero
    withUnsafeMutableBytes(of: &value) { $0.copyBytes(from: bytes) }
    return value
  }

  private func bytes(at address: UnsafeRawPointer, count: Int, _ place: String) throws(TesseraError) -> [UInt8] {
    let bytes: [UInt8] = try read(address, count)
    guard bytes.count == count else { throw invalid("\(place) points to memory that cannot be read") }
    return bytes
  }

  private func text(_ address: UnsafePointer<CChar>?, _ place: String, limit: Int? = nil) throws(TesseraError) -> String
  {
    let textLimit: Int = limit ?? textLimit
    // Memory can stop being readable only at a page boundary, and every page size is a multiple of this.
    let pageSize: UInt = 4096
    var bytes: [UInt8] = []
    guard let address else { throw invalid("\(place) is null") }
    while !bytes.contains(0) {
      guard bytes.count <= textLimit else { throw invalid("\(place) is longer than \(textLimit) bytes") }
      let next: UnsafePointer<CChar> = address + bytes.count
      bytes += try self.bytes(
        at: next, count: min(textLimit + 1 - bytes.count, Int(pageSize - UInt(bitPattern: next) % pageSize)), place)
    }
    bytes = Array(bytes.prefix { $0 != 0 })
    guard let text = String(validating: bytes, as: UTF8.self), !text.isEmpty, text == text.printable else {
      throw invalid("\(place) is empty, or is not printable UTF-8")
    }
    return text
  }

  private func aid(_ address: UnsafePointer<CChar>?, _ place: String) throws(TesseraError) -> AID {
    let hex: String = try text(address, place)
    do { return try AID(hex: hex) } catch { throw invalid("\(place) \"\(hex)\": \(error.reason)") }
  }

  private func invalid(_ cause: String) -> TesseraError {
    TesseraError(.invalidDescriptor, "bad descriptor: \(cause)")
  }
}
