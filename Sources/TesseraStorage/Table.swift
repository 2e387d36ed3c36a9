import TesseraCrypto
import TesseraISO7816

/// A table of an image. SQLite notices damage to its own structure but not to values, so each row ends in a checksum.
struct Table: Sendable {
  let name: String
  /// The statement that makes it, as `sqlite_schema` keeps it.
  let definition: String
  private let key: String
  private let insertion: String

  init(_ name: String, key: String, columns: [String]) {
    (self.name, self.key) = (name, key)
    let all: [String] = columns + ["checksum BLOB"]
    definition = "CREATE TABLE \(name) (\(all.joined(separator: ", ")), PRIMARY KEY (\(key))) WITHOUT ROWID"
    insertion = "REPLACE INTO \(name) VALUES (\(all.map { _ in "?" }.joined(separator: ", ")))"
  }

  func put(_ values: [Database.Value], in database: Database) throws(TesseraError) {
    try database.run(insertion, values + [Self.checksum(of: values[...])])
  }

  /// In the order of the key.
  func forEachRow(in database: Database, _ body: (inout Row) throws(TesseraError) -> Void) throws(TesseraError) {
    try database.run("SELECT * FROM \(name) ORDER BY \(key)") { values throws(TesseraError) in
      guard try values.last == Self.checksum(of: values.dropLast()) else {
        throw .corrupt("a row of \(name) fails its checksum")
      }
      var row: Row = Row(rest: values[...])
      do throws(TesseraError) { try body(&row) } catch { throw .corrupt("in \(name), \(error.reason)") }
    }
  }

  /// The first 8 bytes of the SHA-256 of the values, each as a data object whose tag is its type.
  private static func checksum(of values: ArraySlice<Database.Value>) throws(TesseraError) -> Database.Value {
    var message: [UInt8] = []
    for value in values {
      switch value {
      case .null: message += TLV(0x05, []).bytes
      case .integer(let number): message += TLV(0x02, number.bigEndianBytes).bytes
      case .text(let text): message += TLV(0x0C, Array(text.utf8)).bytes
      case .blob(let bytes): message += TLV(0x04, bytes).bytes
      }
    }
    return .blob(Array(try HashFunction.sha256.hash(message).prefix(8)))
  }
}

/// Reads a row's columns in order. Anyone can compute a checksum, so each value is checked as outside data.
struct Row {
  fileprivate var rest: ArraySlice<Database.Value>

  mutating func integer<Number: FixedWidthInteger>() throws(TesseraError) -> Number {
    guard case .integer(let number) = rest.popFirst(), let value = Number(exactly: number) else {
      throw Self.wrong("number")
    }
    return value
  }

  mutating func flag() throws(TesseraError) -> Bool { try integer() as UInt8 != 0 }

  mutating func text() throws(TesseraError) -> String {
    guard case .text(let text) = rest.popFirst(), text == text.printable else { throw Self.wrong("name") }
    return text
  }

  /// A path, which may hold any character.
  mutating func path() throws(TesseraError) -> String {
    guard case .text(let text) = rest.popFirst() else { throw Self.wrong("path") }
    return text
  }

  mutating func bytes() throws(TesseraError) -> [UInt8] {
    guard case .blob(let bytes) = rest.popFirst() else { throw Self.wrong("byte string") }
    return bytes
  }

  mutating func aid() throws(TesseraError) -> AID { try AID(bytes: bytes()) }

  mutating func optional<Value>(_ read: (inout Row) throws(TesseraError) -> Value) throws(TesseraError) -> Value? {
    guard rest.first == .null else { return try read(&self) }
    rest.removeFirst()
    return nil
  }

  static func wrong(_ what: String) -> TesseraError { TesseraError(.corruptImage, "a \(what) is not valid") }
}

extension Database.Value {
  init(_ number: (some FixedWidthInteger)?) { self = number.map { .integer(Int64(truncatingIfNeeded: $0)) } ?? .null }
  init(_ flag: Bool) { self = .integer(flag ? 1 : 0) }
  init(_ bytes: [UInt8]?) { self = bytes.map(Self.blob) ?? .null }
  init(_ aid: AID?) { self.init(aid?.bytes) }
}
