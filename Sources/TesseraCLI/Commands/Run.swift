import Tessera
import TesseraSupport

enum Run: Subcommand {
  static let name: String = "run"
  static let summary: String = "Run APDU scripts, and check their expectations."
  static let operands: String = "SCRIPT..."
  static let details: String = """
    A script has a command on each line, and after -> the reply to expect, with ? for any digit and * for any bytes:

      00A40400 05 A000000308 00 -> * 9000
      00200080                  -> 63C?    # the PIN's tries

    Each script gets a fresh card, unless --card is given. Replies that have no expectation are printed. Scripts for
    scriptor and apdutool, and the logs of `gp -d`, are read too.
    """
  static let options: [Option] = CardOptions.all + [record, tear, keepGoing, format, .junit, .json]
  static let example: String = "tessera run --load badge badge.apdu"

  private static let record: Option = Option(
    name: "--record", help: "Write the replies into the scripts, as expectations.")
  private static let tear: Option = Option(
    name: "--tear", value: "INVARIANT", help: "Also cut the power at each write in turn, and then run this script.")
  private static let keepGoing: Option = Option(name: "--keep-going", help: "Go on with a script after a failure.")
  private static let format: Option = Option(
    name: "--format", value: "NAME", help: "tessera, apdutool or gp. By default the content tells.")

  static func run(_ arguments: Arguments) async throws -> ExitStatus {
    guard !arguments.operands.isEmpty else { throw arguments.usageError("name a script") }
    for (one, other) in [(record, tear), (tear, .card), (record, .junit), (record, .json)]
    where arguments.has(one) && arguments.has(other) {
      throw arguments.usageError("\(one.name) and \(other.name) do not go together")
    }
    let format: Script.Format? = try arguments.value(of: format).map { name in
      guard let format = Script.Format(rawValue: name.lowercased()) else {
        throw arguments.usageError("--format takes tessera, apdutool or gp, not \"\(name)\"")
      }
      return format
    }
    // Every script is read before any is run.
    let scripts: [Script] = try arguments.operands.map { try read($0, format: format) }
    let invariant: Script? = try arguments.value(of: tear).map { try read($0, format: nil) }
    if let invariant, invariant.steps.allSatisfy({ $0.expectation == nil }) {
      throw TesseraError.invalid(
        .nothingToTest, "\(invariant.name): an invariant with no expectation would hold whatever happened")
    }
    let junit: String? = try arguments.junitPath()
    let session: ScriptSession = try ScriptSession(arguments)
    guard !arguments.has(record) else { return try session.record(scripts) }

    var report: RunReport = RunReport()
    for script in scripts {
      var result: RunReport.Result = try session.run(script, keepingOn: arguments.has(keepGoing))
      if let invariant, result.failures.isEmpty { try await session.tear(script, invariant: invariant, into: &result) }
      if !arguments.has(.json) { try result.print() }
      report.scripts.append(result)
    }
    if arguments.has(.json) { try report.print(asJSON: true) }
    if let junit { try Output(OutputFile(path: junit)).write(report.junit.xml) }
    try session.checkTrace()
    if report.scripts.allSatisfy(\.failures.isEmpty) { return .done }
    if !arguments.has(.load), !arguments.has(.card) {
      Output.complain("the card was empty: there was no --load or --card")
    }
    return .checkFailed
  }

  /// One with nothing to do would pass, and is most likely the wrong file.
  private static func read(_ path: String, format: Script.Format?) throws(TesseraError) -> Script {
    let script: Script = try Script(path: path, format: format)
    guard !script.steps.isEmpty || !script.aliases.isEmpty else {
      throw .invalid(.nothingToTest, "\(path): it has no steps")
    }
    return script
  }
}
