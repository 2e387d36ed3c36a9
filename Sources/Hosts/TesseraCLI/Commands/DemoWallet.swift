import SecureElementCredential
import Tessera
import TesseraCardSession

/// One transaction of the demo. Playing it returns what happened, or throws.
struct DemoScene {
  let name: String
  let title: String
  let play: () async throws -> String
}

/// A wallet app, written against Apple's APIs, and the readers that its phone meets.
struct DemoWallet {
  private struct Wired: CardConnection {
    let session: CredentialSession

    func transmit(_ command: [UInt8]) async throws -> ResponseAPDU {
      try ResponseAPDU(bytes: [UInt8](await session.transceive(Data(command))))
    }
  }

  private let phone: Phone
  private let session: CredentialSession
  private let credentials: [Credential]
  private let products: [Product]
  private let date: Date
  private let terminal: PaymentTerminal

  /// Provisions the products. It must run as the phone's app.
  init(provisioning products: [Product], on phone: Phone, date: Date) async throws {
    session = try await CredentialSession.startSession()
    for product in products {
      _ = try await session.provisionCredential(configurationUUID: product.configurationUUID, name: product.name)
    }
    try await phone.finishInstalling()
    credentials = try await session.listCredentials()
    self.phone = phone
    self.products = products
    self.date = date
    terminal = PaymentTerminal(seed: phone.card.seed)
  }

  var scenes: [DemoScene] {
    [
      DemoScene(name: "payment", title: "Pay at a shop", play: payAtShop),
      DemoScene(name: "transit", title: "Pass a fare gate", play: passGate),
      DemoScene(name: "badge", title: "Open a door", play: openDoor),
      DemoScene(name: "web payment", title: "Pay on the web, in wired mode", play: payOnWeb),
      DemoScene(name: "card session", title: "Pass a fare gate with a CardSession", play: passGateWithCardSession),
    ]
  }

  var powerCut: DemoScene { DemoScene(name: "power cut", title: "Lose power in the middle of a fare", play: tearFare) }

  /// A fare writes the purse and the log, and then commits. The power fails between the first two.
  private func tearFare() async throws -> String {
    let card = SecureElement(seed: phone.card.seed)
    for product in products where product.name == "transit" { try card.install(product) }
    let (gate, reader) = (FareGate(seed: phone.card.seed), Reader(card))
    let before = try await gate.balance(of: reader)
    try card.cutPower(.afterWrite(1))
    do {
      try await gate.admit(reader, fare: 275, time: date)
    } catch let error as TesseraError where error.code == .powerLost {
      let (after, journeys) = try await (gate.balance(of: reader), gate.journeys(of: reader))
      guard after == before, journeys.isEmpty else {
        throw TesseraError(.protocolViolation, "the purse and its log disagree")
      }
      return "Power cut in the middle of a fare, on a new card: the purse still holds \(dollars(after))"
    }
    throw TesseraError(.protocolViolation, "the power never failed")
  }

  private func payAtShop() async throws -> String {
    let receipt: PaymentTerminal.Receipt = try await tap("payment") {
      try await terminal.pay(cents: 1250, with: $0, date: date)
    }
    return
      "Payment approved: \(dollars(1250)) on the card ending \(receipt.pan.suffix(4)), ARQC \(receipt.cryptogram.hex)"
  }

  private func passGate() async throws -> String {
    "Fare debited: " + (try await tap("transit", admit))
  }

  private func openDoor() async throws -> String {
    "Door opened: for " + (try await tap("badge") { try await Door(seed: phone.card.seed).open(for: $0) })
  }

  private func payOnWeb() async throws -> String {
    let (credential, instance): (Credential, Data) = try installed("payment")
    try await session.performWiredTransaction(using: credential, over: phone.app.scene, instanceAID: instance)
    let receipt: PaymentTerminal.Receipt = try await finishing(with: session.endWiredMode) {
      try await terminal.pay(
        cents: 4200, with: Wired(session: session), application: AID(bytes: [UInt8](instance)), date: date)
    }
    return "Web payment approved: \(dollars(4200)), ARQC \(receipt.cryptogram.hex)"
  }

  /// The same plugin, on a card of the app's own, answers through Core NFC.
  private func passGateWithCardSession() async throws -> String {
    let (card, session): (SecureElement, CardSession) = (SecureElement(seed: phone.card.seed), try await CardSession())
    defer { session.invalidate() }
    for product in products where product.name == "transit" { try card.install(product) }
    session.alertMessage = "Hold near the gate"
    try await session.startEmulation()
    async let outcome: String = phone.tap(admit)
    for try await event in session.eventStream {
      switch event {
      case .received(let apdu):
        try await apdu.respond(response: Data(card.transmit([UInt8](apdu.payload), over: .contactless).bytes))
      case .readerDeselected: await session.stopEmulation(status: .success)
      default: break
      }
    }
    return "CardSession answered: " + (try await outcome)
  }

  @Sendable private func admit(_ reader: Phone.FieldReader) async throws -> String {
    let journey: FareGate.Journey = try await FareGate(seed: phone.card.seed).admit(reader, fare: 275, time: date)
    return "\(dollars(journey.fare)), which leaves \(dollars(journey.balance)) in the purse"
  }

  private func tap<Value>(_ name: String, _ terminal: (Phone.FieldReader) async throws -> Value) async throws -> Value {
    try await session.performTransaction(using: installed(name).credential, over: phone.app.scene)
    return try await finishing(with: session.endCardEmulation) { try await phone.tap(terminal) }
  }

  /// Ends a mode whether or not its transaction worked, so that one failure does not spoil the next scene.
  private func finishing<Value>(with end: () async throws -> Void, _ body: () async throws -> Value) async throws
    -> Value
  {
    let result: Result<Value, any Error>
    do { result = .success(try await body()) } catch { result = .failure(error) }
    try await end()
    return try result.get()
  }

  private func installed(_ name: String) throws -> (credential: Credential, instance: Data) {
    guard let credential = credentials.first(where: { $0.name == name }),
      case .installed(let instances) = credential.state,
      let instance = instances.first
    else {
      throw phone.credentials.first { $0.name == name }?.failure ?? CredentialSession.ErrorCode.invalidCredentialState
    }
    return (credential, instance.instanceAID)
  }

  private func dollars(_ cents: Int32) -> String { "$\(cents / 100).\(cents % 100 / 10)\(cents % 10)" }
}
