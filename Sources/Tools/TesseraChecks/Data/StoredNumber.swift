import TesseraISO7816
import TesseraRuntime

/// Bytes of persistent memory that a command raises or lowers. Its values have no sign.
struct StoredNumber: Hashable {
  let start: StoredBytes.Address
  var width: Int = 1
  var isBigEndian: Bool = true
  /// Java Card keeps a field of one byte in two, of which the first repeats the sign.
  var hasSignByte: Bool = false

  var modulus: Int { 1 << (8 * width) }
  /// The first value that is negative if it has a sign.
  var half: Int { modulus / 2 }
  var places: [StoredBytes.Address] { (hasSignByte ? -1..<width : 0..<width).map(start.advanced) }

  /// The numbers that have one more byte above this one's.
  var widened: [StoredNumber] {
    let big = StoredNumber(start: start.advanced(by: -1), width: width + 1)
    let little = StoredNumber(start: start, width: width + 1, isBigEndian: false)
    return width == 1 ? [big, little] : [isBigEndian ? big : little]
  }

  func wrapped(_ value: Int) -> Int { value & (modulus - 1) }

  func signed(_ value: Int) -> Int { wrapped(value + half) - half }

  /// Nil if the card lacks any of its bytes.
  func value(in memory: StoredBytes) -> Int? {
    let bytes = places.suffix(width).compactMap { $0.offset < 0 ? nil : memory[$0] }
    return bytes.count < width ? nil : (isBigEndian ? bytes : bytes.reversed()).reduce(0) { $0 << 8 | Int($1) }
  }

  /// Changes it behind the applet's back.
  func place(_ value: Int, on card: SecureElement, of aid: AID) {
    let bytes = Array(signed(value).bigEndianBytes.suffix(places.count))
    guard let index = card.read({ $0.registry.index(of: aid) }) else { return }
    card.overwrite(isBigEndian ? bytes : bytes.reversed(), at: places[0].offset, ofRecord: start.record, of: index)
  }
}
