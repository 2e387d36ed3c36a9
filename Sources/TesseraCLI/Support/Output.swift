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
  private let hasColour: Bool

  private init(descriptor: Int32, name: String) {
    self.descriptor = descriptor
    self.name = name
    hasColour = isatty(descriptor) == 1 && (getenv("NO_COLOR")?.pointee ?? 0) == 0
  }

  /// Creates or empties a file, which stays open until the program ends. Only the user can read a new one.
  init(path: String) throws(TesseraError) {
    let descriptor: Int32 = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR)
    guard descriptor >= 0 else { throw Self.lastError(name: path) }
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

  /// Writes `text` and a newline.
  func write(_ text: String, _ style: Style? = nil) throws(TesseraError) {
    var rest: ArraySlice<UInt8> = ArraySlice((styled(text, style) + "\n").utf8)
    while !rest.isEmpty {
      let count: Int = rest.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) }
      guard count >= 0 || errno == EINTR else { throw Self.lastError(name: name) }
      rest = rest.dropFirst(max(count, 0))
    }
  }

  private static func lastError(name: String) -> TesseraError {
    TesseraError(.invalidInput, "cannot write \(name): \(String(cString: strerror(errno)).lowercased())")
  }
}
