internal import CTesseraABI
import TesseraCrypto
import TesseraISO7816

/// Curves and RSA, with the key formats of `tessera/crypto.h`.
extension CryptoRequest {
  private static let curveNames: [Int32: Curve.Name] = [
    TESSERA_P256: .p256, TESSERA_P384: .p384, TESSERA_P521: .p521, TESSERA_SECP256K1: .secp256k1,
    TESSERA_BRAINPOOL_P224R1: .brainpoolP224r1, TESSERA_BRAINPOOL_P256R1: .brainpoolP256r1,
    TESSERA_BRAINPOOL_P320R1: .brainpoolP320r1, TESSERA_BRAINPOOL_P384R1: .brainpoolP384r1,
    TESSERA_BRAINPOOL_P512R1: .brainpoolP512r1,
  ]
  /// A key of `TESSERA_RSA` starts with its public exponent, in this many bytes.
  static let exponentSize: Int = 4

  func performWithKeyPair(seed: [UInt8]) throws(TesseraError) -> [UInt8]? {
    switch algorithm {
    case TESSERA_RSA, TESSERA_RSA_PARTS: return try performRSA(seed: seed)
    case TESSERA_ED25519, TESSERA_X25519:
      try allow([])
      return try perform(on: algorithm == TESSERA_ED25519 ? RawKeyCurve.ed25519 : .x25519, seed: seed)
    case TESSERA_CURVE:
      try allow([.context])
      let parts = try Self.parts(of: context)
      guard parts.count == 5 else { throw .invalid(.malformedBytes, "a curve has 5 parts, not \(parts.count)") }
      let parameters = Curve.Parameters(prime: parts[0], a: parts[1], b: parts[2], generator: parts[3], order: parts[4])
      return try perform(on: Curve.with(parameters), seed: seed)
    default:
      guard let name = Self.curveNames[algorithm] else { throw unsupported }
      try allow([])
      return try perform(on: Curve.named(name), seed: seed)
    }
  }

  // MARK: Curves

  private func perform(on curve: Curve, seed: [UInt8]) throws(TesseraError) -> [UInt8]? {
    let format: Curve.SignatureFormat = operation == TESSERA_SIGN || operation == TESSERA_VERIFY ? .der : .plain
    return switch operation {
    case TESSERA_GENERATE: try curve.privateKey(from: seed)
    case TESSERA_PUBLIC_KEY: try curve.publicKey(of: key)
    case TESSERA_SIGN, TESSERA_SIGN_PLAIN: try curve.sign(input, privateKey: key, seed: seed, format: format)
    case TESSERA_VERIFY, TESSERA_VERIFY_PLAIN:
      try curve.verify(parameter, of: input, publicKey: key, format: format) ? [] : nil
    case TESSERA_AGREE: try curve.sharedSecret(privateKey: key, publicKey: input)
    case TESSERA_MULTIPLY: try curve.multiply(input.isEmpty ? nil : input, by: key)
    case TESSERA_ADD: try curve.add(input, parameter)
    case TESSERA_COMPRESS, TESSERA_DECOMPRESS:
      try curve.convert(input, isCompressed: operation == TESSERA_COMPRESS)
    default: throw unsupported
    }
  }

  private func perform(on curve: RawKeyCurve, seed: [UInt8]) throws(TesseraError) -> [UInt8]? {
    switch (operation, curve.signs) {
    case (TESSERA_GENERATE, _): try curve.privateKey(from: seed)
    case (TESSERA_PUBLIC_KEY, _): try curve.publicKey(of: key)
    case (TESSERA_SIGN, true): try curve.sign(input, privateKey: key)
    case (TESSERA_VERIFY, true): try curve.verify(parameter, of: input, publicKey: key) ? [] : nil
    case (TESSERA_AGREE, false): try curve.sharedSecret(privateKey: key, publicKey: input)
    default: throw unsupported
    }
  }

  // MARK: RSA

  private func performRSA(seed: [UInt8]) throws(TesseraError) -> [UInt8]? {
    switch operation {
    case TESSERA_GENERATE where algorithm == TESSERA_RSA:
      try allow([])
      guard let bits = UInt16(bigEndianBytes: input),
        let exponent = UInt32(bigEndianBytes: parameter.isEmpty ? RSAKeyPair.usualExponent : parameter)
      else { throw .invalid(.malformedBytes, "an RSA key's size takes two bytes, and its exponent at most four") }
      let pair = try RSAKeyPair(bits: Int(bits), exponent: exponent.bigEndianBytes, from: seed)
      return pair.exponent + pair.p + pair.q
    case TESSERA_PUBLIC_KEY where algorithm == TESSERA_RSA:
      try allow([])
      let pair = try keyPair()
      return try pair.exponent + pair.modulus
    case TESSERA_ENCRYPT:
      return try rsaKey(isPrivate: false).encrypt(input, padding: encryptionPadding(), seed: seed)
    case TESSERA_DECRYPT: return try rsaKey(isPrivate: true).decrypt(input, padding: encryptionPadding())
    case TESSERA_SIGN where padding != TESSERA_PAD_NONE:
      return try rsaKey(isPrivate: true).sign(input, padding: signaturePadding(), seed: seed)
    case TESSERA_VERIFY where padding != TESSERA_PAD_NONE:
      return try rsaKey(isPrivate: false).verify(parameter, of: input, padding: signaturePadding()) ? [] : nil
    default: throw unsupported
    }
  }

  private func rsaKey(isPrivate: Bool) throws(TesseraError) -> RSAKey {
    if algorithm == TESSERA_RSA_PARTS { return try RSAKey(parts: Self.parts(of: key)) }
    if isPrivate { return try RSAKey(parts: keyPair().crtParts) }
    let modulus = Array(key.dropFirst(Self.exponentSize))
    guard RSAKeyPair.modulusLengths.contains(modulus.count) else {
      throw .invalid(.malformedBytes, "an RSA public key has 68 to 516 bytes")
    }
    return try RSAKey(parts: [modulus, Array(key.prefix(Self.exponentSize))])
  }

  private func keyPair() throws(TesseraError) -> RSAKeyPair {
    let primes = key.dropFirst(Self.exponentSize)
    guard RSAKeyPair.modulusLengths.contains(primes.count), primes.count.isMultiple(of: 2) else {
      throw .invalid(
        .malformedBytes, "an RSA private key is a 4-byte exponent and two primes of equal length, 32 to 256 bytes each")
    }
    return RSAKeyPair(
      exponent: Array(key.prefix(Self.exponentSize)), p: Array(primes.prefix(primes.count / 2)),
      q: Array(primes.suffix(primes.count / 2)))
  }

  private func encryptionPadding() throws(TesseraError) -> RSAKey.EncryptionPadding {
    try allow(padding == TESSERA_PAD_OAEP ? [.padding, .hash, .context] : [.padding])
    switch padding {
    case TESSERA_PAD_NONE: return .none
    case TESSERA_PAD_PKCS1: return .pkcs1
    case TESSERA_PAD_OAEP: return .oaep(try paddingHash(), label: context)
    default: throw .invalid(.malformedBytes, "padding \(padding) is not for RSA encryption")
    }
  }

  private func signaturePadding() throws(TesseraError) -> RSAKey.SignaturePadding {
    try allow(padding == TESSERA_PAD_PSS ? [.padding, .hash, .length] : [.padding, .hash])
    switch padding {
    case TESSERA_PAD_PKCS1: return .pkcs1(hash == 0 ? nil : try paddingHash())
    case TESSERA_PAD_PSS:
      let function = try paddingHash()
      return .pss(function, saltLength: length == 0 ? function.digestSize : length)
    default: throw .invalid(.malformedBytes, "padding \(padding) is not for an RSA signature")
    }
  }

  private func paddingHash() throws(TesseraError) -> HashFunction {
    guard let function = Self.hashFunction(hash) else {
      throw .invalid(.malformedBytes, "that padding needs a hash in its options, such as TESSERA_SHA256")
    }
    return function
  }

  /// Byte strings, each after its length in two bytes.
  static func parts(of bytes: [UInt8]) throws(TesseraError) -> [[UInt8]] {
    var reader = ByteReader(bytes)
    var parts: [[UInt8]] = []
    while !reader.isAtEnd {
      guard let part = try? reader.bytes(Int(reader.integer(UInt16.self))) else {
        throw .invalid(.malformedBytes, "part \(parts.count + 1) is shorter than the two bytes before it say")
      }
      parts.append(part)
    }
    return parts
  }
}
