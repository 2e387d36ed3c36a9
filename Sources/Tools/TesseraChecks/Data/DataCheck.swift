import TesseraISO7816
import TesseraJavaCard
import TesseraReaders
import TesseraRuntime
import TesseraScripts

extension Bench {
  /// Looks for faults in what the applet stores and sends.
  func checkData(_ corpus: Corpus) throws(TesseraError) { try DataCheck(self).run(corpus) }
}

/// Takes commands that work, and varies their lengths, offsets and amounts.
final class DataCheck {
  /// How many of the search's commands of one instruction are varied. The scripts give twice as many.
  private static let modelsOfInstruction: Int = 3
  /// A command that takes more work than this is watched once, and not varied.
  private static let slowWork: Int = Meter.second / 50

  let bench: Bench
  /// Each command of the scripts that the instance accepts, in order.
  private(set) var scripted: [Sample] = []
  /// The commands that are varied. The scripts' come first.
  private(set) var models: [Sample] = []
  var secrets: [Secret] = []
  /// The numbers that have been reported.
  var overflowing: Set<Overflow> = []
  var placesOfHazards: Set<SourcePlace> = []
  var workArrays: WorkArrays = WorkArrays()
  /// The instructions whose commands end in a MAC of the applet's own.
  private(set) var seals: [Instruction: Seal] = [:]

  init(_ bench: Bench) { self.bench = bench }

  func run(_ corpus: Corpus) throws(TesseraError) {
    try collectSamples(from: corpus)
    try checkKeysLeft(in: corpus.episodes)
    try checkScriptedReplies()
    let parts: [() throws(TesseraError) -> Void] = [
      checkDeletions, checkLengths, checkVariants, checkSealedRepeats, checkNumbers,
    ]
    for (index, part) in parts.enumerated() {
      try bench.meter.allow(bench.meter.workLeft / min(2, parts.count - index), part)
    }
  }

  /// Nil unless the command is accepted.
  func sample(_ command: [UInt8], after history: [Action]) throws(TesseraError) -> Sample? {
    try bench.trial(history + [.send(command)]).last.flatMap { Sample($0, after: history) }
  }

  /// Makes a finding only if its script fails on a fresh card, as it would under `tessera run`.
  func reportIfItFails(
    _ kind: Finding.Kind, in action: Action, _ predicate: String, _ steps: [Script.Step], at place: SourcePlace? = nil,
    fields: [String]? = nil, isWarning: Bool = false
  ) throws(TesseraError) {
    guard try bench.meter.withoutLimit({ () throws(TesseraError) in try bench.failsAtEnd(steps, watched: false) })
    else { return }
    bench.report(kind, in: action, predicate, steps, at: place, fields: fields, isWarning: isWarning)
  }

  /// The trials' own card, which the next trial takes over.
  func card(after path: [Action]) throws(TesseraError) -> SecureElement {
    try bench.trials.runner(after: path).reader.card
  }

  /// The fields that hold those objects, after a path.
  func fields(holding objects: [Reference], after path: [Action]) throws(TesseraError) -> [String] {
    let names = try bench.objectNames(after: path)
    return objects.compactMap { names[$0]?.field }
  }

  private func collectSamples(from corpus: Corpus) throws(TesseraError) {
    var quick: [Sample] = []
    for scenario in bench.scenarios {
      for (index, outcome) in scenario.outcomes.enumerated() where !bench.isSpent {
        let history = scenario.path(before: index)
        guard var sample = Sample(outcome, after: history),
          try bench.isSelected(on: bench.trials.runner(after: sample.path).reader)
        else { continue }
        sample.isScripted = true
        scripted.append(sample)
        if try survey(sample) { quick.append(sample) }
      }
    }
    // The last use of a command meets the fullest card.
    models = Self.varied(quick.reversed()).reversed()
    var found: [Sample] = []
    for path in corpus.successes where !bench.isSpent {
      guard let command = path.last?.command, !found.contains(where: { $0.command.starts(with: command.prefix(4)) }),
        !scripted.contains(where: { $0.command.starts(with: command.prefix(4)) }),
        found.count(where: { $0.command.dropFirst().first == command.dropFirst().first }) < Self.modelsOfInstruction,
        let sample = try sample(command, after: path.dropLast())
      else { continue }
      found.append(sample)
      if try survey(sample), !sample.isSelection { models.append(sample) }
    }
  }

  /// Learns all that one run of a sample shows. Returns whether it is quick enough to be varied.
  private func survey(_ sample: Sample) throws(TesseraError) -> Bool {
    guard bench.isJava else {
      if sample.isScripted { try learnSecrets(ofPlugin: sample) }
      let runner = try bench.trials.runner(after: sample.history)
      let start = bench.meter.work
      _ = try runner.run([sample.action])
      return bench.meter.work - start < Self.slowWork
    }
    // A card of its own has no hazards from other trials.
    let runner = try bench.fork(after: sample.history)
    let (flow, keys, start) = (LeftoverFlow(sample.command), SecretCalls(), bench.meter.work)
    let outputs = CryptoOutputs()
    runner.reader.card.watch = bench.watch(adding: [flow, keys, outputs])
    _ = try runner.run([sample.action])
    let isQuick = bench.meter.work - start < Self.slowWork
    bench.meter.work += flow.work
    workArrays.learn(flow, secretBytes: keys.passedBytes, of: sample)
    if sample.isScripted, let seal = Seal(of: sample.data, among: outputs) { seals[sample.instruction] = seal }
    if sample.isScripted { try learn(keys.secrets, from: sample) }
    try report(runner.reader.card.hazards, of: sample)
    return isQuick
  }

  /// A few of each instruction, with other parameters or lengths.
  private static func varied(_ samples: [Sample]) -> [Sample] {
    samples.reduce(into: []) { kept, sample in
      let siblings = kept.filter { $0.instruction == sample.instruction }
      let isNew = !siblings.contains { $0.header == sample.header && $0.data.count == sample.data.count }
      if isNew, !sample.isSelection, siblings.count < 2 * modelsOfInstruction { kept.append(sample) }
    }
  }
}
