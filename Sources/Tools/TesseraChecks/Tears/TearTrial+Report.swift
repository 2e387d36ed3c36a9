import TesseraISO7816
import TesseraJavaCard
import TesseraReaders
import TesseraRuntime
import TesseraScripts
import TesseraTrace

/// Words and a script for what a tear has shown.
extension Bench {
  /// How many readings are tried for a script.
  private static let candidateLimit: Int = 12

  func report(
    _ fault: TearTrial.Fault, in trial: TearTrial, at cut: WritingStep.Boundary, leaving torn: CardState,
    place: SourcePlace?
  ) throws(TesseraError) {
    let step = trial.step
    let names = try objectNames(after: step.path)
    let written = step.outcome.instanceEvents.filter(\.isWrite)
    let position = written.firstIndex(of: cut.event).map { $0 + 1 } ?? 0
    let done =
      cut.event.nameOfWritten(among: names) ?? written[..<position].compactMap { $0.nameOfWritten(among: names) }.last
    let pending = written[position...].compactMap { $0.nameOfWritten(among: names) }.distinct
    func name(_ reading: Int) -> String { trial.readings.steps[reading].action.title }

    let consequence: String
    var candidates: [Int] = []
    switch fault {
    case .neither(let reading):
      let said = Self.excerpts(
        of: [trial.tornReplies, trial.oldReplies, trial.newReplies].map { $0[reading] ?? .missing("") })
      consequence =
        "\(name(reading)) gives \(said[0]), and on a whole card \(said[1...].distinct.joined(separator: " or "))"
      candidates = [reading] + trial.differences(from: trial.oldReplies)
    case .mixed(let new, let old):
      consequence = "\(name(new)) answers as after the command, and \(name(old)) as before it"
      candidates = trial.differences(from: trial.oldReplies)
    case .lasting:
      let unfinished = pending.first { $0 != done } ?? (pending.isEmpty ? "the rest" : nil)
      let subject = done ?? "some of its memory"
      consequence = unfinished.map { "\(subject) has changed and \($0) has not" } ?? "\(subject) is neither old nor new"
    }
    var proof: [Script.Step]?
    for reading in candidates.distinct.prefix(Self.candidateLimit) where proof == nil {
      proof = try script(showing: reading, in: trial, at: cut.number)
    }
    let reproducer = if let proof { proof } else { try script(showingMemoryIn: step, at: cut.number, names: names) }
    report(
      .tornWrites, in: step.action, "can be torn: after a power cut at write \(cut.number), \(consequence)",
      reproducer, at: place,
      fields: ([done].compactMap(\.self) + pending).distinct)
  }

  /// A script that cuts the power, and expects a field or a record that has been written to be as it was.
  func script(showingMemoryIn step: WritingStep, at write: Int, names: ObjectNames) throws(TesseraError)
    -> [Script.Step]
  {
    let cut = Self.cut(step.action, afterWrite: write)
    func reply(to look: Action, after path: [Action]) throws(TesseraError) -> Reply? {
      try? look.perform(on: trials.runner(after: path).reader)
    }
    let heap = try trials.runner(after: step.history + cut).reader.card.read(\.cardMemory)
    let writes = try trial(step.history + cut).last?.stores ?? []
    let looks = writes.reversed().prefix(64).flatMap { event -> [Action] in
      let path = event.nameOfWritten(among: names).map { [String($0.split(separator: ".").last ?? ""), $0] } ?? []
      switch event {
      case .wrote(let key, _, _, _), .resized(let key, _), .deletedRecord(let key): return [.readRecord(aid, key: key)]
      case .wroteCardMemory: return path.map { .readField(aid, path: $0) }
      default: return []
      }
    }
    // With no name to read it by, the bytes around a change are searched for.
    let engines = try trial(step.history + cut).last?.engineAddresses ?? []
    let change = try storedBytes(after: step.history + cut).differences(from: storedBytes(after: step.history))
      .last { !engines.contains($0) }
    let around = change.map { ($0.offset - 16..<$0.offset + 16).clamped(to: 0..<heap.count) } ?? 0..<0
    for look in looks + (around.isEmpty ? [] : [.search(Array(heap[around]))]) {
      guard let whole = try reply(to: look, after: step.history),
        let torn = try reply(to: look, after: step.history + cut),
        whole != torn
      else { continue }
      let short = try shrunk(step.history) { history throws(TesseraError) in
        guard try trial(history + cut).last?.reply.response == nil, try reply(to: look, after: history + cut) == torn,
          try reply(to: look, after: history) == whole
        else { return false }
        return try succeeds(history + [step.action])
      }
      return try steps(short + cut, expecting: "none") + [Script.Step(look, expecting: Expectation(exactly: whole))]
    }
    return try steps(step.history + cut, expecting: "* 9000")
  }

  /// A script that cuts the power, and expects the old reply from a reading. Nil if that needs other random bytes.
  private func script(showing reading: Int, in tear: TearTrial, at write: Int) throws(TesseraError)
    -> [Script.Step]?
  {
    let (step, cut) = (tear.step, Self.cut(tear.step.action, afterWrite: write))
    let path = tear.readings.path(to: reading, given: tear.tornReplies)
    let last = Array(path.suffix(1))
    func shows(_ history: [Action], _ approach: [Action]) throws(TesseraError) -> Bool {
      guard try trial(history + cut + approach + last).last?.reply == tear.tornReplies[reading],
        try trial(history + [.powerOff] + approach + last).last?.reply == tear.oldReplies[reading]
      else { return false }
      return try trial(history + [step.action, .powerOff] + approach + last).last?.reply == tear.newReplies[reading]
    }
    guard try shows(step.history, path.dropLast()) else { return nil }
    let approach = try shrunk(path.dropLast()) { approach throws(TesseraError) in try shows(step.history, approach) }
    let history = try shrunk(step.history) { history throws(TesseraError) in try shows(history, approach) }
    let allowsNew = tear.tornReplies[reading] != tear.newReplies[reading]
    let allowed = [tear.oldReplies[reading], allowsNew ? tear.newReplies[reading] : nil].compactMap { $0?.description }
    return try steps(history + cut, expecting: "none | *")
      + steps(approach + last, expecting: allowed.distinct.joined(separator: " | "))
  }

  private static func cut(_ action: Action, afterWrite write: Int) -> [Action] {
    [.inject(.cutPower(.afterWrite(write)), on: nil), action]
  }

  /// Each reply in a few bytes, from where they first differ.
  static func excerpts(of replies: [Reply]) -> [String] {
    let long = replies.compactMap(\.response?.data).filter { $0.count > 12 }.distinct
    let start =
      long.count < 2
      ? 0 : long[0].indices.first { place in long.contains { $0.dropFirst(place).first != long[0][place] } } ?? 0
    return replies.map { reply in
      guard let response = reply.response, response.data.count > 12 else { return reply.description }
      return (start > 0 ? "..." : "") + "\(response.data.dropFirst(start).prefix(8).hex)... \(response.status)"
    }
  }
}
