import TesseraCrypto
import TesseraISO7816

/// SplitMix64, started from the card's own kind of stream. It is for choosing commands, which need no more.
struct SweepRandom: RandomNumberGenerator {
  private var state: UInt64

  init(seed: UInt64, name: [UInt8]) {
    var stream: RandomStream = RandomStream(seed: seed, name: Array("check".utf8) + name.suffix(8))
    state = UInt64(bigEndianBytes: stream.next(8)) ?? seed
  }

  mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    var mixed: UInt64 = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    mixed = (mixed ^ mixed >> 27) &* 0x94D0_49BB_1331_11EB
    return mixed ^ mixed >> 31
  }

  mutating func bytes(_ count: Int) -> [UInt8] { (0..<count).map { _ in UInt8(truncatingIfNeeded: next()) } }

  mutating func likelyByte() -> UInt8 {
    ([0, 1, 2, 0x7F, 0x80, 0x81, 0xFF] + bytes(3)).randomElement(using: &self) ?? 0
  }
}
