import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

extension Bench {
  /// How many of a login's writes are tried.
  static let cutLimit: Int = 32

  /// The card as a power cut after each of those writes of `last` leaves it. The numbers rise.
  func tornCards(after writes: [Int], of last: Action, history: [Action]) throws(TesseraError) -> [SecureElement] {
    var reader: FaultyReader?
    let series = TearSeries(by: .rehearsal) { [self] () throws(TesseraError) in
      let runner = try fork(after: history)
      reader = runner.reader
      return runner.reader.card
    }
    func scenario(_: SecureElement) throws(TesseraError) { if let reader { _ = try last.perform(on: reader) } }
    var cards: [SecureElement] = []
    do {
      while cards.count < writes.count, let (card, tear) = try series.next(scenario) {
        meter.countUntracedCommand()
        if tear.cut == .afterWrite(writes[cards.count]) { cards.append(card) }
      }
    } catch {
      // A plugin with hidden state may not write this time, which is another finding.
      guard error.detail == .nothingToTest || error.detail == .notRepeatable else { throw error }
    }
    return cards
  }
}
