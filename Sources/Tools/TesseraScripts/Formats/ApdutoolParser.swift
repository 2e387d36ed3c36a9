import TesseraISO7816
import TesseraReaders
import TesseraSupport

/// Reads the scripts of the Java Card kit's apdutool. A command there is always header, Lc, data and Le, and a number
/// with no prefix is decimal.
struct ApdutoolParser {
  private enum Token: Equatable {
    case word(String)
    case quoted(String)
  }

  private var steps: [Script.Step] = []
  private var tokens: [Token] = []
  /// Where the statement in `tokens` starts.
  private var start: Int = 0
  private var commentStart: Int?
  private var isExtended: Bool = false

  static func parse(_ text: String, name: String) throws(TesseraError) -> [Script.Step] {
    var parser: ApdutoolParser = ApdutoolParser()
    for line in Lines(of: text) where !line.content.isEmpty {
      do { try parser.read(line.content, number: line.number) } catch {
        throw error.at("\(name):\(parser.tokens.isEmpty ? line.number : parser.start)")
      }
    }
    if let line = parser.commentStart { throw invalid("this comment never ends").at("\(name):\(line)") }
    guard parser.tokens.isEmpty else { throw invalid("this statement has no semicolon").at("\(name):\(parser.start)") }
    return parser.steps
  }

  private mutating func read(_ line: Substring, number: Int) throws(TesseraError) {
    var rest: Substring = line
    while true {
      if commentStart != nil {
        guard let end = rest.firstRange(of: "*/") else { return }
        (rest, commentStart) = (rest[end.upperBound...], nil)
      }
      rest = rest.drop(while: \.isWhitespace)
      guard let first = rest.first, !rest.hasPrefix("//") else { return }
      if tokens.isEmpty { start = number }
      if rest.hasPrefix("/*") {
        (rest, commentStart) = (rest.dropFirst(2), number)
      } else if first == ";" {
        if let action = try action() { steps.append(Script.Step(action, line: start)) }
        (rest, tokens) = (rest.dropFirst(), [])
      } else if first == "\"" || first == "'" {
        guard let close = rest.dropFirst().firstIndex(of: first) else { throw Self.invalid("a quote is not closed") }
        tokens.append(.quoted(String(rest[..<close].dropFirst())))
        rest = rest[close...].dropFirst()
      } else {
        guard first != "#" else {
          throw Self.invalid("# starts no comment here, and #define and #include are not supported")
        }
        let length: Int = 1 + rest.dropFirst().prefix { !$0.isWhitespace && !";/\"'".contains($0) }.count
        try rest.prefix(length).checkUTF8()
        tokens.append(.word(rest.prefix(length).lowercased()))
        rest = rest.dropFirst(length)
      }
    }
  }

  private mutating func action() throws(TesseraError) -> Action? {
    guard let first = tokens.first else { return nil }
    guard case .word(let keyword) = first, keyword.first?.isLetter == true else { return .send(try command()) }
    switch (keyword, tokens.count, tokens.last) {
    case ("powerup", 1, _): return .reset
    case ("powerdown", 1, _): return .powerOff
    case ("contacted", 1, _): return .use(.contact)
    case ("contactless", 1, _): return .use(.contactless)
    case ("echo", 2, .quoted(let text)): return .echo(text)
    case ("delay", 2, .word(let word)):
      guard let time = Int(word), (0...3_600_000).contains(time) else {
        throw Self.invalid("a delay is 0 to 3600000 ms")
      }
      return .wait(.milliseconds(time))
    case ("output", 2, .word("on")), ("output", 2, .word("off")): return nil
    case ("extended", 2, .word("on")), ("extended", 2, .word("off")):
      isExtended = tokens.last == .word("on")
      return nil
    default:
      throw Self.invalid(
        "\"\(keyword.prefix(40).printable)\" is not a statement that Tessera reads: it has commands, powerup, powerdown, "
          + "contacted, contactless, echo, delay, output and extended")
    }
  }

  /// On the wire, an Lc of zero is left out.
  private func command() throws(TesseraError) -> [UInt8] {
    let values: [UInt8] = try tokens.map(Self.bytes).flatMap { $0 }
    let width: Int = isExtended ? 2 : 1
    guard values.count >= 4 + 2 * width, let length = Int(bigEndianBytes: values[4..<4 + width]) else {
      throw Self.invalid("a command has a header, Lc, data and Le, and this one has only \(values.count) bytes")
    }
    guard values.count == 4 + 2 * width + length else {
      throw Self.invalid(
        "Lc is \(length), and \(values.count - 4 - 2 * width) bytes of data come before Le; is Le or a semicolon missing?"
      )
    }
    return values.prefix(4) + (isExtended ? [0] : []) + values.dropFirst(length == 0 ? 4 + width : 4)
  }

  private static func bytes(of token: Token) throws(TesseraError) -> [UInt8] {
    switch token {
    case .quoted(let text):
      guard text.allSatisfy({ $0.isASCII && $0 != "\\" }) else {
        throw invalid("quoted data must be ASCII, with no escapes; write its bytes as numbers")
      }
      return Array(text.utf8)
    case .word(let word):
      let (digits, radix): (Substring, Int) =
        word.hasPrefix("0x") ? (word.dropFirst(2), 16) : (word[...], word.first == "0" ? 8 : 10)
      guard digits.first?.isHexDigit == true, let byte = UInt8(digits, radix: radix) else {
        throw invalid(
          "\"\(word.prefix(40).printable)\" is not a byte: with 0x it is hex, with 0 octal, and else decimal")
      }
      return [byte]
    }
  }

  private static func invalid(_ cause: String) -> TesseraError {
    TesseraError.invalid(.malformedText, "apdutool script: " + cause)
  }
}
