internal import CTesseraOpenSSL
import TesseraISO7816

/// RSA without padding. A key starts with the public exponent in four bytes; then come p and q, or the modulus.
///
/// As with ``Curve``, the way in which a seed becomes a key is fixed here, so that no version of OpenSSL changes it.
package enum RSA {
  private static let modulusLengths: ClosedRange<Int> = 64...512

  package static func privateKey(bits: Int, exponent: UInt32, from seed: [UInt8]) throws(TesseraError) -> [UInt8] {
    guard bits.isMultiple(of: 16), modulusLengths.contains(bits / 8) else {
      throw invalid("an RSA modulus has 512 to 4096 bits, in steps of 16, not \(bits)")
    }
    guard exponent >= 3, !exponent.isMultiple(of: 2) else { throw invalid("an RSA exponent is odd and at least 3") }
    let e: [UInt8] = exponent.bigEndianBytes
    return try e + prime(length: bits / 16, exponent: e, seed: seed + [1])
      + prime(length: bits / 16, exponent: e, seed: seed + [2])
  }

  package static func publicKey(of privateKey: [UInt8]) throws(TesseraError) -> [UInt8] {
    try BigNumbers.with { numbers throws(TesseraError) in
      let key: PrivateKey = try PrivateKey(privateKey, numbers)
      return try privateKey.prefix(4) + numbers.bytes(key.modulus, count: key.length)
    }
  }

  package static func publicOperation(_ input: [UInt8], key: [UInt8]) throws(TesseraError) -> [UInt8] {
    try BigNumbers.with { numbers throws(TesseraError) in
      guard modulusLengths.contains(key.count - 4) else { throw invalid("an RSA public key has 68 to 516 bytes") }
      let modulus: BigNumbers.Number = try numbers.number(Array(key.dropFirst(4)))
      let message: BigNumbers.Number = try block(input, below: modulus, length: key.count - 4, numbers)
      let result: BigNumbers.Number = try numbers.power(message, numbers.number(Array(key.prefix(4))), modulo: modulus)
      return try numbers.bytes(result, count: input.count)
    }
  }

  /// RSADP with the Chinese remainder theorem, as in RFC 8017, 5.1.2.
  package static func privateOperation(_ input: [UInt8], key bytes: [UInt8]) throws(TesseraError) -> [UInt8] {
    try BigNumbers.with { numbers throws(TesseraError) in
      let key: PrivateKey = try PrivateKey(bytes, numbers)
      let message: BigNumbers.Number = try block(input, below: key.modulus, length: key.length, numbers)
      guard let dP = numbers.inverse(key.e, modulo: try numbers.predecessor(key.p)),
        let dQ = numbers.inverse(key.e, modulo: try numbers.predecessor(key.q)),
        let qInverse = numbers.inverse(key.q, modulo: key.p)
      else { throw invalid("the exponent and primes do not form an RSA key") }
      let m1: BigNumbers.Number = try numbers.power(message, dP, modulo: key.p)
      let m2: BigNumbers.Number = try numbers.power(message, dQ, modulo: key.q)
      let h: BigNumbers.Number = try numbers.product(numbers.make { BN_sub($0, m1, m2) }, qInverse, modulo: key.p)
      let qh: BigNumbers.Number = try numbers.product(key.q, h)
      return try numbers.bytes(numbers.make { BN_add($0, m2, qh) }, count: key.length)
    }
  }

  private struct PrivateKey {
    let e: BigNumbers.Number
    let p: BigNumbers.Number
    let q: BigNumbers.Number
    let modulus: BigNumbers.Number
    let length: Int

    init(_ bytes: [UInt8], _ numbers: BigNumbers) throws(TesseraError) {
      length = bytes.count - 4
      guard modulusLengths.contains(length), length.isMultiple(of: 2) else {
        throw invalid("an RSA private key is a 4-byte exponent and two primes of equal length, 32 to 256 bytes each")
      }
      e = try numbers.number(Array(bytes.prefix(4)))
      p = try numbers.number(Array(bytes.dropFirst(4).prefix(length / 2)))
      q = try numbers.number(Array(bytes.suffix(length / 2)))
      modulus = try numbers.product(p, q)
    }
  }

  private static func block(_ input: [UInt8], below modulus: BigNumbers.Number, length: Int, _ numbers: BigNumbers)
    throws(TesseraError) -> BigNumbers.Number
  {
    guard input.count == length else { throw invalid("the RSA input must have \(length) bytes, not \(input.count)") }
    let number: BigNumbers.Number = try numbers.number(input)
    guard BN_cmp(number, modulus) < 0 else { throw invalid("the RSA input is not below the modulus") }
    return number
  }

  /// The first candidate that is prime and suits the exponent. Candidate i is SHA-512(seed, i, j) for j = 0, 1, ...,
  /// cut to length, with its top two bits and its low bit set; i has four bytes and j one.
  private static func prime(length: Int, exponent: [UInt8], seed: [UInt8]) throws(TesseraError) -> [UInt8] {
    var attempt: UInt32 = 0
    while true {
      var candidate: [UInt8] = []
      while candidate.count < length {
        candidate += try HashFunction.sha512.hash(seed + attempt.bigEndianBytes + [UInt8(candidate.count / 64)])
      }
      candidate.removeLast(candidate.count - length)
      candidate[0] |= 0xC0
      candidate[length - 1] |= 0x01
      let suits: Bool = try BigNumbers.with { numbers throws(TesseraError) in
        let number: BigNumbers.Number = try numbers.number(candidate)
        let verdict: Int32 = BN_check_prime(number, numbers.context, nil)
        try check(verdict < 0 ? 0 : 1)
        guard verdict == 1 else { return false }
        return try numbers.inverse(numbers.number(exponent), modulo: numbers.predecessor(number)) != nil
      }
      if suits { return candidate }
      attempt += 1
    }
  }
}
