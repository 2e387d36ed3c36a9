import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Finds the amount in a command, and tries those that take its number just past an end.
extension DataCheck {
  private static let longestOrder: Int = 64
  /// How often a command is repeated, to bring a number near its limit.
  private static let approachLimit: Int = 300

  /// Returns the command with its largest and its smallest amount, for each way to read it. The widest comes first.
  func checkAmounts(of tally: Tally) throws(TesseraError) -> [[UInt8]] {
    let wasNegative = try isEverNegative(tally.number)
    var commands: [[UInt8]] = []
    // One bad amount spoils each number that the command moves.
    var isOpen: Bool { !bench.isSpent && !overflowing.contains { $0.instruction == tally.sample.instruction } }
    for var amount in try amounts(of: tally) where isOpen {
      // An amount that the scripts make negative has a sign by design.
      let isSigned = scripted.contains { sample in
        sample.header == tally.sample.header && sample.command.dropFirst(amount.positions[0]).first ?? 0 > Int8.max
      }
      if !isSigned, !wasNegative { try checkNegative(amount, of: tally) }
      guard amount.positions.count <= tally.number.width else { continue }
      var history = tally.sample.history
      var repeated: [Int] = []
      for stage in 0..<3 where isOpen {
        guard let value = try self.value(of: tally.number, after: history) else { break }
        if !wasNegative { try checkEnds(with: amount, repeated, of: tally, at: value, after: history) }
        guard let largest = try largest(amount, of: tally, at: value, after: history) else { break }
        if stage == 0 { commands += [amount.command(largest), amount.command(1)] }
        if !wasNegative, isOpen, amount.slope < 0 {
          try checkZero(with: amount, largest, of: tally, at: value, after: history)
        }
        let least = (command: amount.command(1), step: amount.step(1))
        guard let nearer = try approach(with: &amount, largest, of: tally, at: value, after: history) else { break }
        if !wasNegative, isOpen, amount.slope > 0 {
          try checkCeiling(
            of: tally, least: least, at: value, after: history, passedBy: Array(nearer[history.count...]))
        }
        (history, repeated) = (nearer, repeated + [largest])
      }
    }
    return commands
  }

  /// Each way in which the bytes that move the number may make up an amount.
  private func amounts(of tally: Tally) throws(TesseraError) -> [Amount] {
    let (sample, number) = (tally.sample, tally.number)
    let positions = Array(sample.argumentPositions.prefix(Self.longestOrder))
    var slopes: [(position: Int, slope: Int)] = []
    for position in positions {
      for change in [1, -1] where slopes.last?.position != position {
        guard let byte = UInt8(exactly: Int(sample.command[position]) + change),
          let moved = try result(
            of: [sample.command.overwritten(at: position, with: [byte])], after: sample.history, on: number)
        else { continue }
        slopes.append((position, change * number.signed(moved - tally.value - tally.step)))
      }
    }
    let lowest = slopes.filter { $0.slope % 256 != 0 && abs($0.slope) <= UInt16.max }
    // What follows each byte or each word of the data alike is a checksum.
    guard lowest.count <= (number.width == 1 ? 1 : 2) else { return [] }
    return lowest.flatMap { position, slope in
      let layouts = [4, 2, 1].flatMap { width in
        [Array(position + 1 - width...position), Array((position..<position + width).reversed())]
      }
      return layouts.distinct.filter { $0.allSatisfy(positions.contains) }.map {
        Amount(at: $0, in: sample.command, slope: slope, step: tally.step)
      }
    }
  }

  /// Whether the command is accepted with that amount, and moves the number as the amount says.
  private func moves(
    _ amount: Amount, _ size: Int, of tally: Tally, at value: Int, after history: [Action], isPlaced: Bool = false
  )
    throws(TesseraError) -> Bool
  {
    try result(of: [amount.command(size)], after: history, on: tally.number, from: isPlaced ? value : nil)
      == tally.number.wrapped(value + amount.step(size))
  }

  private func checkNegative(_ amount: Amount, of tally: Tally) throws(TesseraError) {
    let number = tally.number
    let size = -1 - abs(amount.constant) % number.modulus / abs(amount.slope)
    let unsigned = tally.value + amount.step(size & (min(amount.modulus, number.modulus) - 1))
    let isFair = (0..<number.modulus).contains(unsigned) && unsigned == number.wrapped(tally.value + amount.step(size))
    guard !isFair, -size < amount.modulus / 2 else { return }
    try report(amount, size, of: tally, after: tally.sample.history) { _ in
      "takes a negative amount, with which a number of \(8 * number.width) bits goes \(amount.slope < 0 ? "up" : "down")"
    }
  }

  /// - Parameter repeated: The amounts that have brought the number there. They come first: a mended applet may have
  ///   refused some of them, and would then have room for a smaller one.
  private func checkEnds(
    with amount: Amount, _ repeated: [Int], of tally: Tally, at value: Int, after history: [Action]
  ) throws(TesseraError) {
    let number = tally.number
    let targets =
      amount.slope > 0
      ? [number.half, number.modulus, number.modulus + value + 1]
      : [-1, amount.constant, -number.half - 1, value - number.modulus - 1]
    let sizes =
      targets.compactMap { amount.reaching($0 - value) } + [-1, 0].map { amount.modulus / 2 + $0 }
      + [amount.modulus - 1]
    for size in (repeated + sizes).distinct where value < number.half && !isReported(tally) {
      let exact = value + amount.step(size)
      func moves(_ size: Int, from start: Int) throws(TesseraError) -> Bool {
        try self.moves(amount, size, of: tally, at: start, after: history, isPlaced: start != value)
      }
      guard !(0..<number.half).contains(exact), try moves(size, from: value) else { continue }
      var what = "wraps round"
      if (number.half..<number.modulus).contains(exact) {
        // That is no wrap for a number without a sign. But then a smaller sum would pass too, and a larger one would not.
        let start = value - (exact - number.half + 1)
        let passesLimit = try start >= 0 ? !moves(size, from: start) : false
        let isUnguarded = try bench.isJava ? moves(size, from: number.modulus - 1) : false
        guard passesLimit || isUnguarded else { continue }
        if passesLimit { what += " and so passes its limit" }
      } else if (-number.half..<0).contains(exact) {
        // An overdraft is a design if it has a floor, unless that is only a fee that the test has left out, or one.
        let hasNoFloor = try moves(size, from: number.wrapped(-number.half / 2 - amount.step(size) / 2))
        let isSlip = try !moves(size + 1, from: value) && [-1, amount.constant].contains(exact)
        guard hasNoFloor || isSlip, try !hasGate(tally) else { continue }
        what = "goes below zero"
      }
      try report(amount, size, of: tally, after: history) { start in
        let verb = amount.slope > 0 ? "adds \(amount.step(size)) to" : "takes \(-amount.step(size)) from"
        return "\(verb) a number of \(8 * number.width) bits that is \(start), which \(what)"
      }
    }
  }

  /// Reports that amount if it moves the number as it says.
  ///
  /// - Parameter predicate: It is given the number before the command.
  private func report(
    _ amount: Amount, _ size: Int, of tally: Tally, after history: [Action],
    _ predicate: (Int) -> String
  ) throws(TesseraError) {
    func value(after history: [Action]) throws(TesseraError) -> Int? {
      try self.value(of: tally.number, after: history)
    }
    guard let first = try value(after: history), try moves(amount, size, of: tally, at: first, after: history) else {
      return
    }
    func band(_ value: Int) -> Int { (value + amount.step(size)) >> (8 * tally.number.width - 1) }
    let short = try bench.shrunk(history) { history throws(TesseraError) in
      guard let start = try value(after: history), start < tally.number.half, band(start) == band(first) else {
        return false
      }
      return try moves(amount, size, of: tally, at: start, after: history)
    }
    try reportOverflow(of: tally, predicate(value(after: short) ?? first), after: short, [.send(amount.command(size))])
  }

  /// The largest amount that is accepted and passes no end, by bisection.
  private func largest(_ amount: Amount, of tally: Tally, at value: Int, after history: [Action]) throws(TesseraError)
    -> Int?
  {
    var open = 1..<amount.modulus / 2
    var best: Int?
    while !open.isEmpty {
      let size = (open.lowerBound + open.upperBound) / 2
      if (0..<tally.number.half).contains(value + amount.step(size)),
        try moves(amount, size, of: tally, at: value, after: history)
      {
        (best, open) = (size, size + 1..<open.upperBound)
      } else {
        open = open.lowerBound..<size
      }
    }
    return best
  }

  /// Repeats that amount for as long as it is accepted and passes no end. Nil if it never is.
  private func approach(
    with amount: inout Amount, _ size: Int, of tally: Tally, at value: Int, after history: [Action]
  ) throws(TesseraError) -> [Action]? {
    let (command, step) = (amount.command(size), amount.step(size))
    let sequence = try sequencePosition(in: amount.command(1), after: history)
    let runner = try bench.trials.runner(after: history)
    var sent: [Action] = []
    while sent.count < Self.approachLimit, (0..<tally.number.half).contains(value + (sent.count + 1) * step),
      try runner.run([.send(amount.command(size))])[0].isAccepted
    {
      sent.append(.send(amount.command(size)))
      if let sequence { amount.advance(at: sequence) }
    }
    if sent.isEmpty { return nil }
    return history + (sent.count == 1 || sequence != nil ? sent : [.repeating(sent.count, [command])])
  }

  /// The byte that must be one more for the command to be accepted again, if it has one.
  private func sequencePosition(in command: [UInt8], after history: [Action]) throws(TesseraError) -> Int? {
    guard let first = try sample(command, after: history), try !bench.succeeds(first.path + [first.action]) else {
      return nil
    }
    for position in first.argumentPositions.prefix(Self.longestOrder).reversed() {
      let next = Action.send(command.overwritten(at: position, with: [command[position] &+ 1]))
      if try bench.succeeds(first.path + [next]) { return position }
    }
    return nil
  }
}
