internal import CTesseraABI
import TesseraCrypto
import TesseraISO7816
import TesseraRuntime

/// One call of the crypto service: it maps the ABI's numbers to TesseraCrypto.
struct CryptoRequest {
  let operation: UInt32
  let algorithm: UInt32
  let key: [UInt8]
  let input: [UInt8]
  let parameter: [UInt8]

  /// What an operation came to, when its input was well formed.
  private enum Outcome {
    case output([UInt8])
    case mismatch
    case unsupported
  }

  /// How many random bytes it takes. The number is fixed, so that the stream never depends on a key or a message.
  var seedLength: Int { operation == TESSERA_GENERATE || operation == TESSERA_SIGN ? Curve.seedLength : 0 }

  func run(seed: [UInt8], capacity: UInt32, services: borrowing AppletServices) throws(ServiceError) -> [UInt8] {
    let outcome: Outcome
    do {
      outcome = try perform(seed: seed)
    } catch {
      throw services.fail(error.code == .invalidInput ? .badData : .unsupported, "crypto: \(error.reason)")
    }
    switch outcome {
    case .output(let bytes) where bytes.count > capacity:
      throw services.fail(.misuse, "crypto: the output has \(bytes.count) bytes, and its buffer \(capacity)")
    case .output(let bytes): return bytes
    case .mismatch: throw .badData
    case .unsupported:
      let name: String = String(algorithm, radix: 16, uppercase: true)
      throw services.fail(.unsupported, "crypto: operation \(operation) of algorithm 0x\(name) is not supported")
    }
  }

  private func perform(seed: [UInt8]) throws(TesseraError) -> Outcome {
    let algorithm: Int32 = Int32(bitPattern: algorithm)
    let iv: [UInt8]? = parameter.isEmpty ? nil : parameter
    switch (algorithm, Int32(bitPattern: operation)) {
    case (TESSERA_NO_ALGORITHM, TESSERA_COMPARE): return constantTimeEqual(input, parameter) ? .output([]) : .mismatch
    case (TESSERA_AES_ECB, _): return try crypt(BlockCipher(aes: key), chained: false)
    case (TESSERA_AES_CBC, _): return try crypt(BlockCipher(aes: key), chained: true)
    case (TESSERA_DES_ECB, _): return try crypt(BlockCipher(des: key), chained: false)
    case (TESSERA_DES_CBC, _): return try crypt(BlockCipher(des: key), chained: true)
    case (TESSERA_AES_CMAC, TESSERA_MAC): return .output(try BlockCipher(aes: key).cmac(input, iv: iv))
    case (TESSERA_DES_CMAC, TESSERA_MAC): return .output(try BlockCipher(des: key).cmac(input, iv: iv))
    case (TESSERA_SHA1...TESSERA_SHA512, TESSERA_DIGEST): return .output(try hash(algorithm - TESSERA_SHA1).hash(input))
    case (TESSERA_HMAC_SHA1...TESSERA_HMAC_SHA512, TESSERA_MAC):
      return .output(try hash(algorithm - TESSERA_HMAC_SHA1).hmac(input, key: key))
    case (TESSERA_P256, _): return try perform(on: .p256, seed: seed)
    case (TESSERA_P384, _): return try perform(on: .p384, seed: seed)
    case (TESSERA_RSA, TESSERA_GENERATE): return .output(try generateRSAKey(seed: seed))
    case (TESSERA_RSA, TESSERA_PUBLIC_KEY): return .output(try RSA.publicKey(of: key))
    case (TESSERA_RSA, TESSERA_ENCRYPT): return .output(try RSA.publicOperation(input, key: key))
    case (TESSERA_RSA, TESSERA_DECRYPT): return .output(try RSA.privateOperation(input, key: key))
    default: return .unsupported
    }
  }

  private func crypt(_ cipher: BlockCipher, chained: Bool) throws(TesseraError) -> Outcome {
    guard chained || parameter.isEmpty else { throw .invalid(.malformedBytes, "ECB takes no IV") }
    let iv: [UInt8]? = chained ? (parameter.isEmpty ? cipher.zeroBlock : parameter) : nil
    switch Int32(bitPattern: operation) {
    case TESSERA_ENCRYPT: return .output(try cipher.encrypt(input, iv: iv))
    case TESSERA_DECRYPT: return .output(try cipher.decrypt(input, iv: iv))
    default: return .unsupported
    }
  }

  private func perform(on curve: Curve, seed: [UInt8]) throws(TesseraError) -> Outcome {
    switch Int32(bitPattern: operation) {
    case TESSERA_GENERATE: .output(try curve.privateKey(from: seed))
    case TESSERA_PUBLIC_KEY: .output(try curve.publicKey(of: key))
    case TESSERA_SIGN: .output(try curve.sign(input, privateKey: key, seed: seed))
    case TESSERA_VERIFY: try curve.verify(parameter, of: input, publicKey: key) ? .output([]) : .mismatch
    case TESSERA_AGREE: .output(try curve.sharedSecret(privateKey: key, publicKey: input))
    default: .unsupported
    }
  }

  private func generateRSAKey(seed: [UInt8]) throws(TesseraError) -> [UInt8] {
    guard let bits = UInt16(bigEndianBytes: input),
      let exponent = parameter.isEmpty ? 65_537 : UInt32(bigEndianBytes: parameter)
    else { throw .invalid(.malformedBytes, "an RSA key's size takes two bytes, and its exponent at most four") }
    return try RSA.privateKey(bits: Int(bits), exponent: exponent, from: seed)
  }

  /// The hashes and the HMACs are numbered in the same order.
  private func hash(_ position: Int32) -> HashFunction {
    switch position {
    case 0: .sha1
    case 1: .sha224
    case 2: .sha256
    case 3: .sha384
    default: .sha512
    }
  }
}
