import Foundation
import TesseraTesting
import TestSupport
import Testing

/// These print the seeds that they draw, for `SeedTests` to compare between runs.
@Suite struct SeedDrawingTests {
  private static let template = CardTemplate(loading: "transit")

  @Test(arguments: [1, 2]) func cardsDiffer(turn: Int) async throws {
    let seeds = try await [SecureElement(loading: "badge"), Phone(loading: "badge").card, Self.template.card()].map(
      \.seed)
    #expect(Set(seeds).count == 3)
    if ProcessInfo.processInfo.environment["SHOW_SEEDS"] != nil { print("seeds of \(turn): \(seeds)") }
  }
}

@Suite struct SeedTests {
  private func seeds(under seed: Int, _ options: String...) throws -> [String] {
    let result = try runTests("SeedDrawingTests", settings: ["SHOW_SEEDS=1", "TESSERA_SEED=\(seed)"], options: options)
    return result.lines.filter { $0.hasPrefix("seeds of") }.sorted()
  }

  @Test func aRunRepeatsWhateverElseRunsAndInAnyOrder() throws {
    let first = try seeds(under: 5)
    #expect(try first == seeds(under: 5, "--no-parallel", "--filter", "ExpectationTests"))
    #expect(try first != seeds(under: 6))
    // The two cases share only their template's card.
    #expect(Set(first.flatMap { $0.matches(of: /\d{6,}/).map(\.output) }).count == 5)
  }
}
