import Tessera

enum CheckCommand: Subcommand {
  static let name: String = "check"
  static let summary: String = "Test a plugin, a CAP file or a product for the usual applet faults."
  static let operands: String = "WHAT [SCRIPT...]"
  static let details: String = """
    It sweeps classes, instructions and lengths, and looks for faults in memory, PINs, counters, transactions and
    selection, and for crashes, hangs and state that is not on the card. Each finding comes with a short script that fails
    under `tessera run`. What is only advice fails nothing. A plugin may be built with a sanitizer, or for coverage.

    Your own scripts show it the way past a PIN or a key, and which commands need one. Here the default deadline is 3
    seconds; with --deadline 0, no instruction is left out for being slow. The seed is the first script's, or else 1.
    """
  static let options: [Option] =
    [.set, .seed, .contactless, commands, time, ignore, save, .junit, .json] + Option.chip + Option.codeReports
    + Option.isolation.dropFirst()
    + [.timing.refused(because: "no reader would send its commands; time a script with tessera run")]
  static let example: String = "tessera check badge --commands 1000"

  private static let commands: Option = Option(
    name: "--commands", value: "N",
    help: "How many random commands follow the sweep of each instance. The default is 20000.")
  private static let time: Option = Option(
    name: "--time", value: "SECONDS", help: "Stop after about this long, and say if that cut the check short.")
  private static let ignore: Option = Option(
    name: "--ignore", value: "KIND", isRepeatable: true,
    help: "Leave out a kind of finding, such as torn-writes. Repeatable.")
  private static let save: Option = Option(name: "--save", value: "FOLDER", help: "Write each finding's script there.")

  static func run(_ arguments: Arguments) throws -> ExitStatus {
    guard let name = arguments.operands.first else {
      throw arguments.usageError("name a plugin, a CAP file or a product")
    }
    guard let count = Int(arguments.value(of: commands) ?? "20000"), count >= 0 else {
      throw arguments.usageError("--commands takes a whole number")
    }
    let ignored: [Finding.Kind] = try arguments.values(of: ignore).map { name in
      guard let kind = Finding.Kind(rawValue: name.lowercased()) else {
        throw arguments.usageError(
          "--ignore takes one of \(Finding.Kind.allCases.map(\.rawValue).joined(separator: ", "))")
      }
      return kind
    }
    let junit: String? = try arguments.junitPath()
    var isolation: Isolation? = try arguments.isolation()
    if !arguments.has(.deadline) { isolation?.deadline = .seconds(3) }
    let scripts: [Script] = try arguments.operands.dropFirst().map { try Script(path: $0) }
    let seed: UInt64 = try arguments.seed() ?? scripts.lazy.compactMap(\.seed).first ?? 1
    let load = try Loadable.all([name], isolation: isolation, variables: arguments.variables())[0]
    var settings = Check.Settings()
    settings.chip = try arguments.chip()
    settings.seed = seed
    settings.interface = arguments.interface
    settings.randomCommands = count
    settings.ignored = Set(ignored)
    settings.timeLimit = try arguments.value(of: time, expected: "a number of seconds above 0, up to 1000000") { text in
      guard let seconds = Double(text), seconds > 0, seconds <= 1_000_000 else { return nil }
      return .seconds(seconds)
    }
    let progress = CheckProgress(isQuiet: arguments.has(.json))
    settings.progress = progress.show
    settings.announce = progress.announce
    let check: Check
    do {
      defer { Output.standardError.progress("") }
      check = try Check(load, scripts: scripts, settings: settings)
    }
    let report: CheckReport = CheckReport(check, of: name, seed: seed)
    try report.print(asJSON: arguments.has(.json))
    if let junit { try report.junit.write(to: junit) }
    if let folder = arguments.value(of: save) {
      let earlier = try Finding.save(check.findings.filter { !$0.isWarning }, in: folder)
      if !earlier.isEmpty {
        Output.warn("\(folder) also holds, from an earlier check: " + earlier.joined(separator: ", "))
      }
    }
    return report.findings.isEmpty ? .done : .checkFailed
  }
}

/// Shows what a check is doing, and prints its findings as they come.
private final class CheckProgress {
  /// How often a log gets a line. A terminal has one line, which changes all the time.
  private static let logInterval: Duration = .seconds(10)

  private let isQuiet: Bool
  private var lastLine: ContinuousClock.Instant = .now

  init(isQuiet: Bool) { self.isQuiet = isQuiet }

  func show(_ activity: String) {
    Output.standardError.progress(activity)
    guard !isQuiet, !Output.standardError.isTerminal, .now - lastLine > Self.logInterval else { return }
    lastLine = .now
    try? Output.standardError.write(activity.printable)
  }

  /// If the output is broken, the report at the end will say so.
  func announce(_ finding: Finding) {
    guard !isQuiet else { return }
    Output.standardError.progress("")
    try? Output.standard.write(CheckReport.Entry(finding).lines(asWarning: finding.isWarning).joined(separator: "\n"))
  }
}
