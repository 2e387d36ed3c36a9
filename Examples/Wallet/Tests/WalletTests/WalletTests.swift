#if os(Linux)
  import Foundation
  import SecureElementCredential
  import Tessera
  import Testing
  import Wallet

  @Suite @MainActor struct WalletTests {
    let payment: Product
    let phone: Phone

    init() throws {
      payment = try Product(.payment, isolation: Isolation())
      phone = Phone(products: [payment])
    }

    @Test func aCardIsAddedAndPaysAtAShop() async throws {
      try await phone.run {
        async let adding = Wallet().addCard(product: payment.configurationUUID, name: "Visa")
        try await phone.finishInstalling()
        let card = try await adding
        #expect(try await Wallet().cardNames() == ["Visa"])

        async let report = Wallet().pay(with: card, over: phone.app.scene)
        let receipt = try await phone.tap { try await PaymentTerminal().pay(cents: 1250, with: $0) }
        #expect(receipt.transactionCounter == 1)
        #expect(try await report.hex == "9F2701809F36020001")
      }
      #expect(phone.billableEvents.count == 1)
    }

    @Test func withNoReaderItGivesUpAfterAMinute() async throws {
      let card = try phone.app.provision(payment)
      let paying = Task { try await phone.run { try await Wallet().pay(with: card, over: phone.app.scene) } }
      try await phone.waitForMode(.cardEmulation)
      phone.clock.advance(by: .seconds(60))
      await #expect(throws: Wallet.Failure.noReader) { try await paying.value }
    }

    @Test func aUserWhoCancelsIsNotBilled() async throws {
      let card = try phone.app.provision(payment)
      phone.user.will(.cancel, at: .authorization)
      await #expect(throws: CredentialSession.ErrorCode.userCanceledAuthorization) {
        try await phone.run { try await Wallet().pay(with: card, over: phone.app.scene) }
      }
      #expect(phone.billableEvents.isEmpty && phone.mode == .idle)
    }

    @Test func aTicketSurvivesTransmissionErrors() async throws {
      let ticket = SecureElement()
      try ticket.install(Product(.transit))
      phone.faults.transmissionErrors = 2
      async let presented = phone.run {
        try await presentTicket { Data(try ticket.transmit([UInt8]($0), over: .contactless).bytes) }
      }
      #expect(try await phone.tap { try await FareGate().admit($0, fare: 275) }.balance == 1725)
      #expect(try await presented)
    }
  }
#endif
