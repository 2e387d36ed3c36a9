extension Array where Element == UInt8 {
  /// Parses hex in either letter case.
  ///
  /// White space, colons, commas, hyphens, `0x` and Java's `(byte)` may stand between bytes, but not inside one. After
  /// `0x`, a byte may have one digit, and a list may have its language's brackets and quotes.
  public init(hex text: some StringProtocol) throws(TesseraError) {
    try self.init(hexScalars: [Unicode.Scalar](String(text).unicodeScalars))
  }

  private static var javaCast: String.UnicodeScalarView { "(byte)".unicodeScalars }

  /// Not generic, so that it is fast from any module.
  private init(hexScalars text: [Unicode.Scalar]) throws(TesseraError) {
    self = []
    reserveCapacity(text.count / 2)
    var index: Int = 0
    // In source code, a number with no 0x beside others that have it is decimal, and must not be taken for hex.
    let hasCast = text.indices.contains { text[$0] == "(" && text[$0...].starts(with: Self.javaCast) }
    let isList = text.contains { $0 == "x" || $0 == "X" } && text.contains { $0 == "," || $0.enclosesList }
    let isSourceCode = hasCast || isList
    let scalars = isList ? text.map { $0.enclosesList ? " " : $0 } : text
    while index < scalars.count {
      // A hyphen joins two bytes. Anywhere else it is a minus sign, as in a Java array that was printed in decimal.
      let isHyphen = scalars[index] == "-" && index > 0 && scalars[index - 1].properties.isASCIIHexDigit
      if scalars[index].separatesBytes, scalars[index] != "-" || isHyphen {
        index += 1
        continue
      }
      if scalars[index] == "(", scalars[index...].starts(with: Self.javaCast) {
        index += Self.javaCast.count
        continue
      }
      let hasPrefix =
        scalars[index] == "0" && index + 1 < scalars.count && (scalars[index + 1] == "x" || scalars[index + 1] == "X")
      if hasPrefix {
        index += 2
        guard index < scalars.count, !scalars[index].separatesBytes else {
          throw .invalid(.malformedHex, "the 0x at column \(index - 1) has no digits")
        }
      }
      let high: UInt8 = try scalars[index].hexDigit(column: index + 1)
      if isSourceCode, !hasPrefix, index == 0 || !scalars[index - 1].properties.isASCIIHexDigit {
        throw .invalid(.malformedHex, "the number at column \(index + 1) has no 0x, so it may be meant as decimal")
      }
      guard index + 1 < scalars.count, !scalars[index + 1].separatesBytes else {
        guard hasPrefix else {
          throw .invalid(.malformedHex, "odd number of hex digits: the one at column \(index + 1) is half a byte")
        }
        append(high)
        index += 1
        continue
      }
      append(high << 4 | (try scalars[index + 1].hexDigit(column: index + 2)))
      index += 2
    }
  }
}

extension Sequence where Element == UInt8 {
  /// The bytes in unbroken upper-case hex.
  @inlinable public var hex: String { hexDigits(of: Array(self)) }
}

@usableFromInline func hexDigits(of bytes: [UInt8]) -> String {
  var digits: [UInt8] = []
  digits.reserveCapacity(2 * bytes.count)
  for byte in bytes {
    digits.append(asciiDigit(byte >> 4))
    digits.append(asciiDigit(byte & 0x0F))
  }
  return String(decoding: digits, as: UTF8.self)
}

private func asciiDigit(_ nibble: UInt8) -> UInt8 {
  nibble < 10 ? UInt8(ascii: "0") + nibble : UInt8(ascii: "A") + nibble - 10
}

extension Unicode.Scalar {
  fileprivate var separatesBytes: Bool {
    self == ":" || self == " " || self == "," || self == "-" || (!("!"..."~" ~= self) && properties.isWhitespace)
  }

  fileprivate var enclosesList: Bool { self == "[" || self == "]" || self == "{" || self == "}" || self == "'" }

  fileprivate func hexDigit(column: Int) throws(TesseraError) -> UInt8 {
    switch self {
    case "0"..."9": return UInt8(ascii: self) - UInt8(ascii: "0")
    case "A"..."F": return UInt8(ascii: self) - UInt8(ascii: "A") + 10
    case "a"..."f": return UInt8(ascii: self) - UInt8(ascii: "a") + 10
    default: throw .invalid(.malformedHex, "'\(escaped(asASCII: true))' at column \(column) is not a hex digit")
    }
  }
}
