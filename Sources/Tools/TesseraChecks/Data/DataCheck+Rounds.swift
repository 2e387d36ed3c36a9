import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Finds numbers that repeats of a command take all the way round, so that it does not matter whether they have a sign.
extension DataCheck {
  /// A number that takes more repeats than this outlasts its card.
  private static let repeatLimit: Int = 70_000
  /// What repeats may cost before trials of the values that a limit is likely to have, and after those.
  private static let firstWork: Int = Meter.second / 4
  private static let proofWork: Int = 15 * Meter.second
  private static let partnerLimit: Int = 6

  /// - Parameter commands: The tally's command, with various amounts.
  func checkRound(of tally: Tally, with commands: [[UInt8]]) throws(TesseraError) {
    let sample = tally.sample
    // A command may work only once in a session, or use up what another gives.
    let partners = models.filter { $0.isScripted && $0.instruction != sample.instruction && $0.hasWritten }
    let session = sample.session.compactMap(\.command)
    let starts = [[], session.suffix(1), session] + partners.prefix(Self.partnerLimit).map { [$0.command] }
    try checkRound(of: tally, repeating: starts.distinct.flatMap { start in commands.map { start + [$0] } })
  }

  func checkRound(of tally: Tally, repeating units: [[[UInt8]]]) throws(TesseraError) {
    let (sample, number) = (tally.sample, tally.number)
    var longRuns = 0
    for unit in units where !bench.isSpent {
      guard !isReported(tally), longRuns < 2, let first = try result(of: unit, after: sample.history, on: number),
        let second = try result(of: unit + unit, after: sample.history, on: number), second != first
      else { continue }
      let step = number.signed(second - first)
      func passes(_ value: Int) throws(TesseraError) -> Bool {
        try result(of: unit, after: sample.history, on: number, from: value) == number.wrapped(value + step)
      }
      let edge = step > 0 ? -1 : 0
      let ends = [number.half + edge, number.wrapped(edge)]
      func fails(_ value: Int) throws(TesseraError) -> Bool {
        try effect(of: unit, after: sample.history, placing: (number, value))?.outcome.isWhole == false && step > 0
      }
      // A number that has turned negative may make an index that throws.
      let failing = try passes(ends[0]) ? fails(number.half + step) : fails(ends[0])
      guard number.half / abs(step) <= Self.repeatLimit / 2,
        number.width > 1 || abs(step) == 1 || sample.data.count <= 2
      else { continue }
      if !failing {
        guard try passes(ends[0]), try passes(ends[1]) else { continue }
        guard try isVisible(tally) else { return }
      }
      let distances = ends.map { number.wrapped(($0 - first) * step.signum()) }
      let count = (failing ? distances[0] : distances.max() ?? 0) / abs(step) + 1
      let start = bench.meter.work
      /// The history after which all the repeats have been seen to run.
      func prove() throws(TesseraError) -> [Action]? {
        func goesOn(after history: [Action], within work: Int) throws(TesseraError) -> Bool? {
          let repeats = failing ? count : count + 1
          let ending = failing ? Self.failingEnd(of: unit) : []
          return try self.goesOn(
            repeats, unit, failingIn: ending, after: history, on: number, from: first, by: step, within: work)
        }
        let reach = failing ? number.half - step : number.modulus
        let early = try goesOn(after: sample.history, within: Self.firstWork)
        guard try early == nil ? passesLikelyLimits(of: number, below: reach, passes) : early == true else {
          return nil
        }
        let short = try shrunk(sample.history, before: unit)
        guard let isProved = try goesOn(after: short, within: Self.proofWork) else { return nil }
        if isProved { return short }
        guard short.count < sample.history.count else { return nil }
        return try goesOn(after: sample.history, within: Self.proofWork) == true ? sample.history : nil
      }
      let proved = try bench.settings.timeLimit == nil ? bench.meter.withoutLimit(prove) : prove()
      if bench.meter.work - start > 3 * Self.firstWork { longRuns += 1 }
      guard let proved else { continue }
      try report(tally, repeating: unit, count, after: proved, by: step, failing: failing)
      // The proof of a finding must not take the share of the other numbers.
      bench.meter.work = start
    }
  }

  /// Where two commands raise one counter and only one of them stops at its end, the other lacks the guard.
  ///
  /// - Parameter unit: The two commands, which can be repeated after the tally's.
  func checkSharedEnd(of tally: Tally, repeating unit: [[UInt8]]) throws(TesseraError) {
    let (path, number) = (tally.sample.path, tally.number)
    func raises(_ command: [UInt8], from value: Int) throws(TesseraError) -> Bool {
      try result(of: [command], after: path, on: number, from: value) == number.wrapped(value + 1)
    }
    guard !isReported(tally), number.half <= Self.repeatLimit, let first = try value(of: number, after: path),
      first < number.half - unit.count
    else { return }
    for (lax, strict) in zip(unit, unit.reversed()) {
      guard try raises(strict, from: number.half / 2), try !raises(strict, from: number.half - 1),
        try raises(lax, from: number.half - 1), try raises(lax, from: -1), try isVisible(tally)
      else { continue }
      let (count, rest) = (number.half - 1 - first).quotientAndRemainder(dividingBy: unit.count)
      let ending = [Action.repeating(count, unit)] + Array(repeating: .send(lax), count: rest + 1)
      let runner = try bench.trials.runner(after: path)
      guard try runner.run(ending).allSatisfy(\.isAccepted), number.value(in: memory(of: runner)) == number.half
      else { continue }
      let predicate =
        "takes a number of \(8 * number.width) bits past the end at which \(Action.send(strict).title) stops"
      return try reportOverflow(of: tally, predicate, after: path, ending)
    }
  }

  private func shrunk(_ history: [Action], before unit: [[UInt8]]) throws(TesseraError) -> [Action] {
    // With other numbers, such as less money, the repeats might end early.
    func writes(after history: [Action]) throws(TesseraError) -> [[UInt8]]? {
      try effect(of: unit + unit, after: history)?.outcome.storedWrites.map(\.bytes)
    }
    let usual = try writes(after: history)
    return try bench.shrunk(history) { history throws(TesseraError) in try writes(after: history) == usual }
  }

  private func report(
    _ tally: Tally, repeating unit: [[UInt8]], _ count: Int, after short: [Action], by step: Int, failing: Bool
  ) throws(TesseraError) {
    let number = tally.number
    let predicate = "changes a number of \(8 * number.width) bits by \(step), and lets it wrap round"
    // A mended applet may refuse the command, or let the number stand still.
    if !failing, unit.count == 1, let reader = try reader(of: number, after: short + [.send(unit[0])]) {
      let reading = try bench.steps([reader], expecting: "$last")
      return try reportOverflow(
        of: tally, predicate, after: short, [.repeating(count, unit)], expecting: nil,
        then: reading + bench.steps([.send(unit[0])]) + reading)
    }
    guard failing else { return try reportOverflow(of: tally, predicate, after: short, [.repeating(count + 1, unit)]) }
    let ending = [.repeating(count, unit), .watch(Watch.usualFilling)] + Self.failingEnd(of: unit)
    try reportOverflow(of: tally, predicate + ", after which it fails", after: short, ending, expecting: nil)
  }

  /// A command whose reply tells the number's last value from its first, and is otherwise the same each time.
  func reader(of number: StoredNumber, after path: [Action]) throws(TesseraError) -> Action? {
    for model in models where !model.hasWritten {
      let replies = try [(-1, 1), (-1, 2), (0, 1)].map { value, times throws(TesseraError) in
        try effect(of: Array(repeating: model.command, count: times), after: path, placing: (number, value))?
          .outcome.reply
      }
      if replies[0] == replies[1], replies[0] != replies[2] { return model.action }
    }
    return nil
  }

  /// A negative index need not throw at once.
  private static func failingEnd(of unit: [[UInt8]]) -> [Action] { (unit + unit + unit + unit).map(Action.send) }

  /// Whether the number keeps its pace for so many repeats. The index of a ring does not, nor a count of slots.
  ///
  /// Nil if that takes too much work. A step of `ending`, if it has any, must then fail.
  private func goesOn(
    _ count: Int, _ unit: [[UInt8]], failingIn ending: [Action], after history: [Action], on number: StoredNumber,
    from first: Int, by step: Int,
    within work: Int
  ) throws(TesseraError) -> Bool? {
    let (runner, end) = (try bench.trials.runner(after: history), bench.meter.work + work)
    var done = 0
    while done < count, bench.meter.work < end, !bench.isSpent {
      let more = min(count - done, max(1, min(done, Int(UInt8.max))))
      done += more
      guard try runner.run([.repeating(more, unit)])[0].isAccepted,
        number.value(in: memory(of: runner)) == number.wrapped(first + (done - 1) * step)
      else { return false }
    }
    guard done == count else { return nil }
    return try ending.isEmpty ? true : runner.run(ending).contains { $0.failure != nil }
  }

  private func passesLikelyLimits(
    of number: StoredNumber, below reach: Int, _ passes: (Int) throws(TesseraError) -> Bool
  )
    throws(TesseraError) -> Bool
  {
    let round = [1000, 1024].flatMap { unit in stride(from: unit, to: min(number.modulus, Self.repeatLimit), by: unit) }
    let compared = bench.trail.constants.filter { $0.count == number.width }.map { $0.reduce(0) { $0 << 8 | Int($1) } }
    for limit in (round + compared).distinct where (2..<max(2, reach)).contains(limit) {
      for value in limit - 2...limit where try !passes(number.wrapped(value)) { return false }
    }
    return true
  }

  /// Whether any reply depends on its top bit. If none does, it is an index of which only the low bits count.
  func isVisible(_ tally: Tally) throws(TesseraError) -> Bool {
    let history = tally.sample.history
    let readers = try [[tally.sample.action]] + readers(after: history).map { [tally.sample.action] + $0 }
    let others = models.filter { $0.hasWritten && !$0.reply.isEmpty }.map { [$0.action] }
    for commands in (readers + others).map({ $0.compactMap(\.command) }) {
      let replies = try [tally.value, tally.value + tally.number.half].map { value throws(TesseraError) in
        try effect(of: commands, after: history, placing: (tally.number, value))?.outcome.reply
      }
      if replies[0] != replies[1] { return true }
    }
    return false
  }
}
