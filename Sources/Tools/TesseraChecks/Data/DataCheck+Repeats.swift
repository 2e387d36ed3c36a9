import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Repeats the steps that end in a MAC of the applet's own, which the search cannot send twice.
extension DataCheck {
  /// Enough to fill a log or to use up a pass.
  private static let sealedRepeats: Int = 40
  private static let stepsOfInstruction: Int = 6
  /// How many bytes at each end of the data are tried as the sequence number.
  private static let sequenceReach: Int = 8

  func checkSealedRepeats() throws(TesseraError) {
    var counts: [Instruction: Int] = [:]
    for sample in scripted where sample.hasWritten && !bench.isSpent {
      guard let seal = seals[sample.instruction], counts[sample.instruction, default: 0] < Self.stepsOfInstruction
      else { continue }
      counts[sample.instruction, default: 0] += 1
      let body = sample.data.indices.dropLast(seal.range.count)
      let positions = (Array(body.prefix(Self.sequenceReach)) + body.suffix(Self.sequenceReach)).distinct
      for position in [nil] + positions.map(Optional.some) {
        let path = try repeats(of: sample, raising: position)
        guard path.count > sample.path.count else { continue }
        for tally in try tallies(of: sample) where tally.step < 0 { try checkZero(of: tally, along: path) }
        break
      }
    }
  }

  /// The sample's path, and its repeats for as long as they are accepted. One that fails is reported.
  ///
  /// - Parameter position: That of the sequence number in the data. A MAC that is chained needs none.
  private func repeats(of sample: Sample, raising position: Int?) throws(TesseraError) -> [Action] {
    var path = sample.path
    for count in 1...Self.sealedRepeats where !bench.isSpent {
      let raised = position.map { sample.command.with([sample.data[$0] &+ UInt8(count)], inDataAt: $0) }
      let next = Action.send(try withMAC(raised ?? sample.command, after: path))
      guard let outcome = try bench.trial(path + [next]).last else { break }
      if !outcome.isWhole, let kind = bench.symptoms(of: outcome).first,
        bench.wants(kind, in: next, at: outcome.placeOfFailure)
      {
        try bench.investigate(kind, in: outcome, after: path)
      }
      guard outcome.isAccepted else { break }
      path.append(next)
    }
    return path
  }

  /// As for a plain command, the fault is a count that stops just past zero, or a number that nothing stops.
  private func checkZero(of tally: Tally, along path: [Action]) throws(TesseraError) {
    let (sample, number) = (tally.sample, tally.number)
    let count = tally.value / -tally.step
    let start = Array(path.prefix(sample.history.count + count))
    guard !isReported(tally), start.count < path.count, try !isEverNegative(number),
      try value(of: number, after: start) == tally.value + count * tally.step,
      case let last = path[start.count], let end = try value(of: number, after: start + [last]),
      number.signed(end) == tally.value + (count + 1) * tally.step
    else { return }
    func goesOn(from value: Int) throws(TesseraError) -> Bool {
      try result(of: [sample.command], after: sample.history, on: number, from: value)
        == number.wrapped(value + tally.step)
    }
    let isCount = try tally.step == -1 ? !goesOn(from: -1) : false
    guard try isCount ? true : goesOn(from: -number.half / 2), try !hasGate(tally),
      let reader = try reader(of: number, after: start)
    else { return }
    // A mended applet may refuse the command, or say no in its reply. Either way the number stands still.
    let reading = try bench.steps([reader], expecting: "$last")
    try reportOverflow(
      of: tally, "takes \(-tally.step) from a number of \(8 * number.width) bits, which goes below zero", after: start,
      [], expecting: nil, then: reading + bench.steps([last]) + reading)
  }
}
