internal import CTesseraLoader
import TesseraISO7816
import TesseraRuntime

/// The type of a hook's argument or value, and how one is packed, with its low byte first; see `hooks.h`.
package enum HookType: Hashable, Sendable, CustomStringConvertible {
  case integer(width: Int, isSigned: Bool)
  case bool
  case bytes

  static let all: [HookType] =
    [false, true].flatMap { isSigned in [1, 2, 4, 8].map { .integer(width: $0, isSigned: isSigned) } } + [
      .bool, .bytes,
    ]

  init?(name: Substring) {
    guard let type = Self.all.first(where: { $0.description == name }) else { return nil }
    self = type
  }

  package var description: String {
    switch self {
    case .integer(let width, let isSigned): (isSigned ? "i" : "u") + "\(8 * width)"
    case .bool: "bool"
    case .bytes: "bytes"
    }
  }

  var kind: Int {
    switch self {
    case .integer(let width, let isSigned): width + (isSigned ? tessera_kind_signed : 0)
    case .bool: 1
    case .bytes: tessera_kind_bytes
    }
  }

  /// A value as people type it: a number in decimal or with 0x, `true` or `false`, or hex, of which `""` is none.
  package func value(from text: String) throws(TesseraError) -> HookValue {
    switch self {
    case .bytes: return HookValue(text == "\"\"" ? [] : try [UInt8](hex: text))
    case .bool:
      guard let flag = Bool(text.lowercased()) else { throw mismatch("\"\(text.printable)\"") }
      return HookValue(flag)
    case .integer:
      let sign: Substring = text.prefix(text.first == "-" ? 1 : 0)
      let digits: Substring = text.dropFirst(sign.count)
      guard
        let number = digits.lowercased().hasPrefix("0x") ? Int128(sign + digits.dropFirst(2), radix: 16) : Int128(text)
      else {
        throw mismatch("\"\(text.printable)\"")
      }
      return HookValue(number)
    }
  }

  func pack(_ value: HookValue) throws(TesseraError) -> [UInt8] {
    switch (self, value.content) {
    case (.integer(let width, _), .integer(let number)) where range?.contains(number) == true:
      return number.bigEndianBytes.suffix(width).reversed()
    case (.bool, .bool(let flag)): return [flag ? 1 : 0]
    case (.bytes, .bytes(let bytes)) where bytes.count <= Self.bytesLimit:
      return rawBytes(of: UInt32(bytes.count)) + bytes
    case (_, .bytes(let bytes)): throw mismatch("\(bytes.count) bytes")
    default: throw mismatch(value == .nothing ? "nothing" : value.description)
    }
  }

  /// Nil if the bytes are not one of this type.
  func unpack(_ bytes: [UInt8]) -> HookValue? {
    switch self {
    case .bytes: return HookValue(bytes)
    case .bool: return bytes.count == 1 ? HookValue(bytes[0] != 0) : nil
    case .integer(let width, _):
      guard bytes.count == width, let number = Int128(bigEndianBytes: Array(bytes.reversed())) else { return nil }
      return HookValue(range?.contains(number) == true ? number : number - 1 << (8 * width))
    }
  }

  private static let bytesLimit: Int = 65_536

  private var range: ClosedRange<Int128>? {
    guard case .integer(let width, let isSigned) = self else { return nil }
    let count: Int128 = 1 << (8 * width)
    return isSigned ? -count / 2...count / 2 - 1 : 0...count - 1
  }

  private func mismatch(_ found: String) -> TesseraError {
    let expected: String =
      range.map { "a number from \($0.lowerBound) to \($0.upperBound)" }
      ?? (self == .bool ? "true or false" : "up to \(Self.bytesLimit) bytes")
    return TesseraError.invalid(.wrongArguments, "expected \(expected), found \(found)")
  }
}
