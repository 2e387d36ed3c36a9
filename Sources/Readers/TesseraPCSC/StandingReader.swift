import Glibc
import TesseraISO7816
import TesseraReaders
import TesseraSupport

/// Keeps a card in a reader of a pcscd that is not ours, until a signal ends that.
package enum StandingReader {
  private static let retryMilliseconds: Int32 = 200

  /// Listens for our own driver. `start` is called when the sockets are ready.
  package static func listen(
    at path: String, slot: CardSlot, controlPath: String, start: () throws(TesseraError) -> Void
  ) throws(TesseraError) {
    var server = try ReaderServer(slot: slot, listeningAt: path, controlPath: controlPath)
    defer { for socket in [path, controlPath] { unlink(socket.forSystem) } }
    if HardenedDaemon.isWelcome(at: path), chmod(path.forSystem, 0o660) != 0 {
      throw .system(SystemError(), "cannot let pcscd open \(path)")
    }
    defer { slot.warnOfUnmetFaults() }
    try start()
    while goesOn(after: server.serve()) {}
  }

  /// Connects to vsmartcard's driver, and again whenever it comes back. With no `controlPath`, it makes one up.
  package static func connect(
    host: String, port: UInt16, slot: CardSlot, controlPath: String?, start: () throws(TesseraError) -> Void
  ) throws(TesseraError) {
    let folder = controlPath == nil ? try PrivateReader.makeFolder() : nil
    defer { withExtendedLifetime(folder) {} }
    let controlPath = controlPath ?? "\(folder?.path ?? "")/control"
    var server = try ReaderServer(slot: slot, listeningAt: nil, controlPath: controlPath)
    defer { unlink(controlPath.forSystem) }
    defer { slot.warnOfUnmetFaults() }
    try start()
    slot.complain("TESSERA_CONTROL=\(controlPath)")

    // Nil until the first try. Waiting comes before each later one, so a listener that hangs up cannot make this spin.
    var wasConnected: Bool?
    while goesOn(
      after: server.serve(milliseconds: server.isConnected ? -1 : wasConnected == nil ? 0 : retryMilliseconds))
    {
      guard !server.isConnected, slot.reader.isPresent else { continue }
      if wasConnected == true {
        wasConnected = false
        slot.complain("vpcd has gone; waiting for it")
        continue
      }
      if let socket = try Socket.connected(host: host, port: port) { server.add(socket, peer: .vpcd) }
      let state = server.isConnected ? "connected to" : "waiting for"
      if wasConnected != server.isConnected { slot.complain("\(state) vpcd at \(host):\(port)") }
      wasConnected = server.isConnected
    }
  }

  /// The end of a worker is no reason to stop.
  private static func goesOn(after signal: ReaderServer.Signal?) -> Bool { signal == nil || signal?.number == SIGCHLD }
}
