import TesseraCrypto
import TesseraISO7816

/// The methods of every interface that a key implements, `javacardx.crypto.KeyEncryption` among them.
enum KeyMethod: String, NativeMethod {
  private static let doFinalToken: Int = 1

  case clearKey, getSize, getType, isInitialized
  case getKeyCipher, setKeyCipher
  /// A DES or AES key, whose length is its size.
  case setWholeKey = "setKey([BS)V"
  case setKey, setModulus, setExponent, setP, setQ, setDP1, setDQ1, setPQ
  case setFieldFP, setA, setB, setG, setR, setS, setW, setEncoded
  case getKey, getModulus, getExponent, getP, getQ, getDP1, getDQ1, getPQ
  case getField, getA, getB, getG, getR, getS, getW, getEncoded
  case setK, getK, setFieldF2M, copyDomainParametersFrom
  case getParams, getEncodingLength

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    let key = try Key(arguments.this, &machine)
    machine.heap.effort += 100
    if ![.clearKey, .getSize, .getType, .isInitialized].contains(self) { try key.refuseBinary(&machine) }
    switch self {
    case .clearKey: try key.clear(&machine)
    case .getSize: return key.bits
    case .getType:
      let (types, event) = (key.kind.types, try key.event(&machine))
      return types[event < types.count ? event : 0]
    case .isInitialized: return (try key.missingPart(&machine) == nil).cell
    case .getKeyCipher: return Int(key.link(.cipher))
    case .setKeyCipher:
      try machine.set(Key.Cell.cipher, of: key.reference, to: Int(machine.storable(arguments.reference(1))))

    case .setWholeKey: try setWhole(key, arguments, &machine)
    case .setKey, .setModulus, .setExponent, .setP, .setQ, .setDP1, .setDQ1, .setPQ, .setFieldFP, .setA, .setB, .setG,
      .setR, .setS, .setW, .setEncoded:
      let given = try Self.plaintext(machine.range(arguments, 1), for: key, &machine)
      try key.set([(part, checked(given, for: key, &machine))], &machine)
      if self == .setKey || self == .setS {
        let source = try machine.range(arguments, 1)
        machine.noteSecret(in: source, isSource: true)
      }
    case .getKey:
      // An HMAC key may be too long for the byte that this returns.
      let count = try machine.output(key.get(.value, &machine), arguments, 1)
      return try secret(count, arguments, &machine) > Int8.max ? -1 : count
    case .getS: return try secret(machine.output(key.get(part, &machine), arguments, 1), arguments, &machine)
    case .getModulus, .getExponent, .getP, .getQ, .getDP1, .getDQ1, .getPQ, .getField, .getA, .getB, .getG, .getR,
      .getW:
      return try machine.output(key.get(part, &machine), arguments, 1)
    // Unlike the others, it returns the offset after the last byte.
    case .getEncoded: return try arguments[2] + machine.output(key.get(part, &machine), arguments, 1)

    case .setK: try key.set([(.cofactor, Int16(arguments[1]).bigEndianBytes)], &machine)
    case .getK: return Int(bigEndianBytes: try key.get(.cofactor, &machine)) ?? 0
    case .setFieldF2M: throw machine.raise(.noSuchAlgorithm, "Tessera has no binary curves")
    case .copyDomainParametersFrom:
      guard arguments.reference(1) != 0, case let other = try Key(arguments.reference(1), &machine),
        other.bits == key.bits
      else { throw machine.raise(.illegalCryptoValue, "the curve must come from a key of the same size") }
      try key.set(other.domain(&machine), &machine)
    case .getParams: return Int(key.namedCurve?.reference ?? 0)
    case .getEncodingLength: return key.namedCurve?.encodingLength(isPublic: key.isPublic) ?? 0
    }
    return 0
  }

  /// What it sets or gets.
  private var part: Key.Part {
    switch self {
    case .setModulus, .getModulus: .modulus
    case .setExponent, .getExponent: .exponent
    case .setP, .getP: .p
    case .setQ, .getQ: .q
    case .setDP1, .getDP1: .dP
    case .setDQ1, .getDQ1: .dQ
    case .setPQ, .getPQ: .qInverse
    case .setFieldFP, .getField: .prime
    case .setA, .getA: .a
    case .setB, .getB: .b
    case .setG, .getG: .generator
    case .setR, .getR: .order
    default: .value
    }
  }

  /// Notes that a getter has put `count` bytes of a secret in its array, and returns that number.
  private func secret(_ count: Int, _ arguments: Arguments, _ machine: inout Machine) throws(Interruption) -> Int {
    let target = try machine.range(arguments.reference(1), from: arguments[2], count: count)
    machine.noteSecret(in: target, isSource: false)
    return count
  }

  private func setWhole(_ key: Key, _ arguments: Arguments, _ machine: inout Machine) throws(Interruption) {
    // An encrypted key is as long as its cipher's blocks make it, and only AES-192 is no whole number of those.
    let count = key.link(.cipher) != 0 && key.kind == .aes ? (key.size + 15) / 16 * 16 : key.size
    let source = try machine.range(arguments.reference(1), from: arguments[2], count: count)
    let bytes = try Self.plaintext(source, for: key, &machine)
    guard bytes.count >= key.size else { throw machine.raise(.illegalCryptoValue, "the decrypted key is too short") }
    try key.set([(.value, Array(bytes.prefix(key.size)))], &machine)
    machine.noteSecret(in: source, isSource: true)
  }

  /// A part's new value, if it has the right form.
  private func checked(_ bytes: [UInt8], for key: Key, _ machine: inout Machine) throws(Interruption) -> [UInt8] {
    guard !bytes.isEmpty else { throw machine.raise(.illegalCryptoValue, "a key's \(part) cannot be empty") }
    var isPoint = self == .setG || self == .setW
    if case .prime? = key.namedCurve?.curve { isPoint = key.isPublic }
    if isPoint {
      guard Curve.isShapedAsPoint(bytes, size: key.size, allowsCompressed: true) else {
        throw machine.raise(
          .illegalCryptoValue,
          "\(bytes.count) bytes from \(bytes.prefix(1).hex) are no point for a key of \(key.bits) bits")
      }
      return bytes
    }
    if case .raw(let curve)? = key.namedCurve?.curve, bytes.count != curve.keySize {
      throw machine.raise(
        .illegalCryptoValue, "an \(curve.rawValue) key has \(curve.keySize) bytes, not \(bytes.count)")
    }
    guard self != .setKey else { return bytes }
    // A number may come with zeros before it, as DER has it.
    let usual = min(key.size, key.kind.capacity(of: part, bits: key.bits))
    return Array(bytes.dropFirst(bytes.dropLast(usual).prefix { $0 == 0 }.count))
  }

  /// What a setter was given, decrypted if the key has a cipher. That may be one of the applet's own classes.
  private static func plaintext(_ source: ByteRange, for key: Key, _ machine: inout Machine) throws(Interruption)
    -> [UInt8]
  {
    guard key.link(.cipher) != 0 else { return machine.heap.bytes(source.offsets, of: source.array) }
    let cipher = try machine.object(key.link(.cipher))
    guard machine.mayUse(cipher) else { throw machine.refusal("use", cipher) }
    guard cipher.fits(.instance, .cipher) else { throw machine.mistyped(cipher, as: "a Cipher") }
    let target = try machine.makeGlobal(.bytes, length: source.count)
    let arguments: InlineArray = [
      Int16(bitPattern: source.array.reference), Int16(source.offsets.lowerBound), Int16(source.count),
      Int16(bitPattern: target.reference), 0,
    ]
    let count: Int16
    do { count = try machine.call(doFinalToken, of: .cipher, on: cipher, arguments.span) } catch {
      guard error == .exception else { throw error }
      throw machine.raise(
        .illegalCryptoValue, "the key's cipher cannot decrypt it: \(machine.failure.cause ?? "it throws")")
    }
    let result = try machine.range(target.reference, from: 0, count: Int(count))
    return machine.heap.bytes(result.offsets, of: result.array)
  }
}
