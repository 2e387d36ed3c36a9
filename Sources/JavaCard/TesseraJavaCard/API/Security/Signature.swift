import TesseraCrypto
import TesseraISO7816

/// `javacard.security.Signature` and its `OneShot`.
enum SignatureMethod: String, NativeMethod {
  enum Factory: String, NativeMethod {
    case byNumber = "getInstance(BZ)Ljavacard/security/Signature;"
    case getInstance

    func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
      guard
        let algorithm =
          try self == .byNumber
          ? SignatureAlgorithm.numbered[arguments[0]]
          : SignatureAlgorithm(digest: arguments[0], kind: arguments[1], padding: arguments[2], &machine)
      else { throw machine.noSuchAlgorithm(arguments[0]) }
      let type: ClassID = algorithm.padding == .iso9796WithRecovery ? .recoverySignature : .plainSignature
      try machine.require(algorithm)
      return try Engine.make(type, algorithm.name, &machine)
    }
  }

  case open, close
  case getAlgorithm, getMessageDigestAlgorithm, getCipherAlgorithm, getPaddingAlgorithm, getLength
  case start = "init(Ljavacard/security/Key;B)V"
  case startWithParameter = "init(Ljavacard/security/Key;B[BSS)V"
  case setInitialDigest, update, sign, verify, signPreComputedHash, verifyPreComputedHash

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    switch self {
    case .open:
      let algorithm = try SignatureAlgorithm(digest: arguments[0], kind: arguments[1], padding: arguments[2], &machine)
      // A OneShot is no SignatureMessageRecovery.
      guard algorithm.padding != .iso9796WithRecovery else {
        throw machine.noSuchAlgorithm(arguments[0], arguments[1], arguments[2])
      }
      try machine.require(algorithm)
      return try Engine.open(algorithm.name, &machine)
    case .close:
      try Engine.close(arguments.this, &machine)
      return 0
    default: break
    }
    let engine = try Engine(arguments.this, &machine)
    let algorithm = try SignatureAlgorithm(of: engine, &machine)
    switch self {
    case .getAlgorithm: return algorithm.number
    case .getMessageDigestAlgorithm: return algorithm.digest
    case .getCipherAlgorithm: return algorithm.kind.rawValue
    case .getPaddingAlgorithm: return algorithm.padding.rawValue
    case .start, .startWithParameter:
      try begin(algorithm, arguments, engine, &machine)
      return 0
    default: return try use(algorithm, arguments, engine, &machine)
    }
  }

  /// The signer that `init` has set up.
  ///
  /// - Parameter signs: The mode that it must be in, or nil for either.
  static func signer(of engine: Engine, signs: Bool?, _ machine: inout Machine) throws(Interruption) -> Signer {
    let key = try engine.key(&machine)
    if let signs, signs != (engine[.mode] == Signer.signMode) {
      throw machine.raise(.invalidInit, "it was initialized to \(signs ? "verify" : "sign")")
    }
    return try Signer(
      SignatureAlgorithm(of: engine, &machine), key, mode: engine[.mode], iv: engine.state(.start, machine),
      saltLength: engine[.saltLength], &machine)
  }

  /// The parameter is the IV of a CBC MAC, or the length of PSS's salt.
  private func begin(
    _ algorithm: SignatureAlgorithm, _ arguments: Arguments, _ engine: Engine, _ machine: inout Machine
  )
    throws(Interruption)
  {
    let (mode, key) = try (CipherMethod.mode(arguments, &machine), Key(initialized: arguments.reference(1), &machine))
    var iv: [UInt8] = []
    var saltLength = algorithm.padding == .pss ? algorithm.hash?.digestSize ?? 0 : 0
    if self == .startWithParameter {
      let parameter = try machine.bytes(arguments, 3)
      if [.desMAC4, .desMAC8, .aesMAC].contains(algorithm.kind), !parameter.isEmpty {
        iv = parameter
      } else if algorithm.padding == .pss, parameter.count == 2, let length = Int(bigEndianBytes: parameter),
        length < key.size
      {
        saltLength = length
      } else {
        throw machine.raise(
          .illegalCryptoValue, "the algorithm does not take that parameter of \(parameter.count) bytes")
      }
    }
    _ = try Signer(algorithm, key, mode: mode, iv: iv, saltLength: saltLength, &machine)
    try engine.start(with: key, mode: mode, saltLength: saltLength, &machine)
    try engine.setState(.start, to: iv, &machine)
  }

  private func use(_ algorithm: SignatureAlgorithm, _ arguments: Arguments, _ engine: Engine, _ machine: inout Machine)
    throws(Interruption) -> Int
  {
    let signs = self == .sign || self == .signPreComputedHash
    let ends = signs || self == .verify || self == .verifyPreComputedHash
    let signer = try Self.signer(of: engine, signs: ends ? signs : nil, &machine)
    guard self != .getLength else { return signer.length }
    let input = try machine.message(arguments, 1)
    let accumulated: [UInt8]
    switch self {
    case .update: return try engine.update(.progress, signer.accumulator, with: input, &machine).count
    case .setInitialDigest:
      guard signer.signsAHash, let hash = algorithm.hash else { throw Self.hasNoHash(&machine) }
      try DigestMethod.resume(hash, arguments, engine, &machine)
      return 0
    case .sign, .verify:
      guard algorithm.padding != .iso9796WithRecovery else {
        throw machine.raise(.illegalCryptoUse, "this algorithm is used through SignatureMessageRecovery")
      }
      accumulated = try engine.finish(signer.accumulator, with: input, &machine)
    default:
      guard signer.signsAHash else { throw Self.hasNoHash(&machine) }
      if let size = algorithm.hash?.digestSize, input.count != size {
        throw machine.raise(.illegalCryptoUse, "the algorithm's hash has \(size) bytes, not \(input.count)")
      }
      engine.reset(machine)
      accumulated = input
    }
    guard signs else { return try signer.verify(machine.bytes(arguments, 4), of: accumulated, &machine).cell }
    return try machine.output(signer.sign(accumulated, &machine), arguments, 4)
  }

  private static func hasNoHash(_ machine: inout Machine) -> Interruption {
    machine.raise(.illegalCryptoUse, "this algorithm signs no separate hash")
  }
}
