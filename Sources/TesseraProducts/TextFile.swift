import TesseraISO7816
import TesseraPlugins

/// A file as an editor saved it: UTF-8 or UTF-16, with or without a byte-order mark, or a legacy encoding.
package struct TextFile: Sendable {
  private enum Encoding {
    case utf8
    case utf16(isBigEndian: Bool)
    /// Read as Latin-1, which keeps every byte.
    case legacy
  }

  package let text: String
  private let encoding: Encoding
  private let hasMark: Bool

  package init(bytes: [UInt8]) {
    var text: String
    if let isBigEndian = Self.byteOrder(ofUTF16: bytes) {
      (text, encoding) = (String(utf16: bytes, isBigEndian: isBigEndian), .utf16(isBigEndian: isBigEndian))
    } else if let valid = String(validating: bytes, as: UTF8.self) {
      (text, encoding) = (valid, .utf8)
    } else {
      let mark: [UInt8] = Array("\u{FEFF}".utf8)
      let rest: ArraySlice<UInt8> = bytes.dropFirst(bytes.starts(with: mark) ? mark.count : 0)
      (text, encoding) = (String(decoding: rest.map(UInt16.init), as: UTF16.self), .legacy)
    }
    hasMark = text.unicodeScalars.first == "\u{FEFF}"
    if hasMark { text.unicodeScalars.removeFirst() }
    self.text = text
  }

  /// Reads a file of at most 32 MiB, which is far more than any card's data. `kind` is what the error calls it.
  package init(path: String, kind: String) throws(TesseraError) {
    let limit: Int = 32 << 20
    do throws(TesseraError) {
      let file: RegularFile = try RegularFile(path: path)
      guard file.size <= limit else { throw TesseraError(.invalidInput, "a \(kind) has at most \(limit >> 20) MiB") }
      self.init(bytes: try file.read(file.size))
    } catch {
      throw error.at(path)
    }
  }

  /// Whether text that starts so is big-endian. Nil if it is not UTF-16.
  package static func byteOrder(ofUTF16 bytes: [UInt8]) -> Bool? {
    guard bytes.count >= 2 else { return nil }
    if bytes.starts(with: [0xFE, 0xFF]) || (bytes[0] == 0 && bytes[1] != 0) { return true }
    return bytes.starts(with: [0xFF, 0xFE]) || (bytes[0] != 0 && bytes[1] == 0) ? false : nil
  }

  /// Whether its characters beyond ASCII are only a guess.
  package var isLegacy: Bool { if case .legacy = encoding { true } else { false } }

  /// Other text, saved as this was.
  package func bytes(for text: String) -> [UInt8] {
    let whole: String = (hasMark ? "\u{FEFF}" : "") + text
    return switch encoding {
    case .utf8: Array(whole.utf8)
    case .utf16(let isBigEndian): whole.utf16.flatMap { (isBigEndian ? $0 : $0.byteSwapped).bigEndianBytes }
    case .legacy: whole.utf16.map { UInt8(truncatingIfNeeded: $0) }
    }
  }
}

extension String {
  package init(utf16 bytes: [UInt8], isBigEndian: Bool) {
    let units: [UInt16] = stride(from: 1, to: bytes.count, by: 2).map {
      let unit: UInt16 = UInt16(bytes[$0 - 1]) << 8 | UInt16(bytes[$0])
      return isBigEndian ? unit : unit.byteSwapped
    }
    self.init(decoding: units, as: UTF16.self)
  }
}
