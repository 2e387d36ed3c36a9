import TesseraISO7816
import TesseraPlugins
import TesseraProducts
import TesseraReaders
import TesseraRuntime
import TesseraScripts
import TesseraSupport
import TesseraTrace

/// A check as every host runs it: from a name and options, with scripts and scenarios, to a report and its files.
package struct CheckRun {
  private static let longestTime: Duration = .seconds(1_000_000)

  /// Hears what the check is doing.
  package var progress: (String) -> Void = { _ in }
  /// Hears each finding and warning that is not accepted, as it is made.
  package var announce: (CheckReport.Entry) -> Void = { _ in }
  package let options: CheckOptions
  private let subject: String
  private let load: Loadable
  private var settings: Check.Settings = Check.Settings()
  private let scripts: [Script]
  private var scenarios: [Trace] = []
  /// It counts towards the time limit. What a scenario takes does not.
  private let loadingTime: Duration

  /// It throws for all that can be told before the search, so that no mistake in an option costs a whole run.
  ///
  /// - Parameter paths: Of the author's scripts.
  package init(_ subject: String, scripts paths: [String], options: CheckOptions) throws(TesseraError) {
    let start = ContinuousClock.now
    (self.subject, self.options) = (subject, options)
    guard options.commands >= 0 else { throw .invalid(.outOfRange, "the number of commands cannot be negative") }
    let limits = [options.time, options.isolation.deadline].compactMap(\.self)
    guard limits.allSatisfy({ $0 > .zero && $0 <= Self.longestTime }) else {
      throw .invalid(.outOfRange, "a time limit is above 0, and at most \(Self.longestTime.components.seconds) seconds")
    }
    try CheckReport.checkOutputs(of: options)
    scripts = try paths.map { path throws(TesseraError) in try Script(path: path) }
    settings.ignored = Set(try options.ignore.map(Finding.Kind.init(typed:)))
    settings.acceptances = try options.accept.map(Acceptance.all(in:)) ?? []
    settings.seed = options.seed ?? scripts.lazy.compactMap(\.seed).first ?? 1
    settings.chip = try Chip(profile: options.profile, atr: options.atr, uid: options.uid)
    (settings.chip.coverage, settings.chip.hazards) = (options.coverage, options.hazards)
    (settings.interface, settings.randomCommands) = (options.interface, options.commands)
    load = try Loadable.all([subject], isolation: options.isolation, variables: options.variables)[0]
    loadingTime = .now - start
  }

  /// A new card with the subject on it. All that is done to it before ``run()`` becomes one more script.
  package mutating func cardForScenario() throws(TesseraError) -> SecureElement {
    let card = try SecureElement(settings.chip, seed: settings.seed)
    try card.install([load])
    scenarios.append(Trace(of: card))
    return card
  }

  /// It writes no file.
  package func run() throws(TesseraError) -> CheckReport {
    var settings = settings
    settings.timeLimit = options.time.map { max(.zero, $0 - loadingTime) }
    settings.progress = progress
    settings.announce = { [announce] in announce(CheckReport.Entry($0)) }
    let recorded = try zip(1..., scenarios).map { number, trace throws(TesseraError) in
      try Self.script(of: trace, named: "scenario-\(number)", startingOn: options.interface)
    }
    let check = try Check(load, scripts: scripts + recorded, settings: settings)
    let paths = [subject] + scripts.map(\.name)
    return CheckReport(check, of: subject, inputs: paths, hasScripts: !(scripts + recorded).isEmpty, settings: settings)
  }

  private static func script(of trace: Trace, named name: String, startingOn interface: CardInterface)
    throws(TesseraError) -> Script
  {
    let (text, gap) = trace.script
    if let gap { throw .invalid(.notRepeatable, "\(name): a check cannot repeat it, since \(gap)") }
    var script = try Script(text: text, name: name, format: .tessera)
    guard !script.steps.isEmpty else {
      throw .invalid(.nothingToTest, "\(name): it has done nothing with its card; what a fork does is not recorded")
    }
    // A recording names an interface only when it leaves the contacts.
    if interface != .contact { script.steps.insert(Script.Step(.use(.contact)), at: 0) }
    return script
  }
}

extension CheckReport {
  /// Checks an applet as `tessera check` does, and writes the files that the options name.
  ///
  /// - Parameters:
  ///   - name: A sample, or the path of a plugin, a CAP file or a product.
  ///   - scripts: The paths of scripts that log in and use it.
  ///   - options: Those of the command.
  /// - Throws: ``TesseraError`` if an input is wrong, or a file cannot be written. A finding is no error.
  public init(checking name: String, scripts: [String] = [], options: CheckOptions = CheckOptions())
    throws(TesseraError)
  {
    self = try CheckRun(name, scripts: scripts, options: options).run()
    try writeFiles(of: options)
  }

  /// The same, with a scenario: a function that logs in and uses a new card. It runs once, and what it sends is a script.
  ///
  /// - Throws: Also what the scenario throws, and ``TesseraError`` if it does what no script can, such as an install.
  public nonisolated(nonsending) init(
    checking name: String, scripts: [String] = [], options: CheckOptions = CheckOptions(),
    scenario: nonisolated(nonsending) (SecureElement) async throws -> Void
  ) async throws {
    var run = try CheckRun(name, scripts: scripts, options: options)
    try await scenario(run.cardForScenario())
    self = try run.run()
    try writeFiles(of: options)
  }
}
