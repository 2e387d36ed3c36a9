import TesseraISO7816

/// A JSON value, and the line on which it starts.
struct JSONValue {
  enum Content {
    case object([(key: String, value: JSONValue)])
    case array([JSONValue])
    case string(String)
    /// A number, `true`, `false` or `null`, as written.
    case literal(String)
  }

  let content: Content
  let line: Int
}

/// Where JSON comes from, for the errors in it.
struct JSONSource {
  let name: String
  let code: TesseraError.Code

  func error(_ cause: String) -> TesseraError { TesseraError(code, cause, detail: .malformedText) }
}

/// Parses RFC 8259 JSON. Foundation's decoder cannot say on which line a value stands, and lets a repeated key pass.
struct JSONParser {
  private static let depthLimit: Int = 32
  private static let escapes: [Unicode.Scalar: Unicode.Scalar] = [
    "\"": "\"", "\\": "\\", "/": "/", "b": "\u{8}", "f": "\u{C}", "n": "\n", "r": "\r", "t": "\t",
  ]

  private let source: JSONSource
  private let scalars: String.UnicodeScalarView
  private var position: String.Index
  /// The scalar at `position`, or nil at the end.
  private var current: Unicode.Scalar?
  private var line: Int = 1
  private var column: Int = 1

  private var rest: Substring.UnicodeScalarView { scalars[position...] }

  private init(_ text: String, source: JSONSource) {
    self.source = source
    scalars = text.unicodeScalars
    position = scalars.startIndex
    current = scalars.first
  }

  static func parse(_ text: String, from source: JSONSource) throws(TesseraError) -> JSONValue {
    var parser: JSONParser = JSONParser(text, source: source)
    let value: JSONValue = try parser.value(depth: 1)
    parser.skipSpace()
    guard parser.current == nil else { throw parser.unexpected("the end of the file") }
    return value
  }

  private mutating func value(depth: Int) throws(TesseraError) -> JSONValue {
    skipSpace()
    guard depth <= Self.depthLimit else { throw error("the values are nested more than \(Self.depthLimit) deep") }
    let start: Int = line
    switch current {
    case "{": return JSONValue(content: .object(try members(depth: depth)), line: start)
    case "[": return JSONValue(content: .array(try elements(depth: depth)), line: start)
    case "\"": return JSONValue(content: .string(try string()), line: start)
    default: return JSONValue(content: .literal(try literal()), line: start)
    }
  }

  private mutating func members(depth: Int) throws(TesseraError) -> [(key: String, value: JSONValue)] {
    var members: [(key: String, value: JSONValue)] = []
    var keys: Set<String> = []
    try list(closedBy: "}") { parser throws(TesseraError) in
      guard parser.current == "\"" else { throw parser.unexpected("a key in double quotes") }
      let key: String = try parser.string()
      guard keys.insert(key.lowercased()).inserted else {
        throw parser.error("the key \"\(key.printable)\" appears twice")
      }
      guard parser.take(":") else { throw parser.unexpected("':'") }
      members.append((key, try parser.value(depth: depth + 1)))
    }
    return members
  }

  private mutating func elements(depth: Int) throws(TesseraError) -> [JSONValue] {
    var elements: [JSONValue] = []
    try list(closedBy: "]") { parser throws(TesseraError) in elements.append(try parser.value(depth: depth + 1)) }
    return elements
  }

  private mutating func list(closedBy close: Unicode.Scalar, item: (inout JSONParser) throws(TesseraError) -> Void)
    throws(TesseraError)
  {
    advance()
    if take(close) { return }
    repeat {
      skipSpace()
      guard current != close else { throw error("JSON allows no comma before '\(close)'") }
      try item(&self)
    } while take(",")
    guard take(close) else { throw unexpected("',' or '\(close)'") }
  }

  private mutating func string() throws(TesseraError) -> String {
    advance()
    // UTF-16, since an escape may be half of a surrogate pair.
    var units: [UInt16] = []
    while current != "\"" {
      guard let scalar = current, scalar >= " " else { throw unexpected("the closing '\"'") }
      advance()
      if scalar == "\\" { units.append(try escape()) } else { units += scalar.utf16 }
    }
    advance()
    return String(decoding: units, as: UTF16.self)
  }

  private mutating func escape() throws(TesseraError) -> UInt16 {
    if let scalar = current.flatMap({ Self.escapes[$0] }) {
      advance()
      return UInt16(scalar.value)
    }
    let digits: Substring.UnicodeScalarView = rest.dropFirst().prefix(4)
    guard current == "u", digits.count == 4, digits.allSatisfy(\.properties.isASCIIHexDigit),
      let unit = UInt16(String(digits), radix: 16)
    else { throw unexpected("an escape such as \\\\ or \\u00E9") }
    for _ in 0..<5 { advance() }
    return unit
  }

  /// Numbers are checked where they are used, since a product has only whole ones.
  private mutating func literal() throws(TesseraError) -> String {
    let word = String(rest.prefix(while: \.canBeInLiteral).prefix(64))
    let isNumber = current.map { $0 == "-" || "0"..."9" ~= $0 } == true
    guard isNumber || ["true", "false", "null"].contains(word) else { throw unexpected("a value") }
    for _ in word.utf8 { advance() }
    return word
  }

  private mutating func take(_ scalar: Unicode.Scalar) -> Bool {
    skipSpace()
    guard current == scalar else { return false }
    advance()
    return true
  }

  /// Any Unicode space counts, such as the non-breaking ones that come with text pasted from a document.
  private mutating func skipSpace() {
    while let scalar = current, scalar == " " || (!("!"..."~" ~= scalar) && scalar.properties.isWhitespace) {
      advance()
    }
  }

  private mutating func advance() {
    guard let scalar = current else { return }
    scalars.formIndex(after: &position)
    current = position < scalars.endIndex ? scalars[position] : nil
    let endsLine: Bool = scalar == "\n" || (scalar == "\r" && current != "\n")
    (line, column) = endsLine ? (line + 1, 1) : (line, column + 1)
  }

  private func unexpected(_ expected: String) -> TesseraError {
    error("expected \(expected), found \(current.map { "'\(String($0).printable)'" } ?? "the end of the file")")
  }

  private func error(_ cause: String) -> TesseraError {
    source.error(cause).at("\(source.name):\(line):\(column)")
  }
}

extension Unicode.Scalar {
  fileprivate var canBeInLiteral: Bool {
    switch self {
    case "0"..."9", "a"..."z", "A"..."Z", "+", "-", ".": true
    default: false
    }
  }
}
