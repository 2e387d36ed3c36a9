import TesseraCrypto
import TesseraISO7816
import TesseraJavaCard
import TesseraRuntime

/// The secure channel of the running instance's domain. A refusal is an `ISOException`.
///
/// While a domain passes on STORE DATA, the session is that domain's own.
struct SecureChannel: APIClass, Receiver {
  static let name: String = "org.globalplatform.SecureChannel"
  static let object: Reference = 448
  /// `ISO7816.OFFSET_CDATA`.
  private static let answerOffset: Int = 5

  static var classes: [NativeClass] {
    [NativeClass("tessera.SecureChannel", methods + extendedMethods, permanentObjects: object..<object + 1)]
  }

  static let methods: [Native] = [
    // It receives the command's data itself, and leaves the answer in its place.
    Native("processSecurity") { (this: SecureChannel, apdu: Ref<APDU>) throws(Interruption) -> Short in
      _ = try this.jcre.object(apdu.reference)
      guard this.jcre.exchange != nil else {
        throw this.jcre.raise(
          .conditionsNotSatisfied, "processSecurity can be used only while the applet's process runs")
      }
      let apdu = try APDU(reference: apdu.reference, jcre: this.jcre)
      let answer = try this.ask(.authenticate, Array(apdu.exchange.command))
      if apdu.state == .initial { _ = try apdu.receive(at: apdu.exchange.dataOffset) }
      try this.jcre.write(answer.span, to: apdu.bufferRange(answerOffset, answer.count))
      return answer.count
    },
    Native("wrap") {
      (this: SecureChannel, baBuffer: ByteArray, sOffset: Short, sLength: Short) throws(Interruption) -> Short in
      let response: [UInt8] = try baBuffer.bytes(sOffset, sLength)
      guard sLength >= 2 else { throw this.jcre.raise(.wrongLength, "a response to wrap ends in its status word") }
      let data: [UInt8] = response.dropLast(2)
      return try replace(data, in: baBuffer, at: sOffset, with: this.ask(.wrap, response, withNoChannel: data))
    },
    Native("unwrap") {
      (this: SecureChannel, baBuffer: ByteArray, sOffset: Short, sLength: Short) throws(Interruption) -> Short in
      let command: [UInt8] = try baBuffer.bytes(sOffset, sLength)
      return try replace(command, in: baBuffer, at: sOffset, with: this.ask(.admit, command, withNoChannel: command))
    },
    Native("encryptData") {
      (this: SecureChannel, baBuffer: ByteArray, sOffset: Short, sLength: Short) throws(Interruption) -> Short in
      try baBuffer.write(this.ask(.encrypt, baBuffer.bytes(sOffset, sLength)), at: sOffset)
    },
    Native("decryptData") {
      (this: SecureChannel, baBuffer: ByteArray, sOffset: Short, sLength: Short) throws(Interruption) -> Short in
      try baBuffer.write(this.ask(.decrypt, baBuffer.bytes(sOffset, sLength)), at: sOffset)
    },
    Native("getSecurityLevel") { (this: SecureChannel) throws(Interruption) -> Byte in
      try Byte(bits: this.ask(.level, [], withNoChannel: []).first ?? 0)
    },
    Native("resetSecurity") { (this: SecureChannel) throws(Interruption) in
      _ = try this.ask(.close, [], withNoChannel: [])
    },
  ]

  /// Those of `SecureChannelx`, which its object implements too.
  private static let extendedMethods: [Native] = [
    Native("setSecurityLevel") { (this: SecureChannel, bSecurityLevel: Byte) throws(Interruption) in
      _ = try this.ask(.setLevel, [bSecurityLevel.bits])
    }
  ]

  let reference: Reference
  let jcre: JCRE

  /// Returns the new length. What needs no protection stays as it is, with no write.
  private static func replace(_ old: [UInt8], in array: ByteArray, at offset: Short, with new: [UInt8])
    throws(Interruption) -> Short
  {
    new == old ? new.count : try array.write(new, at: offset)
  }

  /// The data of the domain's answer.
  ///
  /// - Parameter answer: What it is during an install or a deletion, when there can be no session. Nil for a refusal.
  private func ask(
    _ function: SecureChannelExtension.Function, _ input: [UInt8], withNoChannel answer: [UInt8]? = nil
  ) throws(Interruption) -> [UInt8] {
    try jcre.spend(10 * Effort.symmetric(input.count))
    guard let channel = jcre.channel else {
      if let answer { return answer }
      throw jcre.raise(.conditionsNotSatisfied, "there is no secure channel during an install or a deletion")
    }
    let own = jcre.services.services(of: jcre.runningInstance, on: channel)
    guard let output = try? own.callExtension(SecureChannelExtension.name, function: function.rawValue, input: input),
      let response = try? ResponseAPDU(bytes: output)
    else { throw jcre.raise(.conditionsNotSatisfied, "the secure channel cannot be used now") }
    guard response.status == .success else { throw jcre.raise(response.status, "the secure channel refuses it") }
    return response.data
  }
}
