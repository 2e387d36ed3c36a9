import Tessera
import TesseraSupport

enum APDU: Subcommand {
  static let name: String = "apdu"
  static let summary: String = "Send commands to a card, and print its answers."
  static let operands: String = "[HEX...]"
  static let details: String = """
    Each answer is one line: the data and the status word, in unbroken hex. The word `reset` resets the card and
    prints its ATR. Nothing else is sent, not even GET RESPONSE. With no HEX, it reads commands from standard input,
    one on each line, and answers each at once; it skips blank lines, and what follows a #.
    """
  static let options: [Option] = CardOptions.all
  static let example: String = "tessera apdu --load payment 00A4040007A000000003101000 80A8000002830000"

  static func run(_ arguments: Arguments) throws(TesseraError) -> ExitStatus {
    // Every operand is checked before any is sent.
    let steps = try arguments.operands.enumerated().map { index, text throws(TesseraError) in
      let quoted = text.count > 24 ? text.prefix(24) + "..." : text[...]
      return try TesseraError.at("command \(index + 1) (\"\(quoted)\")") { try action(text[...]) ?? .send([]) }
    }
    if steps.count >= 4, arguments.operands.allSatisfy({ $0.count == 2 }) {
      Output.complain("each argument is a command of its own; put quotes around a command that has spaces")
    }
    let options: CardOptions = try CardOptions(arguments)
    let reader = FaultyReader(options.card, interface: options.interface)
    for step in steps { try perform(step, on: reader, options) }
    var input = LineReader()
    while steps.isEmpty, let line = try input.next() {
      let step = try TesseraError.at(input.place) {
        let code = Substring(line.unicodeScalars.prefix { $0 != "#" })
        try code.checkUTF8()
        return try action(code)
      }
      if let step { try perform(step, on: reader, options) }
    }
    try options.finish()
    return .done
  }

  /// Nil for text that is blank.
  private static func action(_ text: Substring) throws(TesseraError) -> Action? {
    let words = text.split(whereSeparator: \.isWhitespace)
    guard let first = words.first else { return nil }
    return words.count == 1 && first.lowercased() == "reset" ? .reset : .send(try [UInt8](hex: text))
  }

  /// Every command goes to the card, even one of the class that a reader takes as its own.
  private static func perform(_ step: Action, on reader: FaultyReader, _ options: CardOptions) throws(TesseraError) {
    let answer =
      if let command = step.command {
        try reader.send(command, answeringClassFF: false).response.description
      } else { try reader.reset().description }
    try Output.standard.write(answer)
    try options.checkTrace()
  }
}
