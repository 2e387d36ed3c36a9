import Glibc
import TesseraISO7816

/// A file that the user named, open for reading. A pipe or a device is refused, since reading one could block for good.
package struct RegularFile: ~Copyable {
  package let descriptor: Int32
  package let size: Int
  /// Absolute, with no links.
  package let resolvedPath: String
  /// Changes when the file is replaced or written.
  let version: String

  package init(path: String) throws(TesseraError) {
    try Self.checkName(path)
    guard let resolved = Self.resolve(path) else { throw Self.lastError() }
    var status: stat = stat()
    guard stat(resolved, &status) == 0 else { throw Self.lastError() }
    guard status.st_mode & S_IFMT == S_IFREG else {
      throw TesseraError(
        .unreadableFile, status.st_mode & S_IFMT == S_IFDIR ? "it is a folder" : "it is not a regular file")
    }
    let descriptor: Int32 = open(resolved, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { throw Self.lastError() }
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

  package static func checkName(_ path: String) throws(TesseraError) {
    guard !path.utf8.contains(0) else { throw TesseraError(.unreadableFile, "a path cannot hold a zero byte") }
  }

  /// The absolute path with no links, or nil if there is no such file.
  package static func resolve(_ path: String) -> String? {
    guard let resolved = realpath(path, nil) else { return nil }
    defer { free(resolved) }
    return String(cString: resolved)
  }

  /// The absolute path of the folder that holds a file, or nil if there is no such file.
  package static func folder(of path: String) -> String? {
    resolve(path).flatMap { path in path.lastIndex(of: "/").map { String(path[..<$0]) } }
  }

  /// Up to `count` bytes; fewer at the end of the file.
  package func read(_ count: Int, at offset: Int = 0) throws(TesseraError) -> [UInt8] {
    var bytes: [UInt8] = [UInt8](repeating: 0, count: count)
    let length: Int = pread(descriptor, &bytes, count, off_t(offset))
    guard length >= 0 else { throw Self.lastError() }
    return Array(bytes.prefix(length))
  }

  package static func lastError() -> TesseraError {
    TesseraError(.unreadableFile, errno == ENOENT ? "no such file" : String(cString: strerror(errno)).lowercased())
  }
}
