import Glibc
import TesseraISO7816

/// A file that the user named, open for reading. A pipe or a device is refused, since reading one could block for good.
package struct RegularFile: ~Copyable {
  package let descriptor: Int32
  package let size: Int
  package let isWritable: Bool
  /// Absolute, with no links.
  package let resolvedPath: String
  /// Changes when the file is replaced or written.
  package let version: String

  /// - Parameter writableIfAllowed: Whether to open it for writing too, where its permissions allow that.
  package init(path: String, writableIfAllowed: Bool = false) throws(TesseraError) {
    try Path.check(path)
    var status: stat = stat()
    guard stat(path.forSystem, &status) == 0 else { throw .unreadable(SystemError()) }
    switch status.st_mode & S_IFMT {
    case S_IFREG: break
    case S_IFDIR: throw TesseraError(.unreadableFile, "it is a folder")
    case S_IFIFO: throw TesseraError(.unreadableFile, "it is not a regular file, but a pipe")
    default: throw TesseraError(.unreadableFile, "it is not a regular file")
    }
    // A file that has no name any more, such as a shell's here-document, can still be opened through /dev/stdin.
    let resolved = Path.resolve(path) ?? path
    var descriptor = writableIfAllowed ? open(resolved.forSystem, O_RDWR | O_CLOEXEC) : -1
    let isWritable = descriptor >= 0
    if !isWritable { descriptor = open(resolved.forSystem, O_RDONLY | O_CLOEXEC) }
    guard descriptor >= 0 else { throw .unreadable(SystemError()) }
    self.descriptor = descriptor
    self.isWritable = isWritable
    size = Int(status.st_size)
    resolvedPath = resolved
    version = "\(status.st_dev) \(status.st_ino) \(status.st_mtim.tv_sec) \(status.st_mtim.tv_nsec)"
  }

  deinit { close(descriptor) }

  /// Up to `count` bytes; fewer at the end of the file.
  package func read(_ count: Int, at offset: Int = 0) throws(TesseraError) -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: count)
    var length = 0
    while length < count {
      let piece = bytes.withUnsafeMutableBytes {
        pread(descriptor, $0.baseAddress?.advanced(by: length), count - length, offset + length)
      }
      guard piece >= 0 else { throw .unreadable(SystemError()) }
      if piece == 0 { break }
      length += piece
    }
    bytes.removeLast(count - length)
    return bytes
  }

  /// All that it holds now.
  package func readAll() throws(TesseraError) -> [UInt8] { try read(max(0, lseek(descriptor, 0, SEEK_END))) }
}
