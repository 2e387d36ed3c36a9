import FoundationEssentials
import TesseraISO7816

/// A file of text: UTF-8, or UTF-16 if its byte-order mark says so. No encoding is guessed.
package struct TextFile: Sendable {
  /// It is far more than any card's data.
  static let sizeLimit: Int = 32 << 20
  private static let marks: [String.Encoding: [UInt8]] = [
    .utf8: [0xEF, 0xBB, 0xBF], .utf16LittleEndian: [0xFF, 0xFE], .utf16BigEndian: [0xFE, 0xFF],
  ]

  package let bytes: [UInt8]
  /// A byte that is not UTF-8 is U+FFFD here, since a script's comments may be in any encoding. See `checkUTF8`.
  package let text: String

  package init(bytes: [UInt8]) throws(TesseraError) {
    let (encoding, mark) = Self.mark(of: bytes)
    let body = bytes.dropFirst(mark.count)
    let text = encoding == .utf8 ? String(decoding: body, as: UTF8.self) : String(bytes: body, encoding: encoding)
    guard let text else { throw .invalid(.malformedText, "it has the byte-order mark of UTF-16, but is not UTF-16") }
    // The caller can say more about a file of a known type.
    guard !text.utf8.contains(0) || FileType(startingWith: bytes) != nil else {
      throw .invalid(
        .malformedText, "it has a zero byte, as UTF-16 with no byte-order mark does; save it as UTF-8 text")
    }
    self.bytes = bytes
    self.text = text
  }

  /// Reads a file or a pipe of at most 32 MiB. `kind` is what the error calls it, such as "script".
  package init(path: String, kind: String) throws(TesseraError) {
    let file: InputFile
    do { file = try InputFile(path: path, limit: Self.sizeLimit) } catch { throw error.at(path) }
    try self.init(file, kind: kind)
  }

  package init(_ file: borrowing InputFile, kind: String) throws(TesseraError) {
    self = try TesseraError.at(file.path) {
      let bytes = try file.read(Self.sizeLimit + 1)
      guard bytes.count <= Self.sizeLimit else {
        throw TesseraError.invalid(.overLimit, "a \(kind) has at most \(Self.sizeLimit >> 20) MiB")
      }
      return try TextFile(bytes: bytes)
    }
  }

  /// What the file is instead, if it is plainly no text that a user wrote.
  package var wrongType: FileType? { bytes.isEmpty ? nil : FileType(startingWith: bytes) }

  /// The file with its text changed. It keeps its encoding, and the bytes that are not UTF-8.
  package func editing(_ edit: (String) -> String) throws(TesseraError) -> TextFile {
    let (encoding, mark) = Self.mark(of: bytes)
    guard encoding == .utf8 else { return try TextFile(bytes: mark + (edit(text).data(using: encoding) ?? Data())) }
    return try TextFile(bytes: mark + edit(String(keeping: bytes.dropFirst(mark.count))).keptBytes)
  }

  /// Throws if a line has a byte that is not UTF-8. `name` is what the error calls the file.
  func checkUTF8(name: String) throws(TesseraError) {
    guard Self.mark(of: bytes).encoding == .utf8, String(validating: bytes, as: UTF8.self) == nil else { return }
    for (index, line) in text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline).enumerated() {
      do { try line.checkUTF8() } catch { throw error.at("\(name):\(index + 1)") }
    }
  }

  /// The byte-order mark that the bytes start with, which may be empty, and the encoding that it stands for.
  static func mark(of bytes: [UInt8]) -> (encoding: String.Encoding, bytes: [UInt8]) {
    marks.first { bytes.starts(with: $0.value) }.map { ($0.key, $0.value) } ?? (.utf8, [])
  }
}

extension Substring {
  /// Throws if this part of a ``TextFile`` had a byte that is not UTF-8.
  package func checkUTF8() throws(TesseraError) {
    guard let bad = unicodeScalars.firstIndex(of: "\u{FFFD}") else { return }
    let excerpt = String(unicodeScalars[...bad].suffix(20))
    throw .invalid(.malformedText, "the end of \"\(excerpt.printable)\" is not UTF-8; save the file as UTF-8")
  }
}
