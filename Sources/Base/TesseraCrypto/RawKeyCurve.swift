internal import CTesseraOpenSSL
import TesseraISO7816

/// The curves of RFC 7748 and RFC 8032, whose keys are plain bytes in the order that those give.
package enum RawKeyCurve: String, Sendable {
  case ed25519 = "Ed25519"
  case ed448 = "Ed448"
  case x25519 = "X25519"
  case x448 = "X448"

  /// Of a private key, and of a public one.
  package var keySize: Int {
    switch self {
    case .ed25519, .x25519: 32
    case .ed448: 57
    case .x448: 56
    }
  }

  /// Whether it is for signatures. The others are for agreement.
  package var signs: Bool { self == .ed25519 || self == .ed448 }

  package func privateKey(from seed: [UInt8]) throws(TesseraError) -> [UInt8] {
    Array(try HashFunction.sha512.hash(seed).prefix(keySize))
  }

  package func publicKey(of privateKey: [UInt8]) throws(TesseraError) -> [UInt8] {
    let key = try importKey(privateKey, isPrivate: true)
    defer { EVP_PKEY_free(key) }
    var (bytes, length) = ([UInt8](repeating: 0, count: keySize), keySize)
    try check(EVP_PKEY_get_raw_public_key(key, &bytes, &length))
    return bytes
  }

  /// It signs the message itself, and draws nothing.
  package func sign(_ message: [UInt8], privateKey: [UInt8]) throws(TesseraError) -> [UInt8] {
    let key = try importKey(privateKey, isPrivate: true)
    defer { EVP_PKEY_free(key) }
    let context = try require(EVP_MD_CTX_new())
    defer { EVP_MD_CTX_free(context) }
    var (signature, length) = ([UInt8](repeating: 0, count: 2 * keySize), 2 * keySize)
    try check(EVP_DigestSignInit_ex(context, nil, nil, libraryContext, nil, key, nil))
    try check(EVP_DigestSign(context, &signature, &length, message, message.count))
    return signature
  }

  package func verify(_ signature: [UInt8], of message: [UInt8], publicKey: [UInt8]) throws(TesseraError) -> Bool {
    let key = try importKey(publicKey, isPrivate: false)
    defer { EVP_PKEY_free(key) }
    let context = try require(EVP_MD_CTX_new())
    defer {
      EVP_MD_CTX_free(context)
      ERR_clear_error()
    }
    try check(EVP_DigestVerifyInit_ex(context, nil, nil, libraryContext, nil, key, nil))
    return EVP_DigestVerify(context, signature, signature.count, message, message.count) == 1
  }

  package func sharedSecret(privateKey: [UInt8], publicKey: [UInt8]) throws(TesseraError) -> [UInt8] {
    let own = try importKey(privateKey, isPrivate: true)
    defer { EVP_PKEY_free(own) }
    let peer = try importKey(publicKey, isPrivate: false)
    defer { EVP_PKEY_free(peer) }
    let context = try require(EVP_PKEY_CTX_new_from_pkey(libraryContext, own, nil))
    defer { EVP_PKEY_CTX_free(context) }
    var (secret, length) = ([UInt8](repeating: 0, count: keySize), keySize)
    try check(EVP_PKEY_derive_init(context))
    try check(EVP_PKEY_derive_set_peer(context, peer))
    guard EVP_PKEY_derive(context, &secret, &length) == 1 else {
      throw invalid("the public key is a point of small order, so the secret would be zero")
    }
    return secret
  }

  private func importKey(_ bytes: [UInt8], isPrivate: Bool) throws(TesseraError) -> OpaquePointer {
    guard bytes.count == keySize else { throw invalid("an \(rawValue) key has \(keySize) bytes, not \(bytes.count)") }
    let make = isPrivate ? EVP_PKEY_new_raw_private_key_ex : EVP_PKEY_new_raw_public_key_ex
    return try require(make(libraryContext, rawValue, nil, bytes, bytes.count))
  }
}
