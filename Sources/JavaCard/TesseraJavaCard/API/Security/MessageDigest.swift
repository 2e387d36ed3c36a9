import TesseraCrypto
import TesseraISO7816
import TesseraRuntime

/// `javacard.security.MessageDigest` and `InitializedMessageDigest`, with their `OneShot` classes.
enum DigestMethod: String, NativeMethod {
  enum Factory: String, NativeMethod {
    case getInstance, getInitializedMessageDigestInstance

    func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
      _ = try DigestMethod.function(arguments[0], isInitialized: self != .getInstance, &machine)
      return try Engine.make(self == .getInstance ? .digest : .initializedDigest, [arguments[0]], &machine)
    }
  }

  /// By the values of the `ALG` constants.
  static let functions: [Int: HashFunction] = [
    1: .sha1, 2: .md5, 3: .ripemd160, 4: .sha256, 5: .sha384, 6: .sha512, 7: .sha224,
    8: .sha3x224, 9: .sha3x256, 10: .sha3x384, 11: .sha3x512,
  ]

  case open, close
  case getAlgorithm, getLength, reset, update, doFinal, setInitialDigest

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    switch self {
    case .open:
      let isInitialized = machine.runningNative?.apiClass == .initializedOneShot
      _ = try Self.function(arguments[0], isInitialized: isInitialized, &machine)
      return try Engine.open([arguments[0]], &machine)
    case .close:
      try Engine.close(arguments.this, &machine)
      return 0
    default: return try call(arguments, Engine(arguments.this, &machine), &machine)
    }
  }

  private func call(_ arguments: Arguments, _ engine: Engine, _ machine: inout Machine) throws(Interruption) -> Int {
    let function = try Self.function(engine.algorithm, &machine)
    switch self {
    case .getAlgorithm: return engine.algorithm
    case .getLength: return function.digestSize
    case .update: _ = try engine.update(.progress, function, with: machine.message(arguments, 1), &machine)
    case .doFinal:
      let digest = try engine.finish(function, with: machine.message(arguments, 1), &machine)
      return try machine.output(digest, arguments, 4)
    case .setInitialDigest: try Self.resume(function, arguments, engine, &machine)
    case .reset, .open, .close: engine.reset(machine)
    }
    return 0
  }

  /// What `setInitialDigest` does, here and in `Signature`.
  static func resume(_ function: HashFunction, _ arguments: Arguments, _ engine: Engine, _ machine: inout Machine)
    throws(Interruption)
  {
    let (chain, length) = try (machine.bytes(arguments, 1), machine.bytes(arguments, 4).drop { $0 == 0 })
    guard arguments[6] > 0, let count = UInt64(bigEndianBytes: length),
      let state = function.state(chain: chain, after: count)
    else { throw machine.raise(.illegalCryptoValue, "that is no intermediate state after a whole number of blocks") }
    try engine.setState(.progress, to: state, &machine)
  }

  private static func function(_ algorithm: Int, isInitialized: Bool = false, _ machine: inout Machine)
    throws(Interruption) -> HashFunction
  {
    guard let function = functions[algorithm], function.isResumable || !isInitialized else {
      throw machine.noSuchAlgorithm(algorithm)
    }
    try machine.require([ChipAlgorithm(function)])
    return function
  }
}
