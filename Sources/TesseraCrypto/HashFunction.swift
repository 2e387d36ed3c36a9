internal import CTesseraOpenSSL
import TesseraISO7816

/// SHA-1 or one of SHA-2.
package struct HashFunction: Sendable {
  private let name: String
  private let algorithm: Shared

  private init(_ name: String) {
    self.name = name
    algorithm = Shared(pointer: EVP_MD_fetch(nil, name, nil))
  }

  package static let sha1: HashFunction = HashFunction("SHA1")
  package static let sha224: HashFunction = HashFunction("SHA224")
  package static let sha256: HashFunction = HashFunction("SHA256")
  package static let sha384: HashFunction = HashFunction("SHA384")
  package static let sha512: HashFunction = HashFunction("SHA512")

  package func hash(_ message: [UInt8]) throws(TesseraError) -> [UInt8] {
    let algorithm: OpaquePointer = try require(algorithm.pointer)
    var digest: [UInt8] = [UInt8](repeating: 0, count: Int(EVP_MD_get_size(algorithm)))
    try check(EVP_Digest(message, message.count, &digest, nil, algorithm, nil))
    return digest
  }

  package func hmac(_ message: [UInt8], key: [UInt8]) throws(TesseraError) -> [UInt8] {
    try computeMAC("HMAC", over: name, key: key, message: message)
  }
}
