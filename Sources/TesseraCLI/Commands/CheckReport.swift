import Tessera

/// What came of `tessera check`.
struct CheckReport: Report {
  struct Entry: Encodable {
    let kind: String
    let instance: String
    let summary: String
    let advice: String
    let script: String

    var lines: [String] {
      ["\(kind) in \(instance): \(summary)", "  " + advice, ""]
        + script.split(separator: "\n").dropFirst().map { "    " + $0.printable } + [""]
    }
  }

  struct Instruction: Encodable {
    let header: String
    let statuses: [String]
    let hasSucceeded: Bool
    let hasWritten: Bool
  }

  struct Instance: Encodable {
    let aid: String
    let module: String
    let commands: Int
    let wasCutShort: Bool
    let instructions: [Instruction]

    var lines: [String] {
      let refused: [Instruction] = instructions.filter { !$0.hasSucceeded }
      let counts: String =
        "\(counted(commands, "command")) found \(counted(instructions.count, "instruction")); "
        + "\(instructions.count - refused.count) succeeded and \(instructions.count(where: \.hasWritten)) wrote"
      let unreached: String =
        "  Never succeeded: \(refused.map(\.header).joined(separator: " ")). A script can lead the way."
      return ["\(module) (\(aid)): \(counts)"] + (refused.isEmpty ? [] : [unreached])
        + (wasCutShort ? ["  The sweep stopped early, because so many instructions crash or hang."] : [])
    }
  }

  let subject: String
  let seed: String
  let findings: [Entry]
  let instances: [Instance]

  init(_ check: Check, of subject: String, seed: UInt64) {
    (self.subject, self.seed) = (subject, "\(seed)")
    findings = check.findings.map {
      Entry(
        kind: $0.kind.rawValue, instance: "\($0.instance)", summary: $0.summary, advice: $0.kind.advice,
        script: $0.text + "\n")
    }
    instances = check.reaches.map { reach in
      let instructions: [Instruction] = reach.instructions.map {
        Instruction(
          header: $0.header.hex, statuses: $0.statuses.map(\.description).sorted(), hasSucceeded: $0.hasSucceeded,
          hasWritten: $0.hasWritten)
      }
      return Instance(
        aid: "\(reach.instance)", module: reach.module, commands: reach.commandCount, wasCutShort: reach.wasCutShort,
        instructions: instructions)
    }
  }

  var lines: [String] {
    let verdict: String =
      findings.isEmpty
      ? "ok      \(subject.printable): no findings, with seed \(seed)"
      : "FAILED  \(subject.printable): \(counted(findings.count, "finding")), with seed \(seed). Each script above fails under `tessera run`."
    return findings.flatMap(\.lines) + instances.flatMap(\.lines) + [verdict]
  }

  /// A test for each kind of finding in each instance.
  var junit: JUnitReport {
    var report: JUnitReport = JUnitReport(name: "tessera check \(subject)")
    for instance in instances {
      for kind in Finding.Kind.allCases.map(\.rawValue) {
        let found: [Entry] = findings.filter { $0.instance == instance.aid && $0.kind == kind }
        report.add(
          "\(instance.module) \(instance.aid): \(kind)", failure: found.first?.summary, details: found.flatMap(\.lines))
      }
    }
    return report
  }
}
