import TesseraISO7816
import TesseraJavaCard
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Finds counters of 8 bits that no plain repeat of a command drives.
extension DataCheck {
  /// How far into the data a sequence number may be.
  private static let sequencePositions: Int = 6
  private static let shortestMAC: Int = 4

  /// A byte of the data that must be one more each time, such as a key's version, must not come round again.
  func checkSequenceNumber(of model: Sample) throws(TesseraError) {
    guard model.isScripted, bench.wants(.overflow, in: model.action), try !bench.succeeds(model.path + [model.action])
    else { return }
    for index in model.data.indices.prefix(Self.sequencePositions) {
      func command(_ count: Int) -> Action {
        .send(model.command.with([model.data[index] &+ UInt8(truncatingIfNeeded: count)], inDataAt: index))
      }
      guard try bench.succeeds(model.path + [command(1)]) else {
        if bench.isJava { try checkProtected(model.data[index], of: model) }
        continue
      }
      let round = (1...Int(UInt8.max) + 1).map(command)
      guard try !bench.succeeds(model.path + [command(-1)]),
        try bench.trials.runner(after: model.path).run(round).allSatisfy(\.isAccepted)
      else { continue }
      let history = try bench.shrunk(model.history) { history throws(TesseraError) in
        try bench.trial(history + [model.action, command(1)]).suffix(2).allSatisfy(\.isAccepted)
      }
      // A mended applet stops at one end or the other, and so refuses the command that comes round to the first.
      return bench.report(
        .overflow, in: model.action, "takes a sequence number of 8 bits, and lets it wrap round",
        try bench.steps(history + [model.action] + round, expecting: Bench.anyRefusal))
    }
  }

  /// A MAC may keep the check from repeating a command. Its counter can still be put at its ends, which proves nothing.
  func checkProtectedCounter(of tally: Tally) throws(TesseraError) {
    let (sample, number) = (tally.sample, tally.number)
    guard sample.isScripted, !isReported(tally), number.width == 1, tally.step == 1,
      sample.data.count >= Self.shortestMAC,
      let last = sample.data.last, try !bench.succeeds(sample.path + [sample.action]),
      try self.sample(sample.command.with([last ^ 1], inDataAt: sample.data.count - 1), after: sample.history) == nil
    else { return }
    // What another command lowers is a count of things, which the room for those limits.
    for other in scripted where other.hasWritten {
      if try value(of: number, after: other.path) ?? 0 < value(of: number, after: other.history) ?? 0 { return }
    }
    for end in [number.half - 1, number.modulus - 1] {
      guard try result(of: [sample.command], after: sample.history, on: number, from: end) == number.wrapped(end + 1)
      else { return }
    }
    guard try isVisible(tally) else { return }
    try reportOverflow(
      of: tally, "adds 1 to a number of 8 bits, and would go on from FF to 00", after: sample.history, [sample.action],
      expecting: nil, isWarning: true)
  }

  /// A MAC keeps the check from sending the next number. But with the stored one at an end, the comparison shows which
  /// number the applet would take. No script can prove that, so it is a warning.
  private func checkProtected(_ given: UInt8, of model: Sample) throws(TesseraError) {
    let writes = model.outcome.storedWrites.filter { $0.bytes.count <= 2 && $0.bytes.last == given }
    for write in writes {
      let number = StoredNumber(start: write.start.advanced(by: write.bytes.count - 1), hasSignByte: write.isField)
      guard try value(of: number, after: model.history) == Int(given) - 1 else { continue }
      func tests(with value: Int?) throws(TesseraError) -> [NumberTests.Test] {
        let (runner, log) = (try bench.fork(after: model.history), NumberTests())
        if let value { number.place(value, on: runner.reader.card, of: bench.aid) }
        runner.reader.card.watch = bench.watch(adding: [log])
        _ = try runner.run([model.action])
        return log.all
      }
      let awaiting = try [number.half / 2, number.half - 1, number.modulus - 1].map { value throws(TesseraError) in
        let awaited = Set([number.wrapped(value + 1), number.signed(value + 1)])
        return try tests(with: value).filter { $0.isEquality && $0.compares(Int(given), with: awaited) }.map(\.site)
      }
      guard let site = awaiting[0].last, awaiting.allSatisfy({ $0.contains(site) }) else { continue }
      // A guard may come after that comparison, where only the script's own run gets.
      let later = try tests(with: nil).drop { $0.site != site }.dropFirst()
      let ends = Set([-1, number.half - 1, number.modulus - 1])
      guard
        !later.contains(where: {
          $0.compares(Int(given), with: ends.union([0])) || $0.compares(Int(given) - 1, with: ends)
        })
      else { continue }
      bench.report(
        .overflow, in: model.action, "takes the next sequence number of 8 bits, and would take 00 after FF",
        try bench.steps(model.path), at: write.event.writer,
        fields: write.event.nameOfWritten(among: try bench.objectNames(after: model.path)).map { [$0] }, isWarning: true
      )
    }
  }
}

/// The comparisons of numbers that one Java Card command makes, in order.
private final class NumberTests: MachineObserver, BranchObserver, @unchecked Sendable {
  struct Test {
    let site: Site
    let isEquality: Bool
    let sides: (Int, Int)

    func compares(_ value: Int, with others: Set<Int>) -> Bool {
      (sides.0 == value && others.contains(sides.1)) || (sides.1 == value && others.contains(sides.0))
    }
  }

  let followsForks: Bool = false
  let followsSteps: Bool = false
  private(set) var all: [Test] = []

  func follow(_ heap: borrowing Heap) -> any CallbackObserver { self }

  func enter(_ site: Site) {}

  func test(_ test: BranchTest, at site: Site) {
    all.append(Test(site: site, isEquality: test.kind == .equality, sides: (Int(test.left), Int(test.right))))
  }
}
