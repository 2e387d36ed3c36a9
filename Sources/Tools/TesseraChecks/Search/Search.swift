import TesseraISO7816
import TesseraJavaTools
import TesseraReaders
import TesseraRuntime

/// Looks for the commands that reach new code, and reports the faults that show in one step.
///
/// It follows the scripts, finds the instructions, tries each in turn in some fixed ways, and then changes commands at
/// random for as long as that reaches new code.
final class Search {
  let bench: Bench
  let explorer: Explorer
  /// The episodes of each script. The first script is only the instance's SELECT.
  private(set) var scripts: [[Episode]] = []
  private let suspicions: Suspicions

  init(_ bench: Bench) throws(TesseraError) {
    let suspicions = Suspicions(bench)
    (self.bench, self.suspicions) = (bench, suspicions)
    explorer = Explorer(bench, probe: try bench.probe(reportingTo: suspicions), isBarred: suspicions.isDeadly)
  }

  /// What it has found by the time that this is first asked.
  private(set) lazy var corpus: Corpus = Corpus(scripts: scripts, explorer)

  /// Returns whether the instance can be selected at all.
  func followScenarios() throws(TesseraError) -> Bool {
    scripts = [try explorer.follow([bench.select])]
    for episode in scripts[0] { try explorer.probe.examine(episode) }
    guard scripts[0].last?.canGoOn == true else {
      guard bench.findings.all.isEmpty else { return false }
      let reproducer = try bench.steps([bench.select], expecting: "* 9000")
      bench.report(.script, in: bench.select, "does not select the instance, so nothing could be checked", reproducer)
      return false
    }
    for scenario in bench.scenarios {
      let episodes = try explorer.follow(scenario.actions)
      scripts.append(episodes)
      // The bench has already run these in full view, and a plugin's probe has just done so.
      for (episode, outcome) in zip(episodes, scenario.outcomes) where bench.isJava {
        try suspicions.look(at: outcome, after: episode.previous ?? episode)
      }
    }
    bench.reach.isSweptWhole = false
    return true
  }

  func run() throws(TesseraError) {
    defer { bench.reach.instructions = explorer.instructions.summary }
    let (meter, start) = (bench.meter, bench.meter.work)
    // What is left over is for a slow command, or the report of a finding, that is under way at the end.
    let budget = meter.workLeft - min(meter.workLeft / 20, Meter.second / 2)
    /// Each part may go on until the search has used that many hundredths of its budget.
    func allow(_ percent: Int) { explorer.workLimit = start + budget / 100 * percent }

    allow(100)
    let given = explorer.leads
    try findInstructions()
    try selectForeignAID()
    bench.reach.isSweptWhole = !explorer.isStopped
    allow(15)
    try crossWithScripts(given)
    allow(45)
    try explorer.studyLeads()
    try crossRefusals()
    try explorer.studyLeads()
    allow(55)
    try sweepInstructions()
    allow(65)
    for lead in given { try disturb(lead) }
    allow(70)
    try repeatCommands()
    allow(100)
    try explorer.studyLeads()
    try wander()
    bench.reach.isStillFinding = explorer.isStopped && meter.work - explorer.lastFind.work < (meter.work - start) / 10
  }

  /// Sends the random commands that were asked for, and more until so many in a row have run no new code.
  private func wander() throws(TesseraError) {
    let (wanted, start) = (min(bench.settings.randomCommands, .max / 64), explorer.commands)
    // The more code there is, the longer the wait for the next find. A plugin's commands are too slow to wait long.
    let size = explorer.leads.count { $0.news == .block }
    let patience = bench.isJava ? wanted * min(1 + size / 20, 32) : wanted / 4
    try explorer.wander { [explorer] in
      explorer.commands - start >= wanted && explorer.commands - explorer.lastFind.commands >= patience
    }
  }
}
