import TesseraISO7816
import TesseraRuntime

/// The issuer's security domain, which every card has, and which is selected after reset.
package struct CardManager: BuiltInApplet {
  package static let aid: AID = "A000000151000000"

  package static let installation: Installation = {
    let module: Module = Module(
      name: "card manager", aid: "A000000151535041", packageAID: "A0000001515350", flags: .multiSelectable,
      applet: CardManager())
    var installation: Installation = Installation(module: module, aid: aid)
    installation.privileges = issuerPrivileges
    return installation
  }()

  /// A further security domain, such as each credential of a phone has.
  package static func supplementaryDomain(_ aid: AID) -> Installation {
    var domain: Installation = Installation(module: installation.module, aid: aid)
    domain.privileges = .securityDomain
    return domain
  }

  /// How many secure channels a domain has opened. It has no secure channel protocol, so that is none.
  package static func sequenceCounter(of domain: AID, in card: CardState) -> Int { 0 }

  /// What GlobalPlatform 2.3.1, 6.6.2, gives a new card's issuer security domain.
  private static let issuerPrivileges: Privileges = Privileges(rawValue: 0x9E_FE80)
  private static let maximumDataLength: TLV = TLV(0x9F65, [0xFF])

  package func respond(to command: AppletCommand, host: inout AppletHost) throws(StatusWord) -> ResponseAPDU {
    guard host.card.lifeCycle != .terminated else { throw .functionNotSupported }
    guard command.isSelecting else { throw command.header.ins == .select ? .notFound : .instructionNotSupported }
    return ResponseAPDU(
      TLV(.fci, children: [TLV(.dfName, host.aid.bytes), TLV(.fciProprietary, children: [Self.maximumDataLength])]))
  }
}
