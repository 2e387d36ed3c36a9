import Glibc
import TesseraISO7816

/// A file that the user named, or a pipe such as `/dev/stdin` or a shell's `<(command)`.
package struct InputFile: ~Copyable {
  /// How long a named pipe may take to get a writer. One that has a writer is waited for without end.
  private static let patienceMilliseconds: Int32 = 1000

  package let path: String
  /// Nil for a pipe.
  package let regular: RegularFile?
  /// A pipe can be read only once, so it is read as it is opened.
  private let piped: [UInt8]

  /// - Parameter limit: The most that the caller takes. A pipe is read only a little past that.
  package init(path: String, limit: Int) throws(TesseraError) {
    let isPipe = Path.isPipe(path)
    let piped = isPipe ? try Self.read(pipe: path, upTo: limit + 1) : []
    let regular = isPipe ? nil : try RegularFile(path: path)
    self.path = path
    self.piped = piped
    self.regular = regular
  }

  /// Its first `count` bytes, or all if it has fewer.
  package func read(_ count: Int) throws(TesseraError) -> [UInt8] {
    switch regular {
    case .some(let file): try file.read(min(count, file.size))
    case .none: Array(piped.prefix(count))
    }
  }

  private static func read(pipe path: String, upTo limit: Int) throws(TesseraError) -> [UInt8] {
    try Path.check(path)
    let descriptor = open(path.forSystem, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
    guard descriptor >= 0 else { throw .unreadable(SystemError()) }
    defer { close(descriptor) }
    var stream = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
    poll(&stream, 1, patienceMilliseconds)
    _ = fcntl(descriptor, F_SETFL, 0)

    var bytes: [UInt8] = []
    var buffer = [UInt8](repeating: 0, count: 64 << 10)
    while bytes.count < limit {
      let count = Glibc.read(descriptor, &buffer, buffer.count)
      guard count >= 0 || errno == EINTR else { throw .unreadable(SystemError()) }
      if count == 0 { break }
      bytes += buffer.prefix(max(count, 0))
    }
    guard !bytes.isEmpty else {
      throw TesseraError(.unreadableFile, "it is not a regular file, but a pipe to which nothing was written")
    }
    return bytes
  }
}
