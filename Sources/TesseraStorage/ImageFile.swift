import Glibc
import TesseraISO7816
import TesseraPlugins
import TesseraSupport

/// An image's file and its database. Nothing here writes to a file before it is known to be a sound image of ours.
final class ImageFile {
  /// Four times the memory of the largest card.
  private static let sizeLimit: Int = 4 << 30
  private static let magic: [UInt8] = Array("SQLite format 3\0".utf8)

  let database: Database
  private let file: RegularFile

  /// What the file was when we last knew its contents.
  private var version: String = ""

  var resolvedPath: String { file.resolvedPath }

  /// A writer holds `flock` on the file, which is gone with its process, however that ends.
  private init(path: String, isWriter: Bool, isNew: Bool) throws(TesseraError) {
    let file: RegularFile = try RegularFile(path: path)
    if !isNew { try Self.identify(file) }
    if isWriter, flock(file.descriptor, LOCK_EX | LOCK_NB) != 0 {
      guard errno == EWOULDBLOCK else { throw TesseraError.unreadable(SystemError()) }
      throw TesseraError(.cardInUse, "the card is in use: another command or program has its image open")
    }
    database = try Database(path: file.resolvedPath)
    self.file = file
  }

  // A process that is being spawned shares the descriptor for a moment, so closing it would not be enough.
  deinit { flock(file.descriptor, LOCK_UN) }

  /// Opens an image, and checks its structure.
  static func open(_ path: String, isWriter: Bool) throws(TesseraError) -> ImageFile {
    let image: ImageFile = try ImageFile(path: path, isWriter: isWriter, isNew: false)
    // The first read undoes a commit that was cut off, and only then must the length be right.
    let schema: Result<[Database.Value], TesseraError> = Result { () throws(TesseraError) in
      try image.database.list("SELECT sql FROM sqlite_schema ORDER BY name")
    }
    try image.checkLength()
    // No trigger or view of a stranger's gets to run.
    guard try schema.get() == ImageFormat.tables.sorted(by: { $0.name < $1.name }).map({ .text($0.definition) }) else {
      throw .corrupt("its tables are not those of format \(ImageFormat.version)")
    }
    if case .text(let fault) = try image.database.list("PRAGMA integrity_check(1)").first, fault != "ok" {
      throw .corrupt(fault.split(separator: "\n").last?.printable ?? "")
    }
    return image
  }

  /// Makes a file that only its owner can read, and fills it in one transaction. A failure leaves no file.
  static func create(_ path: String, fill: (Database) throws(TesseraError) -> Void) throws(TesseraError) -> ImageFile {
    try Path.check(path)
    let descriptor: Int32 = Glibc.open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR)
    guard descriptor >= 0 else {
      if errno == EEXIST { throw TesseraError(.fileExists, "it exists, and a new card never overwrites a file") }
      throw errno == ENOENT ? TesseraError(.unreadableFile, "no such folder") : TesseraError.unreadable(SystemError())
    }
    fchmod(descriptor, S_IRUSR | S_IWUSR)
    close(descriptor)
    do throws(TesseraError) {
      let image: ImageFile = try ImageFile(path: path, isWriter: true, isNew: true)
      try image.prepareToWrite()
      try image.write { () throws(TesseraError) in
        try image.database.run("PRAGMA application_id = \(ImageFormat.applicationID)")
        try image.database.run("PRAGMA user_version = \(ImageFormat.version)")
        for table in ImageFormat.tables { try image.database.run(table.definition) }
        try fill(image.database)
      }
      return image
    } catch {
      unlink(path)
      throw error
    }
  }

  /// One transaction, unless the file was overwritten since the last: our rows would then land in another card.
  func write(_ body: () throws(TesseraError) -> Void) throws(TesseraError) {
    guard file.currentVersion == version else {
      throw TesseraError(.saveFailed, "cannot save the card: another program has changed its image")
    }
    defer { version = file.currentVersion }
    try database.transaction(body)
  }

  /// A write-ahead log would commit faster. But after a kill it holds the newest writes, so that a copy of the file
  /// alone would silently lack them. With a rollback journal, the one file is the card.
  func prepareToWrite() throws(TesseraError) {
    for setting in ["journal_mode = DELETE", "synchronous = EXTRA", "secure_delete = ON"] {
      try database.run("PRAGMA " + setting)
    }
    version = file.currentVersion
  }

  /// By its header alone, so that SQLite never opens, and perhaps repairs, another program's database.
  private static func identify(_ file: borrowing RegularFile) throws(TesseraError) {
    let header: Header = Header(bytes: try file.read(Header.length))
    guard !header.bytes.isEmpty else { throw TesseraError(.notAnImage, "it is not a card image: it is empty") }
    guard header.bytes.starts(with: magic.prefix(header.bytes.count)) else {
      throw TesseraError(.notAnImage, "it is not a card image")
    }
    guard header.bytes.count == Header.length else { throw cutShort("within its header") }
    guard header.applicationID == ImageFormat.applicationID else {
      throw TesseraError(.notAnImage, "it is not a card image, but another program's SQLite database")
    }
    guard header.userVersion <= ImageFormat.version else {
      let versions: String = "format \(header.userVersion), and this Tessera reads format \(ImageFormat.version)"
      throw TesseraError(.newerImage, "the card image is newer: it has \(versions)")
    }
    guard header.userVersion > 0 else { throw .corrupt("it has no format version") }
    guard file.size <= sizeLimit else { throw .corrupt("it is larger than \(sizeLimit >> 30) GiB") }
  }

  private func checkLength() throws(TesseraError) {
    let length: Int = Header(bytes: try file.read(Header.length)).fileLength
    guard length == 0 || (try? file.read(1, at: length - 1))?.isEmpty != true else {
      throw Self.cutShort("before the \(length) bytes that its header gives")
    }
  }

  private static func cutShort(_ place: String) -> TesseraError {
    TesseraError(.corruptImage, "the card image is truncated: it ends \(place)")
  }
}

/// The start of an SQLite file.
private struct Header {
  static let length: Int = 100

  let bytes: [UInt8]

  var fileLength: Int { Int(number(at: 28)) * Int(number(at: 16, width: 2)) }
  var userVersion: UInt32 { number(at: 60) }
  var applicationID: UInt32 { number(at: 68) }

  private func number(at offset: Int, width: Int = 4) -> UInt32 {
    UInt32(bigEndianBytes: bytes.dropFirst(offset).prefix(width)) ?? 0
  }
}
