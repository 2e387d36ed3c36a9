import TesseraGlobalPlatform
import TesseraISO7816
import TesseraRuntime
import TesseraSupport

/// A reader's session with one card or phone, in which things go wrong on request.
///
/// Every host drives one: scripts, `tessera check`, PC/SC and its control socket, C and Python.
public final class FaultyReader: CardConnection {
  package typealias DelayedResponse = (response: ResponseAPDU, delay: Duration)

  /// A reader and its card at one moment.
  package struct Moment {
    fileprivate let reader: State
    fileprivate let card: SecureElement.Snapshot
  }

  fileprivate struct State {
    var interface: CardInterface
    var isPresent: Bool = true
    var removals: Int = 0
    var faults: [(fault: Fault, pattern: BytePattern?)] = []
    var snapshots: [String: SecureElement.Snapshot] = [:]
    /// Whether a device has had a command since it came into the field.
    var isInDialogue: Bool = false
    var completesT0: Bool = false
    var securesCommands: Bool = false
    /// The last one that was started, or why it could not be.
    var stopwatch: Result<Stopwatch, TesseraError>?
  }

  /// A command that the reader has taken, and not yet answered.
  private struct Exchange {
    let command: [UInt8]
    let interface: CardInterface
    let fault: Fault?
    let isSecured: Bool
    /// The answer, if the card is not to see the command.
    var ownAnswer: ResponseAPDU?
  }

  /// How many faults may wait, and how many snapshots be kept.
  private static let limit: Int = 1000

  /// The card, for its hooks and its trace.
  public let card: SecureElement
  /// The device that has the card, if it is not plastic.
  private let holder: (any CardHolder)?
  private let state: Lock<State>

  /// Connects to a card as it is, without a reset.
  public init(_ card: SecureElement, interface: CardInterface = .contactless) {
    self.card = card
    holder = nil
    state = Lock(State(interface: interface))
  }

  package init(_ holder: any CardHolder, holding card: SecureElement) {
    self.card = card
    self.holder = holder
    state = Lock(State(interface: .contactless))
  }

  /// Whether the card is in the reader.
  public var isPresent: Bool { state.withLock { $0.isPresent } }

  /// The faults whose commands have not come yet.
  public var pendingFaults: [Fault] { state.withLock { $0.faults.map(\.fault) } }

  package var interface: CardInterface {
    get { state.withLock { $0.interface } }
    set { state.withLock { $0.interface = newValue } }
  }

  /// Whether it fetches a reply that T=0 holds back, as a reader's driver does. A command then gets what T=1 would give.
  package var completesT0: Bool {
    get { state.withLock { $0.completesT0 } }
    set { state.withLock { $0.completesT0 = newValue } }
  }

  /// Whether it protects commands for the card's open secure channel, and takes the protection off the replies.
  package var securesCommands: Bool {
    get { state.withLock { $0.securesCommands } }
    set { state.withLock { $0.securesCommands = newValue } }
  }

  /// The commands since ``startStopwatch()``.
  package var total: TimeSum {
    get throws(TesseraError) {
      guard let stopwatch = state.withLock({ $0.stopwatch }) else {
        throw .invalid(.wrongMoment, "a total needs \"start timing\" before its commands")
      }
      return try stopwatch.get().sum
    }
  }

  /// What the card answers to a reset on the interface in use.
  package var atr: ATR { card.atr(on: interface) }

  /// How often the card has left, so that whoever polls misses no removal.
  package var removals: Int { state.withLock { $0.removals } + (holder?.departures ?? 0) }

  /// Whether the reader finds a card. A phone is one only while it emulates.
  package var isAnswering: Bool { isPresent && holder?.isAnswering != false }

  /// Returns false if the card is out of the reader, or the task is cancelled first.
  package func waitForAnswers() async -> Bool { await holder?.waitForAnswers() != false && isPresent }

  /// For a reader whose field is not always on.
  package func switchField(on: Bool) {
    if let holder { holder.switchField(on: on && isPresent) } else if !on { try? card.loseField() }
  }

  /// Takes the power away for a moment. A device that has had no command is left alone, so that its app goes on waiting.
  package func powerDown() throws(TesseraError) {
    guard let holder else { return try card.loseField() }
    guard state.withLock({ Swift.exchange(&$0.isInDialogue, with: false) && $0.isPresent }) else { return }
    holder.cycleField()
  }

  /// Takes the card away, and its power with it.
  public func remove() throws(TesseraError) {
    try state.withLock { state throws(TesseraError) in
      guard state.isPresent else { return }
      (state.isPresent, state.removals, state.isInDialogue) = (false, state.removals + 1, false)
      card.record(.reader("card removed"))
      if let holder { holder.switchField(on: false) } else { try card.loseField() }
    }
  }

  /// Brings the card back.
  public func present() {
    state.withLock { state in
      if !state.isPresent { card.record(.reader("card presented")) }
      state.isPresent = true
      holder?.switchField(on: true)
    }
  }

  /// Resets the card, and returns its ATR.
  @discardableResult public func reset() throws(TesseraError) -> ATR {
    guard isAnswering else { throw Self.absence }
    guard holder != nil else { return try card.reset(over: interface) }
    try powerDown()
    return atr
  }

  /// Adds to the card's time, unless it is out of the reader and so has no power. A phone's card has its own.
  package func advanceTime(by duration: Duration) throws(TesseraError) {
    guard duration != .zero, isPresent || holder != nil else { return }
    try card.advanceTime(by: duration)
    card.record(.reader("time advances by \(duration.wordsInLargestUnit)"))
  }

  package func startStopwatch() throws(TesseraError) {
    let stopwatch = Result { () throws(TesseraError) in try Stopwatch(card) }
    state.withLock { $0.stopwatch = stopwatch }
    _ = try stopwatch.get()
  }

  /// Keeps the card's state under a name.
  public func snapshot(_ name: String = "") throws(TesseraError) {
    guard holder == nil else {
      throw .invalid(.wrongMoment, "a phone cannot be snapshotted, since its apps would not go back")
    }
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

  /// All that the steps of a script have set, but for a power cut that has no pattern.
  package func moment() throws(TesseraError) -> Moment {
    Moment(reader: state.withLock { $0 }, card: try card.snapshot())
  }

  /// The moment may be another reader's.
  package func resume(_ moment: Moment) throws(TesseraError) {
    try card.cutPower(nil)
    try card.restore(moment.card)
    state.withLock { $0 = moment.reader }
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
    if case .cutPower(let cut) = fault.kind, pattern == nil { return try replaceCut(with: cut) }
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
    try await transmit(command, answeringClassFF: true)
  }

  /// - Parameter answeringClassFF: Whether the reader takes that class as its own, as PC/SC does.
  package func transmit(_ command: [UInt8], answeringClassFF: Bool) async throws -> ResponseAPDU {
    let exchange = try begin(command, answeringClassFF: answeringClassFF)
    defer { end(exchange) }
    let holdersAnswer = exchange.ownAnswer == nil ? try await holder?.transmit(command) : nil
    let (response, delay) = try complete(exchange, holdersAnswer: holdersAnswer)
    if delay > .zero { try await Task.sleep(for: delay) }
    return response
  }

  /// Sends a command from a thread that is no task. Only the waiting differs from ``transmit(_:)``: this blocks while a
  /// phone answers, and the caller holds the response back for `delay`.
  package func send(_ command: [UInt8], answeringClassFF: Bool = true) throws(TesseraError) -> DelayedResponse {
    let exchange = try begin(command, answeringClassFF: answeringClassFF)
    defer { end(exchange) }
    let holdersAnswer = exchange.ownAnswer == nil ? try holder?.transmitBlocking(command) : nil
    return try complete(exchange, holdersAnswer: holdersAnswer)
  }

  /// Takes the command's fault, if it has one, and does all that comes before the card gets the command.
  private func begin(_ command: [UInt8], answeringClassFF: Bool) throws(TesseraError) -> Exchange {
    var exchange = try state.withLock { state throws(TesseraError) in
      guard state.isPresent else {
        card.record(.reader("no card for \(command.prefix(4).hex)"))
        throw Self.absence
      }
      if command.first != Reader.ownClass { state.isInDialogue = true }
      let position = state.faults.firstIndex { $0.pattern?.matchesStart(of: command) != false }
      return Exchange(
        command: command, interface: state.interface, fault: position.map { state.faults.remove(at: $0).fault },
        isSecured: state.securesCommands)
    }
    if answeringClassFF, command.first == Reader.ownClass {
      exchange.ownAnswer = try Reader(card, interface: exchange.interface).transmit(command)
    }
    switch exchange.fault?.kind {
    case .removeCard:
      defer { end(exchange) }
      try remove()
      throw Self.absence
    case .cutPower(let cut): try replaceCut(with: cut)
    case .forceStatus(let status): exchange.ownAnswer = ResponseAPDU(status: status)
    default: break
    }
    return exchange
  }

  /// Asks the card, unless the reader or a phone has answered, and does to the answer what the fault says.
  private func complete(_ exchange: Exchange, holdersAnswer: ResponseAPDU?) throws(TesseraError) -> DelayedResponse {
    let response = if let given = exchange.ownAnswer ?? holdersAnswer { given } else { try ask(exchange) }
    switch exchange.fault?.kind {
    case .loseReply: throw TesseraError(.noAnswer, "the reply was lost")
    case .corruptReply:
      var bytes = response.bytes
      bytes[bytes.count > 2 ? bytes.count - 3 : bytes.count - 1] ^= 1
      card.record(.reader("the reply ends in \(bytes.suffix(3).hex) instead"))
      return (try response.isFrame ? ResponseAPDU(frame: bytes) : ResponseAPDU(bytes: bytes), .zero)
    case .delayReply(let delay): return (response, delay)
    default: return (response, .zero)
    }
  }

  private func ask(_ exchange: Exchange) throws(TesseraError) -> ResponseAPDU {
    let response =
      exchange.isSecured
      ? try card.transmit(securing: exchange.command, over: exchange.interface)
      : try card.transmit(exchange.command, over: exchange.interface)
    guard response.status != .success, exchange.interface == .contact, completesT0,
      let fetch = card.fetchOfHeldReply(to: exchange.command, answered: response)
    else { return response }
    return try card.transmit(fetch, over: exchange.interface)
  }

  private func end(_ exchange: Exchange) {
    guard let fault = exchange.fault else { return }
    if case .cutPower = fault.kind { card.abandonCut() }
    card.record(.reader("fault: \(fault), on \(exchange.command.prefix(4).hex)"))
  }

  private func replaceCut(with cut: PowerCut) throws(TesseraError) {
    card.abandonCut()
    try card.cutPower(cut)
  }

  private static var absence: TesseraError { TesseraError(.noAnswer, "there is no card in the reader") }
}
