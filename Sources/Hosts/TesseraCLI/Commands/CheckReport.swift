import Tessera

/// What came of `tessera check`.
struct CheckReport: Report {
  struct Entry: Encodable {
    let kind: String
    let instance: String
    let summary: String
    let place: String?
    let fields: [String]
    let advice: String
    let script: String

    init(_ finding: Finding) {
      kind = finding.kind.rawValue
      instance = "\(finding.instance)"
      summary = finding.summary
      (place, fields) = (finding.place?.description, finding.fields)
      advice = finding.kind.advice
      script = finding.text + "\n"
    }

    func lines(asWarning: Bool) -> [String] {
      ["\(asWarning ? "warning: " : "")\(kind) in \(instance): \(summary)"]
        + (place.map { ["  At \($0.printable)"] } ?? [])
        + (fields.isEmpty ? [] : ["  Fields: " + fields.joined(separator: ", ").printable]) + ["  " + advice, ""]
        + script.split(separator: "\n").dropFirst().map { "    " + $0.printable } + [""]
    }
  }

  let subject: String
  let seed: String
  let findings: [Entry]
  let warnings: [Entry]
  let instances: [Reach]
  let coverage: [String]

  init(_ check: Check, of subject: String, seed: UInt64) {
    (self.subject, self.seed) = (subject, "\(seed)")
    findings = check.findings.filter { !$0.isWarning }.map(Entry.init)
    warnings = check.findings.filter(\.isWarning).map(Entry.init)
    coverage = check.coverage
    instances = check.reaches
  }

  /// The findings have been printed as they came.
  var lines: [String] {
    let advice = warnings.isEmpty ? "" : " and \(counted(warnings.count, "warning"))"
    let verdict: String =
      findings.isEmpty
      ? "ok      \(subject.printable): no findings\(advice), with seed \(seed)"
      : "FAILED  \(subject.printable): \(counted(findings.count, "finding"))\(advice), with seed \(seed). Each finding's script fails under `tessera run`."
    return instances.flatMap(\.lines) + coverage.map(\.printable) + [verdict]
  }

  /// A test for each kind of finding in each instance.
  var junit: JUnitReport {
    var report: JUnitReport = JUnitReport(name: "tessera check \(subject)")
    for instance in instances {
      for kind in Finding.Kind.allCases.map(\.rawValue) {
        let found: [Entry] = findings.filter { $0.instance == instance.aid && $0.kind == kind }
        report.add(
          "\(instance.module) \(instance.aid): \(kind)", failure: found.first?.summary,
          details: found.flatMap { $0.lines(asWarning: false) })
      }
    }
    return report
  }
}

extension Reach {
  private static let listLimit: Int = 40

  fileprivate var lines: [String] {
    let refused: [Instruction] = instructions.filter { !$0.hasSucceeded }
    let counts: String =
      "\(counted(commands, "command")) found \(counted(instructions.count, "instruction")); "
      + "\(instructions.count - refused.count) succeeded and \(instructions.count(where: \.hasWritten)) wrote"
    let more = refused.count > Self.listLimit ? ", and \(refused.count - Self.listLimit) more" : ""
    let unreached =
      "  Never succeeded: \(refused.prefix(Self.listLimit).map(\.header).joined(separator: " "))\(more). A script can lead the way."
    var lines = ["\(module) (\(aid)): \(counts)"] + (refused.isEmpty ? [] : [unreached])
    lines += logins.map {
      "  \($0.header) logs in" + ($0.guards.isEmpty ? "." : ", and guards \($0.guards.joined(separator: " ")).")
    }
    if !unfinished.isEmpty { lines.append("  Unfinished: the checks of \(unfinished.joined(separator: ", ")).") }
    if wasCutShort { lines.append("  The sweep stopped early, because so many instructions crash or hang.") }
    if ranOutOfTime { lines.append("  --time cut this short, so another run may reach other commands.") }
    return lines + notes.map { "  " + $0 }
  }
}
