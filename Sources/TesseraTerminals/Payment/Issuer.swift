import Synchronization
import TesseraCrypto
import TesseraISO7816

/// A card issuer's host. It derives each card's key from its master key, and checks CVN 18 cryptograms.
///
/// It remembers each card's last transaction counter, and declines one that does not rise.
public final class Issuer: Sendable {
  private let masterKey: [UInt8]
  /// By PAN and sequence number.
  private let lastCounters: Mutex<[String: UInt16]> = Mutex([:])

  /// The issuer of the sample payment product, whose master key is `0123456789ABCDEFFEDCBA9876543210`.
  public init() {
    masterKey = [0x0123_4567_89AB_CDEF, 0xFEDC_BA98_7654_3210].flatMap(\UInt64.bigEndianBytes)
  }

  /// An issuer with its own two-key 3DES master key.
  public init(masterKey: [UInt8]) throws(TesseraError) {
    guard masterKey.count == 16 else {
      throw TesseraError(.invalidInput, "an issuer's master key has 16 bytes, not \(masterKey.count)")
    }
    self.masterKey = masterKey
  }

  /// Returns if the payment is approved.
  func authorize(_ data: TransactionData) throws(TesseraError) -> PaymentTerminal.Receipt {
    let pan: String = String(try data.require(.pan).hex.prefix { $0 != "F" })
    let account: String = pan + (data[.panSequence] ?? [0]).hex
    let counterBytes: [UInt8] = try data.require(.transactionCounter)
    guard counterBytes.count == 2, let counter = UInt16(bigEndianBytes: counterBytes) else {
      throw TesseraError(.protocolViolation, "the transaction counter does not have two bytes")
    }
    var message: [UInt8] = []
    for tag in Self.signedTags { message += try data.require(tag) }
    let cryptogram: [UInt8] = try data.require(.applicationCryptogram)
    let key: [UInt8] = try Self.sessionKey(cardKey: cardKey(account: account), counter: counter)
    guard constantTimeEqual(cryptogram, try Self.mac(message, key: key)) else {
      throw TesseraError(.declined, "the issuer declined: the cryptogram is wrong")
    }
    try lastCounters.withLock { counters throws(TesseraError) in
      if let last = counters[account], last >= counter {
        throw TesseraError(.declined, "the issuer declined: transaction counter \(counter) does not follow \(last)")
      }
      counters[account] = counter
    }
    return PaymentTerminal.Receipt(pan: pan, transactionCounter: Int(counter), cryptogram: cryptogram)
  }

  private static let signedTags: [TLV.Tag] = [
    .amount, .otherAmount, .country, .verificationResults, .currency, .transactionDate, .transactionType,
    .unpredictableNumber, .interchangeProfile, .transactionCounter, .issuerApplicationData,
  ]

  /// EMV Book 2, A1.4.1, option A, from the last 16 digits of the PAN and its sequence number.
  func cardKey(account: String) throws(TesseraError) -> [UInt8] {
    let block: [UInt8] = try [UInt8](hex: (String(repeating: "0", count: 16) + account).suffix(16))
    return try BlockCipher(des: masterKey).encrypt(block + block.map { ~$0 })
  }

  /// EMV Book 2, A1.3.
  static func sessionKey(cardKey: [UInt8], counter: UInt16) throws(TesseraError) -> [UInt8] {
    let tail: [UInt8] = [UInt8](repeating: 0, count: 5)
    let (left, right): ([UInt8], [UInt8]) = (counter.bigEndianBytes + [0xF0], counter.bigEndianBytes + [0x0F])
    return try BlockCipher(des: cardKey).encrypt(left + tail + right + tail)
  }

  /// ISO 9797-1 algorithm 3, with padding method 2.
  static func mac(_ message: [UInt8], key: [UInt8]) throws(TesseraError) -> [UInt8] {
    let (left, right): (BlockCipher, BlockCipher) = try (
      BlockCipher(des: key.dropLast(8)), BlockCipher(des: key.suffix(8))
    )
    let padded: [UInt8] = message + [0x80] + repeatElement(0, count: 7 - message.count % 8)
    return try left.encrypt(right.decrypt(left.encrypt(padded, iv: left.zeroBlock).suffix(8)))
  }
}
