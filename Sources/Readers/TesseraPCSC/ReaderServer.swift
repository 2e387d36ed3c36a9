import Glibc
import TesseraISO7816
import TesseraReaders
import TesseraSupport

/// Keeps a card in a reader: one loop that never blocks on a connection, so no client can hang it.
package struct ReaderServer {
  package struct Signal {
    package let number: Int32
    /// The terminal has sent it to the child too.
    package let isFromTerminal: Bool
  }

  private struct Connection {
    let socket: Socket
    let peer: CardSlot.Peer
    var framing: any Framing
    /// The next frame is taken only when the last answer has gone, so a client that does not read costs little memory.
    var frames: ArraySlice<[UInt8]> = []
    var unsent: ArraySlice<UInt8> = []
    /// An answer that is held back goes at this time. A controller's goes sooner, once pcscd has caught up.
    var heldUntil: ContinuousClock.Instant?
    var hasSpoken: Bool = false
    /// How often the card had left when this came. vpcd knows no absence but a closed connection.
    let removals: Int

    var isReader: Bool { peer != .control && hasSpoken }
  }

  /// For each kind of peer. Past this many, the oldest that has sent no whole frame is dropped.
  private static let connectionLimit: Int = 16
  /// How long a controller waits for pcscd to see the card come or go. It polls every 0.4 seconds.
  private static let noticeLimit: Duration = .seconds(10)

  package private(set) var slot: CardSlot
  private let listeners: [(socket: Socket, peer: CardSlot.Peer)]
  private let signals: Int32
  private var connections: [Connection] = []

  /// - Parameter catchingSignals: Whether, from here on, signals that would end the process come out of `serve` instead.
  package init(slot: CardSlot, listeningAt path: String?, controlPath: String, catchingSignals: Bool = true)
    throws(TesseraError)
  {
    self.slot = slot
    signals = catchingSignals ? try Signals.startCatching() : -1
    let driver: Socket? = try path.map(Socket.listening)
    do {
      listeners = [(try Socket.listening(at: controlPath), .control)] + (driver.map { [($0, .driver)] } ?? [])
    } catch {
      if let path { unlink(path.forSystem) }
      throw error
    }
    if catchingSignals { Signals.leftovers.withLock { $0.sockets = [controlPath] + (path.map { [$0] } ?? []) } }
  }

  package var isConnected: Bool { connections.contains { $0.peer != .control } }

  package mutating func add(_ socket: Socket, peer: CardSlot.Peer) {
    if connections.count(where: { $0.peer == peer }) == Self.connectionLimit {
      guard let idle = connections.firstIndex(where: { $0.peer == peer && !$0.hasSpoken }) else { return }
      connections.remove(at: idle)
    }
    connections.append(Connection(socket: socket, peer: peer, framing: peer.framing, removals: slot.reader.removals))
  }

  /// Waits for something to do, for at most `milliseconds` unless that is -1, and does it. Returns a signal, if one came.
  package mutating func serve(milliseconds: Int32 = -1) -> Signal? {
    var watched: [pollfd] =
      connections.map {
        pollfd(
          fd: $0.heldUntil == nil ? $0.socket.descriptor : -1, events: Int16($0.unsent.isEmpty ? POLLIN : POLLOUT),
          revents: 0)
      } + ([signals] + listeners.map(\.socket.descriptor)).map { pollfd(fd: $0, events: Int16(POLLIN), revents: 0) }
    let waits: [Int32] = connections.compactMap(\.heldUntil).map { Int32(max(($0 - .now) / .milliseconds(1), 0)) + 1 }
    poll(&watched, nfds_t(watched.count), (waits + (milliseconds < 0 ? [] : [milliseconds])).min() ?? -1)
    let others: [pollfd] = watched.suffix(listeners.count + 1)

    for index in connections.indices.reversed() where watched[index].revents != 0 && !advance(index) {
      if connections.remove(at: index).isReader, !connections.contains(where: \.isReader) { slot.powerDown() }
    }
    connections.removeAll { $0.peer == .vpcd && $0.removals != slot.reader.removals }
    for index in connections.indices
    where connections[index].heldUntil.map({ $0 <= .now }) == true
      || (connections[index].peer == .control && hasCaughtUp)
    {
      connections[index].heldUntil = nil
    }
    for (listener, state) in zip(listeners, others.dropFirst()) where state.revents != 0 {
      if let socket = listener.socket.accepted() { add(socket, peer: listener.peer) }
    }
    return others[0].revents == 0 ? nil : Signals.next()
  }

  /// With no pcscd, there is nobody to wait for.
  private var hasCaughtUp: Bool {
    slot.isKnownToClients || !connections.contains { $0.peer == .driver && $0.hasSpoken }
  }

  /// Does what a connection is ready for. Returns false if it has gone, or has broken the protocol.
  private mutating func advance(_ index: Int) -> Bool {
    var connection: Connection = connections[index]
    defer { connections[index] = connection }
    do {
      if connection.unsent.isEmpty {
        let bytes: [UInt8]? = connection.socket.receive()
        // A controller's last line needs no newline.
        connection.frames = try connection.framing.frames(
          completedBy: bytes ?? (connection.peer == .control ? [0x0A] : []))[...]
        guard bytes != nil || !connection.frames.isEmpty else { return false }
      }
      while connection.heldUntil == nil {
        if !connection.unsent.isEmpty {
          guard let count = connection.socket.send(connection.unsent) else { return false }
          connection.unsent = connection.unsent.dropFirst(count)
        }
        guard connection.unsent.isEmpty, let frame = connection.frames.popFirst() else { break }
        let wasPresent: Bool = slot.reader.isPresent
        let answer: CardSlot.Answer? = try slot.answer(frame, from: connection.peer)
        connection.unsent = answer.map { connection.framing.frame($0.bytes)[...] } ?? []
        connection.hasSpoken = true
        let hasMovedCard: Bool = connection.peer == .control && wasPresent != slot.reader.isPresent
        if let delay = hasMovedCard ? Self.noticeLimit : answer?.delay, delay > .zero {
          connection.heldUntil = .now + delay
        }
      }
      return true
    } catch {
      return false
    }
  }
}
