/// A block of transient memory, as a copy-on-write value. A plugin gets its address, so an array would not do.
struct TransientBlock: @unchecked Sendable {
  private final class Storage {
    let bytes: UnsafeMutableRawBufferPointer

    init(size: Int) {
      bytes = .allocate(byteCount: size, alignment: 16)
      zero()
    }

    deinit { bytes.deallocate() }

    func zero() { bytes.initializeMemory(as: UInt8.self, repeating: 0) }
  }

  /// Nil stands for zeros. Shared storage is never written.
  private var storage: Storage?

  /// The block's bytes, which no other card shares. They stay in place until it is copied, grown or cleared.
  mutating func address(size: Int) -> UnsafeMutableRawPointer? {
    guard size > 0 else { return nil }
    let oldSize = storage?.bytes.count ?? 0
    if !isKnownUniquelyReferenced(&storage) || size > oldSize {
      // Doubling keeps the cost of many small steps in proportion to their sum.
      let own = Storage(size: size > oldSize ? max(size, 2 * oldSize) : oldSize)
      if let storage { own.bytes.copyMemory(from: UnsafeRawBufferPointer(storage.bytes)) }
      storage = own
    }
    return storage?.bytes.baseAddress
  }

  mutating func clear() {
    if isKnownUniquelyReferenced(&storage) { storage?.zero() } else { storage = nil }
  }
}
