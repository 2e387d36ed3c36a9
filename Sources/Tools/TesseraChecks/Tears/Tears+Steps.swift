import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Chooses the commands to tear.
extension Tears {
  /// Enough to go round a small ring.
  private static let repeatCount: Int = 10

  /// The scripts' steps come first. Of refused commands, only those count that are refused as malformed.
  func writingSteps(in corpus: Corpus) throws(TesseraError) -> [WritingStep] {
    var found: [(outcome: Outcome, history: [Action])] = []
    for scenario in bench.scenarios {
      for (index, outcome) in scenario.outcomes.enumerated() where outcome.hasWritten {
        found.append((outcome, scenario.path(before: index)))
      }
    }
    for (outcome, history) in found where outcome.isAccepted && !bench.isSpent {
      found += try sequels(of: outcome.step.action, after: history)
    }
    let own = Set(found.compactMap(\.outcome.step.action.command))
    for episode in corpus.episodes where episode.last?.command.map(own.contains) == false && !bench.isSpent {
      if let outcome = try bench.trial(episode).last, outcome.hasWritten { found.append((outcome, episode.dropLast())) }
    }
    found = found.filter {
      $0.outcome.step.action.command != nil && $0.outcome.isWhole
        && ($0.outcome.isAccepted || $0.outcome.isRefusedAsMalformed)
    }
    var tried: Set<[UInt8]> = []
    for (outcome, history) in found where outcome.isAccepted && !bench.isSpent {
      counters.learn(from: outcome)
      guard tried.insert(Array(outcome.step.action.command?.prefix(4) ?? [])).inserted,
        try bench.trials.work(of: history + [outcome.step.action]).last ?? 0 < Meter.second / 100
      else { continue }
      try counters.learn(from: history + [outcome.step.action], on: bench)
    }
    var steps: [WritingStep] = []
    for (outcome, history) in found {
      var step = WritingStep(outcome, after: history, of: bench.aid, counters: counters)
      if !step.cuts.isEmpty { step.compare(with: try bench.storedBytes(after: history)) }
      if !step.boundaries.isEmpty { steps.append(step) }
    }
    return steps
  }

  /// A script mostly writes to empty places, where a cut harms nothing. These write over what a step has stored: the
  /// same command with less and other data, and the command itself once a small log is full.
  private func sequels(of action: Action, after history: [Action]) throws(TesseraError)
    -> [(outcome: Outcome, history: [Action])]
  {
    let path = history + [action]
    guard let command = action.command, try bench.trials.work(of: path).last ?? 0 < Meter.second / 500 else {
      return []
    }
    var other = Array(command.dataField.dropLast())
    if !other.isEmpty { other[other.count - 1] ^= 1 }
    let lengths = other.indices.filter { Int(other[$0]) == other.count - $0 }
    var shorter = other
    for place in lengths { shorter[place] -= 1 }
    let variants = [shorter, other, other + command.dataField.suffix(1)].distinct.map {
      path + [.send(command.with(data: $0))]
    }
    var found: [(outcome: Outcome, history: [Action])] = []
    for choices in [variants, [path + repeatElement(action, count: Self.repeatCount)]] {
      for choice in choices {
        guard let outcome = try bench.trial(choice).last, outcome.isAccepted, outcome.hasWritten else { continue }
        found.append((outcome, choice.dropLast()))
        break
      }
    }
    return found
  }
}

extension Outcome {
  /// For its length, its parameters or its data, and not for a wrong secret, which an applet may rightly note.
  fileprivate var isRefusedAsMalformed: Bool { status.map { [0x67, 0x6A, 0x6B].contains($0.sw1) } == true }
}
