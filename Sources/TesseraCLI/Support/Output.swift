import Glibc
import Tessera

/// Standard output, standard error or a file. Nothing is buffered, so a plugin that crashes loses no line.
struct Output: Sendable {
  /// ANSI's numbers.
  enum Style: Int {
    case bold = 1
    case faint = 2
    case red = 31
    case green = 32
    case yellow = 33
    case magenta = 35
    case cyan = 36
  }

  static let standard: Output = Output(descriptor: STDOUT_FILENO, name: "standard output")
  static let standardError: Output = Output(descriptor: STDERR_FILENO, name: "standard error")

  private let descriptor: Int32
  private let name: String
  private let isTerminal: Bool
  private let hasColour: Bool

  private init(descriptor: Int32, name: String) {
    self.descriptor = descriptor
    self.name = name
    isTerminal = isatty(descriptor) == 1
    hasColour = isTerminal && (getenv("NO_COLOR")?.pointee ?? 0) == 0
  }

  /// Creates or empties a file, which stays open until the program ends.
  init(path: String) throws(TesseraError) {
    let descriptor: Int32 = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0o666)
    guard descriptor >= 0 else { throw TesseraError(cannotWrite: path) }
    self.init(descriptor: descriptor, name: path)
  }

  /// Prints a message for the user. If even that fails, there is nobody left to tell.
  static func complain(_ message: String) {
    try? standardError.write("tessera: " + message.printable)
  }

  func styled(_ text: String, _ style: Style?) -> String {
    guard hasColour, let style else { return text }
    return "\u{1B}[\(style.rawValue)m\(text)\u{1B}[0m"
  }

  /// On a terminal, shows a line that the next one replaces. An empty one clears it.
  func progress(_ text: String) {
    if isTerminal { try? write(bytes: Array("\r\u{1B}[K\(text.printable.prefix(78))".utf8)) }
  }

  /// Replaces a file's contents, all at once. It keeps its mode, and a link to it stays a link.
  static func replace(_ path: String, with bytes: [UInt8]) throws(TesseraError) {
    var status: stat = stat()
    guard let target = RegularFile.resolve(path), stat(target, &status) == 0, access(target, W_OK) == 0 else {
      throw TesseraError(cannotWrite: path)
    }
    var template: [CChar] = Array((target + ".XXXXXX").utf8CString)
    let descriptor: Int32 = mkstemp(&template)
    guard descriptor >= 0 else { throw TesseraError(cannotWrite: path) }
    defer { close(descriptor) }
    do throws(TesseraError) {
      try Output(descriptor: descriptor, name: path).write(bytes: bytes)
      guard fchmod(descriptor, status.st_mode) == 0, fsync(descriptor) == 0, rename(template, target) == 0 else {
        throw TesseraError(cannotWrite: path)
      }
    } catch {
      unlink(template)
      throw error
    }
  }

  /// Writes `text` and a newline.
  func write(_ text: String, _ style: Style? = nil) throws(TesseraError) {
    try write(bytes: Array((styled(text, style) + "\n").utf8))
  }

  private func write(bytes: [UInt8]) throws(TesseraError) { try writeAll(bytes, to: descriptor, named: name) }
}
