import AppletKit

/// Visa's cryptogram version 18: a MAC under a session key that is derived from the transaction counter.
struct CVN18 {
  private let sessionKey: [UInt8]
  private let card: Card

  /// The common session key derivation of EMV Book 2, A1.3.
  init(masterKey: [UInt8], counter: UInt16, card: Card) throws(StatusWord) {
    let (left, right): (UInt8, UInt8) = (0xF0, 0x0F)
    let blocks: [UInt8] = [left, right].flatMap { counter.bigEndianBytes + [$0, 0, 0, 0, 0, 0] }
    sessionKey = try card.encrypt(blocks, with: .des(masterKey))
    self.card = card
  }

  /// Its length, the index of the issuer's key, the version, and the card's verification results.
  static func issuerApplicationData(for type: CryptogramType) -> [UInt8] {
    let (keyIndex, version, noSecondCryptogram): (UInt8, UInt8, UInt8) = (1, 18, 0x80)
    return [6, keyIndex, version, 3, noSecondCryptogram | type.rawValue >> 2, 0, 0]
  }

  /// ISO 9797-1 algorithm 3 with padding method 2: single DES for every block but the last, which gets 3DES.
  func cryptogram(over message: [UInt8]) throws(StatusWord) -> [UInt8] {
    let padded: [UInt8] = message + [0x80] + repeatElement(0, count: 7 - message.count % 8)
    let zeros: [UInt8] = [UInt8](repeating: 0, count: 8)
    let chain: [UInt8] = try card.encrypt(padded.dropLast(8), with: .des(sessionKey.dropLast(8)), iv: zeros)
    return try card.encrypt(padded.suffix(8), with: .des(sessionKey), iv: (zeros + chain).suffix(8))
  }
}
