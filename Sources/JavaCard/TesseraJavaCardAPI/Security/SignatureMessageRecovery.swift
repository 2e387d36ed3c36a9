import TesseraCrypto
import TesseraISO7816
import TesseraJavaCard

/// What this interface adds to a signature of ISO 9796-2.
enum SignatureMessageRecovery: APIClass {
  static let name: String = "javacard.security.SignatureMessageRecovery"
  static let instances: NativeClass = NativeClass("tessera.RecoverySignature", methods)

  static var classes: [NativeClass] { [instances] }

  static let methods: [Native] = [
    Native("sign") {
      (
        this: Signature, inBuff: ByteArray, inOffset: Short, inLength: Short, sigBuff: ByteArray, sigOffset: Short,
        recMsgLen: JavaArray<Short>, recMsgLenOffset: Short
      ) throws(Interruption) -> Short in
      let (signer, input) = try (this.signer(signs: true), inBuff.message(inOffset, inLength))
      let (key, hash) = try signer.recovery()
      let message = try this.engine.finish(signer.accumulator, with: input)
      let (signature, recoverable) = try this.jcre.attempt(.illegalCryptoUse) {
        try key.signWithRecovery(message, hash: hash)
      }
      let counts = try this.jcre.array(recMsgLen.reference, of: .shorts, at: recMsgLenOffset)
      try this.jcre.store(recoverable, in: counts[2 * recMsgLenOffset..<2 * recMsgLenOffset + 2])
      return try sigBuff.write(signature, at: sigOffset)
    },
    Native("beginVerify") {
      (this: Signature, sigAndRecDataBuff: ByteArray, buffOffset: Short, sigLength: Short) throws(Interruption) -> Short
      in
      let (signer, signature) = try (this.signer(), sigAndRecDataBuff.message(buffOffset, sigLength))
      let (key, hash) = try signer.recovery()
      guard this.engine[.mode] != Signer.signMode, let start = key.recover(from: signature, hash: hash) else {
        throw this.jcre.raise(.illegalCryptoUse, "that is no signature with a message in it for this key to verify")
      }
      try this.engine.setState(.progress, to: start)
      try this.engine.setState(.result, to: signature)
      return try sigAndRecDataBuff.write(start, at: buffOffset)
    },
    Native("verify") {
      (this: Signature, inBuff: ByteArray, inOffset: Short, inLength: Short) throws(Interruption) -> Bool in
      let (signer, input) = try (this.signer(signs: false), inBuff.message(inOffset, inLength))
      _ = try signer.recovery()
      let signature = this.engine.state(.result)
      guard !signature.isEmpty else { throw this.jcre.raise(.illegalCryptoUse, "beginVerify must come first") }
      return try signer.verify(signature, of: this.engine.finish(signer.accumulator, with: input))
    },
  ]
}
