// swift-format-ignore-file: AlwaysUseLowerCamelCase, AllPublicDeclarationsHaveDocumentation

import CTesseraHost
import Glibc
import Tessera
import TesseraSupport

// The functions of `check`.

/// Its lock is held while it runs, so a second thread waits for that.
private final class HeldCheck: HeldByC, @unchecked Sendable {
  static let noun: String = "check"

  let worksAfterFork: Bool = false
  private let lock: Lock<Void> = Lock(())
  private var run: CheckRun
  private var finished: CheckReport?

  init(_ run: CheckRun) { self.run = run }

  var report: CheckReport {
    get throws(TesseraError) {
      guard let report = lock.withLock({ _ in finished }) else {
        throw .invalid(.wrongMoment, "the check has not run yet")
      }
      return report
    }
  }

  func cardForScenario() throws(TesseraError) -> HeldCard {
    try lock.withLock { _ throws(TesseraError) in
      HeldCard(try run.cardForScenario(), interface: run.options.interface, isolation: run.options.isolation)
    }
  }

  /// The report stays to be read, even if one of its files cannot be written.
  func finish() throws(TesseraError) -> CheckReport.Verdict {
    try lock.withLock { _ throws(TesseraError) in
      let report = try run.run()
      finished = report
      try report.writeFiles(of: run.options)
      return report.verdict
    }
  }
}

@c @implementation
public func tessera_check_new(_ options: UnsafePointer<tessera_check_options>?, _ check: Out<Handle>) -> Failure {
  answer {
    let result = try required(check, "check")
    result.pointee = nil
    let given = try required(options, "options")
    var fields = tessera_check_options()
    memcpy(&fields, given, try sharedSize(of: given, first: 152))
    let run = try CheckRun(text(fields.load, "load"), scripts: texts(fields.scripts), options: CheckOptions(fields))
    result.pointee = Handles.add(HeldCheck(run))
  }
}

@c @implementation
public func tessera_check_scenario(_ check: Handle, _ card: Out<Handle>) -> Failure {
  card?.pointee = nil
  return answer {
    let result = try required(card, "card")
    result.pointee = Handles.add(try Handles.find(check, as: HeldCheck.self).cardForScenario())
  }
}

@c @implementation
public func tessera_check_run(_ check: Handle, _ verdict: Out<UInt32>) -> Failure {
  answer {
    let result = try required(verdict, "verdict")
    result.pointee =
      switch try Handles.find(check, as: HeldCheck.self).finish() {
      case .passed: TESSERA_VERDICT_PASSED
      case .failed: TESSERA_VERDICT_FAILED
      case .incomplete: TESSERA_VERDICT_INCOMPLETE
      }
  }
}

@c @implementation
public func tessera_check_finding(_ check: Handle, _ index: Int, _ finding: Out<tessera_finding>) -> Failure {
  answer {
    let (report, target) = try (Handles.find(check, as: HeldCheck.self).report, required(finding, "finding"))
    let size = try sharedSize(of: UnsafePointer(target), first: 96)
    var fields = tessera_finding()
    fields.size = UInt32(size)
    let entries = report.findings + report.warnings + report.accepted
    if entries.indices.contains(index) { fields.fill(from: entries[index]) }
    memcpy(target, &fields, size)
  }
}

@c @implementation
public func tessera_check_text(_ check: Handle, _ which: UInt32, _ text: Out<CString>) -> Failure {
  answer {
    let (report, result) = try (Handles.find(check, as: HeldCheck.self).report, required(text, "text"))
    result.pointee =
      switch which {
      case TESSERA_CHECK_REPORT: Lent.text(report.description + "\n")
      case TESSERA_CHECK_JSON: Lent.text(String(decoding: try report.json(isIndented: true), as: UTF8.self))
      default: throw TesseraError.invalid(.outOfRange, "a check has no text \(which)")
      }
  }
}

@c @implementation public func tessera_check_free(_ check: Handle) -> Failure {
  answer { try Handles.remove(check, as: HeldCheck.self) }
}

extension tessera_finding {
  fileprivate mutating func fill(from entry: CheckReport.Entry) {
    let lent = Lent.texts(
      [entry.kind, entry.instance, entry.summary, entry.place ?? "", entry.file ?? ""].map(\.printable) + [
        entry.fields.map { $0.printable + "\n" }.joined(), entry.script, entry.acceptance, entry.reason ?? "",
        entry.description,
      ])
    (kind, instance, summary, place, file) = (lent[0], lent[1], lent[2], lent[3], lent[4])
    (fields, script, acceptance, reason, description) = (lent[5], lent[6], lent[7], lent[8], lent[9])
    (line, is_warning) = (UInt32(clamping: entry.line ?? 0), entry.isWarning ? 1 : 0)
  }
}

extension CheckOptions {
  fileprivate init(_ options: tessera_check_options) throws(TesseraError) {
    func has(_ flag: UInt32) -> Bool { options.flags & flag != 0 }
    func given(_ pointer: CString) -> String? { pointer.map(String.init(fromSystem:)) }
    func limit(_ value: Int64) -> Int64? { value < 0 ? nil : value }
    guard !has(~(TESSERA_CARD_SEEDED | TESSERA_CARD_CONTACTLESS | TESSERA_CARD_NO_SANDBOX)) else {
      throw .invalid(.wrongArguments, "a check takes only the flags SEEDED, CONTACTLESS and NO_SANDBOX")
    }
    guard has(TESSERA_CARD_SEEDED) || options.seed == 0 else {
      throw .invalid(.wrongArguments, "a seed needs the flag TESSERA_CARD_SEEDED")
    }
    self.init()
    seed = has(TESSERA_CARD_SEEDED) ? options.seed : nil
    interface = has(TESSERA_CARD_CONTACTLESS) ? .contactless : .contact
    isolation.isSandboxed = !has(TESSERA_CARD_NO_SANDBOX)
    if options.commands != 0 { commands = Int(limit(options.commands) ?? 0) }
    if options.time != 0 { time = limit(options.time).map(Duration.microseconds) }
    if options.deadline != 0 { isolation.deadline = limit(options.deadline).map(Duration.microseconds) }
    if options.memory_limit != 0 { isolation.memoryLimit = limit(options.memory_limit).map(Int.init) }
    (profile, atr, uid) = (given(options.profile), given(options.atr), given(options.uid))
    (variables, ignore) = (try [String: String](settings: texts(options.variables)), texts(options.ignore))
    (accept, save, sources) = (given(options.accept), given(options.save), given(options.sources))
    (junit, sarif) = (given(options.junit), given(options.sarif))
    if let handle = options.coverage { coverage = try Handles.find(handle, as: Coverage.self) }
  }
}
