import Glibc
import TesseraISO7816

/// The temporary files and folders that killed processes leave. The next process that works in their folder removes them.
///
/// One that is in use is locked, and the system drops a lock when its process ends.
enum Leftovers {
  /// The file that a private folder of ours has, and a user's folder of the same name does not.
  static let folderMark: String = ".tessera-temporary"

  private static let stem: String = "tessera-"
  private static let randomByteCount: Int = 5
  /// A draft is locked before it gets its first byte, so an empty one may be about to be.
  private static let secondsToLock: Int = 60
  /// A process looks through each folder once, however many files it writes there.
  private static let visited: Lock<Set<String>> = Lock([])

  /// - Parameter folder: With a slash at its end.
  static func newDraftName(in folder: String) -> String { folder + "." + newFolderName() }

  /// Nobody can guess it.
  static func newFolderName() -> String {
    stem + UInt64.random(in: 0 ... .max).bigEndianBytes.prefix(randomByteCount).hex
  }

  static func markInUse(_ descriptor: Int32) { flock(descriptor, LOCK_EX) }

  /// - Parameter folder: With a slash at its end.
  static func remove(in folder: String) {
    guard visited.withLock({ $0.insert(folder).inserted }) else { return }
    for name in (try? Path.names(in: folder, where: isTemporary)) ?? [] {
      let path = folder + name
      var status = stat()
      guard lstat(path.forSystem, &status) == 0, status.st_uid == geteuid() else { continue }
      let type = status.st_mode & S_IFMT
      let isDraft = name.hasPrefix(".") && type == S_IFREG
      if isDraft, status.st_size > 0 || time(nil) - status.st_mtim.tv_sec > secondsToLock {
        ifUnlocked(path) { unlink(path.forSystem) }
      } else if type == S_IFDIR, Path.exists("\(path)/\(folderMark)") {
        ifUnlocked(path) { Path.removeFolder(path) }
      }
    }
  }

  private static func isTemporary(_ name: String) -> Bool {
    let rest = name.utf8.dropFirst(name.hasPrefix(".") ? 1 : 0)
    let digits = rest.dropFirst(stem.utf8.count)
    return rest.starts(with: stem.utf8) && digits.count == 2 * randomByteCount
      && digits.allSatisfy("0123456789ABCDEF".utf8.contains)
  }

  private static func ifUnlocked(_ path: String, _ remove: () -> Void) {
    let descriptor = open(path.forSystem, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
    guard descriptor >= 0 else { return }
    if flock(descriptor, LOCK_SH | LOCK_NB) == 0 { remove() }
    close(descriptor)
  }
}
