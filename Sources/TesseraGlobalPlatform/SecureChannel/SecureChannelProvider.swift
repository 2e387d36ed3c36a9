import TesseraISO7816
import TesseraPlugins
import TesseraRuntime

/// Lends an applet its security domain's SCP03. The session is the channel's, so this has no state of its own.
struct SecureChannelProvider: ExtensionProvider {
  static let name: String = SecureChannelExtension.name
  private static let authenticatedBit: UInt8 = 0x80

  let isOfferedToAll: Bool = true

  func call(_ number: UInt32, input: [UInt8], host: inout AppletHost) throws(ServiceError) -> [UInt8] {
    guard let function = SecureChannelExtension.Function(rawValue: number) else { throw .unsupported }
    guard let channel = host.channel else { throw host.fail(.misuse, "the secure channel can be used only in process") }
    guard function != .authenticate || !host.isInTransaction else {
      throw host.fail(.misuse, "a secure channel cannot be opened inside a transaction")
    }
    do throws(StatusWord) {
      return try host.withSession(on: channel) { session, host throws(StatusWord) in
        try answer(function, input, &session, &host)
      }.bytes
    } catch {
      return ResponseAPDU(status: error).bytes
    }
  }

  func powerDown() {}

  private func answer(
    _ function: SecureChannelExtension.Function, _ input: [UInt8], _ session: inout DomainSession,
    _ host: inout AppletHost
  )
    throws(StatusWord) -> ResponseAPDU
  {
    switch function {
    case .level: return ResponseAPDU([session.channel.map { $0.level.rawValue | Self.authenticatedBit } ?? 0])
    case .wrap:
      return try session.wrap(host.attempt { _ throws(TesseraError) in try ResponseAPDU(bytes: input) }, host: &host)
    case .authenticate, .unwrap:
      let command: CommandAPDU = try host.attempt { _ throws(TesseraError) in try CommandAPDU(bytes: input) }
      if function == .authenticate { return try session.authenticate(command, host: &host) }
      let data: [UInt8] = try session.unwrap(command, host: &host)
      guard session.channel != nil else { throw .securityStatusNotSatisfied }
      return ResponseAPDU(data)
    }
  }
}
