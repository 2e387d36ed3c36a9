import Tessera
import TesseraSupport

/// A card that C holds: in its reader, with its trace, and with the way in which it loads plugins.
final class HeldCard: HeldByC {
  static let noun: String = "card"

  let reader: FaultyReader
  let isolation: Isolation?
  /// Those of the last script's budgets.
  let caveats: Lock<[String]> = Lock([])
  private let currentTrace: Lock<Trace?>
  /// Nil unless a crash is to fail the call in which it happens.
  private let crashes: Crashes?

  /// The crash that no call has failed for yet.
  private final class Crashes: Sendable {
    let untold: Lock<PluginCrash?> = Lock(nil)
  }

  init(
    _ card: SecureElement, interface: CardInterface, isolation: Isolation?, trace: Trace? = nil,
    crashFails: Bool = false
  ) {
    crashes = crashFails ? Crashes() : nil
    if let crashes { card.listen(onCrash: { crash in crashes.untold.withLock { $0 = crash } }) }
    currentTrace = Lock(trace)
    reader = FaultyReader(card, interface: interface)
    self.isolation = isolation
  }

  var card: SecureElement { reader.card }

  var worksAfterFork: Bool { isolation == nil && card.isSelfContained }

  var trace: Trace {
    get throws(TesseraError) {
      guard let trace = currentTrace.withLock({ $0 }) else {
        throw .invalid(.wrongMoment, "the card has no trace; start one before the commands that it should show")
      }
      return trace
    }
  }

  @inline(__always) func checkForCrash() throws(TesseraError) {
    guard let crash = crashes?.untold.withLock({ $0.take() }) else { return }
    throw TesseraError(.pluginCrashed, ([crash.description] + crash.output).joined(separator: "\n"))
  }

  /// For a call that has failed anyway.
  func forgetCrash() { crashes?.untold.withLock { $0 = nil } }

  func startTrace(showingLines: Bool) {
    currentTrace.withLock { trace in
      if let trace { card.remove(trace) }
      trace = Trace(of: card, showingLines: showingLines)
    }
  }

  /// Holds a fork in the same way as this card.
  func holding(_ fork: SecureElement) -> HeldCard {
    let held = HeldCard(fork, interface: reader.interface, isolation: isolation, crashFails: crashes != nil)
    if let trace = currentTrace.withLock({ $0 }) { held.startTrace(showingLines: trace.showsLines) }
    return held
  }
}
