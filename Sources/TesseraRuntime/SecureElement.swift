import TesseraISO7816
import TesseraSupport

/// A card: the instances installed on it, all that they remember, and the runtime that routes commands to them.
///
/// Cards share no state. One card may be called from several threads, and runs one command at a time.
public final class SecureElement: Sendable {
  private let dispatcher: Lock<Dispatcher>

  package init(state: CardState) {
    dispatcher = Lock(Dispatcher(card: state))
  }

  /// Sends a command, exactly as given, and returns the card's answer. Any bytes at all get a status word.
  ///
  /// - Throws: ``TesseraError`` with the code `powerLost`, if a cut set with ``cutPower(_:)`` falls in this command.
  @discardableResult
  public func transmit(_ command: [UInt8], over interface: CardInterface = .contact) throws(TesseraError)
    -> ResponseAPDU
  {
    try dispatcher.withLock { dispatcher throws(TesseraError) in
      let status: StatusWord = try dispatcher.transmit(command.span, over: interface)
      return ResponseAPDU(Array(copying: dispatcher.reply.span), status: status)
    }
  }

  /// Sends a command and returns the card's answer.
  @discardableResult
  public func transmit(_ command: CommandAPDU, over interface: CardInterface = .contact) throws(TesseraError)
    -> ResponseAPDU
  {
    try transmit(command.bytes, over: interface)
  }

  /// Sends a command that is written in hex, and returns the card's answer.
  @discardableResult
  public func transmit(hex command: String, over interface: CardInterface = .contact) throws(TesseraError)
    -> ResponseAPDU
  {
    try transmit([UInt8](hex: command), over: interface)
  }

  /// Sends a command, and replaces the contents of `data` with the response data. Reusing `data` saves an allocation.
  public func transmit(_ command: [UInt8], over interface: CardInterface = .contact, into data: inout [UInt8])
    throws(TesseraError) -> StatusWord
  {
    try dispatcher.withLock { dispatcher throws(TesseraError) in
      let status: StatusWord = try dispatcher.transmit(command.span, over: interface)
      data.assign(dispatcher.reply.span)
      return status
    }
  }

  /// Resets the whole card, selects the default applet of `interface`, and returns the ATR that a reader sees there.
  @discardableResult
  public func reset(over interface: CardInterface = .contact) throws(TesseraError) -> ATR {
    try perform { $0.reset(over: interface) }
  }

  /// Takes the card out of the reader's field. Outside a phone, that takes its power too.
  public func loseField() throws(TesseraError) {
    try perform { $0.loseField() }
  }

  /// Makes the power fail at a coming write, once. Nil cancels a cut that has not happened yet.
  public func cutPower(_ cut: PowerCut?) throws(TesseraError) {
    try dispatcher.withLock { dispatcher throws(TesseraError) in try dispatcher.host.power.schedule(cut) }
  }

  /// How many writes this card object has made. Its rise across a scenario says at which writes to cut the power.
  public var writeCount: Int { dispatcher.withLock { $0.host.power.writeCount } }

  /// The last hundred crashes of its isolated plugins, oldest first.
  public var crashes: [PluginCrash] { withHost(\.crashes) }

  /// The card's limits and habits.
  public var profile: CardProfile { read(\.profile) }

  /// The card's unique identifier.
  public var uid: [UInt8] { read(\.uid) }

  /// The seed of the card's randomness. The same seed and commands give the same bytes.
  public var seed: UInt64 { read(\.random.seed) }

  /// Makes `bytes` the next that an instance draws, ahead of its stream: for replaying a recorded session.
  public func supplyRandom(_ bytes: [UInt8], to aid: AID) throws(TesseraError) {
    try perform { dispatcher throws(TesseraError) in
      _ = try dispatcher.host.index(of: aid)
      dispatcher.host.card.random.supply(bytes, to: aid)
    }
  }

  /// Runs one operation with the card locked, then applies a power cut and saves, as after a command.
  package func perform<Value: Sendable>(_ body: (inout Dispatcher) throws(TesseraError) -> Value) throws(TesseraError)
    -> Value
  {
    try dispatcher.withLock { dispatcher throws(TesseraError) in
      dispatcher.host.beginOperation()
      let result: Result<Value, TesseraError> = Result { () throws(TesseraError) in try body(&dispatcher) }
      try dispatcher.host.endOperation()
      return try result.get()
    }
  }

  package func read<Value: Sendable>(_ body: (CardState) -> Value) -> Value {
    dispatcher.withLock { body($0.host.card) }
  }

  func withHost<Value, Failure>(_ body: (AppletHost) throws(Failure) -> Value) throws(Failure) -> Value {
    try dispatcher.withLock { dispatcher throws(Failure) in try body(dispatcher.host) }
  }

  package func add(_ observer: any CardObserver) {
    dispatcher.withLock { dispatcher in
      observer.record(.card(seed: dispatcher.host.card.random.seed, uid: dispatcher.host.card.uid))
      dispatcher.host.observers.append(observer)
    }
  }

  package func remove(_ observer: any CardObserver) {
    dispatcher.withLock { $0.host.observers.removeAll { $0 === observer } }
  }

  /// Puts an event from outside the card on its timeline.
  package func record(_ event: @autoclosure () -> CardEvent) {
    dispatcher.withLock { $0.host.trace(event()) }
  }

  /// Changes what is not persistent, which can neither tear nor fail to be saved.
  package func configure<Value: Sendable>(_ body: (inout CardState) -> Value) -> Value {
    dispatcher.withLock { body(&$0.host.card) }
  }

  /// From now on, saves to the store that `make` gives for the card as it is. No command can come in between.
  package func save(to make: (CardState) throws(TesseraError) -> any CardStore) throws(TesseraError) {
    try dispatcher.withLock { dispatcher throws(TesseraError) in
      guard dispatcher.host.store == nil else {
        throw TesseraError(.conditionsNotSatisfied, "the card is kept in an image already; to copy it, fork it first")
      }
      dispatcher.host.store = try make(dispatcher.host.card)
    }
  }

  /// Lets go of the card's image, so that another card or process can open it. This card then lives in memory.
  public func closeImage() { dispatcher.withLock { $0.host.store = nil } }
}
