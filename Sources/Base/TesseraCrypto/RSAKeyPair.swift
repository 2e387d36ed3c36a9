internal import CTesseraOpenSSL
import TesseraISO7816

/// Both sides of an RSA key, from its primes.
///
/// As with ``Curve``, the way in which a seed becomes a key is fixed here, so that no version of OpenSSL changes it.
package struct RSAKeyPair: Sendable {
  package static let modulusLengths: ClosedRange<Int> = 64...RSAKey.longestModulus
  package static let usualExponent: [UInt8] = [1, 0, 1]

  package let exponent: [UInt8]
  package let p: [UInt8]
  package let q: [UInt8]

  package init(exponent: [UInt8], p: [UInt8], q: [UInt8]) {
    self.exponent = exponent
    self.p = p
    self.q = q
  }

  package init(bits: Int, exponent: [UInt8], from seed: [UInt8]) throws(TesseraError) {
    guard bits.isMultiple(of: 16), Self.modulusLengths.contains(bits / 8) else {
      throw invalid("an RSA modulus has 512 to 4096 bits, in steps of 16, not \(bits)")
    }
    let digits = exponent.drop { $0 == 0 }
    guard digits.last?.isMultiple(of: 2) == false, digits != [1] else {
      throw invalid("an RSA exponent is odd and at least 3")
    }
    self.exponent = exponent
    p = try Self.prime(length: bits / 16, exponent: exponent, seed: seed + [1])
    q = try Self.prime(length: bits / 16, exponent: exponent, seed: seed + [2])
  }

  /// As long as both primes.
  package var modulus: [UInt8] {
    get throws(TesseraError) {
      let numbers = try BigNumbers()
      return try numbers.bytes(numbers.product(numbers.number(p), numbers.number(q)), count: p.count + q.count)
    }
  }

  /// The private side, as the five parts of an ``RSAKey``.
  package var crtParts: [[UInt8]] {
    get throws(TesseraError) {
      let numbers = try BigNumbers()
      let (e, first, second) = try (numbers.number(exponent), numbers.number(p), numbers.number(q))
      guard let dP = numbers.inverse(e, modulo: try numbers.predecessor(first)),
        let dQ = numbers.inverse(e, modulo: try numbers.predecessor(second)),
        let qInverse = numbers.inverse(second, modulo: first)
      else { throw Self.noKey }
      return try [
        p, q, numbers.bytes(dP, count: p.count), numbers.bytes(dQ, count: q.count),
        numbers.bytes(qInverse, count: p.count),
      ]
    }
  }

  /// The inverse of the exponent modulo (p - 1)(q - 1).
  package var privateExponent: [UInt8] {
    get throws(TesseraError) {
      let numbers = try BigNumbers()
      let totient = try numbers.product(
        numbers.predecessor(numbers.number(p)), numbers.predecessor(numbers.number(q)))
      guard let d = numbers.inverse(try numbers.number(exponent), modulo: totient) else { throw Self.noKey }
      return try numbers.bytes(d, count: p.count + q.count)
    }
  }

  private static var noKey: TesseraError { invalid("the exponent and primes do not form an RSA key") }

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
      let numbers = try BigNumbers()
      let number = try numbers.number(candidate)
      let verdict = BN_check_prime(number, numbers.context, nil)
      try check(verdict < 0 ? 0 : 1)
      if verdict == 1, try numbers.inverse(numbers.number(exponent), modulo: numbers.predecessor(number)) != nil {
        return candidate
      }
      attempt += 1
    }
  }
}
