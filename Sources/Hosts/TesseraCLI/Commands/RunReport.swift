import Tessera

/// What came of `tessera run`.
struct RunReport: Report {
  struct Exchange: Encodable {
    let line: Int
    let step: String
    let reply: String
    /// On a timed card, a command has one of these two.
    let estimate: TimeEstimate.Figures?
    let noEstimate: String?
  }

  /// What a script's `total` has added up.
  struct Total: Encodable {
    let line: Int
    let estimate: TimeEstimate.Figures?
    let noEstimate: String?
  }

  struct Failure: Encodable {
    /// For a tear, this is the invariant's script.
    let file: String
    let line: Int
    let message: String
    let details: [String]

    var lines: [String] { ["\(file.printable):\(line): \(message)"] + details.map { "  " + $0 } }
  }

  struct Result: Encodable {
    let script: String
    let seed: String
    var expectations: Int = 0
    var tears: Int?
    var exchanges: [Exchange] = []
    var failures: [Failure] = []
    var totals: [Total]?
    /// With `--timing`, the whole script has one of these two.
    var estimate: TimeEstimate.Figures?
    var noEstimate: String?

    mutating func add(_ outcome: ScriptRunner.Outcome) {
      let step = outcome.step
      if step.expectation != nil { expectations += 1 }
      if step.budget != nil { expectations += 1 }
      let (estimate, lack) = outcome.time?.figuresOrLack ?? (nil, nil)
      if step.action.hasReply {
        exchanges.append(
          Exchange(
            line: step.line, step: "\(step.action)", reply: "\(outcome.reply)", estimate: estimate, noEstimate: lack))
      } else if outcome.time != nil {
        totals = (totals.take() ?? []) + [Total(line: step.line, estimate: estimate, noEstimate: lack)]
      }
      if let failure = outcome.failure {
        failures.append(Failure(file: script, line: step.line, message: failure, details: outcome.details))
      }
    }

    mutating func add(total: TimeSum) { (estimate, noEstimate) = total.figuresOrLack }

    mutating func add(_ tears: ScriptTears, of invariant: Script) {
      self.tears = tears.count
      for (tear, outcome) in tears.failures {
        let replay =
          "To replay it, start \(script.printable) with `\(Fault.cutPower(tear.cut))`, end it at that command, which gets no answer, and add the lines of \(invariant.name.printable)"
        failures.append(
          Failure(
            file: invariant.name, line: outcome.step.line, message: "\(outcome.failure ?? ""), with a \(tear)",
            details: outcome.details + [replay]))
      }
    }

    var summary: String {
      let counts: [String] =
        [counted(exchanges.count, "step"), counted(expectations, "expectation")]
        + (tears.map { [counted($0, "tear")] } ?? [])
      return "\(script.printable): \(counts.joined(separator: ", "))"
    }

    func print() throws(TesseraError) {
      for failure in failures { try Output.standard.write(failure.lines.joined(separator: "\n")) }
      try Output.standard.write(
        failures.isEmpty ? "ok      \(summary)" : "FAILED  \(summary); the seed was \(seed)",
        failures.isEmpty ? .green : .red)
    }
  }

  var scripts: [Result] = []

  var lines: [String] { scripts.map(\.summary) }

  var junit: JUnitReport {
    var report: JUnitReport = JUnitReport(name: "tessera run")
    for result in scripts {
      report.add(
        result.script, failure: result.failures.first?.lines.first,
        details: result.failures.flatMap(\.lines) + ["The seed was \(result.seed)."])
    }
    return report
  }
}

extension TimeSum {
  fileprivate var figuresOrLack: (TimeEstimate.Figures?, String?) {
    do { return (try estimate.figures, nil) } catch { return (nil, error.reason) }
  }
}
