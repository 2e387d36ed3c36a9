internal import CTesseraABI
import TesseraCrypto
import TesseraISO7816
import TesseraRuntime

extension CryptoRequest {
  /// What a chip must have to run it. A malformed request may need less, and is refused when it runs.
  var neededAlgorithms: [ChipAlgorithm] {
    let hashes = [Self.hashFunction(algorithm), Self.hashFunction(hash)].compactMap { $0 }.map(ChipAlgorithm.init)
    let paddings: [Int32: [ChipAlgorithm]] = [TESSERA_PAD_OAEP: [.oaep], TESSERA_PAD_PSS: [.pss]]
    return mainAlgorithms + paddings[padding, default: []] + hashes
  }

  private var mainAlgorithms: [ChipAlgorithm] {
    if let function = Self.hashFunction(algorithm, first: TESSERA_HMAC_SHA1) {
      return [.hmac, ChipAlgorithm(function)]
    }
    if let curveBits { return [ChipAlgorithm(curveBits: curveBits)] }
    return switch algorithm {
    case TESSERA_AES_ECB, TESSERA_AES_CBC, TESSERA_AES_CBC_MAC: [.aes]
    case TESSERA_AES_CMAC: [.aes, .cmac]
    case TESSERA_AES_CTR: [.aes, .ctr]
    case TESSERA_AES_GCM: [.aes, .gcm]
    case TESSERA_AES_CCM: [.aes, .ccm]
    case TESSERA_DES_ECB, TESSERA_DES_CBC, TESSERA_DES_CBC_MAC, TESSERA_DES_RETAIL_MAC: [.des]
    case TESSERA_DES_CMAC: [.des, .cmac]
    case TESSERA_ED25519, TESSERA_X25519: [.curve25519]
    case TESSERA_RSA, TESSERA_RSA_PARTS: [ChipAlgorithm(rsaBits: rsaBits)]
    default: []
    }
  }

  /// Whether it works with the public half of a key pair.
  var hasPublicKey: Bool {
    switch operation {
    case TESSERA_VERIFY, TESSERA_VERIFY_PLAIN: true
    case TESSERA_ENCRYPT: isRSA
    default: false
    }
  }

  /// What it costs, once it has run and so has a size that Tessera supports.
  var effort: Int {
    if curveBits != nil || algorithm == TESSERA_ED25519 || algorithm == TESSERA_X25519 { return Effort.curve }
    guard isRSA else { return Effort.symmetric(input.count + length) }
    if operation == TESSERA_GENERATE { return Effort.rsaGeneration(bits: rsaBits) }
    let size = rsaBits / 8
    return Effort.power(modulusSize: size, exponentSize: hasPublicKey ? Self.exponentSize : size / 2)
  }

  private var isRSA: Bool { algorithm == TESSERA_RSA || algorithm == TESSERA_RSA_PARTS }

  /// Nil unless its algorithm is a prime curve.
  var curveBits: Int? {
    switch algorithm {
    case TESSERA_BRAINPOOL_P224R1: return 224
    case TESSERA_P256, TESSERA_SECP256K1, TESSERA_BRAINPOOL_P256R1: return 256
    case TESSERA_BRAINPOOL_P320R1: return 320
    case TESSERA_P384, TESSERA_BRAINPOOL_P384R1: return 384
    case TESSERA_BRAINPOOL_P512R1: return 512
    case TESSERA_P521: return 521
    case TESSERA_CURVE:
      let prime: ArraySlice<UInt8> = ((try? Self.parts(of: context))?.first ?? []).drop { $0 == 0 }
      return 8 * prime.count - (prime.first?.leadingZeroBitCount ?? 0)
    default: return nil
    }
  }

  var rsaBits: Int {
    if operation == TESSERA_GENERATE { return Int(UInt16(bigEndianBytes: input) ?? 0) }
    // After the exponent comes the modulus, or two primes that are as long together.
    if algorithm == TESSERA_RSA { return 8 * (key.count - Self.exponentSize) }
    let parts = (try? Self.parts(of: key)) ?? []
    return Self.bits(in: parts.prefix(parts.count == 2 ? 1 : 2))
  }

  /// Of the product of some numbers, rounded up to whole bytes.
  private static func bits(in numbers: ArraySlice<[UInt8]>) -> Int {
    8 * numbers.reduce(0) { $0 + $1.drop { $0 == 0 }.count }
  }
}
