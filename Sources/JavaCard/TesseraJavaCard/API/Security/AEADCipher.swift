import TesseraCrypto
import TesseraISO7816

/// What `javacardx.crypto.AEADCipher` does differently from other ciphers, for GCM and CCM.
///
/// After `doFinal` or a reset, GCM has a nonce of twelve zeros, and CCM needs a new `init`.
enum AEADMethod: String, NativeMethod {
  /// What CCM's `init` states in advance.
  private struct Lengths {
    let associatedData: Int
    let message: Int
    let tag: Int

    var bytes: [UInt8] { [associatedData, message, tag].flatMap { UInt16(clamping: $0).bigEndianBytes } }
  }

  private static let zeroNonce: [UInt8] = [UInt8](repeating: 0, count: 12)
  private static let fullTagLength: Int = 16

  case getAlgorithm, getCipherAlgorithm, getPaddingAlgorithm
  case start = "init(Ljavacard/security/Key;B)V"
  case startWithNonce = "init(Ljavacard/security/Key;B[BSS)V"
  case startWithLengths = "init(Ljavacard/security/Key;B[BSSSSS)V"
  case updateAAD, update, doFinal, retrieveTag, verifyTag

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    if let common = CipherMethod(rawValue: rawValue),
      [.getAlgorithm, .getCipherAlgorithm, .getPaddingAlgorithm].contains(self)
    {
      return try common.call(arguments, on: &machine)
    }
    let engine = try Engine(arguments.this, &machine)
    let mode: AuthenticatedCipher.Mode = engine.algorithm == CipherAlgorithm.Kind.aesGCM.rawValue ? .gcm : .ccm
    switch self {
    case .start, .startWithNonce, .startWithLengths:
      try begin(mode, arguments, engine, &machine)
      return 0
    case .updateAAD, .update, .doFinal: return try process(mode, arguments, engine, &machine)
    default: return try useTag(mode, arguments, engine, &machine)
    }
  }

  private func begin(
    _ mode: AuthenticatedCipher.Mode, _ arguments: Arguments, _ engine: Engine, _ machine: inout Machine
  )
    throws(Interruption)
  {
    guard (mode == .ccm) == (self == .startWithLengths) else {
      throw machine.raise(.invalidInit, "CCM needs the init that states the lengths, and GCM one of the others")
    }
    let (direction, key) = try (
      CipherMethod.mode(arguments, &machine), Key(initialized: arguments.reference(1), &machine)
    )
    let nonce = self == .start ? Self.zeroNonce : try machine.bytes(arguments, 3)
    let lengths = mode == .ccm ? Lengths(associatedData: arguments[6], message: arguments[7], tag: arguments[8]) : nil
    if let lengths, min(lengths.associatedData, lengths.message) < 0 {
      throw machine.raise(.illegalCryptoValue, "a length is negative")
    }
    let secret = try key.secret(.aes, &machine)
    _ = try machine.attempt(.illegalCryptoValue) { () throws(TesseraError) in
      try AuthenticatedCipher(
        mode, key: secret, nonce: nonce, associatedData: [], tagLength: lengths?.tag ?? Self.fullTagLength,
        isEncrypting: true)
    }
    try engine.start(with: key, mode: direction, &machine)
    try engine.setState(.start, to: nonce, &machine)
    try engine.setState(.lengths, to: lengths?.bytes ?? [], &machine)
  }

  private func process(
    _ mode: AuthenticatedCipher.Mode, _ arguments: Arguments, _ engine: Engine, _ machine: inout Machine
  )
    throws(Interruption) -> Int
  {
    let (secret, input) = try (engine.key(&machine).secret(.aes, &machine), machine.message(arguments, 1))
    let (header, done) = (engine.state(.associatedData, machine), engine.state(.progress, machine).count)
    let lengths = mode == .ccm ? try Self.lengths(engine, &machine) : nil
    try engine.setState(.result, to: [], &machine)
    if self == .updateAAD {
      guard done == 0 else {
        throw machine.raise(.illegalCryptoUse, "the associated data must come before the message")
      }
      if let lengths, header.count + input.count > lengths.associatedData {
        throw machine.raise(.illegalCryptoValue, "init stated \(lengths.associatedData) bytes of associated data")
      }
      return try engine.update(.associatedData, WholeMessage(), with: input, &machine).count
    }
    if let lengths {
      let total = done + input.count
      guard header.count == lengths.associatedData,
        self == .update ? total <= lengths.message : total == lengths.message
      else {
        throw machine.raise(
          .illegalCryptoUse,
          "init stated \(lengths.associatedData) bytes of associated data and \(lengths.message) of message, not \(header.count) and \(total)"
        )
      }
    }

    let nonce = engine.state(.start, machine)
    let cipher = try machine.attempt(.illegalCryptoValue) { () throws(TesseraError) in
      try AuthenticatedCipher(
        mode, key: secret, nonce: nonce.isEmpty ? Self.zeroNonce : nonce, associatedData: header,
        tagLength: lengths?.tag ?? Self.fullTagLength, isEncrypting: engine[.mode] == CipherMethod.encryptMode)
    }
    guard self == .doFinal else {
      return try machine.output(engine.update(.progress, cipher, with: input, &machine), arguments, 4)
    }
    let progress = engine.state(.progress, machine)
    try machine.spend(Effort.symmetric(header.count + done + input.count))
    let (output, tag) = try machine.attempt(.illegalCryptoUse) { () throws(TesseraError) in
      try cipher.finishWithoutTag(progress, with: input)
    }
    engine.reset(machine)
    try engine.setState(.result, to: tag, &machine)
    return try machine.output(output, arguments, 4)
  }

  /// GCM's tag may be cut to any of its lengths. CCM's has the length that `init` stated.
  private func useTag(
    _ mode: AuthenticatedCipher.Mode, _ arguments: Arguments, _ engine: Engine, _ machine: inout Machine
  )
    throws(Interruption) -> Int
  {
    let tag = engine.state(.result, machine)
    guard !tag.isEmpty, (engine[.mode] == CipherMethod.encryptMode) == (self == .retrieveTag) else {
      throw machine.raise(
        .illegalCryptoUse, "it must follow the doFinal of \(self == .retrieveTag ? "an encryption" : "a decryption")")
    }
    let length = arguments[self == .retrieveTag ? 3 : 4]
    guard mode == .gcm ? mode.tagLengths.contains(length) : length == tag.count else {
      throw machine.raise(.illegalCryptoValue, "the tag cannot have \(length) bytes")
    }
    guard self == .verifyTag else { return try machine.output(Array(tag.prefix(length)), arguments, 1) }
    let received = try machine.bytes(arguments, 1)
    return constantTimeEqual(received, Array(tag.prefix(max(length, received.count)))).cell
  }

  private static func lengths(_ engine: Engine, _ machine: inout Machine) throws(Interruption) -> Lengths {
    var reader = ByteReader(engine.state(.lengths, machine))
    guard let numbers = try? (0..<3).map({ _ in Int(try reader.integer(UInt16.self)) }) else {
      throw machine.raise(.invalidInit, "CCM needs a new init for each message")
    }
    return Lengths(associatedData: numbers[0], message: numbers[1], tag: numbers[2])
  }
}
