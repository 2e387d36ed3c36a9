import TesseraISO7816
import TesseraRuntime

/// Goes through a scenario's tears one at a time, for callers that cannot wait as `exploreTears` does.
///
/// Each card comes straight from its own run, so whatever else the scenario has changed goes with it. The cut after a write
/// comes first, because only the run that makes a write can say what it is.
package struct TearSeries: Sendable {
  package typealias Scenario = (SecureElement) throws -> Void

  private let start: SecureElement
  private var count: Int?
  private var number: Int = 0
  /// The run that was cut after write `number`, until the one before it has been made too.
  private var waiting: CutRun.Seen?

  /// The card is not changed.
  package init(of card: SecureElement) throws(TesseraError) { start = try card.fork() }

  /// Runs the scenario with the next cut. Nil when there are no more.
  package mutating func next(_ scenario: Scenario) throws -> (card: SecureElement, tear: Tear)? {
    if count == nil {
      let whole = try start.fork()
      try scenario(whole)
      count = try CutRun.checked(writeCount: whole.writeCount)
    }
    guard let count, waiting != nil || number < count else { return nil }
    let cut = waiting == nil ? PowerCut.afterWrite(number + 1) : .beforeWrite(number)
    let run = try CutRun(on: start.fork(), cut: cut)
    let seen = try run.end(Result { try scenario(run.card) })
    let tear = (waiting ?? seen).tear(at: cut, of: count)
    (number, waiting) = (cut.write, waiting == nil ? seen : nil)
    return (run.card, tear)
  }
}
