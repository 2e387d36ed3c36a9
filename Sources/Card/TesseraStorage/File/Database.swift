internal import CTesseraSQLite
import TesseraISO7816
import TesseraRuntime
import TesseraSupport

/// A connection to SQLite, for one thread at a time. Each statement is prepared once.
final class Database {
  enum Value: Hashable {
    case null
    case integer(Int64)
    case text(String)
    case blob([UInt8])
  }

  private var connection: OpaquePointer?
  private var statements: [String: OpaquePointer] = [:]

  /// Without a path it is empty, and has no file. A path must be absolute, so that SQLite cannot take it for a URI.
  init(path: String = ":memory:") throws(TesseraError) {
    try check(sqlite3_open_v2(path.forSystem, &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nil))
    // Only a program that does not know our own locks can be in the way.
    sqlite3_busy_timeout(connection, 5_000)
  }

  /// A database that has no file, made from the bytes of one.
  convenience init(copyOf bytes: [UInt8]) throws(TesseraError) {
    try self.init()
    let count = Int64(bytes.count)
    guard let copy = sqlite3_malloc64(UInt64(count))?.assumingMemoryBound(to: UInt8.self) else {
      throw .cannotSave("out of memory")
    }
    copy.update(from: bytes, count: bytes.count)
    let flags = UInt32(SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_READONLY)
    try check(sqlite3_deserialize(connection, "main", copy, count, count, flags))
  }

  deinit {
    for statement in statements.values { sqlite3_finalize(statement) }
    sqlite3_close(connection)
  }

  func run(_ sql: String, _ values: [Value] = [], each: ([Value]) throws(TesseraError) -> Void = { _ in })
    throws(TesseraError)
  {
    var statement: OpaquePointer? = statements[sql]
    if statement == nil {
      try check(sqlite3_prepare_v2(connection, sql, -1, &statement, nil))
      statements[sql] = statement
    }
    defer { sqlite3_reset(statement) }
    for (index, value) in zip(Int32(1)..., values) { try check(bind(value, to: index, of: statement)) }
    while case let result = sqlite3_step(statement), result != SQLITE_DONE {
      guard result == SQLITE_ROW else { return try check(result) }
      try each((0..<sqlite3_column_count(statement)).map { column($0, of: statement) })
    }
  }

  /// The first column of every row.
  func list(_ sql: String, _ parameters: [Value] = []) throws(TesseraError) -> [Value] {
    var values: [Value] = []
    try run(sql, parameters) { values += $0.prefix(1) }
    return values
  }

  /// What a file of this database would hold.
  func bytes() throws(TesseraError) -> [UInt8] {
    var count: Int64 = 0
    guard let start = sqlite3_serialize(connection, "main", &count, 0) else { throw .cannotSave("out of memory") }
    defer { sqlite3_free(start) }
    return Array(UnsafeBufferPointer(start: start, count: Int(count)))
  }

  /// Makes the next statement read the file, and not what SQLite remembers of it.
  func dropCache() { sqlite3_db_release_memory(connection) }

  func transaction<Result>(_ body: () throws(TesseraError) -> Result) throws(TesseraError) -> Result {
    try run("BEGIN")
    do {
      let result: Result = try body()
      try run("COMMIT")
      return result
    } catch {
      // After some errors SQLite has rolled back already, and this fails harmlessly.
      try? run("ROLLBACK")
      throw error
    }
  }

  private func bind(_ value: Value, to index: Int32, of statement: OpaquePointer?) -> Int32 {
    let copying: sqlite3_destructor_type = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
    return switch value {
    case .null: sqlite3_bind_null(statement, index)
    case .integer(let number): sqlite3_bind_int64(statement, index, number)
    case .text(let text): sqlite3_bind_text(statement, index, text, Int32(clamping: text.utf8.count), copying)
    case .blob([]): sqlite3_bind_zeroblob(statement, index, 0)
    case .blob(let bytes): sqlite3_bind_blob64(statement, index, bytes, UInt64(bytes.count), copying)
    }
  }

  private func column(_ index: Int32, of statement: OpaquePointer?) -> Value {
    let type: Int32 = sqlite3_column_type(statement, index)
    if type == SQLITE_INTEGER { return .integer(sqlite3_column_int64(statement, index)) }
    guard type == SQLITE_TEXT || type == SQLITE_BLOB else { return .null }
    let start: UnsafeRawPointer? = sqlite3_column_blob(statement, index)
    let bytes: UnsafeRawBufferPointer = UnsafeRawBufferPointer(
      start: start, count: start == nil ? 0 : Int(sqlite3_column_bytes(statement, index)))
    return type == SQLITE_TEXT ? .text(String(decoding: bytes, as: UTF8.self)) : .blob(Array(bytes))
  }

  private func check(_ result: Int32) throws(TesseraError) {
    guard result != SQLITE_OK else { return }
    let message: String = String(cString: sqlite3_errmsg(connection)).printable
    switch result {
    // Our statements are right for our schema, so a plain error means that the file has another.
    case SQLITE_CORRUPT, SQLITE_NOTADB, SQLITE_ERROR: throw .corrupt(message)
    case SQLITE_BUSY: throw .locked
    default: throw .cannotSave(cause(of: result) ?? message)
    }
  }

  private func cause(of result: Int32) -> String? {
    let (hasMoved, isInReadOnlyFolder): (Int32, Int32) = (SQLITE_READONLY | 4 << 8, SQLITE_READONLY | 6 << 8)
    switch (result, sqlite3_extended_errcode(connection), sqlite3_system_errno(connection)) {
    case (SQLITE_FULL, _, _): return "the disk is full"
    case (_, hasMoved, _): return "its image has been moved or deleted"
    case (_, isInReadOnlyFolder, _): return "its folder is read-only, and SQLite needs a journal there"
    case (SQLITE_READONLY, _, _): return "its image is read-only"
    case (SQLITE_IOERR, _, let number) where number != 0, (SQLITE_CANTOPEN, _, let number) where number != 0:
      return SystemError(number).description
    default: return nil
    }
  }
}
