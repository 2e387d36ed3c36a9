import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Commands whose writes a power cut can part.
extension Bench {
  /// How many of a command's writes are tried.
  static let cutLimit: Int = 32

  func checkTears(_ corpus: Corpus) throws(TesseraError) {
    for episode in corpus.episodes where !isSpent {
      guard let last = episode.last, wants(.tornWrites, in: last), let outcome = try trial(episode).last,
        Writes(in: outcome, of: aid).isDivided
      else { continue }
      try investigateWrites(in: last, after: episode.dropLast())
    }
  }

  func investigateWrites(in last: Action, after history: [Action]) throws(TesseraError) {
    guard try tear(last, after: history) != nil else { return }
    let short = try history.shrunk { history throws(TesseraError) in try tear(last, after: history) != nil }
    guard let (write, state, proof) = try tear(last, after: short) else { return }
    let cut = try steps(short + [.inject(.cutPower(.afterWrite(write)), on: nil), last], expecting: "none")
    report(.tornWrites, in: last, "can be torn: after a power cut at write \(write), \(state)", cut + [proof])
  }

  /// The card as a power cut after each of those writes of `last` leaves it. The numbers rise.
  func tornCards(after writes: [Int], of last: Action, history: [Action]) throws(TesseraError) -> [SecureElement] {
    let series = TearSeries(by: .rehearsal) { [self] () throws(TesseraError) in try fork(after: history).reader.card
    }
    func scenario(_ card: SecureElement) throws(TesseraError) {
      _ = try watching(card).run([last])
    }
    var cards: [SecureElement] = []
    do {
      while cards.count < writes.count, let (card, tear) = try series.next(scenario) {
        if tear.cut == .afterWrite(writes[cards.count]) { cards.append(card) }
      }
    } catch {
      // A plugin with hidden state may not write this time, which is another finding.
      guard error.detail == .nothingToTest || error.detail == .notRepeatable else { throw error }
    }
    return cards
  }

  /// Cuts the power after each ordinary write, until the places that are written are neither all old nor all new.
  ///
  /// - Returns: That write, the torn state in words, and a step that fails on the torn card.
  private func tear(_ last: Action, after history: [Action]) throws(TesseraError) -> (Int, String, Script.Step)? {
    guard try trial(history).allSatisfy({ $0.isWhole }) else { return nil }
    let whole = try fork(after: history)
    let old = whole.reader.card.read { $0 }
    let writes = Writes(in: try whole.run(Script.Step(last)), of: aid)
    let new = whole.reader.card.read { $0 }
    func differs(_ place: Writes.Place, _ one: CardState, _ other: CardState) -> Bool {
      place.contents(on: one, of: aid) != place.contents(on: other, of: aid)
    }
    let boundaries = Array(writes.boundaries.dropLast().prefix(Self.cutLimit))
    // Java Card code keeps scratch values in fields too, and puts them back.
    let places = writes.places.filter { !isJava || differs($0, old, new) }
    for (write, card) in zip(boundaries, try tornCards(after: boundaries, of: last, history: history)) {
      let now = card.read { $0 }
      let isLifeCycleOld = card.instances.map(\.lifeCycleState) != whole.reader.card.instances.map(\.lifeCycleState)
      let pending = places.filter { differs($0, now, new) }
      for changed in places where differs(changed, now, old) {
        let lifeCycle = isLifeCycleOld ? "the life cycle state" : nil
        guard let unfinished = pending.last(where: changed.mustAgree)?.name ?? lifeCycle else { continue }
        let state = changed.name == unfinished ? "is neither old nor new" : "has changed and \(unfinished) has not"
        let proof = stepThatExpects(changed, asOn: SecureElement(state: old), andNotAsOn: card)
        return (write, "\(changed.name) \(state)", proof)
      }
    }
    return nil
  }

  /// A Java Card field is read by its name where the CAP file has names, and otherwise by the bytes around it.
  private func stepThatExpects(_ place: Writes.Place, asOn old: SecureElement, andNotAsOn torn: SecureElement)
    -> Script.Step
  {
    func reply(to action: Action, on card: SecureElement) -> Reply? { try? action.perform(on: FaultyReader(card)) }
    let paths = [String(place.name.split(separator: ".").last ?? ""), place.name]
    var readings: [Action] = paths.map { .readField(aid, path: $0) }
    if case .record(let key) = place.kind { readings = [.readRecord(aid, key: key)] }
    let heap = torn.read(\.cardMemory)
    readings += place.ranges.map { range in
      .search(Array(heap[(range.lowerBound - 16..<range.upperBound + 16).clamped(to: 0..<heap.count)]))
    }
    let reading = readings.first { reply(to: $0, on: old) != reply(to: $0, on: torn) } ?? readings[0]
    return Script.Step(reading, expecting: reply(to: reading, on: old).map(Expectation.init(exactly:)))
  }
}
