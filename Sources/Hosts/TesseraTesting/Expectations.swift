import Tessera
import TesseraSupport
import Testing

extension SecureElement {
  /// Sends a command, and fails the test unless the reply matches. Both are hex, and the reply is as after `->` in a
  /// script: `?` is any digit and `*` any bytes. Returns the response, if there was one.
  ///
  /// With a `budget`, it also fails unless the command has an estimate that is within that.
  @discardableResult
  public func expect(
    _ command: String, _ reply: String, within budget: Duration? = nil, over interface: CardInterface = .contact,
    fileID: String = #fileID, file: StaticString = #filePath, line: Int = #line
  ) throws(TesseraError) -> ResponseAPDU? {
    let action: Action = .send(try [UInt8](hex: command))
    var step: Script.Step = Script.Step(action, expecting: try Expectation(reply, of: action))
    step.budget = budget.map(Budget.init)
    let outcome: ScriptRunner.Outcome = try ScriptRunner(self, interface: interface).run(step)
    if let failure = outcome.failure { fail([failure] + outcome.details, at: TestPlace(fileID, file, line)) }
    if let caveat = outcome.caveat { TestPlace(fileID, file, line).warn(caveat) }
    return outcome.reply.response
  }

  /// Runs a script, and fails the test at its first failure. If the script is a multi-line literal that opens on the line
  /// of the call or the one after it, the failure points at the step's own line.
  public func expect(
    script text: String, over interface: CardInterface = .contact, fileID: String = #fileID,
    file: StaticString = #filePath, line: Int = #line
  ) throws(TesseraError) {
    let script = try Script(forCardInUse: text)
    let runner = ScriptRunner(self, interface: interface)
    let failures = try runner.run(script)
    for caveat in runner.caveats { TestPlace(fileID, file, line).warn(caveat) }
    guard let outcome = failures.first else { return }
    let place = TestPlace(fileID, file, Self.line(outcome.step.line, calledAt: line, in: "\(file)"))
    fail(["line \(outcome.step.line) of the script: \(outcome.failure ?? "")"] + outcome.details, at: place)
  }

  /// Runs `body`, such as a tap, and fails the test unless the commands that it sends have an estimate within `budget`.
  ///
  /// Operations that nobody has timed on the chip draw a warning. Returns the estimate, if there is one.
  @discardableResult
  public func expect(
    within budget: Duration, fileID: String = #fileID, file: StaticString = #filePath, line: Int = #line,
    _ body: () throws -> Void
  ) throws -> TimeEstimate? {
    let stopwatch = try Stopwatch(self)
    try body()
    return check(stopwatch.sum, against: Budget(budget), at: TestPlace(fileID, file, line))
  }

  /// The same, for a `body` that waits.
  @discardableResult
  public nonisolated(nonsending) func expect(
    within budget: Duration, fileID: String = #fileID, file: StaticString = #filePath, line: Int = #line,
    _ body: nonisolated(nonsending) () async throws -> Void
  ) async throws -> TimeEstimate? {
    let stopwatch = try Stopwatch(self)
    try await body()
    return check(stopwatch.sum, against: Budget(budget), at: TestPlace(fileID, file, line))
  }

  /// Fails the test if the card has seen a hazard, other than those of the `accepted` kinds.
  public func expectNoHazards(
    except accepted: Set<Hazard.Kind> = [], fileID: String = #fileID, file: StaticString = #filePath, line: Int = #line
  ) {
    let lines = hazards.filter { !accepted.contains($0.kind) }.map(\.description.printable)
    if !lines.isEmpty { fail(["expected no hazards, got \(lines.count)"] + lines, at: TestPlace(fileID, file, line)) }
  }

  /// Explores tears as `exploreTears` does, and fails the test for each one at which `invariant` throws or fails an
  /// expectation. The failure names the command and the write.
  @discardableResult
  public nonisolated(nonsending) func expectTearSafe(
    only: PowerCut? = nil, fileID: String = #fileID, file: StaticString = #filePath, line: Int = #line,
    _ scenario: nonisolated(nonsending) (SecureElement) async throws -> Void,
    invariant: nonisolated(nonsending) (SecureElement, Tear) async throws -> Void
  ) async throws -> TearReport {
    let report: TearReport = try await exploreTears(only: only, scenario) { card, tear in
      guard Test.current != nil else { return try await invariant(card, tear) }
      // This knows no issue, so each is recorded as usual. It is the one way to learn that there was one.
      let issues: FailedExpectation = FailedExpectation()
      var thrown: (any Error)?
      await withKnownIssue(isIntermittent: true) {
        do { try await invariant(card, tear) } catch { thrown = error }
      } matching: { issue in
        if issue.severity == .error { issues.hasHappened.withLock { $0 = true } }
        return false
      }
      if issues.hasHappened.withLock({ $0 }) { throw issues }
      if let thrown { throw thrown }
    }
    for failure in report.failures {
      fail(["\(failure)", "Replay it with only: .\(failure.tear.cut)"], at: TestPlace(fileID, file, line))
    }
    return report
  }

  private func check(_ sum: TimeSum, against budget: Budget, at place: TestPlace) -> TimeEstimate? {
    do {
      if let caveat = try budget.check(sum) {
        warn(caveat)
        place.warn(caveat)
      }
    } catch {
      fail([error.reason], at: place)
    }
    return try? sum.estimate
  }

  private func fail(_ lines: [String], at place: TestPlace) {
    let advice = (try? DrawnSeeds.runSeed).map { "; TESSERA_SEED=\($0) repeats the seeds that were drawn" } ?? ""
    place.fail((lines + ["The card's seed is \(seed)\(advice)."]).joined(separator: "\n"))
  }

  /// Where a line of a script stands in the test's source, or else the line of the call.
  private static func line(_ number: Int, calledAt call: Int, in file: String) -> Int {
    func lines(_ text: String) -> [String] {
      text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline).map {
        String($0.drop(while: \.isWhitespace))
      }
    }
    let source: [String] = (try? TextFile(path: file, kind: "test")).map { lines($0.text) } ?? []
    let opening: Int? = (call...call + 1).first { source.dropFirst($0 - 1).first?.hasSuffix("\"\"\"") == true }
    return opening.map { $0 + number } ?? call
  }
}

private final class FailedExpectation: Error, CustomStringConvertible {
  let hasHappened: Lock<Bool> = Lock(false)
  let description: String = "an expectation of the invariant failed"
}
