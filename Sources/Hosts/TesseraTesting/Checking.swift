import Tessera

/// Checks an applet as `tessera check` does, and fails the test unless it passes. The failure shows each finding.
///
/// - Parameters:
///   - name: What to check, as for `SecureElement(loading:)`.
///   - scripts: The paths of scripts that log in and use it.
///   - options: Those of the command.
///   - fileID: Where the failure is shown.
///   - file: The same, as a path.
///   - line: The line in that file.
///   - scenario: Logs in and uses a new card. It runs once, and what it sends is one more script.
/// - Throws: What the scenario throws, and ``TesseraError`` if an input is wrong.
@discardableResult
public nonisolated(nonsending) func expectNoFindings(
  in name: String, scripts: [String] = [], options: CheckOptions = CheckOptions(), fileID: String = #fileID,
  file: StaticString = #filePath, line: Int = #line,
  scenario: (nonisolated(nonsending) (SecureElement) async throws -> Void)? = nil
) async throws -> CheckReport {
  let path = name.isLibraryProduct ? try Plugin(named: name, isolation: options.isolation).path : name
  let report =
    if let scenario {
      try await CheckReport(checking: path, scripts: scripts, options: options, scenario: scenario)
    } else {
      try CheckReport(checking: path, scripts: scripts, options: options)
    }
  if report.verdict != .passed { TestPlace(fileID, file, line).fail(report.description) }
  return report
}
