import TesseraISO7816

/// A first look through a script, which tells its format.
///
/// The choice is made once for a file, since `10` is sixteen in ours and ten in apdutool's.
struct Survey {
  private static let gpShellWords: Set<String> = [
    "establish_context", "card_connect", "send_apdu", "open_sc", "release_context",
  ]

  private let name: String
  private var hasGPExchange: Bool = false
  private var firstGPShellLine: Int?
  /// Outside our comments and echoes, only apdutool has semicolons.
  private var firstSemicolon: Lines.Line?

  /// Throws for a line that is too long.
  init(of text: String, name: String) throws(TesseraError) {
    self.name = name
    for line in Lines(of: text) {
      guard line.content.utf8.count <= Script.lineLimit else {
        throw TesseraError.invalid(.overLimit, "a line has at most \(Script.lineLimit) bytes").at(
          "\(name):\(line.number)")
      }
      if line.content.utf8.contains(where: Self.isTelling) { note(line) }
    }
  }

  func format() throws(TesseraError) -> Script.Format {
    if hasGPExchange { return .gp }
    if let line = firstGPShellLine {
      let cause = "this is a GPShell script, which Tessera does not read; run GPShell itself under `tessera pcsc`"
      throw TesseraError.invalid(.malformedText, cause).at("\(name):\(line)")
    }
    return firstSemicolon == nil ? .tessera : .apdutool
  }

  /// Says why a file that is no apdutool script was taken for one.
  func explaining(_ error: TesseraError) -> TesseraError {
    guard let line = firstSemicolon else { return error }
    let after = line.content.drop { $0 != ";" }.dropFirst().trimmed
    // In apdutool, what follows a semicolon is a comment or a statement, and either has a / or another semicolon.
    guard after.isEmpty || after.contains("/") || after.contains(";") else {
      return TesseraError.invalid(.malformedText, "a comment starts with #, not ;").at("\(name):\(line.number)")
    }
    let reason = "\(error.reason) (the ; on line \(line.number) makes this an apdutool script)"
    return TesseraError(error.code, reason, detail: error.detail)
  }

  /// Every sign of another format has one of these.
  private static func isTelling(_ byte: UInt8) -> Bool {
    byte == UInt8(ascii: ";") || byte == UInt8(ascii: "_") || byte == UInt8(ascii: "<") || byte == UInt8(ascii: ">")
  }

  private mutating func note(_ line: Lines.Line) {
    let code = line.content.beforeComment.trimmed
    hasGPExchange = hasGPExchange || GPLogParser.isExchange(line.content)
    let firstWord = code.prefix { !$0.isWhitespace }.lowercased()
    if firstGPShellLine == nil, Self.gpShellWords.contains(firstWord) { firstGPShellLine = line.number }
    if firstSemicolon == nil, code.contains(";"), !firstWord.hasPrefix("echo") { firstSemicolon = line }
  }
}
