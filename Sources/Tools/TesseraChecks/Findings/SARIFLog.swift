import TesseraCrypto
import TesseraISO7816
import TesseraSupport

/// A report in OASIS's Static Analysis Results Interchange Format 2.1.0, with what GitHub's code scanning asks for.
struct SARIFLog {
  private typealias Object = [String: JSONAny]

  /// The keys are sorted, so a log starts with its run's `invocations`, and those have this property.
  private static let mark: String = "tesseraVerdict"
  static let fileKind: OutputFile.Kind = OutputFile.Kind("a SARIF report of Tessera's") {
    $0.firstRange(of: "\"\(mark)\"".utf8) != nil
  }

  private(set) var text: [UInt8] = []
  /// The first source file that is not where the log says.
  private(set) var missingSource: String?
  private let sourcePrefix: String
  /// The file that gets a result whose source is not known, since code scanning shows none without a file.
  private let fallback: String
  /// How many results have had each identity.
  private var identities: [String: Int] = [:]

  /// - Parameter sources: The folder in which relative source paths start.
  init(_ report: CheckReport, sources: String?) throws(TesseraError) {
    sourcePrefix = sources.map { $0 + "/" } ?? ""
    // A CAP file or a plugin is seldom in the repository, and a script is.
    fallback = (report.inputs.dropFirst() + report.inputs).first(where: Path.isRegularFile) ?? report.subject
    let entries = report.findings + report.warnings + report.accepted
    // In the order of their lines, so that which of two in a method is the first does not depend on the search.
    let results = try entries.sorted { $0.line ?? 0 < $1.line ?? 0 }.map { entry throws(TesseraError) in
      try result(for: entry)
    }
    let driver = Self.object([
      "name": "tessera check", "semanticVersion": Release.version, "rules": Finding.Kind.allCases.map(Self.rule),
    ])
    let run = Self.object([
      "invocations": [Self.invocation(of: report)], "results": results, "tool": ["driver": driver],
    ])
    let log = Self.object([
      "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run],
    ])
    text = try log.json(isIndented: true) + Array("\n".utf8)
  }

  private static func rule(for kind: Finding.Kind) -> Object {
    let title = "A finding of the kind \(kind.rawValue)."
    return object([
      "id": kind.rawValue, "shortDescription": message(title), "fullDescription": message(title + " " + kind.advice),
      "help": message(kind.advice), "defaultConfiguration": ["level": "error"],
    ])
  }

  private static func invocation(of report: CheckReport) -> Object {
    let notes =
      report.doubts.map { ("error", "The check is incomplete: \($0).") }
      + report.unusedAcceptances.map { ("warning", "Nothing was found that matches \($0)") }
      + report.notReached.map { ("note", "Not reached: \($0).") }
    return object([
      "executionSuccessful": report.verdict != .incomplete,
      "properties": [mark: report.verdict.rawValue, "seed": report.seed],
      "toolExecutionNotifications": notes.map { object(["level": $0, "message": message($1)]) },
    ])
  }

  private mutating func result(for entry: CheckReport.Entry) throws(TesseraError) -> Object {
    let paragraphs = [
      entry.summary + ".", entry.fields.isEmpty ? "" : "Fields: \(entry.fields.joined(separator: ", ").printable).",
      entry.reason.map { "Accepted: " + $0 } ?? entry.advice,
      entry.shortScript.map { "    " + $0 }.joined(separator: "\n"),
    ]
    // Code scanning does not read suppressions, so an accepted finding also gets the lowest level.
    let level = entry.reason != nil ? "note" : (entry.isWarning ? "warning" : "error")
    return Self.object([
      "ruleId": entry.kind, "level": level,
      "message": Self.message(paragraphs.filter { !$0.isEmpty }.joined(separator: "\n\n")),
      "locations": [location(of: entry)], "partialFingerprints": ["tesseraPlace/v1": try fingerprint(of: entry)],
      "suppressions": [entry.reason].compactMap { $0 }.map { ["kind": "external", "justification": $0] },
      "properties": ["script": entry.script, "instance": entry.instance],
    ])
  }

  private mutating func location(of entry: CheckReport.Entry) -> Object {
    var (path, line) = (fallback, 1)
    if let file = entry.file, let number = entry.line, number > 0 {
      let isScript = entry.kind == Finding.Kind.script.rawValue
      let source = file.hasPrefix("/") || isScript ? file : sourcePrefix + file
      if !isScript, !Path.exists(source) { missingSource = missingSource ?? source }
      // A scenario has no file.
      if !isScript || Path.exists(source) { (path, line) = (source, number) }
    }
    let physical = Self.object(["artifactLocation": ["uri": Self.uri(of: path)], "region": ["startLine": line]])
    return Self.object(["physicalLocation": physical])
  }

  /// It stays the same when lines move, or another seed finds the fault with other bytes.
  private mutating func fingerprint(of entry: CheckReport.Entry) throws(TesseraError) -> String {
    identities[entry.acceptance, default: 0] += 1
    let digest = try HashFunction.sha256.hash(Array(entry.acceptance.utf8))
    return "\(digest.prefix(16).hex):\(identities[entry.acceptance, default: 0])"
  }

  /// Relative to the repository that holds the working folder, or with none to that folder. Other files are absolute.
  private static func uri(of path: String) -> String {
    let here = (Path.resolve(".") ?? "").split(separator: "/")
    let folders = (0...here.count).reversed().map { here.prefix($0).map { "/" + $0 }.joined() + "/" }
    let root = folders.first { Path.exists($0 + ".git") } ?? folders[0]
    let whole = Path.resolve(path) ?? path
    let bytes = whole.hasPrefix(root) ? whole.dropFirst(root.count).utf8 : whole[...].utf8
    let escaped = bytes.map { byte in
      let character = Character(Unicode.Scalar(byte))
      let isPlain = character.isASCII && (character.isLetter || character.isNumber || "/-._~".contains(character))
      return isPlain ? String(character) : "%" + [byte].hex
    }
    return (escaped.first == "/" ? "file://" : "") + escaped.joined()
  }

  /// In a message, braces mark a placeholder and `[text](target)` a link.
  private static func message(_ text: String) -> [String: String] {
    ["text": text.replacing("{", with: "{{").replacing("}", with: "}}").replacing("](", with: "] (")]
  }

  private static func object(_ members: [String: any Encodable]) -> Object { members.mapValues(JSONAny.init) }
}
