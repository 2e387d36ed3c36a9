internal import CTesseraProcess
import Glibc
import TesseraISO7816

/// Keeps a card in a reader: one loop that never blocks on a connection, so no client can hang it.
package struct ReaderServer {
  package struct Signal {
    package let number: Int32
    /// The terminal has sent it to the child too.
    package let isFromTerminal: Bool
  }

  private struct Connection {
    let socket: Socket
    let driver: CardSlot.Driver
    var framing: Framing
    /// The next frame is taken only when the last answer has gone, so a client that does not read costs little memory.
    var frames: ArraySlice<[UInt8]> = []
    var unsent: ArraySlice<UInt8> = []
    var hasSpoken: Bool = false
  }

  /// A reader needs one. Past this many, the oldest that has sent no whole frame is dropped.
  private static let connectionLimit: Int = 16

  package private(set) var slot: CardSlot
  private let listener: Socket?
  private let signals: Int32
  private var connections: [Connection] = []

  /// From here on, signals that would end the process come out of `serve` instead.
  package init(slot: CardSlot, listeningAt path: String?) throws(TesseraError) {
    self.slot = slot
    signals = try Self.catchSignals()
    listener = try path.map(Socket.listening)
  }

  @discardableResult static func catchSignals() throws(TesseraError) -> Int32 {
    let descriptor: Int32 = tessera_signal_pipe()
    guard descriptor >= 0 else { throw systemError("cannot catch signals") }
    return descriptor
  }

  package var isConnected: Bool { !connections.isEmpty }

  package mutating func add(_ socket: Socket, driver: CardSlot.Driver) {
    if connections.count == Self.connectionLimit {
      guard let idle = connections.firstIndex(where: { !$0.hasSpoken }) else { return }
      connections.remove(at: idle)
    }
    connections.append(Connection(socket: socket, driver: driver, framing: driver.framing))
  }

  /// Waits for something to do, for at most `milliseconds` unless that is -1, and does it. Returns a signal, if one came.
  package mutating func serve(milliseconds: Int32 = -1) -> Signal? {
    var watched: [pollfd] =
      [signals, listener?.descriptor ?? -1].map { pollfd(fd: $0, events: Int16(POLLIN), revents: 0) }
      + connections.map {
        pollfd(fd: $0.socket.descriptor, events: Int16($0.unsent.isEmpty ? POLLIN : POLLOUT), revents: 0)
      }
    guard poll(&watched, nfds_t(watched.count), milliseconds) > 0 else { return nil }

    for index in connections.indices.reversed() where watched[index + 2].revents != 0 && !advance(index) {
      if connections.remove(at: index).hasSpoken, !connections.contains(where: \.hasSpoken) { slot.powerDown() }
    }
    if watched[1].revents != 0, let socket = listener?.accepted() { add(socket, driver: .tessera) }
    var byte: UInt8 = 0
    guard watched[0].revents != 0, read(signals, &byte, 1) == 1 else { return nil }
    return Signal(
      number: Int32(byte) & ~TESSERA_SIGNAL_FROM_TERMINAL,
      isFromTerminal: Int32(byte) & TESSERA_SIGNAL_FROM_TERMINAL != 0)
  }

  /// Does what a connection is ready for. Returns false if it has gone, or has broken the protocol.
  private mutating func advance(_ index: Int) -> Bool {
    var connection: Connection = connections[index]
    defer { connections[index] = connection }
    do {
      if connection.unsent.isEmpty {
        guard let bytes = connection.socket.receive() else { return false }
        connection.frames = try connection.framing.frames(completedBy: bytes)[...]
      }
      while true {
        if !connection.unsent.isEmpty {
          guard let count = connection.socket.send(connection.unsent) else { return false }
          connection.unsent = connection.unsent.dropFirst(count)
        }
        guard connection.unsent.isEmpty, let frame = connection.frames.popFirst() else { return true }
        let answer: [UInt8]? = try slot.answer(frame, from: connection.driver)
        connection.unsent = answer.map(connection.framing.frame)?[...] ?? []
        connection.hasSpoken = true
      }
    } catch {
      return false
    }
  }
}
