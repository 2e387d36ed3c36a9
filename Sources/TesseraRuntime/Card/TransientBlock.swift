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

  /// The block's bytes, which no other card shares. They stay in place until the block is copied or cleared.
  mutating func address(size: Int) -> UnsafeMutableRawPointer? {
    guard size > 0 else { return nil }
    if !isKnownUniquelyReferenced(&storage) {
      let own: Storage = Storage(size: size)
      if let storage { own.bytes.copyMemory(from: UnsafeRawBufferPointer(storage.bytes)) }
      storage = own
    }
    return storage?.bytes.baseAddress
  }

  mutating func clear() {
    if isKnownUniquelyReferenced(&storage) { storage?.zero() } else { storage = nil }
  }
}
