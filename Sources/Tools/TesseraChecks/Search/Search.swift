import TesseraISO7816

/// Looks for the commands that reach new code, and reports the faults that show in one step.
final class Search {
  private let bench: Bench
  private var sweep: Sweep

  init(_ bench: Bench) throws(TesseraError) {
    self.bench = bench
    sweep = try Sweep(bench) { bench.activity = "\($0) commands" }
  }

  var corpus: Corpus {
    Corpus(episodes: sweep.episodes, successes: sweep.contexts, refusalsThatWrote: sweep.refusalsThatWrote)
  }

  /// Returns whether the instance can be selected at all.
  func followScenarios() throws(TesseraError) -> Bool { try sweep.follow(scripts: bench.scenarios.map(\.actions)) }

  func run() throws(TesseraError) {
    defer { sweep.summarize() }
    for scenario in bench.scenarios { try sweep.disturb(scenario.actions) }
    try sweep.run(randomCommands: bench.settings.randomCommands)
  }
}
