import Foundation
import TesseraTesting
import Testing

package func bytes(_ hex: String) throws -> [UInt8] { try [UInt8](hex: hex) }

/// The error that `body` throws. It is a failure if there is none.
package func failure(_ body: () throws -> Any, sourceLocation: SourceLocation = #_sourceLocation) throws -> TesseraError
{
  try #require(throws: TesseraError.self, sourceLocation: sourceLocation) { _ = try body() }
}

extension Trait where Self == ConditionTrait {
  package static var needsTestData: Self { .enabled(if: Paths.data("") != nil, "TESSERA_TEST_DATA is not set") }
}

package func testData(_ name: String) throws -> Data { try Data(contentsOf: URL(filePath: #require(Paths.data(name)))) }

/// The error that `body` throws. It is a failure if there is none.
package nonisolated(nonsending) func failure(
  _ body: nonisolated(nonsending) () async throws -> Any, sourceLocation: SourceLocation = #_sourceLocation
) async throws
  -> TesseraError
{
  try await #require(throws: TesseraError.self, sourceLocation: sourceLocation) { _ = try await body() }
}

/// Runs `scenario` on a fork of `card` once for each place at which the power can fail, and `check` after each.
/// Returns how many places there were.
@discardableResult
package func tear(
  _ card: SecureElement, _ scenario: (SecureElement) async throws -> Void,
  check: (SecureElement, PowerCut) async throws -> Void, fileID: String = #fileID, file: StaticString = #filePath,
  line: Int = #line
) async throws -> Int {
  let report = try await card.expectTearSafe(fileID: fileID, file: file, line: line, scenario) {
    try await check($0, $1.cut)
  }
  return report.tears.count
}

package func errors(of result: ExitTest.Result?) -> String {
  String(decoding: result?.standardErrorContent ?? [], as: UTF8.self)
}
