import Glibc
import TesseraISO7816

/// A file or a stream that is open for writing. Nothing is buffered, so a crash loses nothing that was written.
///
/// A file replaces only an earlier output of its kind, and whole or not at all. It keeps the mode of the file that it
/// replaces, and a link to that stays a link.
package final class OutputFile: Sendable {
  /// What an output is, so that it replaces only an earlier one of its kind.
  package struct Kind: Sendable {
    /// For a file that should not be there yet.
    package static let new: Kind = Kind("empty") { _ in false }

    fileprivate let name: String
    fileprivate let length: Int
    fileprivate let matches: @Sendable ([UInt8]) -> Bool

    /// - Parameters:
    ///   - name: What such a file is, as in "it is not a trace".
    ///   - length: How much of a file it takes to tell.
    ///   - matches: Whether a file that starts with these bytes is one.
    package init(_ name: String, toldBy length: Int = 4096, matches: @escaping @Sendable ([UInt8]) -> Bool) {
      self.name = name
      self.length = length
      self.matches = matches
    }
  }

  package typealias Output = (bytes: [UInt8], path: String, kind: Kind)

  package static let standardOutput: OutputFile = OutputFile(descriptor: STDOUT_FILENO, name: "standard output")
  package static let standardError: OutputFile = OutputFile(descriptor: STDERR_FILENO, name: "standard error")

  package let descriptor: Int32
  /// What errors call it.
  private let name: String

  private init(descriptor: Int32, name: String) {
    self.descriptor = descriptor
    self.name = name
  }

  deinit { close(descriptor) }

  /// Makes a file that starts with `bytes`, and keeps it open for more. A pipe or a device is written to as it is.
  ///
  /// - Parameter isPrivate: Whether only its owner may read the file, if it is new.
  package static func start(with bytes: [UInt8], at path: String, kind: Kind, isPrivate: Bool) throws(TesseraError)
    -> OutputFile
  {
    try publish(draft(of: (bytes, path, kind), isPrivate: isPrivate), bytes, at: path)
  }

  /// Writes a whole file.
  package static func save(_ bytes: [UInt8], to path: String, kind: Kind, isPrivate: Bool = false) throws(TesseraError)
  {
    _ = try start(with: bytes, at: path, kind: kind, isPrivate: isPrivate)
  }

  /// Writes files that belong together. None is replaced until all are on the disk.
  package static func save(_ outputs: [Output]) throws(TesseraError) {
    let drafts = try outputs.map { output throws(TesseraError) in try draft(of: output, isPrivate: false) }
    for (output, draft) in zip(outputs, drafts) { _ = try publish(draft, output.bytes, at: output.path) }
  }

  /// Makes a new file that only its owner can read. It is synced to the disk, and never replaces another.
  package static func create(_ path: String, holding bytes: [UInt8]) throws(SystemError) {
    var status = stat()
    guard lstat(path.forSystem, &status) != 0 else { throw SystemError(EEXIST) }
    try Draft(of: bytes, for: path, mode: 0o600).publishAsNew()
  }

  /// Throws if an output at that path is not allowed, would destroy something, or be mixed with a standard stream's text.
  package static func checkReplaceable(_ path: String, kind: Kind) throws(TesseraError) {
    try Path.check(path)
    var status = stat()
    let exists = stat(path.forSystem, &status) == 0
    guard status.st_mode & S_IFMT != S_IFDIR else { throw cannotWrite(path, SystemError(EISDIR)) }
    guard !exists || status.st_mode & S_IFMT == S_IFREG else { return }
    do throws(SystemError) {
      let folder = Path.folderPrefix(of: try Path.followingLinks(path))
      guard !exists || access(path.forSystem, W_OK) == 0 else { throw SystemError() }
      guard access(folder.forSystem, W_OK) == 0 else { throw SystemError() }
    } catch {
      throw cannotWrite(path, error)
    }
    guard exists else { return }
    for stream in [standardOutput, standardError] {
      var other = stat()
      if fstat(stream.descriptor, &other) == 0, (other.st_dev, other.st_ino) == (status.st_dev, status.st_ino) {
        throw .invalid(.pathInUse, "cannot write \(path): \(stream.name) goes to the same file")
      }
    }
    let start: [UInt8]
    do { start = try RegularFile(path: path).read(min(kind.length, status.st_size)) } catch {
      throw error.at("cannot write \(path)")
    }
    guard start.isEmpty || kind.matches(start) else {
      throw .invalid(.pathInUse, "\(path) exists, and is not \(kind.name); choose another name, or delete it first")
    }
  }

  package var isTerminal: Bool { isatty(descriptor) == 1 }

  package func write(_ bytes: [UInt8]) throws(TesseraError) {
    do { try Self.write(bytes, to: descriptor) } catch { throw Self.cannotWrite(name, error) }
  }

  /// Takes back the part of a write that failed, if this is a file.
  package func truncate(to length: Int) { _ = ftruncate(descriptor, length) }

  static func write(_ bytes: [UInt8], to descriptor: Int32) throws(SystemError) {
    var rest = bytes[...]
    while !rest.isEmpty {
      let count = rest.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) }
      guard count >= 0 || errno == EINTR else { throw SystemError() }
      rest = rest.dropFirst(max(count, 0))
    }
  }

  /// Nil for a pipe or a device, which has nothing to replace.
  private static func draft(of output: Output, isPrivate: Bool) throws(TesseraError) -> Draft? {
    try checkReplaceable(output.path, kind: output.kind)
    guard !Path.exists(output.path) || Path.isRegularFile(output.path) else { return nil }
    do {
      return try Draft(of: output.bytes, for: Path.followingLinks(output.path), mode: isPrivate ? 0o600 : 0o666)
    } catch {
      throw cannotWrite(output.path, error)
    }
  }

  private static func publish(_ draft: Draft?, _ bytes: [UInt8], at path: String) throws(TesseraError) -> OutputFile {
    let descriptor =
      draft.map { fcntl($0.descriptor, F_DUPFD_CLOEXEC, 0) } ?? open(path.forSystem, O_WRONLY | O_CLOEXEC)
    guard descriptor >= 0 else { throw cannotWrite(path, SystemError()) }
    let file = OutputFile(descriptor: descriptor, name: path)
    do throws(SystemError) {
      if let draft { try draft.publish() } else { try write(bytes, to: descriptor) }
    } catch {
      throw cannotWrite(path, error)
    }
    return file
  }

  private static func cannotWrite(_ name: String, _ cause: SystemError) -> TesseraError {
    .system(cause, "cannot write \(name)")
  }
}
