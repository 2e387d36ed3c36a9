import TesseraISO7816
import TesseraJavaCard
import TesseraRuntime

/// The SCP03 of the running instance's domain. A refusal is an `ISOException`.
///
/// While a domain passes on STORE DATA, the session is that domain's own.
struct SecureChannel: APIClass, Receiver {
  static let name: String = "org.globalplatform.SecureChannel"
  static let object: Reference = 448
  /// CLA, INS, P1 and P2.
  private static let headerSize: Int = 4

  static var classes: [NativeClass] {
    [NativeClass("tessera.SecureChannel", methods, permanentObjects: object..<object + 1)]
  }

  static let methods: [Native] = [
    // It receives the command's data itself, and leaves the answer in its place.
    Native("processSecurity") { (this: SecureChannel, apdu: Ref<APDU>) throws(Interruption) -> Short in
      try this.requireCommand(for: "processSecurity")
      let apdu = try APDU(reference: apdu.reference, jcre: this.jcre)
      let answer = try this.ask(.authenticate, Array(apdu.exchange.command))
      if apdu.state == .initial { _ = try apdu.receive(at: apdu.exchange.dataOffset) }
      try this.jcre.write(answer.span, to: apdu.bufferRange(headerSize + 1, answer.count))
      return answer.count
    },
    Native("wrap") {
      (this: SecureChannel, baBuffer: ByteArray, sOffset: Short, sLength: Short) throws(Interruption) -> Short in
      try this.requireCommand(for: "wrap")
      return try baBuffer.write(this.ask(.wrap, baBuffer.bytes(sOffset, sLength)), at: sOffset)
    },
    Native("unwrap") {
      (this: SecureChannel, baBuffer: ByteArray, sOffset: Short, sLength: Short) throws(Interruption) -> Short in
      try this.requireCommand(for: "unwrap")
      return try baBuffer.write(this.unwrap(baBuffer.bytes(sOffset, sLength)), at: sOffset)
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
      this.jcre.channel == nil ? 0 : try Byte(bits: this.ask(.level, []).first ?? 0)
    },
    Native("resetSecurity") { (this: SecureChannel) throws(Interruption) in
      if this.jcre.channel != nil { _ = try this.ask(.close, []) }
    },
  ]

  let reference: Reference
  let jcre: JCRE

  private func requireCommand(for method: String) throws(Interruption) {
    guard jcre.exchange == nil else { return }
    throw jcre.raise(.conditionsNotSatisfied, "\(method) can be used only while the applet's process runs")
  }

  /// The same command, with its data in the clear and its length to match.
  private func unwrap(_ command: [UInt8]) throws(Interruption) -> [UInt8] {
    let data = try ask(.admit, command)
    guard let header = CommandHeader(parsing: command.span), header.nc != data.count else { return command }
    let length = header.isExtended ? [0] + UInt16(data.count).bigEndianBytes : [UInt8(clamping: data.count)]
    return command.prefix(Self.headerSize) + length + data
  }

  /// The data of the domain's answer.
  private func ask(_ function: SecureChannelExtension.Function, _ input: [UInt8]) throws(Interruption) -> [UInt8] {
    try jcre.spend(10 * Effort.symmetric(input.count))
    guard let channel = jcre.channel else {
      throw jcre.raise(.securityStatusNotSatisfied, "there is no secure channel during an install or a deletion")
    }
    let own = jcre.services.services(of: jcre.runningInstance, on: channel)
    guard let output = try? own.callExtension(SecureChannelExtension.name, function: function.rawValue, input: input),
      let response = try? ResponseAPDU(bytes: output)
    else { throw jcre.raise(.conditionsNotSatisfied, "the secure channel cannot be used now") }
    // What `wrap` gives back ends in the applet's own status word, which may be an error.
    guard
      response.status == .success || (function == .wrap && response.status.rawValue.bigEndianBytes == input.suffix(2))
    else { throw jcre.raise(response.status, "the secure channel refuses it") }
    return response.data
  }
}
