import TesseraCrypto
import TesseraISO7816
import TesseraReaders
import TesseraSupport

/// A card issuer's host. It derives each card's key from its master key, and checks CVN 10 and CVN 18 cryptograms.
///
/// It remembers each card's last transaction counter, and declines one that does not rise.
public final class Issuer: Sendable {
  private let masterKey: [UInt8]
  /// By PAN and sequence number.
  private let lastCounters: Lock<[String: UInt16]> = Lock([:])

  /// The issuer of the sample payment product, whose master key is `0123456789ABCDEFFEDCBA9876543210`.
  public init() {
    masterKey = [0x0123_4567_89AB_CDEF, 0xFEDC_BA98_7654_3210].flatMap(\UInt64.bigEndianBytes)
  }

  /// An issuer with its own two-key 3DES master key.
  public init(masterKey: [UInt8]) throws(TesseraError) {
    guard masterKey.count == 16 else {
      throw TesseraError.invalid(.malformedBytes, "an issuer's master key has 16 bytes, not \(masterKey.count)")
    }
    self.masterKey = masterKey
  }

  /// Returns if the payment is approved, with the data by which the card can check that.
  func authorize(_ data: TransactionData) throws(TesseraError) -> [UInt8] {
    let (claim, key): (Claim, [UInt8]) = try verify(data)
    try lastCounters.withLock { counters throws(TesseraError) in
      if let last = counters[claim.account], last >= claim.counter {
        throw TesseraError(
          .declined, "the issuer declined: transaction counter \(claim.counter) does not follow \(last)")
      }
      counters[claim.account] = claim.counter
    }
    let approvingUpdate: [UInt8] = [0x00, 0x80, 0x00, 0x00]
    return claim.isCVN10
      ? try BlockCipher(des: key).encrypt(claim.cryptogram.xor(Self.approval + [0, 0, 0, 0, 0, 0])) + Self.approval
      : try Self.mac(claim.cryptogram + approvingUpdate + [0x80], key: key).prefix(4) + approvingUpdate
  }

  /// Checks a cryptogram of any type, and returns the key that made it.
  func verify(_ data: TransactionData) throws(TesseraError) -> (claim: Claim, key: [UInt8]) {
    let claim: Claim = try Claim(data)
    var message: [UInt8] = []
    for tag in Self.signedTags { message += try data.require(tag) }
    message += claim.isCVN10 ? claim.issuerData.dropFirst(3) : claim.issuerData + [0x80]
    var key: [UInt8] = try cardKey(account: claim.account)
    if !claim.isCVN10 { key = try Self.sessionKey(cardKey: key, counter: claim.counter) }
    guard constantTimeEqual(claim.cryptogram, try Self.mac(message, key: key)) else {
      throw TesseraError(.declined, "the issuer declined: the cryptogram is wrong")
    }
    return (claim, key)
  }

  /// What a card says of itself and of a transaction.
  struct Claim {
    let pan: String
    let account: String
    let counter: UInt16
    let issuerData: [UInt8]
    let cryptogram: [UInt8]

    var isCVN10: Bool { issuerData.dropFirst(2).first == 10 }

    init(_ data: TransactionData) throws(TesseraError) {
      pan = try data.pan
      account = pan + (data[.panSequence] ?? [0]).hex
      let counterBytes: [UInt8] = try data.require(.transactionCounter)
      guard counterBytes.count == 2, let counter = UInt16(bigEndianBytes: counterBytes) else {
        throw TesseraError(.protocolViolation, "the transaction counter does not have two bytes")
      }
      self.counter = counter
      issuerData = data[.issuerApplicationData] ?? []
      cryptogram = try data.require(.applicationCryptogram)
    }
  }

  /// The authorization response code.
  static let approval: [UInt8] = Array("00".utf8)

  private static let signedTags: [TLV.Tag] = [
    .amount, .otherAmount, .country, .verificationResults, .currency, .transactionDate, .transactionType,
    .unpredictableNumber, .interchangeProfile, .transactionCounter,
  ]

  /// EMV Book 2, A1.4.1, option A, from the last 16 digits of the PAN and its sequence number.
  private func cardKey(account: String) throws(TesseraError) -> [UInt8] {
    let block: [UInt8] = try packedDigits(account, length: 8)
    return try BlockCipher(des: masterKey).encrypt(block + block.map { ~$0 })
  }

  /// EMV Book 2, A1.3.
  private static func sessionKey(cardKey: [UInt8], counter: UInt16) throws(TesseraError) -> [UInt8] {
    let tail: [UInt8] = [UInt8](repeating: 0, count: 5)
    let (left, right): ([UInt8], [UInt8]) = (counter.bigEndianBytes + [0xF0], counter.bigEndianBytes + [0x0F])
    return try BlockCipher(des: cardKey).encrypt(left + tail + right + tail)
  }

  /// ISO 9797-1 algorithm 3, padded with zeros.
  private static func mac(_ message: [UInt8], key: [UInt8]) throws(TesseraError) -> [UInt8] {
    try BlockMAC.retail(key: key, padding: .zeros, iv: []).finish([], with: message)
  }
}
