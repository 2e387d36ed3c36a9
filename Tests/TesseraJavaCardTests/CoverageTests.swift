import Foundation
import Tessera
import TesseraTesting
import TestSupport
import Testing

/// Coverage and wear from Swift. `WatchingTests` has the counts themselves, from the command.
@Suite struct CoverageTests {
  private static let select = "00A4040006F0000000AA01"
  private static let sources = Result {
    try JavaSources([
      "a/A.java": """
      public class A extends Applet {
        short first, second;
        public static void install(byte[] b, short o, byte l) { new A().register(); }
        public void process(APDU apdu) {
          if (selectingApplet()) return;
          first++;
          second++;
        }
      }
      """
    ])
  }
  private static let cap = Result { try sources.get().cap("a", "--debug") }

  private func card(_ coverage: Coverage?) throws -> SecureElement {
    let card = try SecureElement(loading: Self.cap.get(), coverage: coverage)
    try card.transmit(hex: Self.select)
    return card
  }

  private func runs(ofLine line: Int, in coverage: Coverage) -> Int? {
    coverage.lcov().split(separator: "\n").first { $0.hasPrefix("DA:\(line),") }.flatMap {
      Int($0.split(separator: ",")[1])
    }
  }

  @Test func swiftGetsWhatTheCommandDoes() throws {
    let (coverage, scratch) = (Coverage(), try Scratch())
    try card(coverage).transmit(hex: "80010000")
    let command = try tessera(
      "apdu", "--load", Self.cap.get(), "--coverage", "a.info", "--usage", Self.select, "80010000", in: scratch.path)
    try coverage.write(to: scratch.path + "/b.info")
    #expect(try contents(of: scratch.path + "/a.info") == contents(of: scratch.path + "/b.info"))
    #expect(
      command.errors == coverage.summary() + coverage.usage && coverage.usage.contains("command 8001: up to 2 writes"))
  }

  @Test func itAddsUpItsCardsAndTheirForksAndCountsNoOther() throws {
    let coverage = Coverage()
    let (one, other, stranger) = try (card(coverage), card(coverage), card(nil))
    coverage.add(one)
    for card in try [one, other, one.fork().fork(), stranger] { try card.transmit(hex: "80010000") }
    #expect(runs(ofLine: 3, in: coverage) == 2 && runs(ofLine: 6, in: coverage) == 3)
  }

  /// One whole run and four cuts. Only the two cuts at the second write let line 7 start.
  @Test func eachTearCountsUpToItsCut() async throws {
    let coverage = Coverage()
    try await card(coverage).expectTearSafe {
      try $0.transmit(hex: "80010000")
    } invariant: { _, _ in
    }
    #expect(runs(ofLine: 6, in: coverage) == 5 && runs(ofLine: 7, in: coverage) == 3)
  }

  @Test func forksOnSeveralThreadsLoseNoCount() async throws {
    let coverage = Coverage()
    let original = try card(coverage)
    try await withThrowingTaskGroup(of: Void.self) { group in
      for _ in 0..<8 {
        group.addTask {
          let fork = try original.fork()
          for _ in 0..<50 { try fork.transmit(hex: "80010000") }
        }
      }
      try await group.waitForAll()
    }
    #expect(runs(ofLine: 7, in: coverage) == 400)
  }

  @Test func mergingTwoTracefilesIsAsCountingBothCards() throws {
    let (one, other, both, merged) = (Coverage(), Coverage(), Coverage(), Coverage())
    for coverage in [one, both] { try card(coverage).transmit(hex: "80010000") }
    for coverage in [other, both] { _ = try card(coverage) }
    for part in [one, other] { try merged.merge(lcov: part.lcov()) }
    #expect(merged.lcov() == both.lcov() && merged.summary() == both.summary() && runs(ofLine: 5, in: merged) == 3)
  }

  @Test(arguments: ["DA:1,1", "SF:a\nDA:1,-1", "SF:a\nDA:1,1\nBRDA:1,0", "SF:a\nFNDA:x,y", "SF:", "<html>"])
  func whatIsNoTracefileIsRefusedAndAddsNothing(text: String) throws {
    let coverage = Coverage()
    #expect(try failure { try coverage.merge(lcov: text) }.reason.hasSuffix("is no record of Tessera's LCOV"))
    #expect(coverage.lcov() == "" && coverage.summary() == "no Java Card code ran, and only that is counted\n")
  }

  @Test func onlyTheTraceThatAsksGetsLinesAndAForkGetsNone() throws {
    let card = try card(nil)
    let (lines, plain) = (Trace(of: card, showingLines: true), Trace(of: card))
    for card in try [card, card.fork()] { try card.transmit(hex: "80010000") }
    #expect(lines.description.ranges(of: "runs A.java:6").count == 1 && !plain.description.contains("runs"))
  }
}
