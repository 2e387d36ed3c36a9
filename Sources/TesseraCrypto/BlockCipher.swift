internal import CTesseraOpenSSL
import TesseraISO7816

/// AES or DES with a key, without padding.
package struct BlockCipher: Sendable {
  private struct Variant: Sendable {
    let cbcName: String
    let ecb: Shared
    let cbc: Shared

    init(_ name: String) {
      cbcName = name + "-CBC"
      ecb = Shared(pointer: EVP_CIPHER_fetch(nil, name + "-ECB", nil))
      cbc = Shared(pointer: EVP_CIPHER_fetch(nil, cbcName, nil))
    }

    static let aes128: Variant = Variant("AES-128")
    static let aes192: Variant = Variant("AES-192")
    static let aes256: Variant = Variant("AES-256")
    static let tripleDES: Variant = Variant("DES-EDE3")
  }

  private let variant: Variant
  private let key: [UInt8]
  package let blockSize: Int

  package init(aes key: [UInt8]) throws(TesseraError) {
    switch key.count {
    case 16: variant = .aes128
    case 24: variant = .aes192
    case 32: variant = .aes256
    default: throw invalid("an AES key has 16, 24 or 32 bytes, not \(key.count)")
    }
    self.key = key
    blockSize = 16
  }

  /// Single, two-key or three-key DES. OpenSSL 3 has no single DES by default; 3DES with the key repeated is the same.
  package init(des key: [UInt8]) throws(TesseraError) {
    guard [8, 16, 24].contains(key.count) else { throw invalid("a DES key has 8, 16 or 24 bytes, not \(key.count)") }
    variant = .tripleDES
    self.key = Array((key + key + key).prefix(24))
    blockSize = 8
  }

  package var zeroBlock: [UInt8] { [UInt8](repeating: 0, count: blockSize) }

  /// CBC from `iv`, or ECB with none.
  package func encrypt(_ blocks: [UInt8], iv: [UInt8]? = nil) throws(TesseraError) -> [UInt8] {
    try run(blocks, iv: iv, encrypting: true)
  }

  /// CBC from `iv`, or ECB with none.
  package func decrypt(_ blocks: [UInt8], iv: [UInt8]? = nil) throws(TesseraError) -> [UInt8] {
    try run(blocks, iv: iv, encrypting: false)
  }

  /// CMAC (NIST SP 800-38B). DESFire starts its chain from `iv` instead of zero.
  package func cmac(_ message: [UInt8], iv: [UInt8]? = nil) throws(TesseraError) -> [UInt8] {
    guard let iv else { return try computeMAC("CMAC", over: variant.cbcName, key: key, message: message) }
    try checkLength(ofIV: iv)
    // OpenSSL takes no IV. A first block that encrypts to the IV has the same effect, unless it is the last block too.
    guard message.isEmpty else { return try cmac(decrypt(iv) + message) }
    return try encrypt(decrypt(cmac([])), iv: iv)
  }

  private func checkLength(ofIV iv: [UInt8]) throws(TesseraError) {
    guard iv.count == blockSize else { throw invalid("the IV must have \(blockSize) bytes, not \(iv.count)") }
  }

  private func run(_ input: [UInt8], iv: [UInt8]?, encrypting: Bool) throws(TesseraError) -> [UInt8] {
    guard input.count.isMultiple(of: blockSize), let count = Int32(exactly: input.count) else {
      throw invalid("\(input.count) bytes are not a whole number of \(blockSize)-byte blocks")
    }
    if let iv { try checkLength(ofIV: iv) }
    let context: OpaquePointer = try require(EVP_CIPHER_CTX_new())
    defer { EVP_CIPHER_CTX_free(context) }
    let cipher: OpaquePointer = try require((iv == nil ? variant.ecb : variant.cbc).pointer)
    try check(EVP_CipherInit_ex2(context, cipher, key, iv, encrypting ? 1 : 0, nil))
    try check(EVP_CIPHER_CTX_set_padding(context, 0))
    var output: [UInt8] = [UInt8](repeating: 0, count: input.count)
    var length: Int32 = 0
    try check(EVP_CipherUpdate(context, &output, &length, input, count))
    return output
  }
}
