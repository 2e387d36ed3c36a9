internal import CTesseraABI
import TesseraCrypto
import TesseraISO7816

/// One call for cryptography: it maps the ABI's numbers to TesseraCrypto.
///
/// This file has hashes and symmetric algorithms, and the one beside it those with key pairs.
struct CryptoRequest {
  enum Option: CaseIterable {
    case padding, hash, length, context
  }

  /// The hashes and the HMACs are both numbered in this order.
  private static let hashFunctions: [HashFunction] = [
    .sha1, .sha224, .sha256, .sha384, .sha512, .md5, .ripemd160, .sha3x224, .sha3x256, .sha3x384, .sha3x512,
  ]
  private static let blockPaddings: [Int32: BlockPadding] = [
    TESSERA_PAD_NONE: .none, TESSERA_PAD_ISO9797_M1: .zeros, TESSERA_PAD_ISO9797_M2: .marked,
    TESSERA_PAD_PKCS7: .counted,
  ]
  private static let usualTagLength: Int = 16

  let operation: Int32
  let algorithm: Int32
  let key: [UInt8]
  let input: [UInt8]
  let parameter: [UInt8]
  // The extension's options, which are zero without it.
  let padding: Int32
  let hash: Int32
  let length: Int
  let context: [UInt8]

  /// How many random bytes it takes. The number is fixed, so that the stream never depends on a key or a message.
  var seedLength: Int {
    let padsAtRandom = operation == TESSERA_ENCRYPT && (padding == TESSERA_PAD_PKCS1 || padding == TESSERA_PAD_OAEP)
    return padsAtRandom || [TESSERA_GENERATE, TESSERA_SIGN, TESSERA_SIGN_PLAIN].contains(operation)
      ? Curve.seedLength : 0
  }

  /// The output, or nil if a comparison or a verification finds a mismatch.
  func perform(seed: [UInt8]) throws(TesseraError) -> [UInt8]? {
    if algorithm == TESSERA_NO_ALGORITHM, operation == TESSERA_COMPARE {
      try allow([])
      return constantTimeEqual(input, parameter) ? [] : nil
    }
    if operation == TESSERA_DERIVE, let function = Self.hashFunction(algorithm, first: TESSERA_HMAC_SHA1) {
      try allow([.length, .context])
      guard input.isEmpty else { throw .invalid(.malformedBytes, "HKDF takes its secret as the key, and no input") }
      return try function.deriveKey(from: key, salt: parameter, info: context, length: length)
    }
    if let stepped = try steppedOperation() { return try stepped.finish([], with: input) }
    return try performWithKeyPair(seed: seed)
  }

  /// Nil unless it is a digest, a MAC or a symmetric cipher.
  func steppedOperation() throws(TesseraError) -> (any SteppedOperation)? {
    switch operation {
    case TESSERA_DIGEST:
      try allow([])
      return Self.hashFunction(algorithm)
    case TESSERA_MAC: return try mac()
    case TESSERA_ENCRYPT, TESSERA_DECRYPT: return try cipher(isEncrypting: operation == TESSERA_ENCRYPT)
    default: return nil
    }
  }

  var unsupported: TesseraError {
    let name = String(UInt32(bitPattern: algorithm), radix: 16, uppercase: true)
    return TesseraError(
      .cryptoUnavailable, "operation \(UInt32(bitPattern: operation)) of algorithm 0x\(name) is not supported")
  }

  /// Throws if any other option is set.
  func allow(_ used: [Option]) throws(TesseraError) {
    let isSet = [padding != 0, hash != 0, length != 0, !context.isEmpty]
    for (option, isSet) in zip(Option.allCases, isSet) where isSet && !used.contains(option) {
      throw .invalid(.malformedBytes, "this operation has no use for the option \(option)")
    }
  }

  static func hashFunction(_ number: Int32, first: Int32 = TESSERA_SHA1) -> HashFunction? {
    let position = Int(number) - Int(first)
    return hashFunctions.indices.contains(position) ? hashFunctions[position] : nil
  }

  private func mac() throws(TesseraError) -> (any SteppedOperation)? {
    switch algorithm {
    case TESSERA_AES_CMAC, TESSERA_DES_CMAC:
      try allow([])
      return try BlockMAC.cmac(blockCipher(), iv: parameter)
    case TESSERA_AES_CBC_MAC, TESSERA_DES_CBC_MAC:
      return try BlockMAC.cbc(blockCipher(), padding: blockPadding(), iv: parameter)
    case TESSERA_DES_RETAIL_MAC: return try BlockMAC.retail(key: key, padding: blockPadding(), iv: parameter)
    default:
      guard let function = Self.hashFunction(algorithm, first: TESSERA_HMAC_SHA1) else { return nil }
      try allow([])
      return try HMAC(function, key: key)
    }
  }

  private func cipher(isEncrypting: Bool) throws(TesseraError) -> (any SteppedOperation)? {
    let chaining: BlockMode.Chaining
    switch algorithm {
    case TESSERA_AES_ECB, TESSERA_DES_ECB: chaining = .ecb
    case TESSERA_AES_CBC, TESSERA_DES_CBC: chaining = .cbc
    case TESSERA_AES_CTR: chaining = .ctr
    case TESSERA_AES_GCM, TESSERA_AES_CCM:
      try allow([.length, .context])
      return try AuthenticatedCipher(
        algorithm == TESSERA_AES_GCM ? .gcm : .ccm, key: key, nonce: parameter, associatedData: context,
        tagLength: length == 0 ? Self.usualTagLength : length, isEncrypting: isEncrypting)
    default: return nil
    }
    return try BlockMode(blockCipher(), chaining, padding: blockPadding(), iv: parameter, isEncrypting: isEncrypting)
  }

  /// The algorithms of AES come before those of DES.
  private func blockCipher() throws(TesseraError) -> BlockCipher {
    try algorithm < TESSERA_DES_ECB ? BlockCipher(aes: key) : BlockCipher(des: key)
  }

  private func blockPadding() throws(TesseraError) -> BlockPadding {
    try allow([.padding])
    guard let known = Self.blockPaddings[padding] else {
      throw .invalid(.malformedBytes, "padding \(padding) is not for a block cipher")
    }
    return known
  }
}
