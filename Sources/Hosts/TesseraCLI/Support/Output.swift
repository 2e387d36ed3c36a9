import Glibc
import Tessera
import TesseraSupport

/// Lines of text, with colour on a terminal: to standard output, standard error or a file.
struct Output: Sendable {
  static let standard: Output = Output(.standardOutput)
  static let standardError: Output = Output(.standardError)

  private let file: OutputFile
  let isTerminal: Bool
  private let hasColour: Bool

  init(_ file: OutputFile) {
    self.file = file
    isTerminal = file.isTerminal
    hasColour = isTerminal && (getenv("NO_COLOR")?.pointee ?? 0) == 0
  }

  /// Prints a message for the user. If even that fails, there is nobody left to tell.
  static func complain(_ message: String) {
    try? standardError.write("tessera: " + message.printable)
  }

  @Sendable static func warn(_ message: String) { complain("warning: " + message) }

  @Sendable static func warn(of warning: CardWarning) { warn(warning.description) }

  func styled(_ text: String, _ style: TextStyle?) -> String {
    guard hasColour, let style else { return text }
    return "\u{1B}[\(style.rawValue)m\(text)\u{1B}[0m"
  }

  /// On a terminal, shows a line that the next one replaces. An empty one clears it.
  func progress(_ text: String) {
    if isTerminal { try? file.write(Array("\r\u{1B}[K\(text.printable.prefix(78))".utf8)) }
  }

  /// Writes `text` and a newline.
  func write(_ text: String, _ style: TextStyle? = nil) throws(TesseraError) {
    try file.write(Array((styled(text, style) + "\n").utf8))
  }
}
