import TesseraISO7816
import TesseraProducts
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Runs the author's scripts as `tessera run` would, before a check builds on them.
struct FirstRun {
  /// How many rounds of a `repeat` run between two looks at the clock.
  private static let roundsAtOnce: Int = 100

  let load: Loadable
  let settings: Check.Settings
  let deadline: ContinuousClock.Instant?

  /// Nil if the deadline has passed before its end.
  func run(_ original: Script, seed: UInt64) throws(TesseraError) -> [Outcome]? {
    var script = original
    script.steps = original.steps.flatMap(interruptible)
    let card = try SecureElement(for: script, loads: [load], chip: settings.chip, seed: seed)
    var (outcomes, isLate): ([Outcome], Bool) = ([], false)
    do {
      try ScriptRunner(card, interface: settings.interface).run(script, keepingOn: true) {
        outcome throws(TesseraError) in
        outcomes.append(outcome)
        isLate = deadline.map { .now > $0 } == true
        if isLate { throw .invalid(.overLimit, "the script has used up its time") }
      }
    } catch {
      guard isLate else { throw error }
      return nil
    }
    return outcomes
  }

  /// Steps that do the same to the card, and of which none takes long.
  private func interruptible(_ step: Script.Step) -> [Script.Step] {
    switch step.action {
    case .wait(let time): return [Script.Step(.advance(time), line: step.line)]
    case .repeating(let count, let commands) where deadline != nil && step.budget == nil:
      let piece = Script.Step(.repeating(Self.roundsAtOnce, commands), line: step.line)
      let (pieces, rest) = (count - 1).quotientAndRemainder(dividingBy: Self.roundsAtOnce)
      return repeatElement(piece, count: pieces)
        + [Script.Step(.repeating(rest + 1, commands), expecting: step.expectation, line: step.line)]
    default: return [step]
    }
  }
}
