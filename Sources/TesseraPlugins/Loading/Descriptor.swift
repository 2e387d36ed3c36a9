internal import CTesseraABI
internal import CTesseraLoader
import TesseraISO7816
import TesseraRuntime

/// Copies a plugin's descriptor into checked values. No pointer in it is followed before it is known to be readable.
enum Descriptor {
  private static let moduleLimit: UInt32 = 256
  private static let textLimit: Int = 128
  private static let transientLimit: UInt32 = 16 << 20
  /// The sizes in ABI 1. They are the least that a plugin may state, however the structs grow.
  private static let (pluginSize, moduleSize): (Int, Int) = (48, 112)

  static func plugin(at address: UnsafeRawPointer, path: String) throws(TesseraError) -> Plugin {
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
    var modules: [Module] = []
    for number in 0..<Int(plugin.module_count) {
      let address: UnsafeRawPointer? = try copy(from: plugin.modules?.advanced(by: number), into: nil, "modules")
      let module: Module = try module(at: address, "modules[\(number)]", packageAID: packageAID, version: version)
      if let twin = modules.firstIndex(where: { $0.aid == module.aid || $0.name == module.name }) {
        throw invalid(
          "modules[\(twin)] and modules[\(number)] have the same \(modules[twin].aid == module.aid ? "AID" : "name")")
      }
      modules.append(module)
    }
    return Plugin(
      path: path, name: name, version: version, packageAID: packageAID, modules: modules, abiVersion: abiVersion)
  }

  private static func module(at address: UnsafeRawPointer?, _ place: String, packageAID: AID, version: String)
    throws(TesseraError)
    -> Module
  {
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
    for (name, callback) in callbacks(of: module) where callback != nil && !tessera_is_in_library(callback) {
      throw invalid("\(place).\(name) does not point to a function")
    }
    var instanceAID: AID?
    if module.instance_aid != nil { instanceAID = try aid(module.instance_aid, "\(place).instance_aid") }
    return Module(
      name: try text(module.name, "\(place).name"), aid: try aid(module.aid, "\(place).aid"), packageAID: packageAID,
      packageVersion: version, defaultInstanceAID: instanceAID, dataVersion: module.data_version, flags: flags,
      clearOnDeselectSize: Int(module.clear_on_deselect_size), clearOnResetSize: Int(module.clear_on_reset_size),
      applet: PluginApplet(module))
  }

  private static func callbacks(of module: tessera_module) -> [(name: String, address: UnsafeRawPointer?)] {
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
  private static func copy<Value>(from address: UnsafeRawPointer?, size: Int = .max, into zero: Value, _ place: String)
    throws(TesseraError) -> Value
  {
    guard let address else { throw invalid("\(place) is null") }
    var value: Value = zero
    let isCopied: Bool = withUnsafeMutableBytes(of: &value) {
      tessera_copy_if_readable($0.baseAddress, address, min(size, $0.count))
    }
    guard isCopied else { throw invalid("\(place) points to memory that cannot be read") }
    return value
  }

  private static func text(_ address: UnsafePointer<CChar>?, _ place: String) throws(TesseraError) -> String {
    // Memory can stop being readable only at a page boundary, and every page size is a multiple of this.
    let pageSize: Int = 4096
    var bytes: [UInt8] = []
    guard let address else { throw invalid("\(place) is null") }
    while true {
      let next: UnsafePointer<CChar> = address + bytes.count
      if bytes.isEmpty || Int(bitPattern: next).isMultiple(of: pageSize) {
        _ = try copy(from: next, into: CChar(0), place)
      }
      if next.pointee == 0 { break }
      guard bytes.count < textLimit else { throw invalid("\(place) is longer than \(textLimit) bytes") }
      bytes.append(UInt8(truncatingIfNeeded: next.pointee))
    }
    guard let text = String(validating: bytes, as: UTF8.self), !text.isEmpty, text == text.printable else {
      throw invalid("\(place) is empty, or is not printable UTF-8")
    }
    return text
  }

  private static func aid(_ address: UnsafePointer<CChar>?, _ place: String) throws(TesseraError) -> AID {
    let hex: String = try text(address, place)
    do { return try AID(hex: hex) } catch { throw invalid("\(place) \"\(hex)\": \(error.reason)") }
  }

  private static func invalid(_ cause: String) -> TesseraError {
    TesseraError(.invalidDescriptor, "bad descriptor: \(cause)")
  }
}
