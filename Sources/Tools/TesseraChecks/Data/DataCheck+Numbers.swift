import TesseraISO7816
import TesseraJavaCard
import TesseraPlugins
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Checks the stored numbers that a command adds to. A trial puts a number at any value, so none has to be counted there.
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

  /// Purses often have statuses of their own for a lack of funds, as in EN 1546 and GSM.
  static let refusalOfAmount: String = "\(Bench.anyRefusal) | 92?? | 93?? | 94?? | 98??"
  /// How many uses of one instruction are tried.
  private static let branchLimit: Int = 6

  func checkNumbers() throws(TesseraError) {
    guard !bench.settings.ignored.contains(.overflow) else { return }
    // Another use of a command may take another branch, and so add to another number.
    let branches = scripted.reduce(into: models) { kept, sample in
      let siblings = kept.filter { $0.instruction == sample.instruction }
      let known = Set(siblings.flatMap(\.outcome.storedWrites).map(\.start))
      let isNew = sample.outcome.storedWrites.contains { $0.bytes.count <= 2 && !known.contains($0.start) }
      if isNew, (1..<Self.branchLimit).contains(siblings.count) { kept.append(sample) }
    }
    var tallies: [Tally] = []
    for model in branches where model.hasWritten && !bench.isSpent {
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
      try checkFloor(of: tally)
      try checkEarlierAmounts(of: tally)
    }
    for tally in tallies where !bench.isSpent {
      // The amount that suits one number may keep another from running out.
      let others = zip(tallies, commands).filter { $0.0.sample.command == tally.sample.command }.flatMap(\.1)
      try checkRound(of: tally, with: (others + [tally.sample.command]).distinct)
      try checkProtectedCounter(of: tally)
    }
    let least = zip(tallies, commands).compactMap { tally, commands in commands.dropFirst().first.map { (tally, $0) } }
    for (debit, paying) in least where debit.step < 0 {
      guard let (credit, loading) = least.first(where: { $0.0.number == debit.number && $0.0.step > 0 }) else {
        continue
      }
      // A count of payments comes round only if loads make up for them, which may need both logins in one session.
      let history = debit.sample.history + credit.sample.approach.dropFirst()
      guard !bench.isSpent, let both = try sample(paying, after: history + [.send(loading)]) else { continue }
      for counter in try self.tallies(of: both) where counter.step == 1 {
        if !overflowing.contains(where: { $0.number == counter.number }) {
          try checkRound(of: counter, repeating: [[loading, paying]])
          try checkSharedEnd(of: counter, repeating: [loading, paying])
        }
      }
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

  /// Whether the number has its top bit set on the fresh card or in a script, as it then may by design.
  func isEverNegative(_ number: StoredNumber) throws(TesseraError) -> Bool {
    for path in [[]] + scripted.filter(\.hasWritten).map(\.path) {
      if try value(of: number, after: path) ?? 0 >= number.half { return true }
    }
    return false
  }

  /// The caller has run the ending after that history, and seen it accepted.
  func reportOverflow(
    of tally: Tally, _ predicate: String, after history: [Action], _ ending: [Action],
    expecting text: String? = DataCheck.refusalOfAmount, then more: [Script.Step] = [], isWarning: Bool = false
  ) throws(TesseraError) {
    guard let last = tally.sample.outcome.storedWrites.last(where: { $0.covers(tally.number.start) }) else { return }
    let names = try bench.objectNames(after: tally.sample.path)
    overflowing.insert(Overflow(number: tally.number, instruction: tally.sample.instruction))
    let command = ending.last?.command.map(Action.send) ?? tally.sample.action
    bench.report(
      .overflow, in: command, predicate, try bench.steps(history + ending, expecting: text) + more,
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
}

extension Bench {
  /// The line of a plugin that last writes that byte's record, in a path's last step.
  fileprivate func placeOfWrite(to byte: StoredBytes.Address, by path: [Action]) throws(TesseraError) -> SourcePlace? {
    let name = byte.record.map { String(decoding: $0, as: UTF8.self) }
    return try serviceCalls(of: path).last { $0.kind == .write && $0.record == name }?.place
  }
}
