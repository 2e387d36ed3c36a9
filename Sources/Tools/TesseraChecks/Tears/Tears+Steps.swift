import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Chooses the commands to tear.
extension Tears {
  /// Enough to go round a small ring.
  private static let repeatCount: Int = 10
  /// How many of the scripts' steps of one instruction are spoiled.
  private static let spoiledLimit: Int = 3

  /// The scripts' steps come first. What is refused for a wrong secret is left out, since an applet may rightly note that.
  func writingSteps(in corpus: Corpus) throws(TesseraError) -> [WritingStep] {
    var found: [(outcome: Outcome, history: [Action])] = []
    for scenario in bench.scenarios {
      for (index, outcome) in scenario.outcomes.enumerated() where outcome.hasWritten {
        found.append((outcome, scenario.path(before: index)))
      }
    }
    let given = found.filter(\.outcome.isAccepted)
    for (outcome, history) in given where !bench.isSpent {
      found += try sequels(of: outcome.step.action, after: history)
    }
    for scenario in bench.scenarios { found += try lateRepeats(in: scenario) }
    var spoiled: [UInt8?: Int] = [:]
    for (outcome, history) in given where !bench.isSpent {
      spoiled[outcome.step.action.instructionByte, default: 0] += 1
      guard spoiled[outcome.step.action.instructionByte, default: 0] <= Self.spoiledLimit else { continue }
      found += try refusals(of: outcome.step.action, after: history)
    }
    let own = Set(found.compactMap(\.outcome.step.action.command))
    for episode in corpus.episodes where episode.last?.command.map(own.contains) == false && !bench.isSpent {
      if let outcome = try bench.trial(episode).last, outcome.hasWritten { found.append((outcome, episode.dropLast())) }
    }
    found = found.filter {
      $0.outcome.step.action.command != nil && $0.outcome.isWhole
        && ($0.outcome.isAccepted || !($0.outcome.isDenied || $0.outcome.status == .authenticationBlocked))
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

  /// Nothing may read what the personalization stores until the card is in use. So each instruction is sent again as late
  /// as it works, with other data, and with its first byte raised in case that is a version.
  private func lateRepeats(in scenario: Scenario) throws(TesseraError) -> [(outcome: Outcome, history: [Action])] {
    let (work, outcomes) = (try bench.trials.work(of: scenario.actions), scenario.outcomes)
    var found: [(outcome: Outcome, history: [Action])] = []
    var seen: Set<UInt8> = []
    for (index, first) in outcomes.enumerated() where first.isAccepted && first.stores.count > 1 && !bench.isSpent {
      guard let command = first.step.action.command, case var data = command.dataField, data.count > 1,
        work[index] < Meter.second / 500, !logins.contains(command), seen.insert(command[1]).inserted
      else { continue }
      data[data.count - 1] ^= 1
      let variants = [data, data.overwritten(at: 0, with: [data[0] &+ 1])].map(command.with)
      let later = outcomes.indices.dropFirst(index + 1).filter {
        outcomes[$0].isAccepted && outcomes[$0].hasStored && scenario.actions[$0].command?.first == command[0]
      }
      let paths = later.suffix(Self.spoiledLimit).reversed().flatMap { end in
        variants.map { scenario.path(through: end) + [.send($0)] }
      }
      for path in paths {
        guard let outcome = try bench.trial(path).last, outcome.isAccepted, outcome.hasStored else { continue }
        found.append((outcome, path.dropLast()))
        break
      }
    }
    return found
  }

  /// The command with a byte changed, and perhaps with a bad end too, where that is refused and still writes.
  private func refusals(of action: Action, after history: [Action]) throws(TesseraError)
    -> [(outcome: Outcome, history: [Action])]
  {
    guard let command = action.command, !logins.contains(command),
      try bench.trials.work(of: history + [action]).last ?? 0 < Meter.second / 2000
    else { return [] }
    let data = command.dataField
    var variants: [[UInt8]] = []
    for place in (Array(data.indices.prefix(12)) + data.indices.suffix(4)).distinct {
      let changed = [0x01, 0x40].map { data.overwritten(at: place, with: [data[place] ^ $0]) }
      variants += changed + [Array(changed[0].dropLast()), changed[0] + [.max]]
    }
    var found: [(outcome: Outcome, history: [Action])] = []
    for path in [history + [action], history] {
      for variant in variants where found.count < 4 {
        guard let outcome = try bench.trial(path + [.send(command.with(data: variant))]).last, !outcome.isAccepted,
          !outcome.isDenied, outcome.hasStored, !outcome.instanceEvents.contains(.aborted)
        else { continue }
        found.append((outcome, path))
      }
    }
    return found
  }
}
