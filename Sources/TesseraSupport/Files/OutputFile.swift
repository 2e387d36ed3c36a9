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
    guard descriptor >= 0 else { throw Self.cannotWrite(path, SystemError()) }
    self.init(descriptor: descriptor, name: path)
  }

  deinit { close(descriptor) }

  package var isTerminal: Bool { isatty(descriptor) == 1 }

  package func write(_ bytes: [UInt8]) throws(TesseraError) {
    do { try Self.write(bytes, to: descriptor) } catch { throw Self.cannotWrite(name, error) }
  }

  /// Replaces a file's contents, all at once. The file keeps its mode, and a link to it stays a link.
  package static func replace(_ path: String, with bytes: [UInt8]) throws(TesseraError) {
    do throws(SystemError) {
      var status = stat()
      guard let target = Path.resolve(path), stat(target, &status) == 0, access(target, W_OK) == 0 else {
        throw SystemError()
      }
      let draft = try writeDraft(bytes, beside: target, mode: status.st_mode)
      defer { unlink(draft) }
      guard rename(draft, target) == 0 else { throw SystemError() }
    } catch {
      throw cannotWrite(path, error)
    }
  }

  /// Makes a new file that only its owner can read. It appears whole or not at all, and never replaces another.
  package static func create(_ path: String, holding bytes: [UInt8]) throws(SystemError) {
    var status = stat()
    guard lstat(path, &status) != 0 else { throw SystemError(EEXIST) }
    let draft = try writeDraft(bytes, beside: path, mode: 0o600)
    defer { unlink(draft) }
    if link(draft, path) != 0 {
      guard errno != EEXIST else { throw SystemError() }
      // The file system has no hard links, as FAT and some SMB shares do not. So the name is taken first, by an empty file.
      let placeholder = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
      guard placeholder >= 0 else { throw SystemError() }
      close(placeholder)
      guard rename(draft, path) == 0 else {
        let cause = SystemError()
        unlink(path)
        throw cause
      }
    }
    let folder = open(folderPrefix(of: path) + ".", O_RDONLY | O_CLOEXEC)
    fsync(folder)
    close(folder)
  }

  /// Writes and syncs a new file in the folder of `target`, and returns its path.
  private static func writeDraft(_ bytes: [UInt8], beside target: String, mode: mode_t) throws(SystemError) -> String {
    // The draft's name is its own, since that of the target may be too long to take a suffix.
    let draft = folderPrefix(of: target) + "." + Path.uniqueName()
    let descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else { throw SystemError() }
    defer { close(descriptor) }
    do throws(SystemError) {
      try write(bytes, to: descriptor)
      // Some file systems have no modes, and refuse this.
      fchmod(descriptor, mode)
      guard fsync(descriptor) == 0 else { throw SystemError() }
    } catch {
      unlink(draft)
      throw error
    }
    return draft
  }

  /// The path up to and with its last slash.
  private static func folderPrefix(of path: String) -> String {
    path.lastIndex(of: "/").map { String(path[...$0]) } ?? ""
  }

  private static func write(_ bytes: [UInt8], to descriptor: Int32) throws(SystemError) {
    var rest = bytes[...]
    while !rest.isEmpty {
      let count = rest.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) }
      guard count >= 0 || errno == EINTR else { throw SystemError() }
      rest = rest.dropFirst(max(count, 0))
    }
  }

  private static func cannotWrite(_ name: String, _ cause: SystemError) -> TesseraError {
    .system(cause, "cannot write \(name)")
  }
}
