import Tessera
import TestSupport
import Testing

@Suite struct TearTests {
  struct Unbalanced: Error {}

  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  func purse(_ fault: String) throws -> SecureElement {
    let card = SecureElement(seed: 1)
    try card.install(
      Plugin(path: Fixtures.compile("faulty", to: "\(scratch.path)/\(fault).so", flags: ["-DFAULT=\(fault)"])))
    return card
  }

  func debit(_ card: SecureElement) throws {
    try card.transmit(.select("F00000000C01"))
    try card.transmit(hex: "80100000 01 05")
  }

  func balanced(_ card: SecureElement, _: Tear) throws {
    try card.transmit(.select("F00000000C01"))
    guard try card.transmit(hex: "80120000 02").data.reduce(0, +) == 100 else { throw Unbalanced() }
  }

  @Test func aPurseWithNoTransactionFailsAtNamedWritesThatCanBeReplayed() async throws {
    let card = try purse("TORN_PURSE")
    let report = try await card.exploreTears(debit, invariant: balanced)
    #expect(report.tears.map(\.cut) == [.beforeWrite(1), .afterWrite(1), .beforeWrite(2), .afterWrite(2)])
    #expect(
      report.failures.map(\.tear.description) == [
        #"power cut after write 1 of 2 (write "balance": 5F), in command 2, instruction 10, 801000000105"#,
        #"power cut before write 2 of 2 (write "log": 05), in command 2, instruction 10, 801000000105"#,
      ])
    let replay = try await card.exploreTears(only: report.failures[1].tear.cut, debit, invariant: balanced)
    #expect(replay.tears.count == 1 && replay.failures.first?.error is Unbalanced)
    #expect(card.records(of: "F00000000C01")["balance"] == "64")
    #expect(try await purse("NONE").exploreTears(debit, invariant: balanced).failures.isEmpty)
  }

  @Test func aScenarioThatWritesNothingOrDoesNotRepeatIsAnError() async throws {
    let card = try purse("NONE")
    #expect(
      try await failure { try await card.exploreTears({ _ in }, invariant: balanced) }.reason.contains("makes no write")
    )
    #expect(
      try await failure { try await card.exploreTears(only: .afterWrite(4), debit, invariant: balanced) }.reason
        .contains("no write 4"))
    var runs = 0
    let error = try await failure {
      try await card.exploreTears(
        {
          runs += 1
          if runs == 1 { try debit($0) }
        }, invariant: balanced)
    }
    #expect(error.reason.contains("does not repeat"))
  }

  @Test func aScenarioMayRetryAndMayBeAPhones() async throws {
    let card = try SecureElement.holding()
    try Phone(card: card).app.provision(Product(.transit))
    let report = try await card.exploreTears { card in
      let phone = Phone(card: card)
      let session = try await phone.app.startSession()
      try await session.performTransaction(using: session.listCredentials()[0], over: phone.app.scene)
      _ = try? await phone.tap { try await FareGate().admit($0, fare: 275) }
    } invariant: { card, tear in
      let balance = try card.call("balance", on: "D2760000850100", 0x7E55E7, 1)
      #expect(balance == (tear.cut == .afterWrite(3) ? 1725 : 2000))
    }
    #expect(report.tears.count == 6)
  }
}
