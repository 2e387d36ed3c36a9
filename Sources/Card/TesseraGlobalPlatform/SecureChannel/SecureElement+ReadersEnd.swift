import TesseraISO7816
import TesseraRuntime

/// The reader's end of a secure channel, made from the card's own session. So it needs no keys and keeps no state,
/// and it is right after any snapshot.
extension SecureElement {
  /// Adds the protection of the open secure channel to a command whose class asks for it, and takes that off the reply.
  ///
  /// An EXTERNAL AUTHENTICATE with no data gets the host's cryptogram. Every other command goes as it is.
  package func transmit(securing bytes: [UInt8], over interface: CardInterface) throws(TesseraError) -> ResponseAPDU {
    guard let (command, security) = security(for: bytes, over: interface) else {
      return try transmit(bytes, over: interface)
    }
    switch security {
    case .initialized(var channel, _, _) where command.ins == .externalAuthenticate && command.data.isEmpty:
      return try transmit(channel.wrap(command.replacing(data: channel.hostCryptogram)).bytes, over: interface)
    case .open(var channel, _):
      guard let wrapped = try? channel.wrap(command) else { return try transmit(bytes, over: interface) }
      let response = try transmit(wrapped.bytes, over: interface)
      return (try? channel.unwrap(response)) ?? response
    default: return try transmit(bytes, over: interface)
    }
  }

  /// What to give ``transmit(securing:over:)`` now, in place of these bytes. Nil if nothing would mean the same,
  /// as for a command whose MAC is wrong.
  package func commandInTheClear(_ bytes: [UInt8], over interface: CardInterface) -> [UInt8]? {
    guard let (command, security) = security(for: bytes, over: interface) else { return bytes }
    switch security {
    case .initialized(var channel, _, _) where command.ins == .externalAuthenticate:
      let isRight = (try? channel.wrap(command.replacing(data: channel.hostCryptogram)))?.bytes == bytes
      return isRight ? command.replacing(data: []).bytes : (command.data.isEmpty ? nil : bytes)
    case .open(var receiver, _):
      return (try? receiver.unwrap(command)).map { command.replacing(data: $0).bytes }
    default: return bytes
    }
  }

  /// Whether a reader has authenticated itself to a security domain on that channel.
  package func hasSecureChannel(on channel: Channel) -> Bool {
    read { ($0.channels.sessions[channel] as? DomainSession)?.channel != nil }
  }

  /// Nil unless the command's class asks for secure messaging, and its channel has a session.
  private func security(for bytes: [UInt8], over interface: CardInterface) -> (CommandAPDU, DomainSession.Security)? {
    read { card in
      guard !card.channels.sessions.isEmpty, let parsed = try? CommandAPDU(bytes: bytes) else { return nil }
      let command = parsed.read(like: card.profile.channelEncoding.read(parsed.cla))
      let channel = Channel(Int(command.classByte.channel), on: interface)
      guard command.classByte.hasSecureMessaging, let session = card.channels.sessions[channel] as? DomainSession
      else { return nil }
      return (command, session.security)
    }
  }
}
