import FoundationEssentials
import TesseraISO7816
import TesseraReaders

/// A shop's terminal. It takes an EMV-style payment in US dollars, and as a rule asks the issuer.
public struct PaymentTerminal: Sendable {
  /// An approved payment.
  public struct Receipt: Hashable, Sendable {
    /// The card's number.
    public let pan: String
    /// The card's count of its transactions, this one included.
    public let transactionCounter: Int
    /// The ARQC that the issuer verified, or the TC of a payment that was approved offline.
    public let cryptogram: [UInt8]
    /// The signature that the terminal verified itself, if any.
    public let offlineAuthentication: OfflineAuthentication?
  }

  /// ISO 3166 and ISO 4217 both give the United States this number.
  private static let unitedStates: [UInt8] = [0x08, 0x40]

  /// The method that a card must pass. With SDA, DDA or CDA the terminal acts as a contact one.
  ///
  /// With none it uses the best that the card offers under one of ``authorities``, and else leaves the check to the issuer.
  public var offlineAuthentication: OfflineAuthentication?
  /// The keys that may vouch for a card's issuer.
  public var authorities: [Authority] = [.test]
  /// Whether a card that has passed offline authentication may approve the payment itself.
  public var approvesOffline: Bool = false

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

  /// Takes a payment, and throws unless it is approved. A wrong offline signature has the code `declined`.
  ///
  /// - Parameters:
  ///   - cents: The amount.
  ///   - card: The card, or a phone.
  ///   - application: The application to use. With none, it is the one that the PPSE prefers, or for a contact terminal else `1PAY.SYS.DDF01`.
  ///   - date: The date of the payment, which goes into the cryptogram.
  @discardableResult
  public func pay(cents: Int, with card: some CardConnection, application: AID? = nil, date: Date = .now) async throws
    -> Receipt
  {
    var dialogue = PaymentDialogue(card: card, data: try terminalData(cents: cents, date: date))
    let aid =
      if let application { application } else {
        try await card.preferredPaymentApplication(isContact: completesWithCard || qualifiers == nil)
      }
    try await dialogue.start(aid, qualifiers: qualifiers)
    let verifier = try OfflineVerifier(
      dialogue.data, staticData: dialogue.staticData, application: aid, authorities: authorities,
      requiring: offlineAuthentication)
    try await dialogue.authenticate(with: verifier)

    // In a contactless flow, the card has given its cryptogram already.
    let isTap = dialogue.data[.applicationCryptogram] != nil
    let mayStayOffline = approvesOffline && verifier != nil
    let first =
      isTap ? dialogue.data : try await dialogue.generateAC(mayStayOffline ? .approve : .goOnline, .cdol1, verifier)
    func receipt() throws(TesseraError) -> Receipt {
      let claim = try Issuer.Claim(first)
      return Receipt(
        pan: claim.pan, transactionCounter: Int(claim.counter), cryptogram: claim.cryptogram,
        offlineAuthentication: verifier?.method)
    }
    if mayStayOffline, first.cryptogramType == .approve { return try receipt() }
    guard first.cryptogramType == .goOnline else { throw TesseraError(.declined, "the card declined to go online") }
    let proof = try issuer.authorize(first)
    guard completesWithCard, !isTap else { return try receipt() }

    try await dialogue.passOn(proof)
    let second = try await dialogue.generateAC(.approve, .cdol2, verifier)
    guard second.cryptogramType == .approve else { throw TesseraError(.declined, "the card declined") }
    _ = try issuer.verify(second)
    return try receipt()
  }

  /// What a contactless reader says of itself. A contact terminal has none.
  private var qualifiers: [UInt8]? {
    let (takesTaps, checksOnlinePayments, needsOnlineCryptogram): (UInt8, UInt8, UInt8) = (0x20, 0x01, 0x80)
    guard offlineAuthentication == nil || offlineAuthentication == .fDDA else { return nil }
    return [
      takesTaps | (offlineAuthentication == .fDDA ? checksOnlinePayments : 0),
      approvesOffline ? 0 : needsOnlineCryptogram, 0, 0,
    ]
  }

  private func terminalData(cents: Int, date: Date) throws(TesseraError) -> TransactionData {
    guard (0..<1_000_000_000_000).contains(cents) else {
      throw TesseraError.invalid(.outOfRange, "an amount is 0 or more and has at most 12 digits, unlike \(cents)")
    }
    let day: DateComponents = Calendar(identifier: .gregorian).dateComponents(in: .gmt, from: date)
    let yearMonthDay = [day.year, day.month, day.day].reduce(0) { 100 * $0 + ($1 ?? 0) }
    var data: TransactionData = TransactionData()
    try data.add([
      TLV(.amount, packedDigits("\(cents)", length: 6)), TLV(.otherAmount, packedDigits("0", length: 6)),
      TLV(.country, Self.unitedStates), TLV(.currency, Self.unitedStates),
      TLV(.verificationResults, [0, 0, 0, 0, 0]), TLV(.transactionType, [0]),
      TLV(.transactionDate, packedDigits("\(yearMonthDay)", length: 3)),
      TLV(.unpredictableNumber, random.next(4)),
    ])
    return data
  }
}
