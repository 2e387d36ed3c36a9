import TesseraISO7816
import TesseraPlugins
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Cuts the power at each write of the commands that write, and looks for other ways in which one is left half done.
final class Tears {
  /// How many commands that write from the same places are torn. What a cut harms depends on what the card holds.
  private static let limitOfSignature: Int = 3

  let bench: Bench
  /// The commands that belong to a login.
  let logins: Set<[UInt8]>
  var counters: RetryCounters = RetryCounters()
  private var scripts: [[Readings.Step]] = []
  /// Its card is untraced, and takes each torn state in turn.
  private let reader: FaultyReader
  var reportedSignatures: Set<[String]> = []

  init(_ bench: Bench, logins: Set<[UInt8]>) throws(TesseraError) {
    (self.bench, self.logins) = (bench, logins)
    reader = FaultyReader(SecureElement(state: try bench.trials.runner(after: []).reader.card.read { $0 }))
    reader.card.watch = bench.watch()
  }

  func check(_ corpus: Corpus) throws(TesseraError) {
    let steps = try writingSteps(in: corpus)
    for step in steps where !bench.isSpent { try checkNonAtomicWrites(in: step) }
    for scenario in bench.scenarios { scripts.append(try bench.readingSteps(of: scenario.actions, logins: logins)) }
    if scripts.isEmpty, bench.isJava { scripts = try readingsOfOwn(in: corpus) }

    // Each kind of command is torn between each two places first, in case the budget ends.
    var counts: [[String]: Int] = [:]
    let ranked = steps.filter { !$0.cuts.isEmpty || !$0.outcome.isAccepted }.map { step in
      let kind = step.signature + ["\(step.isOverwriting)"]
      counts[kind, default: 0] += 1
      return (step: step, rank: counts[kind, default: 0])
    }
    var unfinished: [TearTrial] = []
    for rank in 1...Self.limitOfSignature {
      for (step, own) in ranked where own == rank && !reportedSignatures.contains(step.signature) {
        guard !bench.isSpent else { return }
        let trial = try makeTrial(of: step)
        guard step.outcome.isAccepted else {
          try checkRefusal(trial)
          continue
        }
        if try !tear(trial, at: step.firstCuts), step.firstCuts.count < step.cuts.count { unfinished.append(trial) }
      }
    }
    for trial in unfinished where !reportedSignatures.contains(trial.step.signature) && !bench.isSpent {
      let first = Set(trial.step.firstCuts.map(\.number))
      _ = try tear(trial, at: trial.step.cuts.filter { !first.contains($0.number) })
    }
  }

  /// With no script, the commands that the search has found to give data and write nothing.
  private func readingsOfOwn(in corpus: Corpus) throws(TesseraError) -> [[Readings.Step]] {
    var commands: [[UInt8]] = []
    for episode in corpus.successes {
      guard let outcome = try bench.trial(episode).last, !outcome.hasWritten,
        outcome.reply.response?.data.isEmpty == false, let command = episode.last?.command
      else { continue }
      commands.append(command)
    }
    return [try bench.readingSteps(of: [bench.select] + commands.distinct.prefix(40).map(Action.send), logins: logins)]
  }

  private func makeTrial(of step: WritingStep) throws(TesseraError) -> TearTrial {
    let outcomes = try bench.trial(step.history)
    let start = outcomes.lastIndex { $0.events.contains(where: bench.isSelection) } ?? 0
    let select = try bench.readingSteps(of: [bench.select], logins: [])[0]
    let interface = try bench.trials.runner(after: step.history).reader.interface
    let use = Readings.Step(action: .use(interface), random: select.random, isLogin: false, isWriting: false, work: 0)
    let own = try bench.readingSteps(of: step.path, from: start, logins: logins)
    let session = [use] + own.dropLast().filter(\.isKept)
    let sequel = try step.outcome.isAccepted ? [] : restOfScript(after: step.history)
    let readings = Readings(scripts: scripts, session: session, select: select, sequel: sequel)
    return try TearTrial(
      step, session: session + own.suffix(1), readings: readings, counters: counters, reader: reader, bench: bench)
  }

  /// What a refused command has stored may show only later, as when the card has been activated.
  private func restOfScript(after path: [Action]) throws(TesseraError) -> [Readings.Step] {
    let scenario = bench.scenarios.first { $0.actions.starts(with: path) { $0.description == $1.description } }
    guard let scenario else { return [] }
    return try bench.readingSteps(of: scenario.actions, from: path.count, logins: logins).filter {
      !$0.action.endsPower
    }
  }

  /// Returns whether one of the cuts has shown a fault.
  private func tear(_ trial: TearTrial, at cuts: [WritingStep.Boundary]) throws(TesseraError) -> Bool {
    let step = trial.step
    let cards = try bench.tornCards(after: cuts.map(\.number), of: step.action, history: step.history)
    for (cut, card) in zip(cuts, cards) where !bench.isSpent {
      let torn = card.read { $0 }
      guard let fault = try trial.judge(torn) else { continue }
      reportedSignatures.insert(step.signature)
      // Each write that escapes its transaction has been reported. One of an instruction shows what comes of that.
      if cut.isInTransaction, bench.has(.nonAtomicWrite), bench.has(.tornWrites, in: step.action) { return true }
      let place = try place(of: cut, in: step)
      if bench.wants(.tornWrites, in: step.action, at: place) {
        try bench.report(fault, in: trial, at: cut, leaving: torn, place: place)
      }
      return true
    }
    return false
  }

  private func place(of cut: WritingStep.Boundary, in step: WritingStep) throws(TesseraError) -> SourcePlace? {
    guard bench.isJava else {
      let writes = try bench.serviceCalls(of: step.path).filter { $0.isWrite || $0.kind == .commit }
      guard let write = writes.prefix(cut.number).last else { return nil }
      return try bench.place(of: write, in: step.action)
    }
    let next = step.boundaries.first { $0.number > cut.number } ?? cut
    return try bench.footprint(of: step.path).place(betweenWrite: cut.number, and: next.number)
  }
}
