import TesseraCrypto
import TesseraISO7816

/// `javacard.security.KeyPair`. Generating writes the private key and then the public one, and the power can fail between.
enum KeyPairMethod: String, NativeMethod {
  enum Cell: Int, NativeCell {
    case publicKey, privateKey
  }

  private typealias Parts = [(part: Key.Part, bytes: [UInt8])]

  /// By `ALG_RSA`, `ALG_RSA_CRT` and `ALG_EC_FP`.
  private static let kinds: [Int: (publicKey: KeyKind, privateKey: KeyKind)] = [
    1: (.rsaPublic, .rsaPrivate), 2: (.rsaPublic, .rsaCRT), 5: (.ecPublic, .ecPrivate),
  ]
  /// What a pair gets if the applet gives it no curve, by its size.
  private static let usualCurves: [Int: Curve.Name] = [
    112: .secp112r1, 128: .secp128r1, 160: .secp160r1, 192: .p192, 224: .p224, 256: .p256, 320: .brainpoolP320r1,
    384: .p384, 512: .brainpoolP512r1, 521: .p521,
  ]

  case ofAlgorithm = "<init>(BS)V"
  case ofKeys = "<init>"
  case genKeyPair = "genKeyPair()V"
  case getPublic, getPrivate

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    switch self {
    case .getPublic: return try machine.cell(Cell.publicKey, of: arguments.this)
    case .getPrivate: return try machine.cell(Cell.privateKey, of: arguments.this)
    case .genKeyPair:
      try Self.generate(
        Key(machine.reference(Cell.publicKey, of: arguments.this), &machine),
        Key(machine.reference(Cell.privateKey, of: arguments.this), &machine), &machine)
    case .ofAlgorithm:
      let bits = arguments[2]
      guard let kinds = Self.kinds[arguments[1]], kinds.publicKey.allows(bits: bits) else {
        throw machine.raise(.noSuchAlgorithm, "Tessera has no key pair of algorithm \(arguments[1]) with \(bits) bits")
      }
      let curve = kinds.publicKey.hasDomain ? try Self.usualCurve(bits: bits, else: .noSuchAlgorithm, &machine) : []
      var keys: [Int] = []
      for kind in [kinds.publicKey, kinds.privateKey] {
        let key = try Key.make(kind, bits: bits, event: 0, &machine)
        try key.set(curve, &machine)
        keys.append(Int(key.reference))
      }
      try machine.set(from: Cell.publicKey, of: arguments.this, to: keys)
    case .ofKeys:
      let (first, second) = try (Key(arguments.reference(1), &machine), Key(arguments.reference(2), &machine))
      try first.refuseBinary(&machine)
      let pairs = Array(Self.kinds.values) + [(.xecPublic, .xecPrivate)]
      guard pairs.contains(where: { $0 == (first.kind, second.kind) }), first.bits == second.bits,
        first.namedCurve?.name == second.namedCurve?.name
      else { throw machine.raise(.illegalCryptoValue, "the two keys differ in their algorithm or their size") }
      try machine.set(from: Cell.publicKey, of: arguments.this, to: [Int(first.reference), Int(second.reference)])
    }
    return 0
  }

  private static func generate(_ publicKey: Key, _ privateKey: Key, _ machine: inout Machine) throws(Interruption) {
    let made =
      try publicKey.kind == .rsaPublic
      ? generateRSA(publicKey, privateKey, &machine) : generateOnCurve(publicKey, privateKey, &machine)
    try privateKey.set(made.privateKey, &machine)
    try publicKey.set(made.publicKey, &machine)
  }

  private static func generateRSA(_ publicKey: Key, _ privateKey: Key, _ machine: inout Machine) throws(Interruption)
    -> (publicKey: Parts, privateKey: Parts)
  {
    let given = try publicKey.stored(.exponent, &machine)
    try machine.spend(Effort.rsaGeneration(bits: publicKey.bits))
    let seed = try machine.draw()
    return try machine.attempt(.illegalCryptoValue) { () throws(TesseraError) in
      let exponent = given.isEmpty ? RSAKeyPair.usualExponent : given
      let pair = try RSAKeyPair(bits: publicKey.bits, exponent: exponent, from: seed)
      let secrets = try privateKey.kind == .rsaCRT ? pair.crtParts : [pair.modulus, pair.privateExponent]
      return (
        try [(.modulus, pair.modulus), (.exponent, exponent)], zip(privateKey.kind.parts, secrets).map { ($0, $1) }
      )
    }
  }

  private static func generateOnCurve(_ publicKey: Key, _ privateKey: Key, _ machine: inout Machine)
    throws(Interruption) -> (publicKey: Parts, privateKey: Parts)
  {
    try machine.spend(Effort.curve)
    if case .raw(let curve)? = publicKey.namedCurve?.curve {
      let seed = try machine.draw()
      return try machine.attempt(.illegalCryptoValue) { () throws(TesseraError) in
        let secret = try curve.privateKey(from: seed)
        return ([(.value, try curve.publicKey(of: secret))], [(.value, secret)])
      }
    }
    var domain: Parts = []
    if publicKey.kind.hasDomain {
      if try publicKey.missingPart(of: Key.Part.domain, &machine) != nil {
        try publicKey.set(usualCurve(bits: publicKey.bits, else: .illegalCryptoValue, &machine), &machine)
      }
      // A cofactor that only the private key has stays.
      domain = try publicKey.domain(&machine).filter { !$0.bytes.isEmpty }
    }
    let (curve, seed) = try (publicKey.curve(&machine), machine.draw())
    return try machine.attempt(.illegalCryptoValue) { () throws(TesseraError) in
      let secret = try curve.privateKey(from: seed)
      return ([(.value, try curve.publicKey(of: secret))], [(.value, secret)] + domain)
    }
  }

  /// All of these have the cofactor 1.
  private static func usualCurve(bits: Int, else reason: Reason, _ machine: inout Machine) throws(Interruption) -> Parts
  {
    guard let name = usualCurves[bits] else {
      throw machine.raise(reason, "Tessera has no curve of its own with \(bits) bits")
    }
    let curve = try machine.attempt(reason) { () throws(TesseraError) in try Curve.named(name).parameters }
    return [
      (.prime, curve.prime), (.a, curve.a), (.b, curve.b), (.generator, curve.generator), (.order, curve.order),
      (.cofactor, [0, 1]),
    ]
  }
}
