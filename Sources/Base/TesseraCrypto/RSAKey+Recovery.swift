import TesseraISO7816

/// Scheme 1 of ISO 9796-2, which EMV and passports use: the signature carries the start of its message.
///
/// A block is a header, as much of the message as fits, the hash of all of it, and BC. The header is 6A if some of the
/// message is left out, and 4A if all of it just fits. For a shorter one it is 4B, any number of BB, and BA.
extension RSAKey {
  /// - Returns: The signature, and how many of the message's first bytes it carries.
  package func signWithRecovery(_ message: [UInt8], hash: HashFunction) throws(TesseraError)
    -> (signature: [UInt8], recoverable: Int)
  {
    (try apply(to: recoveryBlock(message, hash)), min(message.count, recoveryRoom(hash)))
  }

  /// The start of the message. Nil if the signature has not that form. It is not verified yet.
  package func recover(from signature: [UInt8], hash: HashFunction) -> [UInt8]? {
    guard let block = try? apply(to: signature), block.last == Self.trailer, recoveryRoom(hash) >= 0 else { return nil }
    let body = block.dropFirst().prefix(recoveryRoom(hash))
    guard block.first == 0x4B else { return block.first == 0x6A || block.first == 0x4A ? Array(body) : nil }
    let rest = body.drop { $0 == 0xBB }
    return rest.first == 0xBA ? Array(rest.dropFirst()) : nil
  }

  /// - Parameter message: All of it, with the part that the signature carries.
  package func verifyWithRecovery(_ signature: [UInt8], of message: [UInt8], hash: HashFunction) throws(TesseraError)
    -> Bool
  {
    try (try? apply(to: signature)) == recoveryBlock(message, hash)
  }

  private func recoveryRoom(_ hash: HashFunction) -> Int { length - hash.digestSize - 2 }

  private func recoveryBlock(_ message: [UInt8], _ hash: HashFunction) throws(TesseraError) -> [UInt8] {
    let room = recoveryRoom(hash)
    guard room >= 0 else { throw invalid("the hash does not fit the RSA key") }
    let spare = room - message.count
    let header: [UInt8] =
      spare > 0 ? [0x4B] + repeatElement(0xBB, count: spare - 1) + [0xBA] : [spare < 0 ? 0x6A : 0x4A]
    return try header + message.prefix(room) + hash.hash(message) + [Self.trailer]
  }
}
