import TesseraISO7816
import TesseraRuntime

/// The card manager, and every other security domain. This file takes a command out of its secure channel, and
/// ``DomainCommand`` carries it out.
package struct SecurityDomain: BuiltInApplet {
  private static let module: Module = Module(
    name: "security domain", aid: "A000000151535041", packageAID: "A0000001515350", flags: .multiSelectable,
    applet: SecurityDomain())

  /// The issuer's domain, which every card has, and which is selected after reset.
  package static let cardManager: Installation = {
    var installation: Installation = Installation(module: module, aid: "A000000151000000")
    // What GlobalPlatform 2.3.1, 6.6.2, gives it on a new card.
    installation.privileges = Privileges(rawValue: 0x9E_FE80)
    return installation
  }()

  /// A domain that can personalize and lock its own applications, but cannot install or delete any.
  package static func supplementary(_ aid: AID) -> Installation {
    var installation: Installation = Installation(module: module, aid: aid)
    installation.privileges = .securityDomain
    return installation
  }

  private static let maximumDataLength: TLV = TLV(0x9F65, [0xFF])
  private static let instructions: Set<Instruction> = [
    .initializeUpdate, .externalAuthenticate, .getData, .getStatus, .setStatus, .install, .load, .delete, .storeData,
    .putKey,
  ]

  package func install(_ installation: Installation, services: borrowing AppletServices) -> StatusWord {
    installation.isDomain ? .success : services.refusal(.wrongData, "a domain needs the Security Domain privilege")
  }

  package func respond(to command: AppletCommand, host: borrowing BuiltInHost) throws(StatusWord) -> ResponseAPDU {
    let header: CommandHeader = command.header
    guard host.rights.cardLifeCycle != .terminated || header.ins == .getData else { throw .functionNotSupported }
    if command.isSelecting { return host.services.selectResponse(details: [Self.maximumDataLength]) }
    guard Self.instructions.contains(header.ins) else { throw command.unknownInstruction }
    let classes: [UInt8] = [0x80, 0x84] + (header.ins == .getData ? [0x00, 0x04] : [])
    guard classes.contains(header.cla.unchained.base) else { throw .classNotSupported }

    let piece: CommandAPDU = command.apdu
    return try host.domain.withSession { session throws(StatusWord) in
      guard let whole = try join(piece, in: &session, limit: host.services.profile.maximumDataLength) else {
        return .success
      }
      if whole.ins == .initializeUpdate || whole.ins == .externalAuthenticate {
        return try session.authenticate(whole, services: host.services, domain: host.domain)
      }
      let clear: DomainCommand = DomainCommand(
        apdu: whole.replacing(data: try session.unwrap(whole, services: host.services)))
      let response: ResponseAPDU = try clear.run(&session, host)
      return try session.wrap(response, services: host.services)
    }
  }

  /// Some hosts protect a long command once, and then split it with the chaining bit. Nil means that more is to come.
  private func join(_ piece: CommandAPDU, in session: inout DomainSession, limit: Int) throws(StatusWord)
    -> CommandAPDU?
  {
    var whole: CommandAPDU = piece
    if let earlier = session.chain.take() {
      guard (earlier.ins, earlier.p1, earlier.p2) == (piece.ins, piece.p1, piece.p2) else {
        throw .lastCommandOfChainExpected
      }
      guard earlier.data.count + piece.data.count <= limit else { throw .wrongLength }
      whole = piece.replacing(data: earlier.data + piece.data)
    }
    guard ClassByte(piece.cla).isChained else { return whole }
    session.chain = whole
    return nil
  }
}

/// A command to a security domain, in the clear. The extensions beside this file have one instruction each.
struct DomainCommand {
  let apdu: CommandAPDU

  fileprivate func run(_ session: inout DomainSession, _ host: borrowing BuiltInHost) throws(StatusWord) -> ResponseAPDU
  {
    if apdu.ins != .getStatus { session.pages = nil }
    // Any other command ends a load.
    let loading = session.load.take()
    if apdu.ins == .getData { return try getData(host) }
    guard let channel = session.channel else {
      throw host.services.refusal(.securityStatusNotSatisfied, "open a secure channel first")
    }
    if apdu.ins == .getStatus { return try getStatus(&session, host) }
    if apdu.ins == .setStatus { return try setStatus(host) }
    guard host.rights.cardLifeCycle != .locked else {
      throw host.services.refusal(.conditionsNotSatisfied, "the card is locked")
    }
    switch apdu.ins {
    case .install: return try install(&session, host)
    case .delete: return try delete(host)
    case .storeData: return try session.storage.take(apdu, key: channel.dataEncryptionKey, host: host)
    case .putKey: return try putKey(protectedBy: channel.dataEncryptionKey, host)
    default: return try load(loading, &session, host)
    }
  }
}

/// What a domain has authority over.
extension BuiltInHost {
  var isCardManager: Bool { index == rights.registry.cardManager }

  /// The card manager governs every instance; another domain, itself and those that belong to it.
  func governs(_ other: InstanceIndex) -> Bool {
    isCardManager || other == index || rights.registry[other].installation.domain == services.aid
  }

  /// An instance that this domain does not govern is not found, just as one that does not exist.
  func governedInstance(_ bytes: [UInt8]) throws(StatusWord) -> InstanceIndex {
    guard let aid = try? AID(bytes: bytes) else { throw .wrongData }
    guard let index = rights.registry.index(of: aid), governs(index) else { throw .referencedDataNotFound }
    return index
  }

  func requireCardManager() throws(StatusWord) {
    guard isCardManager else { throw services.refusal(.conditionsNotSatisfied, "only the card manager may do that") }
  }
}
