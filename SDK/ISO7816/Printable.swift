extension StringProtocol {
  /// The text with control and formatting characters spelled out, so that it can neither steer a terminal nor fake a line.
  package var printable: String {
    var result: String = ""
    for scalar in unicodeScalars {
      if " "..."~" ~= scalar || scalar.isPartOfSpelling {
        result.unicodeScalars.append(scalar)
        continue
      }
      if let byte = scalar.standsForByte {
        result += "\\x" + [byte].hex
        continue
      }
      switch scalar.properties.generalCategory {
      case .control, .format, .lineSeparator, .paragraphSeparator: result += scalar.escaped(asASCII: true)
      default: result.unicodeScalars.append(scalar)
      }
    }
    return result
  }
}

extension Unicode.Scalar {
  /// The joiners and marks of direction that ordinary words need, as in Persian, Sinhala, Mongolian and Hebrew.
  fileprivate var isPartOfSpelling: Bool { (0x200C...0x200F).contains(value) || value == 0x061C || value == 0x180E }
}

/// A file's name may be any bytes, and a string holds only Unicode. So these private-use scalars stand for raw bytes.
extension Unicode.Scalar {
  private static var firstForByte: UInt32 { 0x10_FE00 }

  /// ASCII stands for itself.
  package init(standingFor byte: UInt8) {
    self = byte < 0x80 ? Self(byte) : Self(Self.firstForByte + UInt32(byte)) ?? "?"
  }

  package var standsForByte: UInt8? {
    (Self.firstForByte + 0x80...Self.firstForByte + 0xFF).contains(value) ? UInt8(value - Self.firstForByte) : nil
  }
}
