import Tessera
import TesseraTemplates

enum New: Subcommand {
  static let name: String = "new"
  static let summary: String = "Write an applet project in which `make test` passes."
  static let operands: String = "DIR"
  static let details: String = """
    The project has a small applet with a PIN and a counter, its product, scripts, a Makefile and what it needs of the
    SDK, so it builds anywhere, with no network. For Java Card, a JDK is enough. DIR must be new or empty.
    """
  static let options: [Option] = [language, aid]
  static let example: String = "tessera new my-applet --lang c --aid F04D79417070"

  private static let language: Option = Option(
    name: "--lang", value: "c|swift|rust|java", help: "The applet's language.")
  private static let aid: Option = Option(
    name: "--aid", value: "HEX",
    help: "The applet's AID. The default is F00000000101. Its package's is the same without the last byte.")

  static func run(_ arguments: Arguments) throws(TesseraError) -> ExitStatus {
    guard arguments.operands.count == 1, let folder = arguments.operands.first else {
      throw arguments.usageError("name one folder")
    }
    guard let language = arguments.value(of: language).flatMap({ ProjectTemplate.Language(rawValue: $0.lowercased()) })
    else { throw arguments.usageError("give --lang c, swift, rust or java") }
    let aid = try arguments.value(of: aid).map { text throws(TesseraError) in try AID(typed: text) }
    try ProjectTemplate(language, aid: aid).write(to: folder)
    Output.complain("wrote \(folder). Run `make test` there; its README.md says what else there is")
    return .done
  }
}
