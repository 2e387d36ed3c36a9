import TesseraISO7816
import TesseraRuntime

/// What came of a check. Its description is what `tessera check` prints, and it encodes as `--json` does.
public struct CheckReport: Sendable, Encodable {
  /// Whether the applet has passed.
  public enum Verdict: String, Sendable, Encodable {
    /// There is no finding, and the search has got far enough for that to mean something.
    case passed
    /// There is a finding that is not accepted.
    case failed
    /// There is no finding, but the search has barely run.
    case incomplete
  }

  /// A finding or a warning.
  public struct Entry: Sendable, Encodable {
    /// Such as `torn-writes`. Later releases add kinds.
    public let kind: String
    /// The instance's AID, in hex.
    public let instance: String
    /// What is wrong, in one line. Its wording may change.
    public let summary: String
    /// The method or function, with its source line if that is known.
    public let place: String?
    /// The source file: for Java below the source root, and for a plugin as its debug data have it.
    public let file: String?
    /// The line in that file.
    public let line: Int?
    /// The fields or records that it concerns.
    public let fields: [String]
    /// How such a fault is usually mended.
    public let advice: String
    /// The text of a script that fails until the fault is mended. A warning's may pass.
    public let script: String
    /// Whether it is only advice, and fails no check.
    public let isWarning: Bool
    /// The line of a file of accepted findings that would accept it, without the reason.
    public let acceptance: String
    /// Why it is accepted, if it is.
    public let reason: String?

    init(_ finding: Finding) {
      (kind, advice) = (finding.kind.rawValue, finding.kind.advice)
      (instance, summary, fields) = ("\(finding.instance)", finding.summary, finding.fields)
      (place, file, line) = (finding.place?.description, finding.place?.file, finding.place?.line)
      (script, isWarning) = (finding.text + "\n", finding.isWarning)
      (acceptance, reason) = (Acceptance.line(for: finding), finding.acceptance?.reason)
    }
  }

  private enum CodingKeys: CodingKey {
    case subject, seed, verdict, findings, warnings, accepted, unusedAcceptances, doubts, notReached, instances,
      coverage
  }

  /// With less than this share of the code run, a check shows nothing.
  private static let leastShare: Double = 0.1
  /// With this share, it does not matter that no command has succeeded, since little can lie behind them.
  private static let ampleShare: Double = 0.75
  /// How many of an instance's stages a time limit may cut short. It is just under half of them.
  private static let unfinishedLimit: Int = 3

  /// Whether the applet has passed.
  public let verdict: Verdict
  /// The faults that are not accepted, in the order in which they were found.
  public let findings: [Entry]
  /// The doubts about design that are not accepted. They fail no check.
  public let warnings: [Entry]
  /// The findings and warnings that the file of accepted findings names.
  public let accepted: [Entry]
  /// The lines of that file that have matched nothing, each after its place.
  public let unusedAcceptances: [String]
  /// Why finding nothing would be no pass, as clauses. Their wording may change.
  public let doubts: [String]
  /// What the check has not tried, as phrases. Their wording may change.
  public let notReached: [String]
  let subject: String
  /// As text, since not every reader of JSON keeps 64 bits.
  let seed: String
  let instances: [Reach]
  let coverage: [String]
  /// The subject's name, and the scripts' paths.
  let inputs: [String]

  init(_ check: Check, of subject: String, inputs: [String], hasScripts: Bool, settings: Check.Settings) {
    (self.subject, self.inputs, seed) = (subject, inputs, "\(settings.seed)")
    (instances, coverage) = (check.reaches, check.coverage)
    let entries = check.findings.map(Entry.init)
    findings = entries.filter { $0.reason == nil && !$0.isWarning }
    warnings = entries.filter { $0.reason == nil && $0.isWarning }
    accepted = entries.filter { $0.reason != nil }
    unusedAcceptances = settings.acceptances.filter { !check.findings.contains(where: $0.accepts) }.map {
      "\($0.origin): \($0.text)".printable
    }
    doubts = Self.doubts(about: check)
    notReached = Self.notReached(by: check, hasScripts: hasScripts, ignoring: settings.ignored)
    verdict = !findings.isEmpty ? .failed : (doubts.isEmpty ? .passed : .incomplete)
  }

  private static func doubts(about check: Check) -> [String] {
    let shares = check.extents.map { Double($0.ran) / Double($0.all) }
    let hasMostlyRun = !shares.isEmpty && shares.allSatisfy { $0 >= ampleShare }
    var doubts = check.scriptsLeftOut.map { "--time left no room for \($0.printable)" }
    for reach in check.reaches {
      let name = reach.module.printable
      if reach.wasCutShort {
        doubts.append("so many instructions of \(name) crash or hang that its search stopped")
      } else if !reach.isSweptWhole {
        let cause = reach.ranOutOfTime ? "--time" : "its budget"
        doubts.append("\(cause) ended the search of \(name) before it had tried each instruction")
      } else if reach.ranOutOfTime, reach.unfinished.count > unfinishedLimit {
        doubts.append("--time ended most of the checks of \(name) early")
      } else if !reach.hasSuccessBeyondSelect, !hasMostlyRun {
        doubts.append("no command but SELECT succeeded in \(name)")
      }
    }
    guard doubts.isEmpty, shares.contains(where: { $0 < leastShare }) else { return doubts.distinct }
    return ["next to none of the code ran"]
  }

  private static func notReached(by check: Check, hasScripts: Bool, ignoring ignored: Set<Finding.Kind>) -> [String] {
    var phrases = check.extents.filter { $0.ran < $0.all }.map { "\($0.all - $0.ran) of \(counted($0.all, $0.unit))" }
    if check.coverage.isEmpty, check.reaches.contains(where: { $0.commands > 0 }) {
      phrases.append("an unknown share of the code, which was not built for coverage")
    }
    let refused = check.reaches.flatMap(\.instructions).count { !$0.hasSucceeded }
    if refused > 0 { phrases.append("success in \(counted(refused, "instruction"))") }
    let unfinished = check.reaches.flatMap(\.unfinished).distinct
    if !unfinished.isEmpty { phrases.append("the end of the checks of " + unfinished.joined(separator: ", ")) }
    if check.reaches.allSatisfy(\.logins.isEmpty) {
      let hasLookedForThem = !unfinished.contains("logins") && check.reaches.allSatisfy(\.isSweptWhole)
      let reason = hasScripts ? (hasLookedForThem ? ", since the scripts show none" : "") : ", since there is no script"
      phrases.append("any login" + reason)
    }
    if !ignored.isEmpty { phrases.append("the ignored " + ignored.map(\.rawValue).sorted().joined(separator: ", ")) }
    return phrases
  }
}

extension Reach {
  fileprivate var hasSuccessBeyondSelect: Bool {
    instructions.contains { $0.hasSucceeded && !$0.header.hasSuffix([TesseraISO7816.Instruction.select.rawValue].hex) }
  }
}

/// Such as "1 step" or "2 steps".
package func counted(_ count: Int, _ noun: String) -> String { "\(count) \(noun)\(count == 1 ? "" : "s")" }
