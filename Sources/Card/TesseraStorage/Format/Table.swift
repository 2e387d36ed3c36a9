import TesseraCrypto
import TesseraISO7816
import TesseraRuntime

/// A row's checksum, or the sum of many. It tells damage from data, and is no defence against forgery.
typealias Checksum = UInt128

/// A table of an image. SQLite notices damage to its own structure but not to values, so each row ends in a checksum.
struct Table: Sendable {
  let name: String
  /// The statement that makes it, as `sqlite_schema` keeps it.
  let definition: String
  /// How many of its first columns are its key.
  let keyLength: Int
  private let format: UInt32
  private let keyNames: String
  private let insertion: String
  private let lookUp: String
  private let deletion: String

  /// Each column is a name and a type.
  init(_ name: String, format: UInt32 = ImageFormat.version, key: [String], columns: [String]) {
    let all = key + columns + ["checksum BLOB"]
    let names = key.map { $0.prefix { $0 != " " } }
    let condition = names.map { "\($0) = ?" }.joined(separator: " AND ")
    self.name = name
    self.format = format
    keyLength = key.count
    keyNames = names.joined(separator: ", ")
    definition = "CREATE TABLE \(name) (\(all.joined(separator: ", ")), PRIMARY KEY (\(keyNames))) WITHOUT ROWID"
    insertion = "REPLACE INTO \(name) VALUES (\(all.map { _ in "?" }.joined(separator: ", ")))"
    lookUp = "SELECT checksum FROM \(name) WHERE \(condition)"
    deletion = "DELETE FROM \(name) WHERE \(condition)"
  }

  /// Adds or replaces a row, and returns its checksum.
  @discardableResult func put(_ values: [Database.Value], in database: Database) throws(TesseraError) -> Checksum {
    let checksum = try checksum(of: values[...])
    try database.run(insertion, values + [.blob(checksum)])
    return Checksum(bigEndianBytes: checksum) ?? 0
  }

  func delete(key: [Database.Value], in database: Database) throws(TesseraError) { try database.run(deletion, key) }

  /// The checksum of the row that has that key now, or 0 if there is none.
  func savedChecksum(key: [Database.Value], in database: Database) throws(TesseraError) -> Checksum {
    guard case .blob(let bytes) = try database.list(lookUp, key).first else { return 0 }
    return Checksum(bigEndianBytes: bytes) ?? 0
  }

  /// Checks each row and gives it to `body`, in the order of the key. Returns the sum of their checksums.
  func forEachRow(in database: Database, _ body: (inout Row) throws(TesseraError) -> Void) throws(TesseraError)
    -> Checksum
  {
    var sum: Checksum = 0
    try database.run("SELECT * FROM \(name) ORDER BY \(keyNames)") { values throws(TesseraError) in
      let checksum = try checksum(of: values.dropLast())
      guard values.last == .blob(checksum) else { throw .corrupt("a row of \(name) fails its checksum") }
      sum &+= Checksum(bigEndianBytes: checksum) ?? 0
      var row = Row(values)
      do throws(TesseraError) { try body(&row) } catch { throw .corrupt("in \(name), \(error.reason)") }
    }
    return sum
  }

  /// The first 16 bytes of the SHA-256 of the table's name and the values, each as a data object whose tag is its type.
  /// Format 1 has 8 bytes, and leaves the name out.
  private func checksum(of values: ArraySlice<Database.Value>) throws(TesseraError) -> [UInt8] {
    var message: [UInt8] = []
    for value in format == 1 ? values : [.text(name)] + values {
      switch value {
      case .null: message += TLV(0x05, []).bytes
      case .integer(let number): message += TLV(0x02, number.bigEndianBytes).bytes
      case .text(let text): message += TLV(0x0C, Array(text.utf8)).bytes
      case .blob(let bytes): message += TLV(0x04, bytes).bytes
      }
    }
    return Array(try HashFunction.sha256.hash(message).prefix(format == 1 ? 8 : 16))
  }
}
