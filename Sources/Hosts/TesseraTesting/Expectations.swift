import Tessera
import TesseraSupport
import Testing
internal import XCTest

/// Where in a test. A `SourceLocation` as a default argument would make an XCTest file import Testing.
private typealias Place = (fileID: String, file: StaticString, line: Int)

extension SecureElement {
  /// Sends a command, and fails the test unless the reply matches. Both are hex, and the reply is as after `->` in a
  /// script: `?` is any digit and `*` any bytes. Returns the response, if there was one.
  @discardableResult
  public func expect(
    _ command: String, _ reply: String, over interface: CardInterface = .contact,
    fileID: String = #fileID, file: StaticString = #filePath, line: Int = #line
  ) throws(TesseraError) -> ResponseAPDU? {
    let action: Action = .send(try [UInt8](hex: command))
    let step: Script.Step = Script.Step(action, expecting: try Expectation(reply, of: action))
    let outcome: ScriptRunner.Outcome = try ScriptRunner(self, interface: interface).run(step)
    if let failure = outcome.failure { fail([failure] + outcome.details, at: (fileID, file, line)) }
    return outcome.reply.response
  }

  /// Runs a script, and fails the test at its first failure. If the script is a multi-line literal that opens on the line
  /// of the call or the one after it, the failure points at the step's own line.
  public func expect(
    script text: String, over interface: CardInterface = .contact, fileID: String = #fileID,
    file: StaticString = #filePath, line: Int = #line
  ) throws(TesseraError) {
    let script = try Script(forCardInUse: text)
    guard let outcome = try ScriptRunner(self, interface: interface).run(script).first else { return }
    let place: Place = (fileID, file, Self.line(outcome.step.line, calledAt: line, in: "\(file)"))
    fail(["line \(outcome.step.line) of the script: \(outcome.failure ?? "")"] + outcome.details, at: place)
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
      } matching: { _ in
        issues.hasHappened.withLock { $0 = true }
        return false
      }
      if issues.hasHappened.withLock({ $0 }) { throw issues }
      if let thrown { throw thrown }
    }
    for failure in report.failures {
      fail(["\(failure)", "Replay it with only: .\(failure.tear.cut)"], at: (fileID, file, line))
    }
    return report
  }

  /// Outside a Swift Testing test, the caller is an XCTest or a detached task, and each hears only its own kind.
  private func fail(_ lines: [String], at place: Place) {
    let advice = (try? DrawnSeeds.runSeed).map { "; TESSERA_SEED=\($0) repeats the seeds that were drawn" } ?? ""
    let text: String = (lines + ["The card's seed is \(seed)\(advice)."]).joined(separator: "\n")
    if Test.current == nil { XCTFail(text, file: place.file, line: UInt(clamping: place.line)) }
    let location: SourceLocation = SourceLocation(
      fileID: place.fileID, filePath: "\(place.file)", line: place.line, column: 1)
    Issue.record(Comment(rawValue: text), sourceLocation: location)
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
