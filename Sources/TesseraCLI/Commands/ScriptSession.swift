import Tessera
import TesseraSupport

/// Gives each script of `tessera run` its card, and runs, tears or records it.
struct ScriptSession {
  private struct BrokenInvariant: Error {
    let outcome: ScriptRunner.Outcome
  }

  private let interface: CardInterface
  private let isQuiet: Bool
  private let seed: UInt64?
  private var loads: [Loadable] = []
  private var trace: TraceFile?
  /// With `--card`, all scripts share it.
  private var image: CardOptions?

  init(_ arguments: Arguments) throws(TesseraError) {
    (interface, isQuiet, seed) = (arguments.interface, arguments.has(.json), try arguments.seed())
    if arguments.has(.card) {
      image = try CardOptions(arguments, reportsCrashes: false)
    } else {
      loads = try arguments.loads()
      trace = try arguments.trace()
    }
  }

  func checkTrace() throws(TesseraError) {
    try trace?.check()
    try image?.checkTrace()
  }

  func run(_ script: Script, keepingOn: Bool) throws(TesseraError) -> RunReport.Result {
    let card: SecureElement = try card(for: script, seed: seed)
    card.record(.heading(script.name))
    var result: RunReport.Result = RunReport.Result(script: script.name, seed: "\(card.seed)")
    try ScriptRunner(card, interface: interface).run(script, keepingOn: keepingOn) { outcome throws(TesseraError) in
      let step: Script.Step = outcome.step
      if step.expectation != nil { result.expectations += 1 }
      if step.action.hasReply {
        result.exchanges.append(RunReport.Exchange(line: step.line, step: "\(step.action)", reply: "\(outcome.reply)"))
      }
      if let failure = outcome.failure {
        result.failures.append(
          RunReport.Failure(file: script.name, line: step.line, message: failure, details: outcome.details))
      } else if !isQuiet, step.expectation == nil, let text = Self.echo(of: outcome) {
        try Output.standard.write(text)
      }
    }
    return result
  }

  /// The script stops where the power fails.
  func tear(_ script: Script, invariant: Script, into result: inout RunReport.Result) async throws {
    let seed: UInt64? = UInt64(result.seed)
    let report: TearReport
    do {
      report = try await TearReport(only: nil) {
        try card(for: script, seed: seed)
      } scenario: { card in
        try ScriptRunner(card, interface: interface).run(script) { outcome throws(TesseraError) in
          if outcome.events.contains(.powerLost) {
            throw TesseraError(.powerLost, "a script to be torn cannot cut the power itself")
          }
        }
      } invariant: { card, _ in
        if let outcome = try ScriptRunner(card, interface: interface).run(invariant).first {
          throw BrokenInvariant(outcome: outcome)
        }
      }
    } catch let error as TesseraError {
      throw error.at(script.name)
    }
    result.tears = report.tears.count
    for failure in report.failures {
      guard let outcome = (failure.error as? BrokenInvariant)?.outcome else { throw failure.error }
      let replay: String = "To replay it, start \(script.name.printable) with: \(Fault.cutPower(failure.tear.cut))"
      result.failures.append(
        RunReport.Failure(
          file: invariant.name, line: outcome.step.line, message: "\(outcome.failure ?? ""), with a \(failure.tear)",
          details: outcome.details + [replay]))
    }
  }

  /// A script whose replies depend on the seed gets a line with the one that was used. A crash is never recorded.
  func record(_ scripts: [Script]) throws(TesseraError) -> ExitStatus {
    if let foreign = scripts.first(where: { $0.format != .tessera }) {
      throw .invalid(
        .wrongArguments, "\(foreign.name): the \(foreign.format) format has no place for --record's expectations")
    }
    var status: ExitStatus = .done
    for script in scripts {
      let file: TextFile = try TextFile(path: script.name, kind: "script")
      let card: SecureElement = try card(for: script, seed: script.seed ?? seed)
      let outcomes: [ScriptRunner.Outcome] = try outcomes(
        of: Script(text: file.text, name: script.name, format: .tessera), on: card)
      if let bad = outcomes.first(where: { $0.failure != nil && ($0.crash != nil || $0.leftTransactionOpen) }) {
        let failure: RunReport.Failure = RunReport.Failure(
          file: script.name, line: bad.step.line, message: "not recorded, because the plugin is at fault",
          details: bad.details)
        try Output.standard.write(failure.lines.joined(separator: "\n"))
        status = .checkFailed
        continue
      }
      let changes: Int = outcomes.count(where: Recording.needsRecording)
      if changes > 0 {
        let text: String = Recording.rewrite(file.text, with: outcomes, addingSeed: nil)
        let isBound: Bool =
          image == nil && script.seed == nil ? try dependsOnSeed(text, name: script.name, seed: card.seed) : false
        try OutputFile.replace(
          script.name,
          with: file.bytes(for: isBound ? Recording.rewrite(file.text, with: outcomes, addingSeed: card.seed) : text))
      }
      try Output.standard.write("\(script.name.printable): \(counted(changes, "expectation")) recorded")
    }
    try checkTrace()
    return status
  }

  /// A reply of one random byte can repeat by chance, so this takes three other seeds.
  private func dependsOnSeed(_ text: String, name: String, seed: UInt64) throws(TesseraError) -> Bool {
    let script: Script = try Script(text: text, name: name, format: .tessera)
    for other in [seed &+ 1, seed &+ 2, seed &+ 3] {
      let card: SecureElement = try SecureElement(for: script, loads: loads, seed: other)
      if try !ScriptRunner(card, interface: interface).run(script).isEmpty { return true }
    }
    return false
  }

  private func outcomes(of script: Script, on card: SecureElement) throws(TesseraError) -> [ScriptRunner.Outcome] {
    var outcomes: [ScriptRunner.Outcome] = []
    try ScriptRunner(card, interface: interface).run(script, keepingOn: true) { outcomes.append($0) }
    return outcomes
  }

  private func card(for script: Script, seed: UInt64?) throws(TesseraError) -> SecureElement {
    guard let card = image?.card else {
      return try SecureElement(for: script, loads: loads, seed: seed, observer: trace)
    }
    guard script.aliases.isEmpty else {
      throw .invalid(.wrongArguments, "\(script.name): \"install\" needs a fresh card, so it does not go with --card")
    }
    try card.cutPower(nil)
    try card.loseField()
    return card
  }

  private static func echo(of outcome: ScriptRunner.Outcome) -> String? {
    if case .echo(let text) = outcome.step.action { return text.printable }
    guard outcome.reply != .value(.nothing) else { return nil }
    let note: String =
      switch outcome.reply {
      case .response(let response): " : " + response.status.meaning
      case .missing(let reason): " : " + reason.printable
      case .value: ""
      }
    return "> \(outcome.step.action.description.printable)\n< \(outcome.reply)\(note)"
  }
}
