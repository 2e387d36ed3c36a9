import Foundation
import Tessera
import TesseraSupport
import TestSupport
import Testing

/// A card that expects exactly these commands, and gives these answers.
final class ScriptedCard: CardConnection {
  private let exchanges: Lock<ArraySlice<(command: String, response: String)>>

  init(_ exchanges: [(command: String, response: String)]) { self.exchanges = Lock(exchanges[...]) }

  var isFinished: Bool { exchanges.withLock { $0.isEmpty } }

  func transmit(_ command: [UInt8]) throws -> ResponseAPDU {
    let next = try #require(exchanges.withLock { $0.popFirst() }, "\(command.hex) is one command too many")
    let expected = try bytes(next.command)
    try #require(command.hex == expected.hex)
    return try ResponseAPDU(bytes: bytes(next.response))
  }
}

/// The terminals' side alone, against ISO 7816-4, 5.6, and EMV Book 1.
@Suite struct ExchangeTests {
  @Test func aWrongLengthIsRepeatedWithTheRightOne() async throws {
    let card = ScriptedCard([("00B2010C00", "6C03"), ("00B2010C03", "010203 9000")])
    let response = try await card.exchange(CommandAPDU(ins: .readRecord, p1: 1, p2: 0x0C, ne: 256))
    #expect(response == ResponseAPDU([1, 2, 3]) && card.isFinished)
  }

  /// GET RESPONSE goes in the ISO class, on the command's own channel.
  @Test(arguments: [(0x80, "00"), (0x86, "02"), (0xE5, "45")] as [(UInt8, String)])
  func waitingBytesAreFetchedAndJoined(cla: UInt8, isoClass: String) async throws {
    let card = ScriptedCard([
      ([cla].hex + "CA0000", "01 6100"), (isoClass + "C0000000", "02 6101"), (isoClass + "C0000001", "03 6283"),
    ])
    #expect(try await card.exchange(CommandAPDU(cla: cla, ins: .getData)) == ResponseAPDU([1, 2, 3], status: 0x6283))
  }

  @Test func aPaymentStartsAtThePPSEAndReportsItsRefusal() async throws {
    let card = ScriptedCard([("00A404000E 325041592E5359532E4444463031 00", "6A81")])
    let error = try await failure { try await PaymentTerminal().pay(cents: 1, with: card) }
    #expect(error.code == .cardRefused && error.status == .functionNotSupported && card.isFinished)
  }

  @Test func aSecureChannelIsNotOpenedWithACardThatHasOtherKeys() async throws {
    let card = SecureElement(seed: 1)
    let other = SecureChannelHost.Keys(
      encryption: [UInt8](1...16), mac: [UInt8](1...16), dataEncryption: [UInt8](1...16))
    let trace = Trace(of: card)
    #expect(try await failure { try await SecureChannelHost(Reader(card), keys: other) }.code == .protocolViolation)
    #expect(!trace.description.contains("EXTERNAL AUTHENTICATE"))
  }

  @Test func anAmountOrAFareThatCannotBeIsOutOfRange() async throws {
    let card = Reader(try .holding(.payment, .transit))
    #expect(try await failure { try await PaymentTerminal().pay(cents: -1, with: card) }.detail == .outOfRange)
    #expect(try await failure { try await FareGate().admit(card, fare: -1) }.detail == .outOfRange)
  }
}
