import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Finds numbers that pass zero or a limit of the applet's own, and amounts that an earlier command gives.
extension DataCheck {
  /// How often a command is repeated, to use up a number.
  private static let drainLimit: Int = 5000
  /// The longest data of a command that sets a price.
  private static let longestSetting: Int = 16

  /// An overdraft is a design if anything stops it, as after one last ride. A count that oversteps zero is a fault.
  func checkFloor(of tally: Tally) throws(TesseraError) {
    let (sample, number) = (tally.sample, tally.number)
    guard tally.step < 0, !isReported(tally), try !isEverNegative(number) else { return }
    func isAccepted(from value: Int) throws(TesseraError) -> Bool {
      try result(of: [sample.command], after: sample.history, on: number, from: value) != nil
    }
    let (count, rest) = tally.value.quotientAndRemainder(dividingBy: -tally.step)
    guard count <= Self.drainLimit, try isAccepted(from: rest), try isVisible(tally) else { return }
    let isCount = try tally.step == -1 ? !isAccepted(from: -1) : false
    guard try isCount ? true : isAccepted(from: -number.half / 2), try !hasGate(tally) else { return }
    // A command may work only once in a session.
    let session = sample.session.compactMap(\.command)
    for lead in [[], session.suffix(1), session].distinct where !isReported(tally) {
      let repeats = count > 0 ? [Action.repeating(count, [sample.command] + lead)] : []
      try reportBelowZero(tally, after: sample.history, repeats + [sample.action])
    }
  }

  /// Whether an earlier command that leaves the number alone refuses a debt, as the way in does for a fare on the way out.
  func hasGate(_ tally: Tally) throws(TesseraError) -> Bool {
    let number = tally.number
    for gate in scripted where gate.history.count < tally.sample.history.count {
      guard let usual = try value(of: number, after: gate.history), try value(of: number, after: gate.path) == usual
      else { continue }
      if try refuses(gate.command, of: tally, at: -number.half / 2, unlike: usual, after: gate.history) { return true }
    }
    return false
  }

  /// A guard that leaves out a fee or a factor lets a large amount go below zero. One that never looks at the amount
  /// may be meant to allow a last ride.
  func checkZero(with amount: Amount, _ largest: Int, of tally: Tally, at value: Int, after history: [Action])
    throws(TesseraError)
  {
    guard try refuses(amount.command(1), of: tally, at: 0, unlike: value, after: history) else { return }
    let sizes = [largest + 1, value / -amount.slope, value, value + 1]
    for size in sizes.distinct where (1..<amount.modulus).contains(size) && !isReported(tally) {
      let results = try [1, size].map { tried throws(TesseraError) in
        try result(of: [amount.command(tried)], after: history, on: tally.number, from: min(value, size) / 2)
      }
      guard results[0] != nil, results[1] == nil else { continue }
      try reportBelowZero(tally, after: history, [.send(amount.command(size))])
    }
  }

  /// A guard that tests the number and not the sum lets a large amount end where the least may not.
  ///
  /// A balance is exempt, since it may be topped up only below a threshold.
  func checkCeiling(
    of tally: Tally, least: (command: [UInt8], step: Int), at value: Int, after history: [Action],
    passedBy actions: [Action]
  ) throws(TesseraError) {
    guard let end = try self.value(of: tally.number, after: history + actions),
      try refuses(least.command, of: tally, at: end - least.step, unlike: value, after: history)
    else { return }
    for spender in models where spender.hasWritten {
      if try tallies(of: spender).contains(where: { $0.number == tally.number && $0.step < 0 }) { return }
    }
    let predicate = "takes a number to \(end) with a large amount, past a limit at which it stops a small one"
    try reportOverflow(of: tally, predicate, after: history, actions)
  }

  /// Whether the command is refused with the number at `edge`, though not near `usual`. An applet that keeps a checksum
  /// refuses any value that is put there.
  private func refuses(_ command: [UInt8], of tally: Tally, at edge: Int, unlike usual: Int, after history: [Action])
    throws(TesseraError) -> Bool
  {
    let results = try [edge, usual + 1, usual - 1].map { value throws(TesseraError) in
      try result(of: [command], after: history, on: tally.number, from: value)
    }
    return results[0] == nil && results.contains { $0 != nil }
  }

  /// Reports those actions if the last is accepted, and takes the number below zero.
  private func reportBelowZero(_ tally: Tally, after history: [Action], _ ending: [Action]) throws(TesseraError) {
    let number = tally.number
    func ends(after history: [Action]) throws(TesseraError) -> [Int]? {
      guard let effect = try effect(of: ending.suffix(1).compactMap(\.command), after: history + ending.dropLast()),
        effect.outcome.isAccepted
      else { return nil }
      return [effect.before, effect.after].map { number.signed(number.value(in: $0) ?? 0) }
    }
    guard let seen = try ends(after: history), seen[0] >= 0, seen[1] < 0 else { return }
    let short = try bench.shrunk(history) { history throws(TesseraError) in try ends(after: history) == seen }
    let predicate = "takes \(seen[0] - seen[1]) from a number of \(8 * number.width) bits that is \(seen[0])"
    try reportOverflow(of: tally, predicate + ", which goes below zero", after: short, ending)
  }

  /// An earlier command may give the amount: it sets a price, or begins the payment that this one commits.
  func checkEarlierAmounts(of tally: Tally) throws(TesseraError) {
    let (sample, number) = (tally.sample, tally.number)
    guard sample.isScripted, abs(tally.step) > 1, !isReported(tally), try !isEverNegative(number) else { return }
    for earlier in scripted.reversed() where earlier.data.count <= Self.longestSetting && !bench.isSpent {
      let size = earlier.history.count
      guard size < sample.history.count, earlier.instruction != sample.instruction,
        sample.history[size].command == earlier.command
      else { continue }
      for (offset, width) in [2, 1].flatMap({ width in earlier.data.indices.dropLast(width - 1).map { ($0, width) } }) {
        let given = earlier.data[offset..<offset + width].reduce(0) { $0 << 8 | Int($1) }
        guard (2..<1 << (8 * width - 1)).contains(given), tally.step.isMultiple(of: given) else { continue }
        func history(giving amount: Int) -> [Action] {
          let command = earlier.command.with(Array(amount.bigEndianBytes.suffix(width)), inDataAt: offset)
          return earlier.history + [.send(command)] + sample.history[(size + 1)...]
        }
        func follows(_ amount: Int) throws(TesseraError) -> Bool {
          let history = history(giving: amount)
          guard try bench.succeeds(Array(history[...size])), let start = try value(of: number, after: history)
          else { return false }
          return try result(of: [sample.command], after: history, on: number)
            == number.wrapped(start + tally.step / given * amount)
        }
        guard width <= number.width, try follows(-1), try follows(given - 1) else { continue }
        let path = history(giving: -1)
        overflowing.insert(Overflow(number: number, instruction: sample.instruction))
        let start = try bench.shrunk(earlier.history) { history throws(TesseraError) in
          try bench.succeeds(history + [path[size]])
        }
        return bench.report(
          .overflow, in: path[size],
          "takes a negative amount, with which \(sample.action.title) moves a number the wrong way",
          try bench.steps(start + [path[size]], expecting: Self.refusalOfAmount))
      }
    }
  }
}
