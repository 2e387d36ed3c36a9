import Glibc
import TesseraISO7816
import TesseraSupport

/// An image's file and its database. Nothing here writes to a file before it is known to be a sound image of ours.
final class ImageFile {
  let database: Database
  private let file: RegularFile
  let locks: ImageLocks

  var resolvedPath: String { file.resolvedPath }

  /// Only a writer keeps other writers out.
  init(path: String, isWriter: Bool) throws(TesseraError) {
    let file = try RegularFile(path: path, writableIfAllowed: true)
    try ImageHeader(of: file).identify(file)
    let locks = ImageLocks(file)
    if isWriter {
      guard file.isWritable else { throw .cannotSave("its image is read-only") }
      try locks.takeOwnership()
    }
    database = try Database(path: file.resolvedPath)
    self.locks = locks
    self.file = file
  }

  deinit { locks.giveUpOwnership() }

  /// Makes a file that only its owner can read, all at once. It never overwrites one, and a failure leaves none.
  static func create(_ path: String, holding bytes: [UInt8]) throws(TesseraError) {
    try Path.check(path)
    guard (Path.fileName(of: path) + LeftJournal.suffix).forSystem.count <= NAME_MAX + 1 else {
      throw .unreadable(SystemError(ENAMETOOLONG))
    }
    do { try OutputFile.create(path, holding: bytes) } catch {
      switch error.number {
      case EEXIST:
        throw TesseraError(.fileExists, "it exists, and a new card never overwrites a file", detail: .pathInUse)
      case ENOENT: throw TesseraError(.unreadableFile, "no such folder", detail: .notFound)
      case ENOSPC, EDQUOT, EFBIG, EIO: throw .cannotSave(error.description)
      default: throw .unreadable(error)
      }
    }
  }

  /// Rises with each commit, whoever makes it.
  var changeCounter: UInt32 { get throws(TesseraError) { try ImageHeader(of: file).changeCounter } }

  /// Checks and reads the whole image, between two commits, and then calls `body` before the next can start.
  func read<Result>(_ body: (ImageContents) throws(TesseraError) -> Result) throws(TesseraError) -> Result {
    func readNow() throws(TesseraError) -> Result {
      // The first read undoes a commit that was cut off, and only then must the length be right.
      _ = try? database.list("PRAGMA user_version")
      try ImageHeader(of: file).checkLength(of: file)
      return try database.transaction { () throws(TesseraError) in try body(ImageReader.contents(of: database)) }
    }
    // While we read, no commit is under way. So a journal is what a killed writer left.
    let result: Result? = try locks.reading { () throws(TesseraError) in
      LeftJournal(beside: file) == nil ? try readNow() : nil
    }
    if let result { return result }
    guard file.isWritable else {
      throw .cannotSave("an interrupted run left \(resolvedPath)-journal, and the image is read-only")
    }
    return try locks.writing { () throws(TesseraError) in
      try LeftJournal(beside: file)?.settle(beside: file)
      return try readNow()
    }
  }

  /// A write-ahead log would commit faster. But after a kill it holds the newest writes, so that a copy of the file
  /// alone would silently lack them. With a rollback journal, the one file is the card.
  func prepareToWrite() throws(TesseraError) {
    for setting in ["journal_mode = DELETE", "synchronous = EXTRA", "secure_delete = ON"] {
      try database.run("PRAGMA " + setting)
    }
  }
}
