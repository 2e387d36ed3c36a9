import TesseraTesting
import TestSupport
import Testing

@Suite struct CheckingTests {
  private static let select: String = "00A40400 06 F00000000101"

  @Test func aFindingFailsTheTestAtItsLineAndIsShown() async throws {
    let scratch = try Scratch()
    let plugin = try Fixtures.compile("faulty", to: scratch.path + "/p.so", flags: ["-DFAULT=NEVER_SELECTED"])
    var report: CheckReport?
    let line = #line + 2
    let found = await ExpectationTests().issues {
      report = try await expectNoFindings(in: plugin) { card in try card.reset() }
    }
    #expect(found.map(\.line) == [line] && found[0].text.contains("does not select the instance"))
    #expect(report?.verdict == .failed && report?.findings.map(\.kind) == ["script"])
  }

  @Test func aScenarioThatNoScriptCanRepeatIsRefused() async throws {
    let error = await #expect(throws: TesseraError.self) {
      try await CheckReport(checking: "badge") { card in _ = Phone(products: [], card: card) }
    }
    #expect(error?.detail == .notRepeatable && error?.reason.hasSuffix("the card was put in a phone") == true)
  }

  @Test func theScriptOfATemplatesCardStartsWithItsPersonalization() async throws {
    let template = try CardTemplate(loading: Fixtures.probe.path, seed: 3) { try $0.transmit(hex: Self.select) }
    let card = try await template.card()
    let trace = Trace(of: card)
    try card.reset()
    #expect(trace.script.text.hasSuffix("seed 3\n\(Self.select) -> 9000\npower off\nreset\n"))
  }
}
