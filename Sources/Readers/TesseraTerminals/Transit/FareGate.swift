import FoundationEssentials
import TesseraISO7816
import TesseraReaders

/// A station's gate, for cards laid out as the sample transit product is.
public struct FareGate: Sendable {
  /// One record of a card's log: four little-endian 32-bit numbers.
  public struct Journey: Hashable, Sendable {
    /// The number of the gate.
    public let gate: UInt32
    /// When it opened, to the second.
    public let time: Date
    /// What it took, in cents.
    public let fare: Int32
    /// What was left in the purse.
    public let balance: Int32
  }

  private static let desfire: AID = "D2760000850100"
  private static let application: [UInt8] = [0xE7, 0x55, 0x7E]
  private static let (keyNumber, purse, log): (UInt8, UInt8, UInt8) = (1, 1, 2)
  private static let recordLength: Int = 16

  private let number: UInt32
  private let key: [UInt8]
  private let random: TerminalRandom

  /// A gate with the sample product's key, or with another AES key. With a seed, its challenges repeat from run to run.
  public init(number: UInt32 = 1, key: [UInt8] = Array(0x10...0x1F), seed: UInt64? = nil) {
    self.number = number
    self.key = key
    random = TerminalRandom(seed: seed, name: "fare gate")
  }

  /// Debits the fare and logs the journey, in one commit. A purse that holds too little is left as it was.
  @discardableResult
  public func admit(_ card: some CardConnection, fare: Int32, time: Date = .now) async throws -> Journey {
    guard fare >= 0 else { throw TesseraError.invalid(.outOfRange, "a fare cannot be negative, as \(fare) is") }
    guard let seconds = UInt32(exactly: time.timeIntervalSince1970.rounded(.down)) else {
      throw TesseraError.invalid(.outOfRange, "the log holds times from 1970 to 2106")
    }
    var session = try await open(card)
    let balance: Int32 = try await Self.balance(in: &session)
    guard balance >= fare else {
      throw TesseraError(.insufficientFunds, "the purse holds \(balance) cents, and the fare is \(fare)")
    }
    let record: [UInt8] = [number, seconds, UInt32(fare), UInt32(balance - fare)].flatMap(\.littleEndianBytes)
    try await session.send(.debit, [Self.purse], payload: fare.littleEndianBytes, mode: .encrypted)
    try await session.send(.writeRecord, Self.logRange(length: Self.recordLength), payload: record, mode: .mac)
    try await session.send(.commitTransaction)
    return Journey(record: record[...])
  }

  /// What the purse holds, in cents.
  public func balance(of card: some CardConnection) async throws -> Int32 {
    var session = try await open(card)
    return try await Self.balance(in: &session)
  }

  /// The journeys in the card's log, oldest first.
  public func journeys(of card: some CardConnection) async throws -> [Journey] {
    var session = try await open(card)
    let records: [UInt8]
    do {
      records = try await session.send(.readRecords, Self.logRange(length: 0))
    } catch let error as TesseraError where error.status == .boundaryError {
      return []
    }
    guard records.count.isMultiple(of: Self.recordLength) else {
      throw TesseraError(.protocolViolation, "the log's records do not have \(Self.recordLength) bytes each")
    }
    return stride(from: 0, to: records.count, by: Self.recordLength).map { Journey(record: records[$0...]) }
  }

  private func open<Card: CardConnection>(_ card: Card) async throws -> DESFireSession<Card> {
    _ = try await card.require(.select(Self.desfire), "SELECT")
    try await card.sendFrames(.selectApplication, Self.application)
    return try await DESFireSession(card: card, keyNumber: Self.keyNumber, key: key, challenge: random.next(16))
  }

  private static func balance(in session: inout DESFireSession<some CardConnection>) async throws -> Int32 {
    Int32(bitPattern: word(try await session.readEncrypted(.getValue, [purse], length: 4)[...], 0))
  }

  /// The log's number, an offset of 0, and a length.
  private static func logRange(length: Int) -> [UInt8] { [log, 0, 0, 0] + length.littleEndianBytes.prefix(3) }
}

extension FareGate.Journey {
  fileprivate init(record: ArraySlice<UInt8>) {
    self.init(
      gate: word(record, 0), time: Date(timeIntervalSince1970: Double(word(record, 1))),
      fare: Int32(bitPattern: word(record, 2)), balance: Int32(bitPattern: word(record, 3)))
  }
}

private func word(_ bytes: ArraySlice<UInt8>, _ index: Int) -> UInt32 {
  bytes.dropFirst(4 * index).prefix(4).reversed().reduce(0) { $0 << 8 | UInt32($1) }
}
