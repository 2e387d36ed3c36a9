/// The lines of a text, one at a time, so that a file of blank lines costs no memory.
struct Lines: Sequence, IteratorProtocol {
  struct Line {
    /// Counting from 1.
    let number: Int
    let content: Substring
    /// LF, CR, both, or nothing for the last line.
    let end: Substring
  }

  private let text: String
  private var start: String.Index
  private var number: Int = 0

  init(of text: String) {
    self.text = text
    start = text.startIndex
  }

  mutating func next() -> Line? {
    let bytes = text.utf8
    guard start < bytes.endIndex else { return nil }
    var stop = start
    while stop < bytes.endIndex, bytes[stop] != 0x0A, bytes[stop] != 0x0D { bytes.formIndex(after: &stop) }
    var next = stop
    if next < bytes.endIndex, bytes[next] == 0x0D { bytes.formIndex(after: &next) }
    if next < bytes.endIndex, bytes[next] == 0x0A { bytes.formIndex(after: &next) }
    defer { start = next }
    number += 1
    return Line(number: number, content: text[start..<stop], end: text[stop..<next])
  }
}

extension Substring {
  var words: [Substring] { split(whereSeparator: \.isWhitespace) }

  /// It goes by scalars, since a comment in a legacy encoding may start with what looks like an accent on the `#`.
  var beforeComment: Substring { Substring(unicodeScalars.prefix { $0 != "#" }) }

  var trimmed: Substring {
    guard let last = lastIndex(where: { !$0.isWhitespace }) else { return prefix(0) }
    return self[...last].drop(while: \.isWhitespace)
  }

  /// Whether it is blank or a comment of ours. This is the quick test, which knows only ASCII's spaces.
  var isPlainlyEmpty: Bool { utf8.first { $0 != 0x20 && $0 != 0x09 }.map { $0 == UInt8(ascii: "#") } ?? true }
}
