import TesseraCrypto
import TesseraISO7816
import TesseraRuntime

/// Lends an applet its security domain's SCP03. The session is the channel's, so this has no state of its own.
struct SecureChannelProvider: ExtensionProvider {
  private static let authenticatedBit: UInt8 = 0x80

  let isOfferedToAll: Bool = true

  func call(_ number: UInt32, input: [UInt8], services: borrowing AppletServices, domain: borrowing DomainAccess)
    throws(ServiceError) -> [UInt8]
  {
    guard let function = SecureChannelExtension.Function(rawValue: number) else { throw .unsupported }
    guard services.channel != nil else {
      throw services.fail(.misuse, "the secure channel can be used only in process")
    }
    guard function != .authenticate || !services.isInTransaction else {
      throw services.fail(.misuse, "a secure channel cannot be opened inside a transaction")
    }
    do throws(StatusWord) {
      return try domain.withSession { session throws(StatusWord) in
        try answer(function, input, &session, services, domain)
      }.bytes
    } catch {
      return ResponseAPDU(status: error).bytes
    }
  }

  func powerDown() {}

  private func answer(
    _ function: SecureChannelExtension.Function, _ input: [UInt8], _ session: inout DomainSession,
    _ services: borrowing AppletServices, _ domain: borrowing DomainAccess
  )
    throws(StatusWord) -> ResponseAPDU
  {
    switch function {
    case .level: return ResponseAPDU([session.channel.map { $0.level.rawValue | Self.authenticatedBit } ?? 0])
    case .wrap: return try session.wrap(services.attempt(ResponseAPDU(bytes: input)), services: services)
    case .close:
      session = DomainSession()
      return .success
    case .encrypt, .decrypt:
      guard let key = session.channel?.dataEncryptionKey else {
        throw services.refusal(.securityStatusNotSatisfied, "open a secure channel first")
      }
      guard input.count.isMultiple(of: key.blockSize) else {
        throw services.refusal(.wrongLength, "the data encryption key takes whole blocks of \(key.blockSize) bytes")
      }
      let iv = key.zeroBlock
      return try ResponseAPDU(
        services.attempt(function == .encrypt ? key.encrypt(input, iv: iv) : key.decrypt(input, iv: iv)))
    case .authenticate, .unwrap, .admit:
      let command = try services.attempt(CommandAPDU(bytes: input))
      if function == .authenticate { return try session.authenticate(command, services: services, domain: domain) }
      let data: [UInt8] = try session.unwrap(command, services: services)
      guard session.channel != nil || function == .admit else { throw .securityStatusNotSatisfied }
      return ResponseAPDU(data)
    }
  }
}
