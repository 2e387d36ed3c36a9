import TesseraISO7816
import TesseraRuntime

/// The tear engine. It gives the card as a power cut leaves it, before and after each write of a scenario.
///
/// The scenario first runs whole, to count its writes. It must make the same writes each time, and at least one.
package final class TearSeries {
  package typealias Torn = (card: SecureElement, tear: Tear)

  package enum Method {
    /// The power never fails: one run notes what each cut would leave, so the work is linear in the writes. That suits
    /// a scenario that stops at the cut and changes nothing but the card, such as a script.
    case rehearsal
    /// The scenario runs again for each cut, and may carry on after it.
    case reruns
    /// The same, and each card comes straight from its own run, so whatever else the scenario has changed goes with it.
    /// The cut after a write comes first, because only the run that makes a write can say what it is.
    case rerunsInTurn
  }

  private struct Run {
    let card: SecureElement
    /// The writes that the card had made before the scenario.
    let start: Int
    let cut: PowerCut?
    let witness: Witness = Witness()

    /// What the scenario throws is its own failure only if the card still had power.
    var excusesFailure: Bool { cut != nil && card.hasLostPower }
  }

  /// A tear that has not been handed out. Its card and its words are made only then.
  private struct Found {
    let cut: PowerCut
    let activity: Witness.Activity
    let card: () -> SecureElement
  }

  private let method: Method
  private let only: PowerCut?
  private let makeCard: () throws(TesseraError) -> SecureElement
  /// Zero until the whole run has been made.
  private var writeCount: Int = 0
  private var writesLeft: Range<Int> = 1..<2
  /// The next is the last.
  private var ready: [Found] = []
  /// The cut after the next write, until the one before it has been made too.
  private var waiting: Found?

  /// - Parameters:
  ///   - only: The one cut to make, by reruns.
  ///   - makeCard: Makes a card in the same state each time.
  package init(by method: Method, only: PowerCut? = nil, makeCard: @escaping () throws(TesseraError) -> SecureElement) {
    self.method = only == nil ? method : .reruns
    self.only = only
    self.makeCard = makeCard
  }

  /// Runs the scenario as often as the next tear needs. Nil when there are no more.
  package func next(_ scenario: (SecureElement) throws(TesseraError) -> Void) throws(TesseraError) -> Torn? {
    while let run = try beginRun() {
      do { try scenario(run.card) } catch { if !run.excusesFailure { throw error } }
      try end(run)
    }
    return takeReady()
  }

  package nonisolated(nonsending) func next(
    awaiting scenario: nonisolated(nonsending) (SecureElement) async throws -> Void
  ) async throws -> Torn? {
    while let run = try beginRun() {
      do { try await scenario(run.card) } catch { if !run.excusesFailure { throw error } }
      try end(run)
    }
    return takeReady()
  }

  private func takeReady() -> Torn? {
    ready.popLast().map { ($0.card(), $0.activity.tear(at: $0.cut, of: writeCount)) }
  }

  /// Nil if a tear is ready, or none is left.
  private func beginRun() throws(TesseraError) -> Run? {
    guard ready.isEmpty, let write = writesLeft.first else { return nil }
    let isWhole = method == .rehearsal || writeCount == 0
    let cut: PowerCut? = isWhole ? nil : (waiting == nil ? .afterWrite(write) : .beforeWrite(write))
    let card = try makeCard()
    let run = Run(card: card, start: card.writeCount, cut: cut)
    try card.cutPower(cut)
    if method == .rehearsal || cut == .afterWrite(write) {
      card.add(run.witness, fromWrite: run.start + write, isRehearsing: method == .rehearsal)
    }
    return run
  }

  private func end(_ run: Run) throws(TesseraError) {
    run.card.remove(run.witness)
    if writeCount == 0 { try plan(writeCount: run.card.writeCount - run.start) }
    let write = writesLeft.lowerBound
    if method == .rehearsal { return try endRehearsal(run, from: write) }
    guard let cut = run.cut else { return }
    guard run.card.hasLostPower else { throw Self.unrepeatable(write) }

    let found = Found(cut: cut, activity: waiting?.activity ?? run.witness.activity) { [card = run.card] in card }
    if let after = waiting.take() {
      ready = method == .reruns && only == nil ? [after, found] : [found]
      writesLeft.removeFirst()
    } else if cut == only {
      ready = [found]
      writesLeft.removeFirst()
    } else {
      ready = method == .rerunsInTurn ? [found] : []
      waiting = found
    }
  }

  private func plan(writeCount count: Int) throws(TesseraError) {
    guard count > 0 else { throw .invalid(.nothingToTest, "the scenario makes no write, so there is nothing to tear") }
    if let only, !(1...count).contains(only.write) {
      throw .invalid(.outOfRange, "the scenario makes \(count) writes, so there is no write \(only.write)")
    }
    writeCount = count
    writesLeft = Range(only.map { $0.write...$0.write } ?? 1...count)
  }

  private func endRehearsal(_ run: Run, from first: Int) throws(TesseraError) {
    let rehearsed = run.witness.rehearsedWrites.prefix(writesLeft.count)
    guard !rehearsed.isEmpty else { throw Self.unrepeatable(first) }
    for (number, write) in zip(writesLeft, rehearsed).reversed() {
      ready.append(Found(cut: .afterWrite(number), activity: write.activity, card: write.after.makeCard))
      ready.append(Found(cut: .beforeWrite(number), activity: write.activity, card: write.before.makeCard))
    }
    writesLeft.removeFirst(rehearsed.count)
  }

  private static func unrepeatable(_ write: Int) -> TesseraError {
    .invalid(.notRepeatable, "the scenario does not repeat: this time it made no write \(write)")
  }
}
