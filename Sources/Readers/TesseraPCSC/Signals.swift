internal import CTesseraProcess
import Glibc
import TesseraISO7816
import TesseraSupport

/// The signals that would end a server, and what it must not leave behind if a plugin keeps it from answering one.
enum Signals {
  struct Leftovers {
    var command: ChildProcess?
    var sockets: [String] = []
    var folder: String?
  }

  static let leftovers: Lock<Leftovers> = Lock(Leftovers())

  /// From here on they are caught. Returns a descriptor that is readable while one waits.
  @discardableResult static func startCatching() throws(TesseraError) -> Int32 {
    let descriptor = tessera_signal_pipe { Signals.tidyUp(after: $0) }
    guard descriptor >= 0 else { throw .system(SystemError(), "cannot catch signals") }
    return descriptor
  }

  static func next() -> ReaderServer.Signal? {
    let value = tessera_take_signal()
    guard value != 0 else { return nil }
    return ReaderServer.Signal(
      number: value & ~TESSERA_SIGNAL_FROM_TERMINAL, isFromTerminal: value & TESSERA_SIGNAL_FROM_TERMINAL != 0)
  }

  /// Workers and a private pcscd end with this process by themselves.
  private static func tidyUp(after signal: Int32) {
    let leftovers = leftovers.withLock { $0 }
    try? OutputFile.standardError.write(Array("tessera: interrupted while the card was busy with a command\n".utf8))
    if let command = leftovers.command {
      command.send(signal)
      usleep(200_000)
      command.send(SIGKILL)
    }
    for socket in leftovers.sockets { unlink(socket.forSystem) }
    if let folder = leftovers.folder { Path.removeFolder(folder) }
  }
}
