import TesseraCrypto
import TesseraISO7816

/// What `javacard.security.SignatureMessageRecovery` adds to a signature of ISO 9796-2.
enum RecoveryMethod: String, NativeMethod {
  case sign = "sign([BSS[BS[SS)S"
  case verify = "verify([BSS)Z"
  case beginVerify

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    let engine = try Engine(arguments.this, &machine)
    let signer = try SignatureMethod.signer(of: engine, signs: self == .beginVerify ? nil : self == .sign, &machine)
    guard let (key, hash) = signer.recovery else { throw machine.halt(HeapError.damaged.reason) }
    let input = try machine.message(arguments, 1)
    try machine.spend(Effort.rsa(key))
    switch self {
    case .sign:
      let message = try engine.finish(signer.accumulator, with: input, &machine)
      let (signature, recoverable) = try machine.attempt(.illegalCryptoUse) { () throws(TesseraError) in
        try key.signWithRecovery(message, hash: hash)
      }
      let counts = try machine.array(arguments.reference(6), of: .shorts, at: arguments[7])
      try machine.store(recoverable, width: 2, at: 2 * arguments[7], of: counts)
      return try machine.output(signature, arguments, 4)
    case .beginVerify:
      guard engine[.mode] != Signer.signMode, let start = key.recover(from: input, hash: hash) else {
        throw machine.raise(.illegalCryptoUse, "that is no signature with a message in it for this key to verify")
      }
      try engine.setState(.progress, to: start, &machine)
      try engine.setState(.result, to: input, &machine)
      return try machine.output(start, arguments, 1)
    case .verify:
      let signature = engine.state(.result, machine)
      guard !signature.isEmpty else { throw machine.raise(.illegalCryptoUse, "beginVerify must come first") }
      return try signer.verify(signature, of: engine.finish(signer.accumulator, with: input, &machine), &machine).cell
    }
  }
}
