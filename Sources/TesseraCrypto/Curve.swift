internal import CTesseraOpenSSL
import TesseraISO7816

/// Keys, ECDSA and ECDH on a NIST curve. A private key is the scalar, and a public key is 04, X, Y.
///
/// The caller supplies all randomness, and the way in which it becomes a key or a nonce is fixed here. OpenSSL's own
/// key generation and signing draw differently from one version to the next, so a seed would not give the same bytes
/// for good. The curve and the arithmetic are OpenSSL's, and so is all of verification.
package struct Curve: Sendable {
  /// How many random bytes a key or a signature takes.
  package static let seedLength: Int = 32

  package static let p256: Curve = Curve(NID_X9_62_prime256v1, name: "P-256", size: 32)
  package static let p384: Curve = Curve(NID_secp384r1, name: "P-384", size: 48)

  private let sharedGroup: Shared
  let name: String
  /// The length of a scalar or a coordinate.
  private let size: Int

  private init(_ identifier: Int32, name: String, size: Int) {
    sharedGroup = Shared(pointer: EC_GROUP_new_by_curve_name(identifier))
    self.name = name
    self.size = size
  }

  package func privateKey(from seed: [UInt8]) throws(TesseraError) -> [UInt8] {
    try BigNumbers.with { numbers throws(TesseraError) in try numbers.bytes(scalar(from: seed, numbers), count: size) }
  }

  package func publicKey(of privateKey: [UInt8]) throws(TesseraError) -> [UInt8] {
    try BigNumbers.with { numbers throws(TesseraError) in
      try multiply(nil, by: scalar(privateKey: privateKey, numbers), numbers)
    }
  }

  /// The X coordinate of the shared point.
  package func sharedSecret(privateKey: [UInt8], publicKey: [UInt8]) throws(TesseraError) -> [UInt8] {
    try BigNumbers.with { numbers throws(TesseraError) in
      Array(try multiply(publicKey, by: scalar(privateKey: privateKey, numbers), numbers)[1...size])
    }
  }

  /// A DER signature. The nonce depends on the key and the digest too, so two forks of a card never share one.
  package func sign(_ digest: [UInt8], privateKey: [UInt8], seed: [UInt8]) throws(TesseraError) -> [UInt8] {
    try BigNumbers.with { numbers throws(TesseraError) in
      try sign(digest, privateKey: privateKey, nonce: scalar(from: seed + privateKey + digest, numbers), numbers)
    }
  }

  /// ECDSA as in FIPS 186-4, 6.4.
  func sign(_ digest: [UInt8], privateKey: [UInt8], nonce: BigNumbers.Number, _ numbers: BigNumbers)
    throws(TesseraError) -> [UInt8]
  {
    guard !digest.isEmpty else { throw invalid("the hash to sign is empty") }
    let order: BigNumbers.Number = try order
    let key: BigNumbers.Number = try scalar(privateKey: privateKey, numbers)
    let x: BigNumbers.Number = try numbers.number(Array(multiply(nil, by: nonce, numbers)[1...size]))
    let r: BigNumbers.Number = try numbers.remainder(x, modulo: order)
    let z: BigNumbers.Number = try numbers.number(Array(digest.prefix(size)))
    let rd: BigNumbers.Number = try numbers.product(r, key, modulo: order)
    let sum: BigNumbers.Number = try numbers.make { BN_add($0, z, rd) }
    let s: BigNumbers.Number = try numbers.product(require(numbers.inverse(nonce, modulo: order)), sum, modulo: order)
    return TLV(derSequence, children: [try derInteger(r, numbers), try derInteger(s, numbers)]).bytes
  }

  package func verify(_ signature: [UInt8], of digest: [UInt8], publicKey: [UInt8]) throws(TesseraError) -> Bool {
    let key: OpaquePointer = try importKey(publicKey)
    defer { EVP_PKEY_free(key) }
    return try verifySignature(signature, of: digest, key: key)
  }

  private var order: BigNumbers.Number {
    get throws(TesseraError) { try require(EC_GROUP_get0_order(require(sharedGroup.pointer))) }
  }

  /// SHA-512 of `material`, modulo n - 1, plus 1: the method of FIPS 186-4, B.4.1.
  private func scalar(from material: [UInt8], _ numbers: BigNumbers) throws(TesseraError) -> BigNumbers.Number {
    let wide: BigNumbers.Number = try numbers.number(HashFunction.sha512.hash(material))
    let reduced: BigNumbers.Number = try numbers.remainder(wide, modulo: numbers.predecessor(order))
    return try numbers.make { BN_add($0, reduced, BN_value_one()) }
  }

  private func scalar(privateKey: [UInt8], _ numbers: BigNumbers) throws(TesseraError) -> BigNumbers.Number {
    guard privateKey.count == size else {
      throw invalid("a \(name) private key has \(size) bytes, not \(privateKey.count)")
    }
    let scalar: BigNumbers.Number = try numbers.number(privateKey)
    guard BN_is_zero(scalar) == 0, BN_cmp(scalar, try order) < 0 else {
      throw invalid("the private key is outside the range of \(name)")
    }
    return scalar
  }

  /// The encoded product of a point, or of the generator, and a scalar.
  private func multiply(_ encoded: [UInt8]?, by scalar: BigNumbers.Number, _ numbers: BigNumbers)
    throws(TesseraError) -> [UInt8]
  {
    let group: OpaquePointer = try require(sharedGroup.pointer)
    let product: OpaquePointer = try require(EC_POINT_new(group))
    defer { EC_POINT_free(product) }
    if let encoded {
      let point: OpaquePointer = try require(EC_POINT_new(group))
      defer { EC_POINT_free(point) }
      guard isUncompressed(encoded), EC_POINT_oct2point(group, point, encoded, encoded.count, numbers.context) == 1
      else { throw notAPoint }
      try check(EC_POINT_mul(group, product, nil, point, scalar, numbers.context))
    } else {
      try check(EC_POINT_mul(group, product, scalar, nil, nil, numbers.context))
    }
    var bytes: [UInt8] = [UInt8](repeating: 0, count: 1 + 2 * size)
    let length: Int = EC_POINT_point2oct(group, product, POINT_CONVERSION_UNCOMPRESSED, &bytes, bytes.count, nil)
    try check(length == bytes.count ? 1 : 0)
    return bytes
  }

  private func importKey(_ publicKey: [UInt8]) throws(TesseraError) -> OpaquePointer {
    let context: OpaquePointer = try require(EVP_PKEY_CTX_new_from_name(nil, "EC", nil))
    defer { EVP_PKEY_CTX_free(context) }
    var key: OpaquePointer?
    try check(EVP_PKEY_paramgen_init(context))
    try check(EVP_PKEY_CTX_set_group_name(context, name))
    try check(EVP_PKEY_paramgen(context, &key))
    guard isUncompressed(publicKey), EVP_PKEY_set1_encoded_public_key(key, publicKey, publicKey.count) == 1 else {
      EVP_PKEY_free(key)
      throw notAPoint
    }
    return try require(key)
  }

  private func isUncompressed(_ point: [UInt8]) -> Bool { point.count == 1 + 2 * size && point.first == 0x04 }

  private var notAPoint: TesseraError { invalid("the public key is not an uncompressed point on \(name)") }

  private func derInteger(_ number: BigNumbers.Number, _ numbers: BigNumbers) throws(TesseraError) -> TLV {
    // One bit more than the number needs, for the sign.
    TLV(derIntegerTag, try numbers.bytes(number, count: Int(BN_num_bits(number)) / 8 + 1))
  }
}

private let derSequence: TLV.Tag = 0x30
private let derIntegerTag: TLV.Tag = 0x02

func verifySignature(_ signature: [UInt8], of digest: [UInt8], key: OpaquePointer) throws(TesseraError) -> Bool {
  let context: OpaquePointer = try require(EVP_PKEY_CTX_new_from_pkey(nil, key, nil))
  defer {
    EVP_PKEY_CTX_free(context)
    ERR_clear_error()
  }
  try check(EVP_PKEY_verify_init(context))
  return EVP_PKEY_verify(context, signature, signature.count, digest, digest.count) == 1
}
