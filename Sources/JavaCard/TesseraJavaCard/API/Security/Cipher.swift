import TesseraCrypto
import TesseraISO7816

/// `javacardx.crypto.Cipher` and its `OneShot`. ``AEADMethod`` replaces some of these for GCM and CCM.
enum CipherMethod: String, NativeMethod {
  enum Factory: String, NativeMethod {
    case byNumber = "getInstance(BZ)Ljavacardx/crypto/Cipher;"
    case getInstance

    func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
      guard
        let algorithm =
          try self == .byNumber
          ? CipherAlgorithm.numbered[arguments[0]]
          : CipherAlgorithm(kind: arguments[0], padding: arguments[1], &machine)
      else { throw machine.noSuchAlgorithm(arguments[0]) }
      try machine.require(algorithm)
      return try Engine.make(algorithm.isAuthenticated ? .authenticatedCipher : .plainCipher, algorithm.name, &machine)
    }
  }

  /// `MODE_DECRYPT` is 1.
  static let encryptMode: Int = 2

  case open, close
  case getAlgorithm, getCipherAlgorithm, getPaddingAlgorithm
  case start = "init(Ljavacard/security/Key;B)V"
  case startWithIV = "init(Ljavacard/security/Key;B[BSS)V"
  case update, doFinal

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    switch self {
    case .open:
      let algorithm = try CipherAlgorithm(kind: arguments[0], padding: arguments[1], &machine)
      // Nothing could fetch the tag, since a OneShot is no AEADCipher.
      guard !algorithm.isAuthenticated else { throw machine.noSuchAlgorithm(arguments[0], arguments[1]) }
      try machine.require(algorithm)
      return try Engine.open(algorithm.name, &machine)
    case .close:
      try Engine.close(arguments.this, &machine)
      return 0
    default:
      let engine = try Engine(arguments.this, &machine)
      let algorithm = try CipherAlgorithm(kind: engine.algorithm, padding: engine[.padding], &machine)
      return try call(arguments, engine, algorithm, &machine)
    }
  }

  /// The second argument of a cipher's or a signature's `init`.
  static func mode(_ arguments: Arguments, _ machine: inout Machine) throws(Interruption) -> Int {
    guard (1...2).contains(arguments[2]) else {
      throw machine.raise(.illegalCryptoValue, "there is no mode \(arguments[2])")
    }
    return arguments[2]
  }

  private func call(_ arguments: Arguments, _ engine: Engine, _ algorithm: CipherAlgorithm, _ machine: inout Machine)
    throws(Interruption) -> Int
  {
    switch self {
    case .getAlgorithm: return algorithm.number
    case .getCipherAlgorithm: return algorithm.kind.rawValue
    case .getPaddingAlgorithm: return algorithm.padding.rawValue
    case .start, .startWithIV:
      let (mode, key) = try (Self.mode(arguments, &machine), Key(initialized: arguments.reference(1), &machine))
      let iv = self == .start ? [] : try machine.bytes(arguments, 3)
      guard self == .start || (!iv.isEmpty && algorithm.kind != .rsa) else {
        throw machine.raise(.illegalCryptoValue, "the cipher takes no parameter of \(iv.count) bytes")
      }
      _ = try Self.operation(algorithm, key, mode: mode, iv: iv, &machine)
      try engine.start(with: key, mode: mode, &machine)
      try engine.setState(.start, to: iv, &machine)
      return 0
    case .update, .doFinal, .open, .close:
      let (key, input) = try (engine.key(&machine), machine.message(arguments, 1))
      let operation = try Self.operation(
        algorithm, key, mode: engine[.mode], iv: engine.state(.start, machine), &machine)
      guard self == .doFinal else {
        return try machine.output(engine.update(.progress, operation, with: input, &machine), arguments, 4)
      }
      guard
        algorithm.padding != .nothing || algorithm.kind == .aesCTR || !input.isEmpty
          || !engine.state(.progress, machine).isEmpty
      else { throw machine.raise(.illegalCryptoUse, "a cipher with no padding needs some input") }
      var output = try engine.finish(operation, with: input, &machine)
      if algorithm.kind == .rsa {
        output = try Self.runRSA(on: output, algorithm.padding, key, mode: engine[.mode], &machine)
      }
      return try machine.output(output, arguments, 4)
    }
  }

  /// Checks that the key suits the algorithm. For RSA the operation only gathers the block.
  private static func operation(
    _ algorithm: CipherAlgorithm, _ key: Key, mode: Int, iv: [UInt8], _ machine: inout Machine
  )
    throws(Interruption) -> any SteppedOperation
  {
    let chaining: BlockMode.Chaining
    switch algorithm.kind {
    case .aesCBC, .desCBC: chaining = .cbc
    case .aesECB, .desECB: chaining = .ecb
    case .aesCTR: chaining = .ctr
    case .rsa, .aesGCM, .aesCCM:
      _ = try key.rsa(&machine)
      return WholeMessage()
    }
    let cipher = try key.blockCipher(algorithm.kind == .desCBC || algorithm.kind == .desECB ? .des : .aes, &machine)
    return try machine.attempt(.illegalCryptoValue) { () throws(TesseraError) in
      try BlockMode(
        cipher, chaining, padding: algorithm.padding.block ?? .none, iv: iv, isEncrypting: mode == encryptMode)
    }
  }

  private static func runRSA(on input: [UInt8], _ padding: Padding, _ key: Key, mode: Int, _ machine: inout Machine)
    throws(Interruption) -> [UInt8]
  {
    let (rsa, isEncrypting) = (try key.rsa(&machine), mode == encryptMode)
    // PKCS #1 pads at random for the holder of the private key to read, and otherwise as for a signature.
    let version1: RSAKey.EncryptionPadding = key.isPublic == isEncrypting ? .pkcs1 : .pkcs1Fixed
    let scheme = padding.oaepHash.map { .oaep($0, label: []) } ?? (padding == .pkcs1 ? version1 : .none)
    try machine.spend(Effort.rsa(rsa))
    let seed = isEncrypting && padding != .nothing ? try machine.draw() : []
    return try machine.attempt(.illegalCryptoUse) { () throws(TesseraError) in
      try isEncrypting ? rsa.encrypt(input, padding: scheme, seed: seed) : rsa.decrypt(input, padding: scheme)
    }
  }
}
