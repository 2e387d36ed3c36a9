import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// The stages of the check of one instance, in order. Each has a share of the work, and of the time if that is limited.
struct Examination {
  private struct Stage {
    /// As in "the check of ... did not finish".
    let name: String
    /// In parts of a hundred.
    let share: Int
    let run: () throws(TesseraError) -> Void
  }

  let bench: Bench
  /// All the work that it may do.
  let budget: Int
  let deadline: ContinuousClock.Instant?

  func run() throws(TesseraError) {
    let (bench, search, guards) = (bench, try Search(bench), Guards(bench))
    guard try search.followScenarios() else {
      return bench.reach.notes.append("Its SELECT fails, so nothing else was checked.")
    }
    let stages: [Stage] = [
      Stage(name: "logins", share: 7) { () throws(TesseraError) in try guards.study() },
      Stage(name: "commands", share: 45) { () throws(TesseraError) in try search.run() },
      Stage(name: "guards", share: 12) { () throws(TesseraError) in try guards.probe(search.corpus) },
      Stage(name: "tears", share: 17) { () throws(TesseraError) in
        try Tears(bench, logins: guards.loginCommands).check(search.corpus)
      },
      Stage(name: "data", share: 12) { () throws(TesseraError) in try bench.checkData(search.corpus) },
      Stage(name: "memory", share: 4) { () throws(TesseraError) in try bench.checkMemory(search.corpus) },
      Stage(name: "channels and AIDs", share: 3) { () throws(TesseraError) in try bench.checkPlacement(search.corpus) },
    ]
    let start = bench.meter.work
    for (index, stage) in stages.enumerated() {
      let sharesLeft = stages[index...].reduce(0) { $0 + $1.share }
      let end = deadline.map { ContinuousClock.now + ContinuousClock.now.duration(to: $0) * stage.share / sharesLeft }
      bench.activity = "checking \(stage.name)"
      // What earlier stages have left is shared among the rest.
      let work = max(budget / 100, (budget - (bench.meter.work - start)) / sharesLeft) * stage.share
      if try !bench.meter.allow(work, until: end, stage.run) {
        bench.reach.unfinished.append(stage.name)
      }
    }
    bench.reach.commands = bench.meter.commands
    bench.reach.ranOutOfTime = bench.meter.ranOutOfTime
  }
}
