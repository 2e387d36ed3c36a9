import Glibc
import Tessera
import TesseraSupport

/// The `tessera` command.
@main
enum Main {
  private static let commands: [any Subcommand.Type] = [
    Demo.self, APDU.self, Run.self, PCSC.self, Serve.self, Card.self, Inspect.self, New.self, CheckCommand.self,
    FitCommand.self, ProfileCommand.self, Call.self, Convert.self, APICommand.self,
  ]

  static func main() async {
    // A write past `ulimit -f` is then an error that can be reported. Unlike SIG_IGN, a handler is not inherited.
    signal(SIGXFSZ) { _ in }
    Invocation.reserveStandardStreams()
    do {
      exit(try await run(Invocation.arguments).rawValue)
    } catch {
      Output.complain("\(error)")
      exit(ExitStatus.badInput.rawValue)
    }
  }

  private static func run(_ words: [String]) async throws -> ExitStatus {
    guard let name = words.first else {
      try Output.standardError.write(overview)
      return .badInput
    }
    if name == "--version" {
      try Output.standard.write(
        "tessera \(Release.version) (plugin ABI \(Library.abiVersion), card image format \(ImageFormat.version))")
      return .done
    }
    if ["--help", "-h", "help"].contains(name) {
      try Output.standard.write(words.count > 1 ? command(named: words[1]).help : overview)
      return .done
    }
    let command: any Subcommand.Type = try command(named: name)
    if words.prefix(while: { $0 != "--" }).contains(where: ["--help", "-h"].contains) {
      try Output.standard.write(command.help)
      return .done
    }
    return try await run(command, with: Arguments(Array(words.dropFirst()), options: command.options, command: name))
  }

  /// However a command ends, the JUnit file of an earlier run must not stand for it.
  private static func run(_ command: any Subcommand.Type, with arguments: Arguments) async throws -> ExitStatus {
    let title = "tessera " + command.name
    // A pipe keeps nothing stale, and must get only one report.
    let junit = try arguments.junitPath().flatMap { Path.isPipe($0) ? nil : $0 }
    if let junit { try JUnitReport(name: title, error: "it did not finish").write(to: junit) }
    let trace = arguments.value(of: .trace)
    // The outputs that an earlier run has left, with their versions.
    var earlier: [(path: String, version: String)] = []
    func note(_ path: String?) { if let path, let version = version(of: path) { earlier.append((path, version)) } }
    do {
      if let mistake = arguments.mistake { throw mistake }
      if let trace { try TraceFile.check(path: trace) }
      note(trace)
      for option in [Option.showSecrets, .showLines]
      where arguments.has(option) && !arguments.has(.trace) && command != Demo.self {
        Output.warn("\(option.name) does nothing without --trace")
      }
      let reports = try CodeReports(arguments)
      var arguments = arguments
      arguments.coverage = reports.coverage
      note(arguments.value(of: .coverage))
      note(arguments.value(of: .sarif))
      let status = try await command.run(arguments)
      try reports.finish()
      return status
    } catch {
      if let junit { try? JUnitReport(name: title, error: "\(error)").write(to: junit) }
      for (path, earlierVersion) in earlier where version(of: path) == earlierVersion {
        Output.warn((path == trace ? "no card was made, so " : "") + "\(path) is still an earlier run's")
      }
      throw error
    }
  }

  /// It changes when the file is written. Nil if there is nothing in it.
  private static func version(of path: String) -> String? {
    guard let file = try? RegularFile(path: path), file.size > 0 else { return nil }
    return "\(file.version) \(file.size)"
  }

  private static func command(named name: String) throws(TesseraError) -> any Subcommand.Type {
    if let command = commands.first(where: { $0.name == name }) { return command }
    let advice: String =
      name.nearest(among: commands.map { $0.name }).map { "did you mean \($0)?" } ?? "see tessera --help"
    throw .invalid(.wrongArguments, "there is no command \"\(name)\"; \(advice)")
  }

  private static var overview: String {
    """
    Tessera is a Secure Element on your desk: it loads applets as shared libraries and routes APDUs to them.

    Usage: tessera COMMAND [OPTION...]

    \(table(commands.map { ($0.name, $0.summary) }))

    Example:
      tessera apdu --load payment 00A4040007A000000003101000

    `tessera COMMAND --help` describes one command, and `tessera --version` gives the versions.
    Exit status: 0 done, whatever the status words; 1 a check failed; 2 bad usage or input; 3 a check barely ran.
    """
  }
}
