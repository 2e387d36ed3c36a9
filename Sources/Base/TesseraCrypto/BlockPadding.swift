import TesseraISO7816

/// How a message is brought to a whole number of blocks.
package enum BlockPadding: Sendable {
  case none
  /// Method 1 of ISO 9797-1: zeros. Decryption leaves them in.
  case zeros
  /// Method 2 of ISO 9797-1: 80, and then zeros.
  case marked
  /// PKCS #5 and #7: each byte is the number of bytes that were added.
  case counted

  private static let mark: UInt8 = 0x80

  var isRemovable: Bool { self == .marked || self == .counted }

  /// Pads the end of a message. With zeros, an empty message becomes one block.
  package func pad(_ end: [UInt8], to blockSize: Int) -> [UInt8] {
    let missing = blockSize - end.count % blockSize
    switch self {
    case .none: return end
    case .zeros: return missing == blockSize && !end.isEmpty ? end : end + repeatElement(0, count: missing)
    case .marked: return end + [Self.mark] + repeatElement(0, count: missing - 1)
    case .counted: return end + repeatElement(UInt8(missing), count: missing)
    }
  }

  func unpad(_ padded: [UInt8], from blockSize: Int) throws(TesseraError) -> [UInt8] {
    guard isRemovable else { return padded }
    let count = self == .counted ? Int(padded.last ?? 0) : 1 + padded.reversed().prefix { $0 == 0 }.count
    let message = Array(padded.dropLast(count))
    guard count <= blockSize, pad(message, to: blockSize) == padded else {
      throw invalid("the decrypted data does not end in its padding")
    }
    return message
  }
}
