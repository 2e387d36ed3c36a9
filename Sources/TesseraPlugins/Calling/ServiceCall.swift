internal import CTesseraABI
internal import CTesseraLoader
import Glibc
import TesseraISO7816
import TesseraRuntime

/// Runs a service for the callback that was given `handle`, and turns its outcome into a result code.
@inline(__always) @discardableResult
func serve(_ handle: UnsafePointer<tessera_instance>?, _ service: (inout AppletHost) throws(ServiceError) -> Void)
  -> tessera_result
{
  let call: tessera_call = tessera_call_get()
  // With no callback running on this thread, there is no card whose trace could take an explanation.
  guard let host = call.host?.assumingMemoryBound(to: AppletHost.self) else { return ServiceError.staleHandle.rawValue }
  guard call.handle == UnsafeRawPointer(handle) else {
    return host.pointee.fail(.staleHandle, "a service was called with a handle that is not this callback's").rawValue
  }
  do {
    try service(&host.pointee)
    return TESSERA_OK
  } catch {
    return error.rawValue
  }
}

/// Runs a service that returns a value, which is `fallback` if it fails.
@inline(__always)
func serve<Value>(
  _ handle: UnsafePointer<tessera_instance>?, else fallback: Value,
  _ service: (inout AppletHost) throws(ServiceError) -> Value
) -> Value {
  var value: Value = fallback
  serve(handle) { host throws(ServiceError) in value = try service(&host) }
  return value
}

/// Checks on what a plugin passes to a service.
extension AppletHost {
  mutating func require<Pointer>(_ pointer: Pointer?, _ name: String) throws(ServiceError) -> Pointer {
    guard let pointer else { throw fail(.misuse, "\(name) is null") }
    return pointer
  }

  /// The plugin's bytes, which may be null if there are none.
  mutating func buffer(_ start: UnsafeRawPointer?, _ length: UInt32, _ name: String) throws(ServiceError)
    -> UnsafeBufferPointer<UInt8>
  {
    guard length > 0 else { return UnsafeBufferPointer(start: nil, count: 0) }
    return UnsafeBufferPointer(start: try require(start, name).assumingMemoryBound(to: UInt8.self), count: Int(length))
  }

  /// A C string's bytes. One that is longer than `limit` is cut there.
  mutating func string(_ start: UnsafePointer<CChar>?, limit: Int, _ name: String) throws(ServiceError)
    -> UnsafeBufferPointer<UInt8>
  {
    let start: UnsafePointer<CChar> = try require(start, name)
    return try buffer(start, UInt32(strnlen(start, limit)), name)
  }

  /// A key that is too long stays too long, for the runtime to refuse.
  mutating func key(_ start: UnsafePointer<CChar>?) throws(ServiceError) -> UnsafeBufferPointer<UInt8> {
    try string(start, limit: Records.keyLengths.upperBound + 1, "the key")
  }

  /// Copies to the plugin's buffer, which may be null if there is nothing to copy.
  @discardableResult
  mutating func copy(_ bytes: ArraySlice<UInt8>, to target: UnsafeMutableRawPointer?) throws(ServiceError) -> UInt32 {
    guard !bytes.isEmpty else { return 0 }
    let target: UnsafeMutableRawPointer = try require(target, "the output buffer")
    bytes.withUnsafeBytes { UnsafeMutableRawBufferPointer(start: target, count: $0.count).copyMemory(from: $0) }
    return UInt32(bytes.count)
  }
}
