import Glibc
import TesseraISO7816

/// A pipe that the user named, such as `/dev/stdin` or a shell's `<(command)`.
package enum Pipe {
  /// How long a named pipe may take to get a writer. One that has a writer is waited for without end.
  private static let patienceMilliseconds: Int32 = 1000

  /// Reads until the writer closes it, or a little past `limit`.
  package static func read(_ path: String, upTo limit: Int) throws(TesseraError) -> [UInt8] {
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
