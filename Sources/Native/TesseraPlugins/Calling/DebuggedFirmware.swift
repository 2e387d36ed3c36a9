internal import CTesseraLoader
import TesseraRuntime
import TesseraSupport

/// Lets a module whose globals are RAM run in this process, where a debugger sees it across resets.
///
/// In place of a new worker, the library's variables go back to their first values. So it suits one instance on one card.
struct DebuggedFirmware {
  /// The card keeps this as it would a worker, until it loses power.
  private final class Power: Worker {
    func measureHeap() -> Int { 0 }
  }

  static let isWanted: Bool = Invocation.variable("TESSERA_DEBUG_FIRMWARE") == "1"

  let savedGlobals: UnsafeRawPointer

  /// Called before each callback.
  @inline(never) func powerUp(_ services: borrowing AppletServices) {
    guard services[worker: .ram(services.aid)] == nil else { return }
    tessera_restore_globals(savedGlobals)
    services[worker: .ram(services.aid)] = Power()
  }
}
