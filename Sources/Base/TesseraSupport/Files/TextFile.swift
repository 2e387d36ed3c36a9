import FoundationEssentials
import TesseraISO7816

/// A file as an editor saved it: UTF-8 or UTF-16, with or without a byte-order mark, or in a legacy encoding.
///
/// Scripts and products that were saved in any of these must keep opening. Nothing else is guessed at.
package struct TextFile: Sendable {
  /// It is far more than any card's data.
  private static let sizeLimit: Int = 32 << 20

  package let text: String
  /// The first bytes, which tell the type of a file.
  private let start: [UInt8]
  /// Latin-1 stands for any legacy encoding, since it keeps every byte.
  private let encoding: String.Encoding
  /// The byte-order mark that the file starts with, if it has one.
  private let mark: [UInt8]

  package init(bytes: [UInt8]) {
    start = Array(bytes.prefix(FileType.prefixLength))
    let unicode = Self.utf16Encoding(of: bytes) ?? .utf8
    let possibleMark = Self.encode("\u{FEFF}", as: unicode)
    mark = bytes.starts(with: possibleMark) ? possibleMark : []
    let body = bytes.dropFirst(mark.count)
    if unicode != .utf8 {
      text = String(repairing: body, as: unicode)
      encoding = unicode
    } else if let valid = String(validating: body, as: UTF8.self) {
      text = valid
      encoding = .utf8
    } else {
      text = String(bytes: body, encoding: .isoLatin1) ?? ""
      encoding = .isoLatin1
    }
  }

  /// Reads a file or a pipe of at most 32 MiB. `kind` is what the error calls it, such as "script".
  package init(path: String, kind: String) throws(TesseraError) {
    let file: InputFile
    do { file = try InputFile(path: path, limit: Self.sizeLimit) } catch { throw error.at(path) }
    try self.init(file, kind: kind)
  }

  package init(_ file: borrowing InputFile, kind: String) throws(TesseraError) {
    let path = file.path
    let bytes: [UInt8]
    do { bytes = try file.read(Self.sizeLimit + 1) } catch { throw error.at(path) }
    guard bytes.count <= Self.sizeLimit else {
      throw .invalid(.overLimit, "\(path): a \(kind) has at most \(Self.sizeLimit >> 20) MiB")
    }
    self.init(bytes: bytes)
  }

  /// What the file is instead, if it is plainly no text that a user wrote.
  package var wrongType: FileType? { start.isEmpty ? nil : FileType(startingWith: start) }

  /// Whether its characters beyond ASCII are only a guess.
  package var isLegacy: Bool { encoding == .isoLatin1 }

  /// Other text, saved as this was.
  package func bytes(for text: String) -> [UInt8] { mark + Self.encode(text, as: encoding) }

  /// The kind of UTF-16 that starts with these bytes: with a mark, or with an ASCII character. Nil if it is no UTF-16.
  static func utf16Encoding(of bytes: [UInt8]) -> String.Encoding? {
    guard bytes.count >= 2 else { return nil }
    switch (bytes[0], bytes[1]) {
    case (0xFE, 0xFF), (0, 1...): return .utf16BigEndian
    case (0xFF, 0xFE), (1..., 0): return .utf16LittleEndian
    default: return nil
    }
  }

  private static func encode(_ text: String, as encoding: String.Encoding) -> [UInt8] {
    [UInt8](text.data(using: encoding, allowLossyConversion: true) ?? Data())
  }
}

extension String {
  /// Decodes UTF-16 of either byte order. Foundation would refuse the whole text for half a surrogate pair in a comment.
  init(repairing bytes: ArraySlice<UInt8>, as utf16: String.Encoding) {
    let units = stride(from: bytes.startIndex + 1, to: bytes.endIndex, by: 2).map {
      UInt16(bytes[$0 - 1]) << 8 | UInt16(bytes[$0])
    }
    self.init(decoding: utf16 == .utf16BigEndian ? units : units.map(\.byteSwapped), as: UTF16.self)
  }
}
