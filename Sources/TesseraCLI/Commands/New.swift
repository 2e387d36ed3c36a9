import FoundationEssentials
import Tessera
import TesseraSupport

enum New: Subcommand {
  static let name: String = "new"
  static let summary: String = "Write an applet project in which `make test` passes."
  static let operands: String = "DIR"
  static let details: String = """
    The project has a small applet with a PIN and a counter, its product, scripts, a Makefile and a copy of the SDK, so
    it builds anywhere, with no network. DIR must be new or empty.
    """
  static let options: [Option] = [language]
  static let example: String = "tessera new my-applet --lang c"

  private static let language: Option = Option(name: "--lang", value: "c|swift|rust", help: "The applet's language.")
  /// What each language gets beside its template: from where in the SDK, to where in the project.
  private static let libraries: [String: [(String, String)]] = [
    "c": [("C", "sdk")], "rust": [],
    "swift": [("C", "sdk/CTesseraABI"), ("Swift", "sdk/AppletKit"), ("ISO7816", "sdk/TesseraISO7816")],
  ]
  private static let templateUUID: String = "7E55E7A0-0000-4000-8000-0000000000FF"

  static func run(_ arguments: Arguments) throws(TesseraError) -> ExitStatus {
    guard arguments.operands.count == 1, let folder = arguments.operands.first else {
      throw arguments.usageError("name one folder")
    }
    guard let name = arguments.value(of: language)?.lowercased(), let libraries = libraries[name] else {
      throw arguments.usageError("give --lang c, --lang swift or --lang rust")
    }
    let (files, sdk): (FileManager, String) = (.default, try findSDK())
    guard !files.fileExists(atPath: folder) || (try? files.contentsOfDirectory(atPath: folder)) == [] else {
      throw TesseraError(.fileExists, "\(folder): it exists, and is not an empty folder")
    }
    do {
      for (source, target) in [("Templates/common", "."), ("Templates/" + name, ".")] + libraries {
        try copy(from: "\(sdk)/\(source)", to: "\(folder)/\(target)")
      }
      try files.moveItem(atPath: folder + "/gitignore", toPath: folder + "/.gitignore")
      // The Makefile runs this link, so that no path has to be spelled in make's syntax.
      try files.createSymbolicLink(
        atPath: folder + "/.tessera", withDestinationPath: "\(Library.homeFolder ?? "")/tessera")
    } catch {
      throw .invalid(.systemCallFailed, "\(folder): cannot write the project: \(error)")
    }
    Output.complain("wrote \(folder). Run `make test` there; its README.md says what else there is")
    return .done
  }

  /// Each product gets a configuration UUID of its own.
  private static func copy(from source: String, to target: String) throws {
    guard let names = try? FileManager.default.contentsOfDirectory(atPath: source) else {
      let text: String = String(decoding: try Data(contentsOf: URL(filePath: source)), as: UTF8.self)
      let parts: [Substring] = text.split(separator: templateUUID, omittingEmptySubsequences: false)
      return try Data(parts.joined(separator: UUID().uuidString).utf8).write(to: URL(filePath: target))
    }
    if !FileManager.default.fileExists(atPath: target) {
      try FileManager.default.createDirectory(atPath: target, withIntermediateDirectories: true)
    }
    for name in names where !name.hasPrefix(".") { try copy(from: "\(source)/\(name)", to: "\(target)/\(name)") }
  }

  /// Beside the program where it is installed, and else in the checkout that it was built from.
  private static func findSDK() throws(TesseraError) -> String {
    let checkout: String = #filePath.split(separator: "/", omittingEmptySubsequences: false).dropLast(4).joined(
      separator: "/")
    let home: String = Library.homeFolder ?? "."
    let candidates: [String] = [home + "/SDK", home + "/../../../SDK", checkout + "/SDK"]
    guard let sdk = candidates.first(where: { Path.exists($0 + "/Templates") }) else {
      throw TesseraError(.unreadableFile, "the templates are missing: there is no \(home)/SDK/Templates")
    }
    return sdk
  }
}
