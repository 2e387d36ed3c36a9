import TesseraISO7816
import TesseraRuntime

/// An address in a plugin's process. That may be another one, so only a ``PluginMemory`` can follow it.
struct PluginAddress: Equatable, Sendable {
  let bits: UInt

  init(bits: UInt) { self.bits = bits }

  init(_ pointer: UnsafeRawPointer?) { bits = UInt(bitPattern: pointer) }

  var isNull: Bool { bits == 0 }

  static func + (address: PluginAddress, offset: Int) -> PluginAddress {
    PluginAddress(bits: address.bits &+ UInt(offset))
  }
}

/// The memory of the plugin that is calling a service. What it gives stays good until that service returns.
protocol PluginMemory {
  /// It throws only if the plugin has died.
  func read(_ count: Int, at address: PluginAddress) throws(ServiceError) -> UnsafeBufferPointer<UInt8>
  /// A C string without its terminator, cut at `limit`.
  func readString(at address: PluginAddress, limit: Int) throws(ServiceError) -> UnsafeBufferPointer<UInt8>
  func write(_ bytes: UnsafeRawBufferPointer, to address: PluginAddress)
}

/// A plugin's call of a service: its arguments, and the rules that every argument is held to.
///
/// Arguments are numbered as in the header, where 0 is the handle. A `name` is what an error calls one.
struct ServiceCall {
  /// Of a log line, an explanation or an extension's name.
  private static let textLimit: Int = 1024
  /// No card has more memory, so a longer length is a mistake, such as a negative number.
  private static let lengthLimit: UInt32 = 1 << 30

  private let servicesAddress: UnsafePointer<AppletServices>
  private let arguments: UnsafePointer<UInt>
  private let memory: any PluginMemory
  /// Where a watched card counts the work that services do.
  var trail: Trail?
  /// Where to note the call, if a ``ServiceLog`` follows the card.
  var use: ServiceUse?

  /// All three must outlive the call.
  init(services: UnsafePointer<AppletServices>, arguments: UnsafePointer<UInt>, memory: any PluginMemory) {
    servicesAddress = services
    self.arguments = arguments
    self.memory = memory
  }

  var services: AppletServices { unsafeAddress { servicesAddress } }

  func number(_ position: Int) -> UInt32 { UInt32(truncatingIfNeeded: arguments[position]) }

  func address(_ position: Int) -> PluginAddress { PluginAddress(bits: arguments[position]) }

  @discardableResult func require(_ address: PluginAddress, _ name: String) throws(ServiceError) -> PluginAddress {
    guard !address.isNull else { throw services.fail(.misuse, "\(name) is null") }
    return address
  }

  /// The plugin's bytes, whose address may be null if there are none.
  func bytes(at address: PluginAddress, count: UInt32, _ name: String) throws(ServiceError) -> UnsafeBufferPointer<
    UInt8
  > {
    guard count > 0 else { return UnsafeBufferPointer(start: nil, count: 0) }
    try require(address, name)
    guard count <= Self.lengthLimit else {
      throw services.fail(.misuse, "\(name) has a length of \(count), and the most is \(Self.lengthLimit)")
    }
    return try memory.read(Int(count), at: address)
  }

  /// A record's key. One that is too long stays too long, for the runtime to refuse.
  func key(_ position: Int) throws(ServiceError) -> UnsafeBufferPointer<UInt8> {
    let key = try memory.readString(at: require(address(position), "the key"), limit: Records.keyLengths.upperBound + 1)
    use?.record = String(decoding: key, as: UTF8.self).printable
    return key
  }

  /// A C string in UTF-8. One that is too long is cut.
  func text(_ position: Int, _ name: String) throws(ServiceError) -> UnsafeBufferPointer<UInt8> {
    try memory.readString(at: require(address(position), name), limit: Self.textLimit)
  }

  /// The `size` with which each of the ABI's structs starts.
  func statedSize(ofStructAt address: PluginAddress) throws(ServiceError) -> Int {
    let bytes = try memory.read(MemoryLayout<UInt32>.size, at: address)
    return Int(UnsafeRawBufferPointer(bytes).loadUnaligned(as: UInt32.self))
  }

  /// Copies as much of a struct as both sides know. The fields that an older plugin lacks keep their value in `zero`.
  func copy<Fields: BitwiseCopyable>(structAt address: PluginAddress, size: Int, over zero: Fields) throws(ServiceError)
    -> Fields
  {
    let bytes = try memory.read(min(size, MemoryLayout<Fields>.size), at: address)
    var fields = zero
    withUnsafeMutableBytes(of: &fields) { $0.copyMemory(from: UnsafeRawBufferPointer(bytes)) }
    return fields
  }

  /// Copies to the plugin's buffer, which may be null if there is nothing to copy. Returns how many bytes that was.
  @discardableResult func write(_ bytes: ArraySlice<UInt8>, to target: PluginAddress) throws(ServiceError) -> UInt32 {
    guard !bytes.isEmpty else { return 0 }
    try require(target, "the output buffer")
    bytes.withUnsafeBytes { memory.write($0, to: target) }
    return UInt32(bytes.count)
  }

  /// The address must not be null.
  func write(number: UInt32, to target: PluginAddress) {
    withUnsafeBytes(of: number) { memory.write($0, to: target) }
  }
}
