internal import CTesseraOpenSSL
import TesseraISO7816

/// AES in GCM or CCM. As a ``SteppedOperation``, its ciphertext ends with the tag.
///
/// OpenSSL does not give out its state for either mode. So the running state is the plaintext so far, each piece is
/// answered from the key stream, and the tag comes from sealing the whole plaintext at the end.
package struct AuthenticatedCipher: SteppedOperation {
  package enum Mode: Sendable {
    case gcm
    case ccm

    /// From NIST SP 800-38D and 800-38C.
    package var tagLengths: [Int] { self == .gcm ? [4, 8, 12, 13, 14, 15, 16] : [4, 6, 8, 10, 12, 14, 16] }
    fileprivate var nonceLengths: ClosedRange<Int> { self == .gcm ? 1...128 : 7...13 }
    fileprivate var name: String { self == .gcm ? "GCM" : "CCM" }
  }

  private let key: [UInt8]
  private let cipher: BlockCipher
  private let mode: Mode
  private let nonce: [UInt8]
  private let associatedData: [UInt8]
  private let tagLength: Int
  private let isEncrypting: Bool

  package init(_ mode: Mode, key: [UInt8], nonce: [UInt8], associatedData: [UInt8], tagLength: Int, isEncrypting: Bool)
    throws(TesseraError)
  {
    let lengths = mode.nonceLengths
    guard lengths.contains(nonce.count) else {
      throw invalid("a \(mode.name) nonce has \(lengths.lowerBound) to \(lengths.upperBound) bytes, not \(nonce.count)")
    }
    guard mode.tagLengths.contains(tagLength) else {
      throw invalid("the length of a \(mode.name) tag is one of \(mode.tagLengths), not \(tagLength)")
    }
    cipher = try BlockCipher(aes: key)
    self.key = key
    self.mode = mode
    self.nonce = nonce
    self.associatedData = associatedData
    self.tagLength = tagLength
    self.isEncrypting = isEncrypting
  }

  package func update(_ state: inout [UInt8], with input: [UInt8]) throws(TesseraError) -> [UInt8] {
    let output = try input.xor(keyStream(state.count..<state.count + input.count))
    _ = try WholeMessage().update(&state, with: isEncrypting ? input : output)
    return output
  }

  /// In a decryption the last piece must hold the whole tag.
  package func finish(_ state: [UInt8], with input: [UInt8]) throws(TesseraError) -> [UInt8] {
    guard !isEncrypting else { return Array(try seal(state + input).dropFirst(state.count)) }
    let (output, tag) = try finishWithoutTag(state, with: input.dropLast(tagLength))
    guard constantTimeEqual(tag, input.suffix(tagLength)) else { throw invalid("the \(mode.name) tag is wrong") }
    return output
  }

  /// For an interface that keeps the tag apart. It gives the tag that the message should have, and checks nothing.
  package func finishWithoutTag(_ state: [UInt8], with input: [UInt8]) throws(TesseraError)
    -> (output: [UInt8], tag: [UInt8])
  {
    let output = try input.xor(keyStream(state.count..<state.count + input.count))
    return (output, try seal(state + (isEncrypting ? input : output)).suffix(tagLength))
  }

  /// Both modes encrypt a counter in a block's last bytes. Decrypting the first block of the stream shows where it starts.
  private func keyStream(_ range: Range<Int>) throws(TesseraError) -> [UInt8] {
    let size = cipher.blockSize
    let first = try cipher.decrypt(Array(seal(cipher.zeroBlock, authenticating: []).prefix(size)))
    let (fixed, start) = (first.dropLast(4), UInt32(bigEndianBytes: first.suffix(4)) ?? 0)
    let counters = (range.lowerBound / size..<(range.upperBound + size - 1) / size).flatMap {
      fixed + (start &+ UInt32(truncatingIfNeeded: $0)).bigEndianBytes
    }
    return Array(try cipher.encrypt(counters).dropFirst(range.lowerBound % size))
  }

  /// The ciphertext, and then the tag.
  private func seal(_ plaintext: [UInt8], authenticating other: [UInt8]? = nil) throws(TesseraError) -> [UInt8] {
    let header = other ?? associatedData
    // CCM writes the length in the bytes of a block that its flags and its nonce leave.
    guard mode == .gcm || plaintext.count >> (8 * (15 - nonce.count)) == 0,
      let count = Int32(exactly: plaintext.count), let headerCount = Int32(exactly: header.count)
    else { throw invalid("\(plaintext.count) bytes are too many for \(mode.name) with that nonce") }
    let algorithm = try require(EVP_CIPHER_fetch(libraryContext, "AES-\(8 * key.count)-\(mode.name)", nil))
    defer { EVP_CIPHER_free(algorithm) }
    let context = try require(EVP_CIPHER_CTX_new())
    defer { EVP_CIPHER_CTX_free(context) }

    var length: Int32 = 0
    try check(EVP_EncryptInit_ex2(context, algorithm, nil, nil, nil))
    try check(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_IVLEN, Int32(nonce.count), nil))
    if mode == .ccm { try check(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, Int32(tagLength), nil)) }
    try check(EVP_EncryptInit_ex2(context, nil, key, nonce, nil))
    if mode == .ccm { try check(EVP_EncryptUpdate(context, nil, &length, nil, count)) }
    if !header.isEmpty { try check(EVP_EncryptUpdate(context, nil, &length, header, headerCount)) }
    // The extra byte keeps the pointer to an empty message from being null, which means something else to CCM.
    var ciphertext = [UInt8](repeating: 0, count: plaintext.count + 1)
    var tag = [UInt8](repeating: 0, count: tagLength)
    try check(EVP_EncryptUpdate(context, &ciphertext, &length, plaintext + [0], count))
    try check(EVP_EncryptFinal_ex(context, &tag, &length))
    try check(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, Int32(tagLength), &tag))
    return ciphertext.dropLast() + tag
  }
}
