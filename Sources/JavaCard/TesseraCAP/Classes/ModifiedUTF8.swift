/// The encoding of names in class files, export files and the Debug component (The Java Virtual Machine Specification, 4.4.7).
///
/// It is UTF-8, except that it encodes each half of a surrogate pair by itself, and a zero in two bytes.
extension String {
  package init(modifiedUTF8 bytes: some Collection<UInt8>) {
    if let plain = String(validating: bytes, as: UTF8.self) {
      self = plain
      return
    }
    var units: [UInt16] = []
    for byte in bytes {
      switch byte {
      case 0x80..<0xC0 where !units.isEmpty: units[units.count - 1] = units[units.count - 1] << 6 | UInt16(byte & 0x3F)
      case 0xC0..<0xF0: units.append(UInt16(byte & 0x1F))
      default: units.append(UInt16(byte))
      }
    }
    self.init(decoding: units, as: UTF16.self)
  }

  package var modifiedUTF8: [UInt8] {
    utf16.flatMap { unit -> [UInt8] in
      func continuation(_ bits: UInt16) -> UInt8 { 0x80 | UInt8(bits & 0x3F) }
      return switch unit {
      case 1..<0x80: [UInt8(unit)]
      case ..<0x800: [0xC0 | UInt8(unit >> 6), continuation(unit)]
      default: [0xE0 | UInt8(unit >> 12), continuation(unit >> 6), continuation(unit)]
      }
    }
  }
}
