import TesseraISO7816

/// A value in a JSON file, whose keys may be in any letter case.
///
/// Its accessors throw errors that name the file, the line and the path to the value.
package struct JSONField {
  /// More than a card has room for records.
  private static let listLimit: Int = 2_000_000

  private let value: JSONValue
  private let source: JSONSource
  private let path: String
  /// What every string in it goes through when it is read.
  package var expand: ((String) throws(TesseraError) -> String)?
}

extension JSONField {
  /// - Parameters:
  ///   - file: The JSON.
  ///   - name: What errors call the file.
  ///   - code: The code of those errors.
  package init(parsing file: TextFile, name: String, failingWith code: TesseraError.Code) throws(TesseraError) {
    let source = JSONSource(name: name, code: code)
    if let type = file.wrongType { throw source.error("it is not JSON: \(type.rawValue)").at(name) }
    do { try file.checkUTF8(name: name) } catch { throw source.error(error.reason) }
    self.init(value: try JSONParser.parse(file.text, from: source), source: source, path: "")
  }

  package var place: String { "\(source.name):\(value.line)" + (path.isEmpty ? "" : ": \(path)") }

  package func error(_ cause: String) -> TesseraError { source.error(cause).at(place) }

  package func optional(_ key: String) throws(TesseraError) -> JSONField? {
    try members().first { $0.key.lowercased() == key.lowercased() }.map { member($0.key, $0.value) }
  }

  package func required(_ key: String) throws(TesseraError) -> JSONField {
    if let field = try optional(key) { return field }
    let similar: String? = key.nearest(among: try members().map(\.key))
    throw error("\"\(key)\" is missing" + (similar.map { "; is \"\($0.printable)\" meant to be it?" } ?? ""))
  }

  /// Refuses other keys. Every object may have a "comment", since JSON has no other kind.
  package func allowKeys(_ keys: String...) throws(TesseraError) { try allowKeys(keys) }

  package func allowKeys(_ keys: [String]) throws(TesseraError) {
    let known: [String] = keys.map { $0.lowercased() } + ["comment"]
    guard let unknown = try members().first(where: { !known.contains($0.key.lowercased()) }) else { return }
    throw member(unknown.key, unknown.value).error(
      "unknown key; " + Self.advice(for: unknown.key, known: keys + ["comment"]))
  }

  package func elements(allowingNone: Bool = true) throws(TesseraError) -> [JSONField] {
    guard case .array(let elements) = value.content else { throw mismatch("a list") }
    guard allowingNone || !elements.isEmpty else { throw error("the list is empty") }
    guard elements.count <= Self.listLimit else { throw error("a list has at most \(Self.listLimit) entries") }
    return elements.enumerated().map { JSONField(value: $1, source: source, path: "\(path)[\($0)]", expand: expand) }
  }

  /// An object's keys and values, without its comment.
  package func entries() throws(TesseraError) -> [(key: String, value: JSONField)] {
    try members().filter { $0.key.lowercased() != "comment" }.map { ($0.key, member($0.key, $0.value)) }
  }

  package func flag() throws(TesseraError) -> Bool {
    guard case .literal(let text) = value.content, let flag = Bool(text) else { throw mismatch("true or false") }
    return flag
  }

  package func string() throws(TesseraError) -> String {
    guard case .string(let text) = value.content else { throw mismatch("a string") }
    do { return try expand?(text) ?? text } catch { throw self.error(error.reason) }
  }

  /// Nil for `null`.
  package var unlessNull: JSONField? { if case .literal("null") = value.content { nil } else { self } }

  /// A string's content, or a number or a truth value as it is written.
  package func word() throws(TesseraError) -> String {
    if case .literal(let text) = value.content { text } else { try string() }
  }

  /// A string that is fit to be shown.
  package func name() throws(TesseraError) -> String {
    let text: String = try string()
    guard !text.isEmpty else { throw error("it is empty") }
    guard text == text.printable else { throw error("\"\(text.printable)\" has a control character") }
    return text
  }

  package func integer(in range: ClosedRange<Int>) throws(TesseraError) -> Int {
    guard case .literal(let text) = value.content, let number = Int(text), range.contains(number) else {
      throw mismatch(
        "a whole number from \(range.lowerBound)" + (range.upperBound == .max ? "" : " to \(range.upperBound)"))
    }
    return number
  }

  /// The position of the string among `names`, in any letter case.
  package func choice(among names: [String]) throws(TesseraError) -> Int {
    let text: String = try string()
    guard let position = names.firstIndex(where: { $0.lowercased() == text.lowercased() }) else {
      throw error("unknown value \"\(text.printable)\"; " + Self.advice(for: text, known: names))
    }
    return position
  }

  /// Hex in a string, or in a list of strings that are joined.
  package func bytes(limit: Int) throws(TesseraError) -> [UInt8] {
    var parts: [JSONField] = [self]
    if case .array = value.content { parts = try elements() }
    var bytes: [UInt8] = []
    for part in parts {
      let text: String = try part.string()
      do { bytes += try [UInt8](hex: text) } catch { throw part.error(error.reason) }
    }
    guard bytes.count <= limit else { throw error("it has \(bytes.count) bytes, and at most \(limit) fit") }
    return bytes
  }

  private func members() throws(TesseraError) -> [(key: String, value: JSONValue)] {
    guard case .object(let members) = value.content else { throw mismatch("an object") }
    return members
  }

  private func member(_ key: String, _ value: JSONValue) -> JSONField {
    let place = path.isEmpty ? key.printable : "\(path).\(key.printable)"
    return JSONField(value: value, source: source, path: place, expand: expand)
  }

  private func mismatch(_ expected: String) -> TesseraError {
    switch value.content {
    case .object: error("expected \(expected), found an object")
    case .array: error("expected \(expected), found a list")
    case .string: error("expected \(expected), found a string")
    case .literal(let text): error("expected \(expected), found \(text)")
    }
  }

  private static func advice(for word: String, known: [String]) -> String {
    word.nearest(among: known).map { "did you mean \"\($0)\"?" } ?? "expected one of \(known.joined(separator: ", "))"
  }
}
