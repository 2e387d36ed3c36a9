import TesseraCrypto
import TesseraISO7816

/// SplitMix64, started from the card's own kind of stream. It is for choosing commands, which need no more.
struct SearchRandom: RandomNumberGenerator {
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

  /// From 0 to one less than `bound`, which is at least 1.
  mutating func number(below bound: Int) -> Int { Int(next() % UInt64(bound)) }

  mutating func isOne(in count: Int) -> Bool { number(below: count) == 0 }

  mutating func pick<Element>(_ elements: [Element]) -> Element? {
    elements.isEmpty ? nil : elements[number(below: elements.count)]
  }
}
