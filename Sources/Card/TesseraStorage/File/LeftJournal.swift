import Glibc
import TesseraISO7816
import TesseraRuntime
import TesseraSupport

/// The rollback journal that a killed writer left beside an image.
///
/// SQLite would play it into whatever file has that name by now, such as a backup that was copied there since. So
/// before SQLite sees the two together, this tries them on copies and finds out whether they belong together.
struct LeftJournal {
  /// An image's contents, and how many commits made it.
  private typealias Version = (contents: ImageContents, changeCounter: UInt32)

  static let suffix: String = "-journal"
  /// SQLite writes zeros here at first, and these bytes once the journal is synced.
  private static let magic: [UInt8] = [0xD9, 0xD5, 0x05, 0xF9, 0x20, 0xA1, 0x63, 0xD7]

  private let path: String

  /// Nil if there is none.
  init?(beside file: borrowing RegularFile) {
    path = file.resolvedPath + Self.suffix
    guard Path.exists(path) else { return nil }
  }

  /// Removes the journal if the image is whole without it, and leaves it for SQLite to play if the image needs it.
  /// In any other case it throws, and changes neither file. No one else may be using the image.
  func settle(beside file: borrowing RegularFile) throws(TesseraError) {
    let start: [UInt8]
    do { start = try RegularFile(path: path).read(Self.magic.count) } catch { throw error.at(path) }
    guard Self.magic.starts(with: start) || start.allSatisfy({ $0 == 0 }) else {
      throw .invalid(.pathInUse, "\(path) is not a journal, and the image needs that name for one; rename it")
    }
    let image = try file.readAll()
    let alone = try? ImageReader.contents(of: Database(copyOf: image))
    // The digest shows that the file is one whole state: a backup, or the card before or after the cut-off commit.
    // A journal that was never synced shows that too, since SQLite changes nothing before it is.
    if alone?.format == ImageFormat.version || (alone != nil && start.allSatisfy { $0 == 0 }) {
      guard fsync(file.descriptor) == 0, unlink(path.forSystem) == 0 || errno == ENOENT else {
        throw .system(SystemError(), "cannot remove \(path)", code: .saveFailed)
      }
      return
    }
    let counter = try ImageHeader(of: file).changeCounter
    guard let restored = try playedBack(into: image),
      alone.map({ Self.isSameCard(($0, counter), restored) }) != false
    else {
      let advice = "if the image was restored from a backup, delete the journal"
      throw .corrupt("it does not fit the journal that an interrupted run left at \(path); \(advice)")
    }
  }

  /// Format 1 has no digest, so half a commit can pass for a whole image. What shows that a journal is its own is that
  /// playing it back changes nothing, or goes back exactly one commit.
  private static func isSameCard(_ alone: Version, _ restored: Version) -> Bool {
    guard restored.contents.format == alone.contents.format else { return false }
    return restored.contents.digest == alone.contents.digest
      || (restored.changeCounter &+ 1 == alone.changeCounter && restored.contents.card.uid == alone.contents.card.uid)
  }

  /// What the image would be with the journal played into it, or nil if it would be no sound image.
  private func playedBack(into image: [UInt8]) throws(TesseraError) -> Version? {
    let folder = try PrivateFolder(in: Invocation.variable("TMPDIR").flatMap(Path.resolve) ?? "/tmp")
    defer { withExtendedLifetime(folder) {} }
    let copy = folder.path + "/card"
    try OutputFile.save(image, to: copy, kind: .new)
    try OutputFile.save(RegularFile(path: path).readAll(), to: copy + Self.suffix, kind: .new)
    guard let contents = try? ImageReader.contents(of: Database(path: copy)) else { return nil }
    return (contents, try ImageHeader(of: RegularFile(path: copy)).changeCounter)
  }
}
