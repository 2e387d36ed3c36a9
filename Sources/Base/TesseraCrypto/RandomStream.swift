import TesseraISO7816

/// The seeded generator: SHA-256 in counter mode. What it gives for a seed never changes between releases.
///
/// Block i of a stream is SHA-256(seed, epoch, i, name), where the three numbers are 8 bytes each, big-endian.
package struct RandomStream: Sendable {
  private let prefix: [UInt8]
  private let name: [UInt8]
  /// How many bytes have been drawn.
  package private(set) var position: UInt64

  package init(seed: UInt64, epoch: UInt64 = 0, name: [UInt8], position: UInt64 = 0) {
    prefix = seed.bigEndianBytes + epoch.bigEndianBytes
    self.name = name
    self.position = position
  }

  package mutating func next(_ count: Int) -> [UInt8] {
    var bytes: [UInt8] = []
    while bytes.count < count {
      let (index, used): (UInt64, UInt64) = (position + UInt64(bytes.count)).quotientAndRemainder(dividingBy: 32)
      let block: [UInt8] = HashState.sha256.hash(prefix + index.bigEndianBytes + name)
      bytes += block.dropFirst(Int(used)).prefix(count - bytes.count)
    }
    position += UInt64(bytes.count)
    return bytes
  }
}
