import FoundationEssentials
import Glibc
import TesseraISO7816

/// Reads standard input a line at a time, as soon as each line is there.
package struct LineReader {
  /// The longest command, written with `0x` and a space for every byte, is a third of this.
  private static let lengthLimit: Int = 1 << 20
  private static let (lineFeed, carriageReturn): (UInt8, UInt8) = (0x0A, 0x0D)

  private var unread: ArraySlice<UInt8> = []
  private var number: Int = 0
  /// A line may end in LF, CR or both. After a CR, waiting to see what follows would hold the answer back.
  private var followsReturn: Bool = false
  private var isStart: Bool = true
  /// Nil unless the input is UTF-16.
  private var utf16: String.Encoding?
  private var oddByte: [UInt8] = []

  package init() {}

  /// Where the last line was, for an error.
  package var place: String { "standard input, line \(number)" }

  /// The next line without its end, or nil if there are no more. The last line needs no newline.
  package mutating func next() throws(TesseraError) -> String? {
    number += 1
    var line: [UInt8] = []
    while try fill() {
      if followsReturn, unread.first == Self.lineFeed { unread = unread.dropFirst() }
      let piece: ArraySlice<UInt8> = unread.prefix { $0 != Self.lineFeed && $0 != Self.carriageReturn }
      let isWhole: Bool = piece.count < unread.count
      followsReturn = unread.dropFirst(piece.count).first == Self.carriageReturn
      line += piece
      unread = unread.dropFirst(piece.count + 1)
      guard line.count <= Self.lengthLimit else {
        throw TesseraError.invalid(.overLimit, "a line has at most \(Self.lengthLimit) bytes").at(place)
      }
      if isWhole { return decode(line) }
    }
    return line.isEmpty ? nil : decode(line)
  }

  private func decode(_ line: [UInt8]) -> String { TextFile(bytes: line).text }

  /// UTF-16 becomes UTF-8. Only a comment can hold half of a surrogate pair, so it does not matter what that becomes.
  private mutating func transcoded(_ bytes: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    if isStart { utf16 = TextFile.utf16Encoding(of: Array(bytes.prefix(2))) }
    isStart = false
    guard let utf16 else { return bytes }
    let whole: [UInt8] = oddByte + bytes
    oddByte = whole.suffix(whole.count % 2)
    return ArraySlice(String(repairing: whole[...], as: utf16).utf8)
  }

  /// Returns whether there is anything left to read.
  private mutating func fill() throws(TesseraError) -> Bool {
    while unread.isEmpty {
      var buffer: [UInt8] = [UInt8](repeating: 0, count: 4096)
      let count: Int = read(STDIN_FILENO, &buffer, buffer.count)
      if count == 0 { return false }
      guard count > 0 || errno == EINTR else {
        throw .system(SystemError(), "cannot read standard input", code: .unreadableFile)
      }
      if count > 0 { unread = transcoded(buffer.prefix(count)) }
    }
    return true
  }
}
