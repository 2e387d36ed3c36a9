import Glibc
import TesseraISO7816

/// A file or a stream that is open for writing. Nothing is buffered, so a crash loses nothing that was written.
package final class OutputFile: Sendable {
  /// What an output is, so that it replaces only an earlier one of its kind.
  package struct Kind: Sendable {
    /// For a file that should not be there yet.
    package static let new: Kind = Kind("empty") { _ in false }

    fileprivate let name: String
    fileprivate let matches: @Sendable ([UInt8]) -> Bool

    /// - Parameters:
    ///   - name: What such a file is, as in "it is not a trace".
    ///   - matches: Whether a file that starts with these bytes is one.
    package init(_ name: String, matches: @escaping @Sendable ([UInt8]) -> Bool) {
      self.name = name
      self.matches = matches
    }
  }

  package static let standardOutput: OutputFile = OutputFile(descriptor: STDOUT_FILENO, name: "standard output")
  package static let standardError: OutputFile = OutputFile(descriptor: STDERR_FILENO, name: "standard error")

  private let descriptor: Int32
  /// What errors call it.
  private let name: String

  private init(descriptor: Int32, name: String) {
    self.descriptor = descriptor
    self.name = name
  }

  /// Creates a file, or empties the one of that kind that is there. Any other file is refused, and left as it is.
  ///
  /// - Parameter isPrivate: Whether only its owner may read the file, if it is new.
  package convenience init(path: String, kind: Kind, isPrivate: Bool = false) throws(TesseraError) {
    try Self.checkReplaceable(path, kind: kind)
    let descriptor = open(path.forSystem, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, isPrivate ? 0o600 : 0o666)
    guard descriptor >= 0 else { throw Self.cannotWrite(path, SystemError()) }
    self.init(descriptor: descriptor, name: path)
  }

  /// Throws if an output at that path would destroy something, or be mixed with a standard stream's text.
  package static func checkReplaceable(_ path: String, kind: Kind) throws(TesseraError) {
    try Path.check(path)
    var status = stat()
    guard stat(path.forSystem, &status) == 0, status.st_mode & S_IFMT == S_IFREG else { return }
    for stream in [standardOutput, standardError] {
      var other = stat()
      if fstat(stream.descriptor, &other) == 0, (other.st_dev, other.st_ino) == (status.st_dev, status.st_ino) {
        throw .invalid(.pathInUse, "cannot write \(path): \(stream.name) goes to the same file")
      }
    }
    let start: [UInt8]
    do { start = try RegularFile(path: path).read(4096) } catch { throw error.at("cannot write \(path)") }
    guard start.isEmpty || kind.matches(start) else {
      throw .invalid(.pathInUse, "\(path) exists, and is not \(kind.name); choose another name, or delete it first")
    }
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
      guard let target = Path.resolve(path), stat(target.forSystem, &status) == 0, access(target.forSystem, W_OK) == 0
      else {
        throw SystemError()
      }
      let draft = try writeDraft(bytes, beside: target, mode: status.st_mode)
      defer { unlink(draft.forSystem) }
      guard rename(draft.forSystem, target.forSystem) == 0 else { throw SystemError() }
    } catch {
      throw cannotWrite(path, error)
    }
  }

  /// Makes a new file that only its owner can read. It appears whole or not at all, and never replaces another.
  package static func create(_ path: String, holding bytes: [UInt8]) throws(SystemError) {
    var status = stat()
    guard lstat(path.forSystem, &status) != 0 else { throw SystemError(EEXIST) }
    let draft = try writeDraft(bytes, beside: path, mode: 0o600)
    defer { unlink(draft.forSystem) }
    if link(draft.forSystem, path.forSystem) != 0 {
      guard errno != EEXIST else { throw SystemError() }
      // The file system has no hard links, as FAT and some SMB shares do not. So the name is taken first, by an empty file.
      let placeholder = open(path.forSystem, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
      guard placeholder >= 0 else { throw SystemError() }
      close(placeholder)
      guard rename(draft.forSystem, path.forSystem) == 0 else {
        let cause = SystemError()
        unlink(path.forSystem)
        throw cause
      }
    }
    let folder = open((folderPrefix(of: path) + ".").forSystem, O_RDONLY | O_CLOEXEC)
    fsync(folder)
    close(folder)
  }

  /// Writes and syncs a new file in the folder of `target`, and returns its path.
  private static func writeDraft(_ bytes: [UInt8], beside target: String, mode: mode_t) throws(SystemError) -> String {
    // The draft's name is its own, since that of the target may be too long to take a suffix.
    let draft = folderPrefix(of: target) + "." + Path.uniqueName()
    let descriptor = open(draft.forSystem, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else { throw SystemError() }
    defer { close(descriptor) }
    do throws(SystemError) {
      try write(bytes, to: descriptor)
      // Some file systems have no modes, and refuse this.
      fchmod(descriptor, mode)
      guard fsync(descriptor) == 0 else { throw SystemError() }
    } catch {
      unlink(draft.forSystem)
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
