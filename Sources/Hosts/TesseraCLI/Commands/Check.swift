import Tessera

enum CheckCommand: Subcommand {
  static let name: String = "check"
  static let summary: String = "Look for faults in a plugin, a CAP file or a product, as a reviewer would."
  static let operands: String = "WHAT [SCRIPT...]"
  static let details: String = """
    It searches the applet's commands, cuts the power at their writes, tries other ways to what a login guards, and follows
    data and memory. Each finding has its place, and a script that fails under `tessera run` until the fault is mended.

    Give it scripts of normal use: they lead it past PINs, keys and secure channels, and show what those guard. To get one
    from a client, add --trace FILE.apdu to `tessera pcsc`. Build a CAP file with --debug, and a plugin for coverage.

    The same seed gives the same search, which is the first script's seed or else 1. The default deadline is 3 seconds.
    It exits with 1 for a finding, and with 3 if it found none but barely ran. Warnings fail nothing.
    """
  static let options: [Option] =
    [.set, .seed, .contactless, commands, time, ignore, accept, save, .junit, .sarif, .json] + Option.chip
    + Option.codeReports + Option.isolation.dropFirst()
    + [.timing.refused(because: "no reader would send its commands; time a script with tessera run")]
  static let example: String = "tessera check badge --commands 1000"

  private static let commands: Option = Option(
    name: "--commands", value: "N",
    help: "The least number of random commands for each instance. The default is \(CheckOptions().commands).")
  private static let time: Option = Option(
    name: "--time", value: "SECONDS", help: "End within this time, and say if that cut the check short.")
  private static let ignore: Option = Option(
    name: "--ignore", value: "KIND", isRepeatable: true,
    help: "Leave out a kind of finding, such as torn-writes. Repeatable.")
  private static let accept: Option = Option(
    name: "--accept", value: "FILE", help: "Accept the findings that FILE names, each by kind and place, with a reason."
  )
  private static let save: Option = Option(name: "--save", value: "FOLDER", help: "Write each finding's script there.")

  static func run(_ arguments: Arguments) throws -> ExitStatus {
    guard let name = arguments.operands.first else {
      throw arguments.usageError("name a plugin, a CAP file or a product")
    }
    var run = try CheckRun(name, scripts: Array(arguments.operands.dropFirst()), options: checkOptions(arguments))
    let progress = CheckProgress(isQuiet: arguments.has(.json))
    (run.progress, run.announce) = (progress.show, progress.announce)
    let report: CheckReport
    do {
      defer { Output.standardError.progress("") }
      report = try run.run()
    }
    // Neither a closed pipe nor a full disk may cost the user the other's report.
    let written = Result { try report.writeFiles(of: run.options, warn: Output.warn(_:)) }
    try report.print(asJSON: arguments.has(.json))
    try written.get()
    return switch report.verdict {
    case .passed: .done
    case .failed: .checkFailed
    case .incomplete: .incomplete
    }
  }

  private static func checkOptions(_ arguments: Arguments) throws(TesseraError) -> CheckOptions {
    var options = CheckOptions()
    options.commands =
      try arguments.value(of: commands, expected: "a whole number") { Int($0).flatMap { $0 >= 0 ? $0 : nil } }
      ?? options.commands
    options.time = try arguments.value(of: time, expected: "a number of seconds above 0, up to 1000000") { text in
      guard let seconds = Double(text), seconds > 0, seconds <= 1_000_000 else { return nil }
      return .seconds(seconds)
    }
    let deadline = options.isolation.deadline
    options.isolation = try arguments.isolation() ?? options.isolation
    if !arguments.has(.deadline) { options.isolation.deadline = deadline }
    (options.seed, options.variables) = try (arguments.seed(), arguments.variables())
    (options.profile, options.interface) = (arguments.value(of: .profile), arguments.interface)
    (options.atr, options.uid) = (arguments.value(of: .atr), arguments.value(of: .uid))
    (options.coverage, options.hazards) = (arguments.coverage, arguments.hazards)
    (options.ignore, options.accept) = (arguments.values(of: ignore), arguments.value(of: accept))
    (options.save, options.sources) = (arguments.value(of: save), arguments.value(of: .sources))
    (options.junit, options.sarif) = try (arguments.junitPath(), arguments.path(of: .sarif, endingIn: ".sarif"))
    return options
  }
}

extension CheckReport: Report {
  /// The findings have been printed as they came.
  var lines: [String] { ending }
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
  func announce(_ entry: CheckReport.Entry) {
    guard !isQuiet else { return }
    Output.standardError.progress("")
    try? Output.standard.write(entry.description)
  }
}
