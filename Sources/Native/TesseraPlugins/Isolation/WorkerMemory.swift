internal import CTesseraLoader
import TesseraRuntime

/// A worker's memory during one call of a service.
///
/// It reads from the regions that came with the call, and fetches what they lack. Its writes go back with the answer.
final class WorkerMemory: PluginMemory {
  private struct Region {
    let address: PluginAddress
    let bytes: UnsafeMutableBufferPointer<UInt8>
  }

  private static let headerSize: Int = MemoryLayout<tessera_region>.size
  /// Memory is fetched in pieces, so that a wild length costs the host no more than the worker really has.
  private static let pieceSize: Int = 1 << 20

  private let link: any WorkerLink
  private var regions: [Region] = []
  /// Regions, as `messages.h` has them.
  private(set) var writes: [UInt8] = []
  /// Why a fetch failed. The service has then been given up.
  private(set) var failure: WorkerFailure?

  init(_ link: any WorkerLink, sent: [UInt8]) throws(WorkerFailure) {
    self.link = link
    var rest = sent[...]
    while !rest.isEmpty {
      guard rest.count >= Self.headerSize else { throw .nonsense }
      let header = rest.withUnsafeBytes { $0.loadUnaligned(as: tessera_region.self) }
      rest = rest.dropFirst(Self.headerSize)
      guard (0...rest.count).contains(header.length) else { throw .nonsense }
      _ = keep(rest.prefix(header.length), at: PluginAddress(header.address))
      rest = rest.dropFirst(header.length)
    }
  }

  deinit {
    for region in regions { region.bytes.deallocate() }
  }

  func read(_ count: Int, at address: PluginAddress) throws(ServiceError) -> UnsafeBufferPointer<UInt8> {
    if let known = known(at: address), known.count >= count { return known.extracting(..<count) }
    var bytes: ArraySlice<UInt8> = []
    while bytes.count < count {
      bytes += try fetch(min(count - bytes.count, Self.pieceSize), at: address + bytes.count, isString: false)
    }
    return keep(bytes, at: address)
  }

  func readString(at address: PluginAddress, limit: Int) throws(ServiceError) -> UnsafeBufferPointer<UInt8> {
    let bytes: UnsafeBufferPointer<UInt8>
    if let known = known(at: address), known.count >= limit || known.contains(0) {
      bytes = known
    } else {
      bytes = keep(try fetch(limit, at: address, isString: true)[...], at: address)
    }
    return bytes.extracting(..<min(limit, bytes.firstIndex(of: 0) ?? bytes.count))
  }

  func write(_ bytes: UnsafeRawBufferPointer, to address: PluginAddress) {
    let header = tessera_region(address: UnsafeMutableRawPointer(bitPattern: address.bits), length: bytes.count)
    withUnsafeBytes(of: header) { writes += $0 }
    writes += bytes
  }

  /// The longest run of bytes that is known to start there.
  private func known(at address: PluginAddress) -> UnsafeBufferPointer<UInt8>? {
    regions.lazy.filter { $0.address == address }.map { UnsafeBufferPointer($0.bytes) }.max { $0.count < $1.count }
  }

  private func keep(_ bytes: ArraySlice<UInt8>, at address: PluginAddress) -> UnsafeBufferPointer<UInt8> {
    let copy = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: bytes.count)
    _ = copy.initialize(fromContentsOf: bytes)
    regions.append(Region(address: address, bytes: copy))
    return UnsafeBufferPointer(copy)
  }

  private func fetch(_ count: Int, at address: PluginAddress, isString: Bool) throws(ServiceError) -> [UInt8] {
    do throws(WorkerFailure) {
      try link.send(
        WorkerMessage(tessera_message_fetch, [UInt32(count), isString ? 1 : 0], [rawBytes(of: address.bits)]))
      let answer = try link.receive()
      guard answer.type == tessera_message_answer, isString || answer.parts[0].count == count else { throw .nonsense }
      return answer.parts[0]
    } catch {
      failure = error
      throw .misuse
    }
  }
}
