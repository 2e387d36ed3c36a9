import TesseraISO7816
import TesseraRuntime
import TesseraSupport

/// A reader in which things go wrong on request. Scripts and the control socket drive one too.
public final class FaultyReader: CardConnection {
  private struct State {
    var interface: CardInterface
    var isPresent: Bool = true
    var removals: Int = 0
    var faults: [(fault: Fault, pattern: BytePattern?)] = []
    var snapshots: [String: SecureElement.Snapshot] = [:]
  }

  /// How many faults may wait, and how many snapshots be kept.
  private static let limit: Int = 1000

  /// The card, for its hooks and its trace.
  public let card: SecureElement
  private let state: Lock<State>

  /// Connects to a card as it is, without a reset.
  public init(_ card: SecureElement, interface: CardInterface = .contactless) {
    self.card = card
    state = Lock(State(interface: interface))
  }

  /// Whether the card is in the reader.
  public var isPresent: Bool { state.withLock { $0.isPresent } }

  /// The faults whose commands have not come yet.
  public var pendingFaults: [Fault] { state.withLock { $0.faults.map(\.fault) } }

  package var interface: CardInterface {
    get { state.withLock { $0.interface } }
    set { state.withLock { $0.interface = newValue } }
  }

  /// How often the card has left, so that whoever polls misses no removal.
  package var removals: Int { state.withLock { $0.removals } }

  /// Takes the card away, and its power with it.
  public func remove() throws(TesseraError) { try state.withLock(remove) }

  /// Brings the card back.
  public func present() {
    state.withLock { state in
      if !state.isPresent { card.record(.reader(.cardPresented)) }
      state.isPresent = true
    }
  }

  /// Resets the card, and returns its ATR.
  @discardableResult public func reset() throws(TesseraError) -> ATR {
    try state.withLock { state throws(TesseraError) in
      guard state.isPresent else { throw Self.absence }
      return try card.reset(over: state.interface)
    }
  }

  /// Keeps the card's state under a name.
  public func snapshot(_ name: String = "") throws(TesseraError) {
    try state.withLock { state throws(TesseraError) in
      guard state.snapshots.count < Self.limit || state.snapshots[name] != nil else {
        throw TesseraError.invalid(.overLimit, "a reader keeps at most \(Self.limit) snapshots")
      }
      state.snapshots[name] = try card.snapshot()
    }
  }

  /// Puts the card back in the state of that name.
  public func restore(_ name: String = "") throws(TesseraError) {
    guard let snapshot = state.withLock({ $0.snapshots[name] }) else {
      throw TesseraError.invalid(.notFound, "there is no snapshot" + (name.isEmpty ? "" : " \"\(name.printable)\""))
    }
    try card.restore(snapshot)
  }

  /// Makes one command go wrong: the next that starts with `pattern`, or else the very next.
  ///
  /// A pattern is hex, with `?` for any digit and `*` for any bytes. A command takes the first fault that matches it. A
  /// power cut that has a pattern is for that command alone; one without counts writes on into later commands.
  /// A cut that is dropped before its write comes leaves one of the card's `warnings`.
  public func inject(_ fault: Fault, on pattern: String? = nil) throws(TesseraError) {
    try inject(fault, matching: pattern.map { text throws(TesseraError) in try BytePattern(text) })
  }

  package func inject(_ fault: Fault, matching pattern: BytePattern?) throws(TesseraError) {
    try fault.validate()
    if case .cutPower(let cut) = fault.kind, pattern == nil {
      card.abandonCut()
      return try card.cutPower(cut)
    }
    try state.withLock { state throws(TesseraError) in
      guard state.faults.count < Self.limit else {
        throw TesseraError.invalid(.overLimit, "at most \(Self.limit) faults can wait")
      }
      state.faults.append((fault, pattern))
    }
  }

  /// Drops the faults that have not happened.
  public func clearFaults() throws(TesseraError) {
    state.withLock { $0.faults = [] }
    try card.cutPower(nil)
  }

  /// Sends one command exactly as given. With no reply it throws `noAnswer`, or `powerLost`.
  public func transmit(_ command: [UInt8]) async throws -> ResponseAPDU {
    let (response, delay): (ResponseAPDU, Duration) = try send(command)
    if delay > .zero { try await Task.sleep(for: delay) }
    return response
  }

  /// The caller holds the response back for `delay`.
  package func send(_ command: [UInt8]) throws(TesseraError) -> (response: ResponseAPDU, delay: Duration) {
    try state.withLock { state throws(TesseraError) in
      guard state.isPresent else {
        card.record(.reader(.noCard(header: Array(command.prefix(4)))))
        throw Self.absence
      }
      let reader: Reader = Reader(card, interface: state.interface)
      guard let position = state.faults.firstIndex(where: { $0.pattern?.matchesStart(of: command) != false }) else {
        return (try reader.transmit(command), .zero)
      }
      let fault: Fault = state.faults.remove(at: position).fault
      defer { card.record(.reader(.injected(name: fault.description, header: Array(command.prefix(4))))) }
      switch fault.kind {
      case .removeCard:
        try remove(&state)
        throw Self.absence
      case .cutPower(let cut):
        card.abandonCut()
        try card.cutPower(cut)
        defer { card.abandonCut() }
        return (try reader.transmit(command), .zero)
      case .loseReply:
        _ = try reader.transmit(command)
        throw TesseraError(.noAnswer, "the reply was lost")
      case .corruptReply:
        var bytes: [UInt8] = try reader.transmit(command).bytes
        bytes[bytes.count > 2 ? bytes.count - 3 : 1] ^= 1
        card.record(.reader(.corruptedReply(ending: bytes.suffix(3))))
        return (try ResponseAPDU(bytes: bytes), .zero)
      case .delayReply(let delay): return (try reader.transmit(command), delay)
      case .forceStatus(let status): return (ResponseAPDU(status: status), .zero)
      }
    }
  }

  private func remove(_ state: inout State) throws(TesseraError) {
    guard state.isPresent else { return }
    (state.isPresent, state.removals) = (false, state.removals + 1)
    card.record(.reader(.cardRemoved))
    try card.loseField()
  }

  private static var absence: TesseraError { TesseraError(.noAnswer, "there is no card in the reader") }
}
