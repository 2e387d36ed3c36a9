import TesseraCrypto
import TesseraISO7816

/// A key as the host's cryptography takes it. Each of these throws `ILLEGAL_VALUE` for a key of another kind.
extension Key {
  var isPublic: Bool { kind == .rsaPublic || kind == .ecPublic || kind == .xecPublic }

  func secret(_ wanted: KeyKind, _ machine: inout Machine) throws(Interruption) -> [UInt8] {
    guard kind == wanted else { throw wrongKind(&machine) }
    return try get(.value, &machine)
  }

  func blockCipher(_ wanted: KeyKind, _ machine: inout Machine) throws(Interruption) -> BlockCipher {
    let bytes = try secret(wanted, &machine)
    return try machine.attempt(.illegalCryptoValue) { () throws(TesseraError) in
      try wanted == .aes ? BlockCipher(aes: bytes) : BlockCipher(des: bytes)
    }
  }

  func rsa(_ machine: inout Machine) throws(Interruption) -> RSAKey {
    guard [.rsaPublic, .rsaPrivate, .rsaCRT].contains(kind) else { throw wrongKind(&machine) }
    var parts: [[UInt8]] = []
    for part in kind.parts { parts.append(try get(part, &machine)) }
    return try machine.attempt(.illegalCryptoValue) { () throws(TesseraError) in try RSAKey(parts: parts) }
  }

  func rawKeyCurve(signs: Bool, _ machine: inout Machine) throws(Interruption) -> RawKeyCurve {
    guard case .raw(let curve)? = namedCurve?.curve, curve.signs == signs else { throw wrongKind(&machine) }
    return curve
  }

  /// The curve of an EC key, or of an XEC key that names a prime curve.
  func curve(_ machine: inout Machine) throws(Interruption) -> Curve {
    if case .prime(let name)? = namedCurve?.curve {
      return try machine.attempt(.illegalCryptoValue) { () throws(TesseraError) in try Curve.named(name) }
    }
    guard kind.hasDomain else { throw wrongKind(&machine) }
    let parameters = try Curve.Parameters(
      prime: get(.prime, &machine), a: get(.a, &machine), b: get(.b, &machine), generator: get(.generator, &machine),
      order: get(.order, &machine))
    try machine.spend(Effort.curve / 2)
    return try machine.attempt(.illegalCryptoValue) { () throws(TesseraError) in try Curve.with(parameters) }
  }

  /// A public key's point, as 04, X, Y.
  func point(on curve: Curve, _ machine: inout Machine) throws(Interruption) -> [UInt8] {
    let encoded = try get(.value, &machine)
    return try machine.attempt(.illegalCryptoValue) { () throws(TesseraError) in
      try curve.convert(encoded, isCompressed: false)
    }
  }

  /// A private key's number, as long as the curve's order unless it is larger.
  func scalar(on curve: Curve, _ machine: inout Machine) throws(Interruption) -> [UInt8] {
    let digits = try get(.value, &machine).drop { $0 == 0 }
    return [UInt8](repeating: 0, count: max(0, curve.scalarSize - digits.count)) + digits
  }

  /// Its curve's parts, to be given to another key.
  func domain(_ machine: inout Machine) throws(Interruption) -> [(part: Part, bytes: [UInt8])] {
    var values: [(part: Part, bytes: [UInt8])] = []
    for part in Part.domain {
      values.append((part, try part == .cofactor ? stored(part, &machine) : get(part, &machine)))
    }
    return values
  }

  func wrongKind(_ machine: inout Machine) -> Interruption {
    machine.raise(.illegalCryptoValue, "a key of the kind \(kind) does not suit that algorithm and mode")
  }
}
