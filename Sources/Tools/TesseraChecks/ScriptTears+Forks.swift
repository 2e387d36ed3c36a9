import TesseraISO7816
import TesseraRuntime
import TesseraScripts
import TesseraTerminals

/// Tears a script from a fork of the card just before each step, so that the cost grows only with the number of tears.
extension ScriptTears {
  /// The card before some step, and the steps since. Firmware's RAM cannot be forked, so its steps since the last reset wait here.
  private struct Start {
    let card: SecureElement
    let interface: CardInterface
    let writes: Int
    let commands: Int
    var steps: [Action] = []
  }

  /// Nil if the script keeps state in the reader, or does not repeat from a fork. It must then run whole for each tear.
  static func fromForks(
    of card: SecureElement, script: Script, interface: CardInterface,
    judge: (SecureElement) throws(TesseraError) -> ScriptRunner.Outcome?
  ) throws(TesseraError) -> (count: Int, failures: [(tear: Tear, outcome: ScriptRunner.Outcome)])? {
    guard script.steps.allSatisfy(\.action.leavesReaderAlone) else { return nil }
    let runner = ScriptRunner(card, interface: interface)
    let firstWrite = card.writeCount
    var commands = 0
    var start: Start?
    var broken: [(cut: PowerCut, seen: CutRun.Seen, outcome: ScriptRunner.Outcome)] = []
    for step in script.steps {
      let writes = card.writeCount - firstWrite
      if let fork = try? card.fork() {
        start = Start(card: fork, interface: runner.reader.interface, writes: writes, commands: commands)
      }
      start?.steps.append(step.action)
      commands += try runner.run(step).events.count { if case .command = $0 { true } else { false } }
      for number in writes..<card.writeCount - firstWrite {
        guard let start, let after = try cut(.afterWrite(number + 1 - start.writes), from: start),
          let before = try cut(.beforeWrite(number + 1 - start.writes), from: start)
        else { return nil }
        for (cut, torn) in [(PowerCut.beforeWrite(number + 1), before.card), (.afterWrite(number + 1), after.card)] {
          if let outcome = try judge(torn) { broken.append((cut, after.seen, outcome)) }
        }
      }
    }
    let count = try CutRun.checked(writeCount: card.writeCount - firstWrite)
    return (2 * count, broken.map { ($0.seen.tear(at: $0.cut, of: count), $0.outcome) })
  }

  private static func cut(_ cut: PowerCut, from start: Start) throws(TesseraError) -> (
    card: SecureElement, seen: CutRun.Seen
  )? {
    let run = try CutRun(on: start.card.fork(), cut: cut)
    _ = try ScriptRunner(run.card, interface: start.interface).run(start.steps)
    guard var seen = try? run.end(.success(())) else { return nil }
    seen.commandCount += start.commands
    return (run.card, seen)
  }
}

extension Action {
  fileprivate var leavesReaderAlone: Bool {
    switch self {
    case .send, .reset, .powerOff, .use, .call, .readRecord, .readField, .search, .echo: true
    default: false
    }
  }
}
