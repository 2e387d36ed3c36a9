internal import CTesseraLoader
import Glibc
import TesseraRuntime

/// Where every service that a plugin in this process calls arrives.
func serveInProcess(_ number: UInt32, _ arguments: UnsafePointer<UInt>?) -> UInt {
  let service = ServiceTables.all.services[Int(number)]
  let running = tessera_call_get()
  // With no callback running on this thread, there is no card whose trace could take an explanation.
  guard let services = running.services?.assumingMemoryBound(to: AppletServices.self), let arguments else {
    return UInt(service.outcome(of: .staleHandle))
  }
  let call = ServiceCall(services: services, arguments: arguments, memory: OwnMemory())
  switch service.run(call, hasRightHandle: call.address(0) == PluginAddress(running.handle)) {
  case .number(let number): return UInt(number)
  case .block(let kind): return UInt(bitPattern: services.pointee.transientMemory(kind).baseAddress)
  case .table(let table): return table.address.bits
  }
}

/// The memory of a plugin in this process. A pointer that is wild crashes it.
private struct OwnMemory: PluginMemory {
  func read(_ count: Int, at address: PluginAddress) -> UnsafeBufferPointer<UInt8> {
    UnsafeBufferPointer(start: UnsafePointer(bitPattern: address.bits), count: count)
  }

  func readString(at address: PluginAddress, limit: Int) -> UnsafeBufferPointer<UInt8> {
    read(UnsafePointer<CChar>(bitPattern: address.bits).map { strnlen($0, limit) } ?? 0, at: address)
  }

  func write(_ bytes: UnsafeRawBufferPointer, to address: PluginAddress) {
    let target = UnsafeMutableRawPointer(bitPattern: address.bits)
    UnsafeMutableRawBufferPointer(start: target, count: bytes.count).copyMemory(from: bytes)
  }
}
