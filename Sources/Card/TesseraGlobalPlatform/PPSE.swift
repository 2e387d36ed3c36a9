import TesseraISO7816
import TesseraRuntime

/// The directory that a payment terminal selects first. It lists the payment instances that are activated and that the
/// terminal could select, as they are at each SELECT.
package struct PPSE: BuiltInApplet {
  /// "2PAY.SYS.DDF01".
  package static let aid: AID = "325041592E5359532E4444463031"

  package static let installation: Installation = Installation(
    module: Module(name: "PPSE", aid: aid, packageAID: "325041592E", flags: .multiSelectable, applet: PPSE()))

  package func respond(to command: AppletCommand, host: borrowing BuiltInHost) throws(StatusWord) -> ResponseAPDU {
    guard command.isSelecting else { throw command.unknownInstruction }
    let interface = command.channel.interface
    let entries: [TLV] = host.rights.registry.entries.enumerated().compactMap { index, entry in
      guard let details = entry.installation.directoryEntry, entry.isActivated,
        host.rights.isSelectable(index, on: interface)
      else { return nil }
      return TLV(.applicationTemplate, children: [TLV(.aid, entry.aid.bytes)] + details)
    }
    guard !entries.isEmpty else { throw .notFound }
    return host.services.selectResponse(details: [TLV(.fciDiscretionary, children: entries)])
  }
}
