import TesseraISO7816
import TesseraRuntime
import TesseraScripts

/// What came of cutting the power at each write of a script, and running an invariant after each cut.
package struct ScriptTears: Sendable {
  /// A step of the invariant that failed.
  private struct Broken: Error {
    let outcome: ScriptRunner.Outcome
  }

  package private(set) var count: Int = 0
  package private(set) var failures: [(tear: Tear, outcome: ScriptRunner.Outcome)] = []

  /// The script stops where the power fails. Every card is made with `seed`.
  package nonisolated(nonsending) init(of script: Script, invariant: Script, cards: ScriptCards, seed: UInt64)
    async throws
  {
    func judge(_ card: SecureElement) throws(TesseraError) -> ScriptRunner.Outcome? {
      try ScriptRunner(card, interface: cards.interface).run(invariant).first
    }
    let report: TearReport
    do {
      // A trace shows each tear's whole run.
      if !cards.isObserved,
        let quick = try Self.fromForks(
          of: cards.card(for: script, seed: seed), script: script, interface: cards.interface, judge: judge)
      {
        (count, failures) = quick
        return
      }
      report = try await TearReport(only: nil) {
        try cards.card(for: script, seed: seed)
      } scenario: { card in
        try ScriptRunner(card, interface: cards.interface).run(script) { outcome throws(TesseraError) in
          if outcome.events.contains(.powerLost) {
            throw TesseraError(.powerLost, "a script to be torn cannot cut the power itself")
          }
        }
      } invariant: { card, _ in
        if let outcome = try judge(card) {
          throw Broken(outcome: outcome)
        }
      }
    } catch let error as TesseraError {
      throw error.at(script.name)
    }
    count = report.tears.count
    for failure in report.failures {
      guard let broken = failure.error as? Broken else { throw failure.error }
      failures.append((failure.tear, broken.outcome))
    }
  }
}
