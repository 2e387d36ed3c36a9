import FoundationEssentials
import Tessera

/// One transaction of the demo. Playing it returns what happened, or throws.
struct DemoScene {
  let name: String
  let title: String
  let play: (SecureElement) async throws -> String

  static func all(seed: UInt64, date: Date) -> [DemoScene] {
    [
      tap("payment", "Pay at a shop") { reader in
        let receipt: PaymentTerminal.Receipt = try await PaymentTerminal(seed: seed).pay(
          cents: 1250, with: reader, date: date)
        return
          "Payment approved: \(dollars(1250)) on the card ending \(receipt.pan.suffix(4)), ARQC \(receipt.cryptogram.hex)"
      },
      tap("transit", "Pass a fare gate") { reader in
        let gate: FareGate = FareGate(seed: seed)
        let journey: FareGate.Journey = try await gate.admit(reader, fare: 275, time: date)
        return "Fare debited: \(dollars(journey.fare)), which leaves \(dollars(journey.balance)) in the purse"
      },
      tap("badge", "Open a door") { reader in "Door opened: for \(try await Door(seed: seed).open(for: reader))" },
    ]
  }

  private static func tap(_ name: String, _ title: String, _ body: @escaping (Reader) async throws -> String)
    -> DemoScene
  {
    DemoScene(name: name, title: title) { card in
      try card.reset(over: .contactless)
      let summary: String = try await body(Reader(card))
      try card.loseField()
      return summary
    }
  }

  private static func dollars(_ cents: Int32) -> String { "$\(cents / 100).\(cents % 100 / 10)\(cents % 10)" }
}
