import TesseraISO7816

extension CheckReport: CustomStringConvertible {
  /// The findings and warnings, how far the check has got, and the verdict. Its wording may change.
  public var description: String { ((findings + warnings).map(\.description) + ending).joined(separator: "\n") }

  /// All that follows the findings, which the command has printed as they came.
  package var ending: [String] {
    instances.flatMap(\.lines) + coverage.map { $0.printable.shortened(to: Entry.lineLimit) }
      + accepted.map { "accepted: \($0.kind) at \(($0.place ?? $0.instance).printable): \($0.reason ?? "")" }
      + unusedAcceptances.map { "warning: nothing was found that matches " + $0 } + [verdictLine]
  }

  var verdictLine: String {
    let others = [
      warnings.isEmpty ? nil : counted(warnings.count, "warning"),
      accepted.isEmpty ? nil : "\(accepted.count) accepted",
    ]
    let rest = others.compactMap { $0.map { " and " + $0 } }.joined() + ", with seed \(seed)"
    let gaps = notReached.isEmpty ? "" : ". Not reached: " + notReached.joined(separator: "; ") + "."
    let name = subject.printable
    return switch verdict {
    case .passed: "ok      \(name): no findings\(rest)\(gaps)"
    case .incomplete: "INCOMPLETE  \(name): \(doubts.joined(separator: "; ")). It had 0 findings\(rest)\(gaps)"
    case .failed:
      "FAILED  \(name): \(counted(findings.count, "finding"))\(rest). Each finding's script fails under `tessera run`"
        + (gaps.isEmpty ? "." : gaps)
    }
  }
}

extension CheckReport.Entry: CustomStringConvertible {
  /// How long a line of a report may be, where the JSON has it whole.
  fileprivate static let lineLimit: Int = 240
  /// Of a long script, how many of its first and last lines are shown.
  private static let shownLines: (first: Int, last: Int) = (4, 16)

  /// As the command prints it, with the middle of a long script left out. Its wording may change.
  public var description: String { lines(showing: shortScript).joined(separator: "\n") }

  /// Without the comment that repeats the summary.
  var scriptLines: [String] { script.split(separator: "\n").dropFirst().map(\.printable) }

  var shortScript: [String] {
    let whole = scriptLines
    var shown = whole.map { $0.shortened(to: Self.lineLimit) }
    let (first, last) = Self.shownLines
    if shown.count > first + last + 1 {
      shown[first..<(shown.count - last)] = ["... \(shown.count - first - last) more lines"]
    }
    return shown == whole ? whole : shown + ["(This is shortened. --save writes each finding's whole script.)"]
  }

  func lines(showing script: [String]) -> [String] {
    ["\(isWarning ? "warning: " : "")\(kind) in \(instance): \(summary)"]
      + (place.map { ["  At \($0.printable)"] } ?? [])
      + (fields.isEmpty ? [] : ["  Fields: " + fields.joined(separator: ", ").printable])
      + ["  " + advice, "  If it is meant, give --accept this line and a reason: " + acceptance, ""]
      + script.map { "    " + $0 } + [""]
  }
}

extension Reach {
  /// How many items a list names.
  private static let listLimit: Int = 40

  fileprivate var lines: [String] {
    let refused = instructions.filter { !$0.hasSucceeded }
    var details = logins.map { login in
      "\(login.header) logs in with \(login.kind)"
        + (login.guards.isEmpty ? "." : ", and guards \(Self.list(login.guards, between: " ")).")
    }
    if !refused.isEmpty {
      details.insert(
        "Never succeeded: \(Self.list(refused.map(\.header), between: " ")). A script can lead the way.", at: 0)
    }
    if !longestInputs.isEmpty {
      details.append(
        "The longest values stored, in bytes: \(Self.list(longestInputs.map { "\($0.length) by \($0.header)" })).")
    }
    if !unfinished.isEmpty { details.append("Unfinished: the checks of \(Self.list(unfinished)).") }
    if wasCutShort { details.append("The sweep stopped early, because so many instructions crash or hang.") }
    if isStillFinding { details.append("The search was still finding new code. More --commands may reach further.") }
    if ranOutOfTime { details.append("--time cut this short, so another run may reach other commands.") }
    let counts =
      "\(counted(commands, "command")) found \(counted(instructions.count, "instruction")); "
      + "\(instructions.count - refused.count) succeeded and \(instructions.count(where: \.hasWritten)) wrote"
    return ["\(module.printable) (\(aid)): \(counts)"] + (details + notes).map { "  " + $0 }
  }

  private static func list(_ items: [String], between separator: String = ", ") -> String {
    items.prefix(listLimit).joined(separator: separator)
      + (items.count > listLimit ? ", and \(items.count - listLimit) more" : "")
  }
}

extension String {
  /// It keeps the end too, where a step has its expectation.
  fileprivate func shortened(to limit: Int) -> String {
    count <= limit ? self : prefix(limit * 3 / 4) + " ... " + suffix(limit / 5)
  }
}
