internal import CTesseraABI

/// A key for a block cipher.
public struct CipherKey: Sendable {
  fileprivate let bytes: [UInt8]
  fileprivate let algorithms: (ecb: Int32, cbc: Int32, cmac: Int32)

  /// AES, with 16, 24 or 32 bytes.
  public static func aes(_ bytes: [UInt8]) -> CipherKey {
    CipherKey(bytes: bytes, algorithms: (TESSERA_AES_ECB, TESSERA_AES_CBC, TESSERA_AES_CMAC))
  }

  /// Single, two-key or three-key DES, with 8, 16 or 24 bytes.
  public static func des(_ bytes: [UInt8]) -> CipherKey {
    CipherKey(bytes: bytes, algorithms: (TESSERA_DES_ECB, TESSERA_DES_CBC, TESSERA_DES_CMAC))
  }
}

/// SHA-1 or one of SHA-2.
public struct HashAlgorithm: Hashable, Sendable {
  fileprivate let hash: Int32
  fileprivate let hmac: Int32

  /// SHA-1.
  public static let sha1: HashAlgorithm = HashAlgorithm(hash: TESSERA_SHA1, hmac: TESSERA_HMAC_SHA1)
  /// SHA-224.
  public static let sha224: HashAlgorithm = HashAlgorithm(hash: TESSERA_SHA224, hmac: TESSERA_HMAC_SHA224)
  /// SHA-256.
  public static let sha256: HashAlgorithm = HashAlgorithm(hash: TESSERA_SHA256, hmac: TESSERA_HMAC_SHA256)
  /// SHA-384.
  public static let sha384: HashAlgorithm = HashAlgorithm(hash: TESSERA_SHA384, hmac: TESSERA_HMAC_SHA384)
  /// SHA-512.
  public static let sha512: HashAlgorithm = HashAlgorithm(hash: TESSERA_SHA512, hmac: TESSERA_HMAC_SHA512)
}

/// A kind of key pair. The key formats are those of `tessera/crypto.h`.
public struct KeyAlgorithm: Hashable, Sendable {
  fileprivate let number: Int32

  /// NIST P-256.
  public static let p256: KeyAlgorithm = KeyAlgorithm(number: TESSERA_P256)
  /// NIST P-384.
  public static let p384: KeyAlgorithm = KeyAlgorithm(number: TESSERA_P384)
  /// RSA.
  public static let rsa: KeyAlgorithm = KeyAlgorithm(number: TESSERA_RSA)
}

/// A private key. In a record it is the ABI's algorithm number in two bytes, then the key.
public struct PrivateKey: RecordValue, Sendable {
  /// Its kind.
  public let algorithm: KeyAlgorithm
  /// An EC scalar, or the RSA public exponent in four bytes, then p and q.
  public let bytes: [UInt8]

  /// A key from its bytes, which are checked when it is used.
  public init(_ algorithm: KeyAlgorithm, _ bytes: [UInt8]) {
    self.algorithm = algorithm
    self.bytes = bytes
  }

  /// Reads a key from a record.
  public init(from reader: inout ByteReader) throws(StatusWord) {
    self.init(KeyAlgorithm(number: Int32(try reader.integer(UInt16.self))), reader.remainder())
  }

  /// The key as a record holds it.
  public var recordBytes: [UInt8] { UInt16(truncatingIfNeeded: algorithm.number).bigEndianBytes + bytes }
}

/// The host's cryptography. Input of the wrong length or form throws `6A80`, and the trace says why.
extension Card {
  /// Encrypts whole blocks: in CBC mode from `iv`, or in ECB mode with none.
  public func encrypt(_ blocks: [UInt8], with key: CipherKey, iv: [UInt8]? = nil) throws(StatusWord) -> [UInt8] {
    try crypto(TESSERA_ENCRYPT, iv == nil ? key.algorithms.ecb : key.algorithms.cbc, key.bytes, blocks, iv ?? [])
  }

  /// Decrypts whole blocks: in CBC mode from `iv`, or in ECB mode with none.
  public func decrypt(_ blocks: [UInt8], with key: CipherKey, iv: [UInt8]? = nil) throws(StatusWord) -> [UInt8] {
    try crypto(TESSERA_DECRYPT, iv == nil ? key.algorithms.ecb : key.algorithms.cbc, key.bytes, blocks, iv ?? [])
  }

  /// The full CMAC, with its chain started from `iv` if there is one.
  public func cmac(_ message: [UInt8], with key: CipherKey, iv: [UInt8]? = nil) throws(StatusWord) -> [UInt8] {
    try crypto(TESSERA_MAC, key.algorithms.cmac, key.bytes, message, iv ?? [])
  }

  /// The message's hash.
  public func hash(_ message: [UInt8], _ algorithm: HashAlgorithm) throws(StatusWord) -> [UInt8] {
    try crypto(TESSERA_DIGEST, algorithm.hash, [], message)
  }

  /// The full HMAC.
  public func hmac(_ message: [UInt8], _ algorithm: HashAlgorithm, key: [UInt8]) throws(StatusWord) -> [UInt8] {
    try crypto(TESSERA_MAC, algorithm.hmac, key, message)
  }

  /// A new key, from the instance's seeded stream. Only RSA uses `rsaBits`; its exponent is 65537.
  public func generateKey(_ algorithm: KeyAlgorithm, rsaBits: UInt16 = 2048) throws(StatusWord) -> PrivateKey {
    let size: [UInt8] = algorithm == .rsa ? rsaBits.bigEndianBytes : []
    return PrivateKey(algorithm, try crypto(TESSERA_GENERATE, algorithm.number, [], size))
  }

  /// An EC point as 04, X, Y; or the RSA exponent in four bytes, then the modulus.
  public func publicKey(of key: PrivateKey) throws(StatusWord) -> [UInt8] {
    try crypto(TESSERA_PUBLIC_KEY, key.algorithm.number, key.bytes, [])
  }

  /// An ECDSA signature of a hash, in DER.
  public func sign(hash: [UInt8], with key: PrivateKey) throws(StatusWord) -> [UInt8] {
    try crypto(TESSERA_SIGN, key.algorithm.number, key.bytes, hash)
  }

  /// Whether a DER ECDSA signature of a hash is right. A malformed key or signature is not.
  public func isValidSignature(_ signature: [UInt8], of hash: [UInt8], by publicKey: [UInt8], _ curve: KeyAlgorithm)
    -> Bool
  {
    (try? crypto(TESSERA_VERIFY, curve.number, publicKey, hash, signature)) != nil
  }

  /// ECDH: the X coordinate of the shared point.
  public func sharedSecret(_ key: PrivateKey, with publicKey: [UInt8]) throws(StatusWord) -> [UInt8] {
    try crypto(TESSERA_AGREE, key.algorithm.number, key.bytes, publicKey)
  }

  /// The raw RSA private operation, on a block as long as the modulus.
  public func rsaPrivate(_ block: [UInt8], with key: PrivateKey) throws(StatusWord) -> [UInt8] {
    try crypto(TESSERA_DECRYPT, key.algorithm.number, key.bytes, block)
  }

  /// The raw RSA public operation, on a block as long as the modulus.
  public func rsaPublic(_ block: [UInt8], with publicKey: [UInt8]) throws(StatusWord) -> [UInt8] {
    try crypto(TESSERA_ENCRYPT, TESSERA_RSA, publicKey, block)
  }

  /// Compares secrets in a time that does not depend on where they differ.
  public func isEqual(_ one: [UInt8], _ other: [UInt8]) -> Bool {
    (try? crypto(TESSERA_COMPARE, TESSERA_NO_ALGORITHM, [], one, other)) != nil
  }
}
