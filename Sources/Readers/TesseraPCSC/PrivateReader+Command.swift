import Glibc
import TesseraISO7816
import TesseraSupport

/// What `tessera pcsc` does with a private reader.
extension PrivateReader {
  /// Runs `command` once the card is present, and returns its exit status as a shell would. Nothing is left behind.
  package static func run(_ command: [String], with slot: CardSlot) throws(TesseraError) -> Int32 {
    var status: Int32 = 0
    let signal = try with(slot, catchingSignals: true) { reader throws(TesseraError) in
      status = try reader.supervise(command)
    }
    return signal.map { 128 + $0 } ?? status
  }

  /// The first signal is passed on, and the card stays in the reader while the command tidies up. A second kills it.
  private mutating func supervise(_ command: [String]) throws(TesseraError) -> Int32 {
    let child = try start(command, printingTo: nil)
    Signals.leftovers.withLock { $0.command = child }
    defer { Signals.leftovers.withLock { $0.command = nil } }

    var wasSignalled = false
    while true {
      guard let signal = serve() else { continue }
      if let status = try child.exitStatus() { return status }
      guard signal.number != SIGCHLD else { continue }
      if wasSignalled || !signal.isFromTerminal { child.send(wasSignalled ? SIGKILL : signal.number) }
      wasSignalled = true
    }
  }
}
