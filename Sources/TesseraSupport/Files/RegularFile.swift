import Glibc
import TesseraISO7816

/// A file that the user named, open for reading. A pipe or a device is refused, since reading one could block for good.
package struct RegularFile: ~Copyable {
  package let descriptor: Int32
  package let size: Int
  /// Absolute, with no links.
  package let resolvedPath: String
  /// Changes when the file is replaced or written.
  package let version: String

  package init(path: String) throws(TesseraError) {
    try Path.check(path)
    guard let resolved = Path.resolve(path) else { throw .unreadable(SystemError()) }
    var status: stat = stat()
    guard stat(resolved, &status) == 0 else { throw .unreadable(SystemError()) }
    guard status.st_mode & S_IFMT == S_IFREG else {
      throw TesseraError(
        .unreadableFile, status.st_mode & S_IFMT == S_IFDIR ? "it is a folder" : "it is not a regular file")
    }
    let descriptor: Int32 = open(resolved, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { throw .unreadable(SystemError()) }
    self.descriptor = descriptor
    size = Int(status.st_size)
    resolvedPath = resolved
    version = Self.version(in: status)
  }

  /// Its ``version`` now.
  package var currentVersion: String {
    var status: stat = stat()
    fstat(descriptor, &status)
    return Self.version(in: status)
  }

  private static func version(in status: stat) -> String {
    "\(status.st_dev) \(status.st_ino) \(status.st_mtim.tv_sec) \(status.st_mtim.tv_nsec)"
  }

  deinit { close(descriptor) }

  /// Up to `count` bytes; fewer at the end of the file.
  package func read(_ count: Int, at offset: Int = 0) throws(TesseraError) -> [UInt8] {
    var bytes: [UInt8] = [UInt8](repeating: 0, count: count)
    let length: Int = pread(descriptor, &bytes, count, off_t(offset))
    guard length >= 0 else { throw .unreadable(SystemError()) }
    return Array(bytes.prefix(length))
  }
}
