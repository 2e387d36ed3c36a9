import TesseraCrypto
import TesseraISO7816
import TesseraRuntime

/// `javacard.security.KeyAgreement`.
enum AgreementMethod: String, NativeMethod {
  enum Factory: String, NativeMethod {
    case getInstance

    func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
      let needed = try Algorithm(arguments[0], &machine) == .xdh ? machine.anyRawKeyCurve : machine.anyPrimeCurve
      try machine.require([needed])
      return try Engine.make(.agreement, [arguments[0]], &machine)
    }
  }

  /// The raw values are the `ALG` constants. The API defines the forms with the cofactor to give the same results.
  private enum Algorithm: Int {
    case hashedX = 1
    case hashedXWithCofactor = 2
    case x = 3
    case xWithCofactor = 4
    /// PACE's generic mapping: sG + H.
    case genericMapping = 5
    case wholePoint = 6
    /// X25519 and X448.
    case xdh = 8

    init(_ number: Int, _ machine: inout Machine) throws(Interruption) {
      guard let known = Self(rawValue: number) else { throw machine.noSuchAlgorithm(number) }
      self = known
    }
  }

  case start = "init(Ljavacard/security/PrivateKey;)V"
  case getAlgorithm, generateSecret

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    let engine = try Engine(arguments.this, &machine)
    guard self != .getAlgorithm else { return engine.algorithm }
    let algorithm = try Algorithm(engine.algorithm, &machine)
    let key = try self == .start ? Key(initialized: arguments.reference(1), &machine) : engine.key(&machine)
    let agree = try Self.agreement(algorithm, key, &machine)
    guard self == .generateSecret else {
      try engine.start(with: key, mode: 1, &machine)
      return 0
    }
    let peer = try machine.bytes(arguments, 1)
    try machine.spend(Effort.curve)
    let secret = try machine.attempt(.illegalCryptoValue) { () throws(TesseraError) in try agree(peer) }
    return try machine.output(secret, arguments, 4)
  }

  /// Checks that the key suits the algorithm, and returns what makes a secret of the other side's public key.
  private static func agreement(_ algorithm: Algorithm, _ key: Key, _ machine: inout Machine) throws(Interruption)
    -> ([UInt8]) throws(TesseraError) -> [UInt8]
  {
    guard key.kind == .ecPrivate || key.kind == .xecPrivate else { throw key.wrongKind(&machine) }
    if algorithm == .xdh {
      let (curve, secret) = try (key.rawKeyCurve(signs: false, &machine), key.get(.value, &machine))
      return { peer throws(TesseraError) in try curve.sharedSecret(privateKey: secret, publicKey: peer) }
    }
    if algorithm == .hashedXWithCofactor || algorithm == .xWithCofactor, key.kind.hasDomain {
      _ = try key.get(.cofactor, &machine)
    }
    let curve = try key.curve(&machine)
    let scalar = try key.scalar(on: curve, &machine)
    return { peer throws(TesseraError) in
      let point = try curve.convert(peer, isCompressed: false)
      return switch algorithm {
      case .genericMapping: try curve.add(curve.multiply(nil, by: scalar), point)
      case .wholePoint: try curve.multiply(point, by: scalar)
      case .x, .xWithCofactor, .xdh: try curve.x(of: curve.multiply(point, by: scalar))
      case .hashedX, .hashedXWithCofactor: try HashFunction.sha1.hash(curve.x(of: curve.multiply(point, by: scalar)))
      }
    }
  }
}
