internal import CTesseraZlib
import TesseraCrypto
import TesseraISO7816
import TesseraReaders

/// A reader's side of a DESFire EV1 AES session, over ISO-wrapped commands.
package struct DESFireSession<Card: CardConnection> {
  /// How a command's payload, or a reply, travels. A reply that is not encrypted always has a MAC.
  package enum Mode: Sendable {
    case plain
    case mac
    case encrypted
  }

  private let card: Card
  package let sessionKey: [UInt8]
  private let cipher: BlockCipher
  /// One chain runs through every command and reply.
  package private(set) var iv: [UInt8]

  /// Proves knowledge of a key of the selected application, and checks that the card knows it too.
  package init(card: Card, keyNumber: UInt8, key: [UInt8], challenge a: [UInt8]) async throws {
    let cipher: BlockCipher = try BlockCipher(aes: key)
    let first: ResponseAPDU = try await card.sendFrame(.authenticateAES, [keyNumber])
    guard first.status == .additionalFrame else { throw TesseraError(refusalOf: .authenticateAES, first.status) }
    guard first.data.count == 16 else {
      throw TesseraError(.protocolViolation, "the card's challenge is not one block")
    }
    let b: [UInt8] = try cipher.decrypt(first.data, iv: cipher.zeroBlock)
    let proof: [UInt8] = try cipher.encrypt(a + b.rotated, iv: first.data)
    let second: ResponseAPDU = try await card.sendFrame(.nextFrame, proof)
    guard second.status == .operationOK else { throw TesseraError(refusalOf: .authenticateAES, second.status) }
    guard try constantTimeEqual(second.data, cipher.encrypt(a.rotated, iv: proof.suffix(16))) else {
      throw TesseraError(.protocolViolation, "the card does not know the key")
    }
    self.card = card
    sessionKey = Array([a.prefix(4), b.prefix(4), a.suffix(4), b.suffix(4)].joined())
    self.cipher = try BlockCipher(aes: sessionKey)
    iv = cipher.zeroBlock
  }

  /// Sends a command whose reply is not encrypted, and returns the reply without its MAC.
  @discardableResult
  package mutating func send(_ code: DESFireCommand, _ header: [UInt8] = [], payload: [UInt8] = [], mode: Mode = .plain)
    async throws -> [UInt8]
  {
    let reply: [UInt8] = try await card.sendFrames(code, header + protect(code, header, payload, mode))
    let data: [UInt8] = reply.dropLast(8)
    iv = try cipher.cmac(data + [StatusWord.operationOK.sw2], iv: iv)
    guard constantTimeEqual(reply.suffix(8), iv.dropLast(8)) else {
      throw TesseraError(.protocolViolation, "the reply to \(code) has a wrong MAC")
    }
    return data
  }

  /// Sends a command whose reply is `length` bytes, encrypted.
  package mutating func readEncrypted(_ code: DESFireCommand, _ header: [UInt8] = [], length: Int) async throws
    -> [UInt8]
  {
    let reply: [UInt8] = try await card.sendFrames(code, header + protect(code, header, [], .plain))
    let plain: [UInt8] = (try? cipher.decrypt(reply, iv: iv)) ?? []
    let data: [UInt8] = Array(plain.prefix(length))
    guard data.count == length, plain == (data + desfireCRC(data + [StatusWord.operationOK.sw2])).zeroPadded else {
      throw TesseraError(.protocolViolation, "the reply to \(code) fails its CRC")
    }
    iv = reply.suffix(16)
    return data
  }

  private mutating func protect(_ code: DESFireCommand, _ header: [UInt8], _ payload: [UInt8], _ mode: Mode)
    throws(TesseraError) -> [UInt8]
  {
    let message: [UInt8] = [code.rawValue] + header + payload
    guard mode == .encrypted else {
      iv = try cipher.cmac(message, iv: iv)
      return mode == .mac ? payload + iv.prefix(8) : payload
    }
    let encrypted: [UInt8] = try cipher.encrypt((payload + desfireCRC(message)).zeroPadded, iv: iv)
    iv = encrypted.suffix(16)
    return encrypted
  }
}

/// The usual CRC-32 without its final inversion, as it travels.
package func desfireCRC(_ bytes: [UInt8]) -> [UInt8] {
  (~UInt32(crc32(0, bytes, UInt32(bytes.count)))).littleEndianBytes
}

extension Array where Element == UInt8 {
  fileprivate var rotated: [UInt8] { Array(dropFirst() + prefix(1)) }
  fileprivate var zeroPadded: [UInt8] { BlockPadding.zeros.pad(self, to: 16) }
}
