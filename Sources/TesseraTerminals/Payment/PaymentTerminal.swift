import FoundationEssentials
import TesseraISO7816

/// A shop's terminal. It takes an EMV-style payment in US dollars, and always asks the issuer.
public struct PaymentTerminal: Sendable {
  /// An approved payment.
  public struct Receipt: Hashable, Sendable {
    /// The card's number.
    public let pan: String
    /// The card's count of its transactions, this one included.
    public let transactionCounter: Int
    /// The ARQC that the issuer verified.
    public let cryptogram: [UInt8]
  }

  private static let ppse: AID = "325041592E5359532E4444463031"
  private static let emvClass: UInt8 = 0x80
  private static let (goOnline, approve): (UInt8, UInt8) = (0x80, 0x40)
  /// It is a contactless EMV reader that needs an online cryptogram.
  private static let qualifiers: [UInt8] = [0x20, 0x80, 0x00, 0x00]
  /// ISO 3166 and ISO 4217 both give the United States this number.
  private static let unitedStates: Int = 840

  private let issuer: Issuer
  private let completesWithCard: Bool
  private let random: TerminalRandom

  /// A terminal that asks `issuer`. With a seed, its unpredictable numbers repeat from run to run.
  ///
  /// With `completesWithCard` it then does as a contact terminal does: it gives the card the issuer's proof, and asks for
  /// a second cryptogram. A tap is over by then.
  public init(issuer: Issuer = Issuer(), completesWithCard: Bool = false, seed: UInt64? = nil) {
    self.completesWithCard = completesWithCard
    self.issuer = issuer
    random = TerminalRandom(seed: seed, name: "payment terminal")
  }

  /// Takes a payment, and throws unless the issuer approves it.
  ///
  /// - Parameters:
  ///   - cents: The amount.
  ///   - card: The card, or a phone.
  ///   - application: The application to use. With none, it is the one that the PPSE prefers.
  ///   - date: The date of the payment, which goes into the cryptogram.
  @discardableResult
  public func pay(cents: Int, with card: some CardConnection, application: AID? = nil, date: Date = .now) async throws
    -> Receipt
  {
    var data: TransactionData = try terminalData(cents: cents, date: date)
    let aid: AID = if let application { application } else { try await preferredApplication(on: card) }
    let fci: TLV = try await card.require(.select(aid), "SELECT", template: .fci)

    let pdolData: [UInt8] = try TLV(.commandTemplate, data.fill(fci[.fciProprietary]?[.pdol]?.value ?? [])).bytes
    let start: CommandAPDU = try CommandAPDU(cla: Self.emvClass, ins: .getProcessingOptions, data: pdolData, ne: 256)
    try data.add(contentsOf: await card.require(start, "GET PROCESSING OPTIONS", template: .responseTemplate))
    for command in try Self.readCommands(fileLocator: data.require(.fileLocator)) {
      try data.add(contentsOf: await card.require(command, "READ RECORD", template: .recordTemplate))
    }

    // In the PDOL style, the card has given its cryptogram already.
    let first: TransactionData =
      data[.applicationCryptogram] == nil ? try await generateAC(Self.goOnline, .cdol1, data, card) : data
    guard first[.cryptogramInformation] == [Self.goOnline] else {
      throw TesseraError(.declined, "the card declined to go online")
    }
    let (receipt, proof): (Receipt, [UInt8]) = try issuer.authorize(first)
    guard completesWithCard, data[.applicationCryptogram] == nil else { return receipt }

    _ = try await card.require(CommandAPDU(ins: .externalAuthenticate, data: proof), "EXTERNAL AUTHENTICATE")
    try data.add([TLV(.responseCode, Issuer.approval)])
    let second: TransactionData = try await generateAC(Self.approve, .cdol2, data, card)
    guard second[.cryptogramInformation] == [Self.approve] else { throw TesseraError(.declined, "the card declined") }
    _ = try issuer.verify(second)
    return receipt
  }

  /// Returns `data` with the card's answer.
  private func generateAC(_ type: UInt8, _ list: TLV.Tag, _ data: TransactionData, _ card: some CardConnection)
    async throws
    -> TransactionData
  {
    let command: CommandAPDU = try CommandAPDU(
      cla: Self.emvClass, ins: .generateAC, p1: type, data: data.fill(data.require(list)), ne: 256)
    var answered: TransactionData = data
    try answered.add(contentsOf: await card.require(command, "GENERATE AC", template: .responseTemplate))
    return answered
  }

  /// The lowest priority wins. An entry with none comes last, and the PPSE's order breaks a tie.
  private func preferredApplication(on card: some CardConnection) async throws -> AID {
    func rank(_ entry: TLV) -> UInt8 { ((entry[.applicationPriority]?.value.first ?? 0) & 0x0F) &- 1 }
    let fci: TLV = try await card.require(.select(Self.ppse), "SELECT of the PPSE", template: .fci)
    let entries: [TLV] = (try? fci[.fciProprietary]?[.fciDiscretionary]?.children) ?? []
    guard let entry = entries.filter({ $0.tag == .applicationTemplate }).min(by: { rank($0) < rank($1) }),
      let aid = try? AID(bytes: entry[.aid]?.value ?? [])
    else { throw TesseraError(.protocolViolation, "the PPSE lists no application") }
    return aid
  }

  /// Each entry of the locator is a file, its first and last record, and a count that only offline checks use.
  private static func readCommands(fileLocator: [UInt8]) throws(TesseraError) -> [CommandAPDU] {
    let p1IsRecordNumber: UInt8 = 0b100
    var reader: ByteReader = ByteReader(fileLocator)
    var commands: [CommandAPDU] = []
    while !reader.isAtEnd {
      guard let entry = try? reader.bytes(4), entry[1] > 0, entry[1] <= entry[2] else {
        throw TesseraError(.protocolViolation, "file locator \(fileLocator.hex) is malformed")
      }
      for number in entry[1]...entry[2] {
        commands.append(try CommandAPDU(ins: .readRecord, p1: number, p2: entry[0] | p1IsRecordNumber, ne: 256))
      }
    }
    return commands
  }

  private func terminalData(cents: Int, date: Date) throws(TesseraError) -> TransactionData {
    guard (0..<1_000_000_000_000).contains(cents) else {
      throw TesseraError.invalid(.outOfRange, "an amount is 0 or more and has at most 12 digits, unlike \(cents)")
    }
    let day: DateComponents = Calendar(identifier: .gregorian).dateComponents(in: .gmt, from: date)
    var data: TransactionData = TransactionData()
    try data.add([
      TLV(.amount, packedDigits(cents, length: 6)), TLV(.otherAmount, packedDigits(0, length: 6)),
      TLV(.country, packedDigits(Self.unitedStates, length: 2)),
      TLV(.currency, packedDigits(Self.unitedStates, length: 2)),
      TLV(.verificationResults, [0, 0, 0, 0, 0]), TLV(.transactionType, [0]),
      TLV(.transactionQualifiers, Self.qualifiers),
      TLV(.transactionDate, [day.year, day.month, day.day].flatMap { packedDigits($0 ?? 0, length: 1) }),
      TLV(.unpredictableNumber, random.next(4)),
    ])
    return data
  }
}
