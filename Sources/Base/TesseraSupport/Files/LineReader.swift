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
      if isWhole { return try decode(line) }
    }
    return line.isEmpty ? nil : try decode(line)
  }

  private func decode(_ bytes: [UInt8]) throws(TesseraError) -> String {
    do { return try TextFile(bytes: bytes).text } catch { throw error.at(place) }
  }

  /// Returns whether there is anything left to read.
  private mutating func fill() throws(TesseraError) -> Bool {
    guard unread.isEmpty else { return true }
    var bytes = try readSome()
    // UTF-16 is a saved file and no dialogue, so it is read whole.
    if exchange(&isStart, with: false), TextFile.mark(of: bytes).encoding != .utf8 {
      while case let more = try readSome(), !more.isEmpty {
        bytes += more
        guard bytes.count <= TextFile.sizeLimit else {
          throw .invalid(.overLimit, "UTF-16 on standard input has at most \(TextFile.sizeLimit >> 20) MiB")
        }
      }
      bytes = Array(try decode(bytes).utf8)
    }
    unread = bytes[...]
    return !unread.isEmpty
  }

  /// Nothing means the end.
  private func readSome() throws(TesseraError) -> [UInt8] {
    var buffer = [UInt8](repeating: 0, count: 4096)
    while true {
      let count = read(STDIN_FILENO, &buffer, buffer.count)
      if count >= 0 { return Array(buffer.prefix(count)) }
      guard errno == EINTR else { throw .system(SystemError(), "cannot read standard input", code: .unreadableFile) }
    }
  }
}
