import TesseraISO7816
import TesseraProducts
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Looks for the usual faults in each instance of a plugin or a product, with no test code. `docs/check.md` says how.
package struct Check: Sendable {
  package struct Settings {
    package var chip: Chip = .standard
    package var seed: UInt64 = 1
    package var interface: CardInterface = .contact
    package var randomCommands: Int = 20_000
    package var ignored: Set<Finding.Kind> = []
    package var acceptances: [Acceptance] = []
    /// Only with this does the clock steer the search.
    package var timeLimit: Duration?
    package var progress: (String) -> Void = { _ in }
    /// Called with each finding and each warning, as it is made.
    package var announce: (Finding) -> Void = { _ in }

    package init() {}
  }

  /// The work that the check of one instance may do, with the default number of random commands.
  private static let usualBudget: Int = 55 * Meter.second

  /// The share of a time limit that is kept for ending the last trial, and for the report.
  private static let endingShare: Double = 0.05
  /// The share that the scripts' first run may take. Each runs twice more before the search begins.
  private static let scriptsShare: Double = 0.3

  /// With the warnings, and those that are accepted.
  package private(set) var findings: [Finding] = []
  package private(set) var reaches: [Reach] = []
  /// What has run and what never has, for code that can tell.
  package private(set) var coverage: [String] = []
  /// The same as numbers, for each kind of code.
  private(set) var extents: [(ran: Int, all: Int, unit: String)] = []
  /// The names of those that took too much of the time limit.
  private(set) var scriptsLeftOut: [String] = []

  /// The plugins must be isolated: a crash must not end the check, and a restart must clear their globals.
  package init(_ load: Loadable, scripts: [Script], settings: Settings) throws(TesseraError) {
    let start = ContinuousClock.now
    let end = settings.timeLimit.map { start + $0 * (1 - Self.endingShare) }
    let found = Findings(accepting: settings.acceptances, announce: settings.announce)
    var subjects: [(instance: SecureElement.Instance, setup: Bench.Setup, scripts: [Script])] = []
    let firstRun = FirstRun(
      load: load, settings: settings, deadline: settings.timeLimit.map { start + $0 * Self.scriptsShare })
    let groups = try group(scripts, by: firstRun, noting: found)
    for (setup, scripts) in groups {
      subjects += try Self.instances(of: load, setup, settings).map { ($0, setup, scripts) }
    }

    let trail = Trail()
    let scale = min(max(1, settings.randomCommands / Settings().randomCommands), 1_000_000)
    for (index, subject) in subjects.enumerated() {
      let deadline = end.map { ContinuousClock.now + ContinuousClock.now.duration(to: $0) / (subjects.count - index) }
      var reach = Reach(aid: subject.instance.aid.description, module: subject.instance.module.name)
      var hasEnded = false
      if end.map({ .now < $0 }) != false {
        let bench = try Bench(
          subject.instance, load: load, setup: subject.setup, settings: settings, trail: trail, findings: found)
        // The stages have budgets of their own. This one is for the clock, which also runs before them.
        try bench.meter.allow(.max - bench.meter.work, until: deadline) { () throws(TesseraError) in
          try bench.adopt(subject.scripts)
          try Examination(bench: bench, budget: Self.usualBudget / groups.count * scale, deadline: deadline).run()
          hasEnded = true
        }
        reach = bench.reach
        reach.commands = bench.meter.commands
      }
      if !hasEnded { (reach.ranOutOfTime, reach.isSweptWhole) = (true, false) }
      reaches.append(reach)
    }
    findings = found.all
    let parts = trail.parts.sorted { $0.key < $1.key }.map(\.value)
    (coverage, extents) = (parts.flatMap(\.summary), parts.compactMap(\.extent).filter { $0.all > 0 })
  }

  private static func instances(of load: Loadable, _ setup: Bench.Setup, _ settings: Settings) throws(TesseraError)
    -> [SecureElement.Instance]
  {
    let card = try SecureElement(settings.chip, seed: setup.seed)
    let builtIns = card.instances.count
    try card.install([load], aliases: setup.aliases)
    guard card.instances.count > builtIns else {
      throw .invalid(.nothingToTest, "it is a library with no applet; name a product that has it and an applet")
    }
    return Array(card.instances.dropFirst(builtIns))
  }

  /// Runs each script as `tessera run` would, and sorts the scripts by the card that they need.
  ///
  /// A script whose statuses do not depend on its own seed shares the card of an earlier one.
  private mutating func group(_ scripts: [Script], by firstRun: FirstRun, noting findings: Findings)
    throws(TesseraError) -> [(setup: Bench.Setup, scripts: [Script])]
  {
    let (load, settings) = (firstRun.load, firstRun.settings)
    var groups: [(setup: Bench.Setup, scripts: [Script])] = []
    for original in scripts {
      // A budget is no fault of the applet's on a chip that nobody has timed.
      var script = settings.chip.profile.timings.isEmpty ? original.withoutTiming : original
      let setup = Bench.Setup(seed: script.seed ?? settings.seed, aliases: script.aliases)
      script.seed = setup.seed
      guard let outcomes = try firstRun.run(script, seed: setup.seed) else {
        scriptsLeftOut.append(script.name)
        continue
      }
      if let failed = outcomes.first(where: { $0.failure != nil }), !settings.ignored.contains(.script) {
        let aid = try Self.instances(of: load, setup, settings)[0].aid
        findings.add(Self.finding(failed, of: script, blaming: aid, settings), in: failed.step.action)
      }
      var index = groups.firstIndex { $0.setup == setup }
      if index == nil, let first = groups.first?.setup, first.aliases == setup.aliases,
        try firstRun.run(script, seed: first.seed)?.map(\.status) == outcomes.map(\.status)
      {
        index = 0
      }
      if let index { groups[index].scripts.append(script) } else { groups.append((setup, [script])) }
    }
    return groups.isEmpty ? [(Bench.Setup(seed: settings.seed, aliases: [:]), [])] : groups
  }

  private static func finding(_ failed: Outcome, of script: Script, blaming aid: AID, _ settings: Settings) -> Finding {
    var (script, line) = (script, failed.step.line)
    script.steps =
      (settings.interface == .contact ? [] : [Script.Step(.use(settings.interface))])
      + script.steps.prefix { $0.line <= line }
    return Finding(
      kind: .script, instance: aid, summary: "\(script.name):\(line): \(failed.failure ?? "")".printable,
      place: SourcePlace(function: "script", file: script.name, line: line), script: script)
  }
}
