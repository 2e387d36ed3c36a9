import TesseraISO7816
import TesseraRuntime

/// `org.globalplatform.SecureChannel`: the SCP03 of the running instance's domain. A refusal is an `ISOException`.
///
/// While a domain passes on STORE DATA, the session is that domain's own.
enum SecureChannelMethod: String, NativeMethod {
  /// CLA, INS, P1 and P2.
  private static let headerSize: Int = 4

  case processSecurity, unwrap, wrap, encryptData, decryptData, getSecurityLevel, resetSecurity

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    switch self {
    case .getSecurityLevel:
      return machine.activity.channel == nil ? 0 : try ask(.level, [], &machine).first?.cell ?? 0
    case .resetSecurity: return machine.activity.channel == nil ? 0 : try ask(.close, [], &machine).count
    case .encryptData, .decryptData:
      let result = try ask(self == .encryptData ? .encrypt : .decrypt, machine.bytes(arguments, 1), &machine)
      return try machine.output(result, arguments, 1)
    case .processSecurity, .unwrap, .wrap:
      guard let exchange = machine.exchange else {
        throw machine.raise(.conditionsNotSatisfied, "\(rawValue) can be used only while the applet's process runs")
      }
      if self == .processSecurity { return try authenticate(&exchange.pointee, &machine) }
      let input = try machine.bytes(arguments, 1)
      return try machine.output(self == .wrap ? ask(.wrap, input, &machine) : unwrap(input, &machine), arguments, 1)
    }
  }

  /// It receives the command's data itself, and leaves the answer in its place.
  private func authenticate(_ exchange: inout Exchange, _ machine: inout Machine) throws(Interruption) -> Int {
    let answer = try ask(.authenticate, Array(exchange.command), &machine)
    if exchange.state == .initial { _ = try machine.receive(at: exchange.dataOffset, &exchange) }
    try machine.write(answer.span, to: machine.bufferRange(from: Self.headerSize + 1, count: answer.count, exchange))
    return answer.count
  }

  /// The same command, with its data in the clear and its length to match.
  private func unwrap(_ command: [UInt8], _ machine: inout Machine) throws(Interruption) -> [UInt8] {
    let data = try ask(.admit, command, &machine)
    guard let header = CommandHeader(parsing: command.span), header.nc != data.count else { return command }
    let length = header.isExtended ? [0] + UInt16(data.count).bigEndianBytes : [UInt8(clamping: data.count)]
    return command.prefix(Self.headerSize) + length + data
  }

  /// The data of the domain's answer.
  private func ask(_ function: SecureChannelExtension.Function, _ input: [UInt8], _ machine: inout Machine)
    throws(Interruption) -> [UInt8]
  {
    try machine.spend(10 * Effort.symmetric(input.count))
    guard let channel = machine.activity.channel else {
      throw machine.raise(.securityStatusNotSatisfied, "there is no secure channel during an install or a deletion")
    }
    let own = machine.heap.services.services(of: machine.runningInstance, on: channel)
    guard let output = try? own.callExtension(SecureChannelExtension.name, function: function.rawValue, input: input),
      let response = try? ResponseAPDU(bytes: output)
    else { throw machine.raise(.conditionsNotSatisfied, "the secure channel cannot be used now") }
    // What `wrap` gives back ends in the applet's own status word, which may be an error.
    guard
      response.status == .success || (function == .wrap && response.status.rawValue.bigEndianBytes == input.suffix(2))
    else { throw machine.raise(response.status, "the secure channel refuses it") }
    return response.data
  }
}
