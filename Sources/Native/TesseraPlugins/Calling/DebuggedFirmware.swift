internal import CTesseraLoader
import TesseraISO7816
import TesseraRuntime
import TesseraSupport

/// Runs a module whose globals are RAM in this process, where a debugger sees it across resets.
///
/// In place of a new worker, the library's variables go back to their first values. So it suits one instance on one card.
struct DebuggedFirmware: AppletWithHooks, @unchecked Sendable {
  /// The card keeps this as it would a worker, until it loses power.
  private final class Power: Worker {
    func measureHeap() -> Int { 0 }
  }

  static let isWanted: Bool = Invocation.variable("TESSERA_DEBUG_FIRMWARE") == "1"

  let applet: PluginApplet
  let savedGlobals: UnsafeRawPointer

  var hooks: [Hook] { applet.hooks }

  func install(_ installation: Installation, services: borrowing AppletServices) -> StatusWord {
    powered(services).install(installation, services: services)
  }

  func uninstall(services: borrowing AppletServices) { powered(services).uninstall(services: services) }

  func select(_ selection: Selection, services: borrowing AppletServices) -> StatusWord {
    powered(services).select(selection, services: services)
  }

  func deselect(_ selection: Selection, reason: DeselectReason, services: borrowing AppletServices) {
    powered(services).deselect(selection, reason: reason, services: services)
  }

  func process(_ command: AppletCommand, reply: inout ReplyBuffer, services: borrowing AppletServices) -> StatusWord {
    powered(services).process(command, reply: &reply, services: services)
  }

  func personalize(_ command: AppletCommand, reply: inout ReplyBuffer, services: borrowing AppletServices) -> StatusWord
  {
    powered(services).personalize(command, reply: &reply, services: services)
  }

  func upgrade(from dataVersion: UInt32, services: borrowing AppletServices) -> StatusWord {
    powered(services).upgrade(from: dataVersion, services: services)
  }

  func call(_ hook: Hook, packed arguments: [UInt8], value: inout ReplyBuffer, services: borrowing AppletServices)
    -> StatusWord
  {
    powered(services).call(hook, packed: arguments, value: &value, services: services)
  }

  private func powered(_ services: borrowing AppletServices) -> PluginApplet {
    if services[worker: .ram(services.aid)] == nil {
      tessera_restore_globals(savedGlobals)
      services[worker: .ram(services.aid)] = Power()
    }
    return applet
  }
}
