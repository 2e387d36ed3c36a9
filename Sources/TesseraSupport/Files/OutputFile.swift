import Glibc
import TesseraISO7816

/// A file or a stream that is open for writing. Nothing is buffered, so a crash loses nothing that was written.
package final class OutputFile: Sendable {
  package static let standardOutput: OutputFile = OutputFile(descriptor: STDOUT_FILENO, name: "standard output")
  package static let standardError: OutputFile = OutputFile(descriptor: STDERR_FILENO, name: "standard error")

  private let descriptor: Int32
  /// What errors call it.
  private let name: String

  private init(descriptor: Int32, name: String) {
    self.descriptor = descriptor
    self.name = name
  }

  /// Creates a file, or empties the one that is there.
  ///
  /// - Parameter isPrivate: Whether only its owner may read the file, if it is new.
  package convenience init(path: String, isPrivate: Bool = false) throws(TesseraError) {
    let descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, isPrivate ? 0o600 : 0o666)
    guard descriptor >= 0 else { throw Self.cannotWrite(path) }
    self.init(descriptor: descriptor, name: path)
  }

  deinit { close(descriptor) }

  package var isTerminal: Bool { isatty(descriptor) == 1 }

  package func write(_ bytes: [UInt8]) throws(TesseraError) {
    var rest = bytes[...]
    while !rest.isEmpty {
      let count = rest.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) }
      guard count >= 0 || errno == EINTR else { throw Self.cannotWrite(name) }
      rest = rest.dropFirst(max(count, 0))
    }
  }

  /// Replaces a file's contents, all at once. The file keeps its mode, and a link to it stays a link.
  package static func replace(_ path: String, with bytes: [UInt8]) throws(TesseraError) {
    var status = stat()
    guard let target = Path.resolve(path), stat(target, &status) == 0, access(target, W_OK) == 0 else {
      throw cannotWrite(path)
    }
    let draft = try writeDraft(bytes, beside: target, mode: status.st_mode, name: path)
    defer { unlink(draft) }
    guard rename(draft, target) == 0 else { throw cannotWrite(path) }
  }

  /// Writes and syncs a new file in the folder of `target`, and returns its path.
  private static func writeDraft(_ bytes: [UInt8], beside target: String, mode: mode_t, name: String)
    throws(TesseraError) -> String
  {
    // The draft's name is its own, since that of the target may be too long to take a suffix.
    let folder = target.lastIndex(of: "/").map { String(target[...$0]) } ?? ""
    let draft = folder + ".tessera-" + UInt64.random(in: 0 ... .max).bigEndianBytes.hex
    let descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else { throw cannotWrite(name) }
    let file = OutputFile(descriptor: descriptor, name: name)
    do throws(TesseraError) {
      try file.write(bytes)
      // Some file systems have no modes, and refuse this.
      fchmod(file.descriptor, mode)
      guard fsync(file.descriptor) == 0 else { throw cannotWrite(name) }
    } catch {
      unlink(draft)
      throw error
    }
    withExtendedLifetime(file) {}
    return draft
  }

  private static func cannotWrite(_ name: String, _ cause: SystemError = SystemError()) -> TesseraError {
    .system(cause, "cannot write \(name)")
  }
}
