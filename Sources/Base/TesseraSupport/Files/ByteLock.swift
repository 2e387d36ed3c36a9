import Glibc
import TesseraISO7816

/// A lock on one byte of an open file. It belongs to that opening, and is gone when the file is closed or its process
/// ends. Unlike `flock`, it works on NFS and SMB beside other locks on the same file.
package struct ByteLock {
  package enum Mode {
    case shared
    /// The file must be open for writing.
    case exclusive
  }

  /// Linux's `F_OFD_GETLK` and `F_OFD_SETLK`, which Glibc does not export to Swift.
  private static let (query, set): (Int32, Int32) = (36, 37)

  private let descriptor: Int32
  private let offset: Int

  /// The file must stay open for as long as this is used.
  package init(_ file: borrowing RegularFile, at offset: Int) {
    descriptor = file.descriptor
    self.offset = offset
  }

  /// Whether another opening holds it, in either mode.
  package var isHeldElsewhere: Bool {
    var request = request(F_WRLCK)
    return fcntl(descriptor, Self.query, &request) == 0 && request.l_type != F_UNLCK
  }

  /// Takes it, or changes its mode. Returns false at once if another opening is in the way.
  package func tryToTake(_ mode: Mode) throws(TesseraError) -> Bool {
    var request = request(mode == .shared ? F_RDLCK : F_WRLCK)
    if fcntl(descriptor, Self.set, &request) == 0 { return true }
    guard errno == EAGAIN || errno == EACCES else {
      throw .system(SystemError(), "it cannot be locked", code: .unreadableFile)
    }
    return false
  }

  package func release() {
    var request = request(F_UNLCK)
    _ = fcntl(descriptor, Self.set, &request)
  }

  private func request(_ type: Int32) -> flock {
    flock(l_type: Int16(type), l_whence: Int16(SEEK_SET), l_start: offset, l_len: 1, l_pid: 0)
  }
}
