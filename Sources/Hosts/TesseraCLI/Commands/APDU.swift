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

  private enum Step {
    case reset
    case command([UInt8])

    /// Nil for text that is blank.
    init?(_ text: Substring) throws(TesseraError) {
      let words: [Substring] = text.split(whereSeparator: \.isWhitespace)
      guard let first = words.first else { return nil }
      self = words.count == 1 && first.lowercased() == "reset" ? .reset : .command(try [UInt8](hex: text))
    }
  }

  static func run(_ arguments: Arguments) throws(TesseraError) -> ExitStatus {
    // Every operand is checked before any is sent.
    var steps: [Step] = []
    for (index, text) in arguments.operands.enumerated() {
      do throws(TesseraError) { steps.append(try Step(text[...]) ?? .command([])) } catch {
        throw error.at("command \(index + 1) (\"\(text.count > 24 ? text.prefix(24) + "..." : text[...])\")")
      }
    }
    if steps.count >= 4, arguments.operands.allSatisfy({ $0.count == 2 }) {
      Output.complain("each argument is a command of its own; put quotes around a command that has spaces")
    }
    let options: CardOptions = try CardOptions(arguments)
    for step in steps { try perform(step, options) }
    if steps.isEmpty { try performStandardInput(options) }
    try options.finish()
    return .done
  }

  private static func performStandardInput(_ options: CardOptions) throws(TesseraError) {
    var input: LineReader = LineReader()
    while let line = try input.next() {
      let step: Step?
      do throws(TesseraError) {
        let code = Substring(line.unicodeScalars.prefix { $0 != "#" })
        try code.checkUTF8()
        step = try Step(code)
      } catch {
        throw error.at(input.place)
      }
      if let step { try perform(step, options) }
    }
  }

  private static func perform(_ step: Step, _ options: CardOptions) throws(TesseraError) {
    switch step {
    case .reset: try Output.standard.write(options.card.reset(over: options.interface).description)
    case .command(let bytes):
      try Output.standard.write(options.card.transmit(bytes, over: options.interface).description)
    }
    try options.checkTrace()
  }
}
