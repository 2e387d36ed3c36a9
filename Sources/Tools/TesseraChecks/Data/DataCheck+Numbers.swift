import TesseraISO7816
import TesseraJavaCard
import TesseraPlugins
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Finds the stored numbers that a command adds to. A trial puts a number at any value, so none has to be counted there.
extension DataCheck {
  /// What some commands have done to persistent memory.
  struct Effect {
    let before: StoredBytes
    let after: StoredBytes
    /// That of the last command.
    let outcome: Outcome
  }

  /// A number, and a command that changes it.
  struct Tally {
    let number: StoredNumber
    let sample: Sample
    /// Before the command.
    let value: Int
    let step: Int
  }

  /// How many of the bytes that a command changes are tried as the low byte of a number.
  private static let changeLimit: Int = 48
  private static let widest: Int = 4

  func checkNumbers() throws(TesseraError) {
    var tallies: [Tally] = []
    for model in models where model.hasWritten && !bench.isSpent && !bench.settings.ignored.contains(.overflow) {
      // The first use of a command may make the record that later ones add to.
      var starts = [model]
      for lead in [[], model.history.suffix(1), model.session] where starts.count == 1 {
        if let again = try sample(model.command, after: model.path + lead) { starts.append(again) }
      }
      for start in starts {
        for tally in try self.tallies(of: start) {
          let twins = tallies.filter { $0.number == tally.number && $0.sample.instruction == start.instruction }
          if twins.count < 2, !twins.contains(where: { $0.sample.command == start.command }) { tallies.append(tally) }
        }
      }
      try checkSequenceNumber(of: model)
    }
    var commands: [[[UInt8]]] = []
    for tally in tallies { commands.append(try bench.isSpent ? [] : checkAmounts(of: tally)) }
    for tally in tallies where !bench.isSpent {
      // The amount that suits one number may keep another from running out.
      let others = zip(tallies, commands).filter { $0.0.sample.command == tally.sample.command }.flatMap(\.1)
      try checkRound(of: tally, with: (others + [tally.sample.command]).distinct)
      try checkProtectedCounter(of: tally)
    }
  }

  func memory(of runner: ScriptRunner) -> StoredBytes { StoredBytes(of: bench.aid, on: runner.reader.card.read { $0 }) }

  func value(of number: StoredNumber, after path: [Action]) throws(TesseraError) -> Int? {
    number.value(in: memory(of: try bench.trials.runner(after: path)))
  }

  /// - Parameter placed: A value that a number gets first.
  func effect(of commands: [[UInt8]], after history: [Action], placing placed: (StoredNumber, Int)? = nil)
    throws(TesseraError) -> Effect?
  {
    let runner = try bench.trials.runner(after: history)
    if let (number, value) = placed {
      guard number.value(in: memory(of: runner)) != nil else { return nil }
      number.place(value, on: runner.reader.card, of: bench.aid)
    }
    let before = memory(of: runner)
    guard let outcome = try runner.run(commands.map(Action.send)).last else { return nil }
    return Effect(before: before, after: memory(of: runner), outcome: outcome)
  }

  /// The number after the commands. Nil if the last is refused.
  func result(of commands: [[UInt8]], after history: [Action], on number: StoredNumber, from value: Int? = nil)
    throws(TesseraError) -> Int?
  {
    let effect = try effect(of: commands, after: history, placing: value.map { (number, $0) })
    return effect.flatMap { $0.outcome.isAccepted ? number.value(in: $0.after) : nil }
  }

  func reportOverflow(
    of tally: Tally, _ predicate: String, after history: [Action], _ ending: [Action],
    expecting text: String? = Bench.anyRefusal, isWarning: Bool = false
  ) throws(TesseraError) {
    guard let last = tally.sample.outcome.storedWrites.last(where: { $0.covers(tally.number.start) }) else { return }
    let names = try bench.objectNames(after: tally.sample.path)
    overflowing.insert(Overflow(number: tally.number, instruction: tally.sample.instruction))
    let command = ending.last?.command.map(Action.send) ?? tally.sample.action
    bench.report(
      .overflow, in: command, predicate, try bench.steps(history + ending, expecting: text),
      at: try bench.isJava ? last.event.writer : bench.placeOfWrite(to: tally.number.start, by: tally.sample.path),
      fields: last.event.nameOfWritten(among: names).map { [$0] }, isWarning: isWarning)
  }

  struct Overflow: Hashable {
    let number: StoredNumber
    let instruction: Instruction
  }

  func isReported(_ tally: Tally) -> Bool {
    overflowing.contains(Overflow(number: tally.number, instruction: tally.sample.instruction))
  }

  private func tallies(of sample: Sample) throws(TesseraError) -> [Tally] {
    guard let base = try effect(of: [sample.command], after: sample.history) else { return [] }
    func tally(_ number: StoredNumber) -> Tally? {
      guard let old = number.value(in: base.before), let new = number.value(in: base.after),
        old != new
      else { return nil }
      return Tally(number: number, sample: sample, value: old, step: number.signed(new - old))
    }
    func adds(_ tally: Tally, from value: Int) throws(TesseraError) -> Bool {
      try result(of: [sample.command], after: sample.history, on: tally.number, from: value)
        == tally.number.wrapped(value + tally.step)
    }
    /// A number is wider if its carry or its borrow reaches the next byte, and none comes back from there.
    func widened(_ narrow: Tally) throws(TesseraError) -> Tally? {
      let unit = narrow.number.modulus
      for wide in narrow.number.widened.compactMap(tally) {
        guard try adds(wide, from: wide.step > 0 ? unit - 1 : (unit - 1 - wide.step) / unit * unit) else { continue }
        let lows = try [narrow.value, narrow.value - unit].map { value throws(TesseraError) in
          try result(of: [sample.command], after: sample.history, on: wide.number, from: value).map(
            narrow.number.wrapped)
        }
        if Set(lows.compactMap(\.self)).count <= 1 { return wide }
      }
      return nil
    }
    let writes = sample.outcome.storedWrites.sorted { $0.bytes.count < $1.bytes.count }
    let changes = writes.lazy.flatMap(\.places).compactMap { tally(StoredNumber(start: $0)) }.prefix(Self.changeLimit)
    var found: [Tally] = []
    for var best in Array(changes) where !found.contains(where: { $0.number.places.contains(best.number.start) }) {
      // A copy or a checksum does not follow its own old value.
      if try !adds(best, from: best.value ^ 1), try !adds(best, from: best.value ^ 2) { continue }
      while best.number.width <= Self.widest, let wider = try widened(best) { best = wider }
      let isInField = writes.contains {
        $0.isField && $0.bytes.count == 2 && $0.start.advanced(by: 1) == best.number.start
      }
      if isInField, best.number.width == 1,
        let signed = tally(StoredNumber(start: best.number.start, hasSignByte: true))
      {
        best = signed
      }
      found.removeAll { best.number.places.contains($0.number.start) }
      found.append(best)
    }
    var kept: [Tally] = []
    for tally in found where tally.number.width <= Self.widest {
      if try !carriesElsewhere(tally) { kept.append(tally) }
    }
    return kept
  }

  /// Whether it is the low part of a number whose high part is kept apart, and moves by one when it wraps.
  private func carriesElsewhere(_ tally: Tally) throws(TesseraError) -> Bool {
    let number = tally.number
    let effects = try [tally.step > 0 ? -1 : 0, number.half / 2, number.half / 3].map { value throws(TesseraError) in
      try effect(of: [tally.sample.command], after: tally.sample.history, placing: (number, value))
    }.compactMap(\.self)
    guard effects.count == 3 else { return false }
    return effects[0].outcome.storedWrites.contains { write in
      write.places.contains { place in
        let isNear = place.record == number.start.record && abs(place.offset - number.start.offset) <= 2 * Self.widest
        let bytes = effects.compactMap { $0.after[place] }
        return (isNear || write.bytes.count <= Self.widest) && !number.places.contains(place) && bytes.count == 3
          && bytes[1] == bytes[2] && bytes[0] == bytes[1] &+ UInt8(truncatingIfNeeded: tally.step.signum())
      }
    }
  }
}

extension Bench {
  /// The line of a plugin that last writes that byte's record, in a path's last step.
  fileprivate func placeOfWrite(to byte: StoredBytes.Address, by path: [Action]) throws(TesseraError) -> SourcePlace? {
    let name = byte.record.map { String(decoding: $0, as: UTF8.self) }
    return try serviceCalls(of: path).last { $0.kind == .write && $0.record == name }?.place
  }
}
