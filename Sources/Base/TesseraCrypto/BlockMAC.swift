import TesseraISO7816

/// A MAC over a block cipher. Its output is a whole block, which the caller may cut.
///
/// The running state is the chaining value, and then the last block or as much of it as has come.
package struct BlockMAC: SteppedOperation {
  private let cipher: BlockCipher
  /// For the last block.
  private let lastCipher: BlockCipher
  /// Nil for CMAC, which has its own.
  private let padding: BlockPadding?
  private let iv: [UInt8]

  /// Algorithm 1 of ISO 9797-1: the last block of CBC. In all three, an empty IV is all zero.
  package static func cbc(_ cipher: BlockCipher, padding: BlockPadding, iv: [UInt8]) throws(TesseraError) -> BlockMAC {
    BlockMAC(cipher: cipher, lastCipher: cipher, padding: padding, iv: try cipher.checked(iv: iv))
  }

  /// Algorithm 3, the retail MAC: single DES under the left half of the key, and 3DES for the last block.
  package static func retail(key: [UInt8], padding: BlockPadding, iv: [UInt8]) throws(TesseraError) -> BlockMAC {
    guard key.count == 16 else { throw invalid("the retail MAC takes a key of 16 bytes, not \(key.count)") }
    let single = try BlockCipher(des: Array(key.prefix(8)))
    return try BlockMAC(cipher: single, lastCipher: BlockCipher(des: key), padding: padding, iv: single.checked(iv: iv))
  }

  /// Algorithm 5, which is NIST's CMAC.
  package static func cmac(_ cipher: BlockCipher, iv: [UInt8]) throws(TesseraError) -> BlockMAC {
    BlockMAC(cipher: cipher, lastCipher: cipher, padding: nil, iv: try cipher.checked(iv: iv))
  }

  package func update(_ state: inout [UInt8], with input: [UInt8]) throws(TesseraError) -> [UInt8] {
    let (chain, waiting) = try cipher.split(state, startingFrom: iv)
    let (next, last) = try absorb(waiting + input, from: chain)
    state = next + last
    return []
  }

  package func finish(_ state: [UInt8], with input: [UInt8]) throws(TesseraError) -> [UInt8] {
    let (chain, waiting) = try cipher.split(state, startingFrom: iv)
    guard let padding else { return try cipher.cmac(waiting + input, iv: chain == cipher.zeroBlock ? nil : chain) }
    let (next, last) = try absorb(padding.pad(waiting + input, to: cipher.blockSize), from: chain)
    guard last.count == cipher.blockSize else {
      throw invalid("with no padding, the message must be one or more whole blocks of \(cipher.blockSize) bytes")
    }
    return try lastCipher.encrypt(last, iv: next)
  }

  /// Chains all of `data` but its last block, which may be a part of one.
  private func absorb(_ data: [UInt8], from chain: [UInt8]) throws(TesseraError) -> (chain: [UInt8], last: [UInt8]) {
    let count = cipher.wholeBlocks(in: data.count - 1)
    let blocks = try cipher.encrypt(Array(data[..<count]), iv: chain)
    return ((chain + blocks).suffix(cipher.blockSize), Array(data[count...]))
  }
}
