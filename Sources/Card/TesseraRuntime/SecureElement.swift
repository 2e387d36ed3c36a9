import TesseraISO7816
import TesseraSupport

/// A card: the instances installed on it, all that they remember, and the runtime that routes commands to them.
///
/// Cards share no state. One card may be called from several threads, and runs one command at a time.
public final class SecureElement: Sendable {
  private let dispatcher: Lock<Dispatcher>

  package convenience init(state: consuming CardState) { self.init(state: state, lineage: Lineage()) }

  init(
    state: consuming CardState, lineage: Lineage, codeObservers: [any CodeObserver] = [],
    hazards: HazardLog? = nil
  ) {
    dispatcher = Lock(
      Dispatcher(engine: CardEngine(card: state, lineage: lineage, codeObservers: codeObservers, hazards: hazards)))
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
      return dispatcher.lastResponse(status)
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
    try withEngine { engine throws(TesseraError) in
      try engine.power.schedule(cut)
      if engine.recording.isOn { engine.recording.note(.cut(cut)) }
    }
  }

  /// Cancels a cut that has not happened yet, with a warning: whoever set it has not tested what they meant to.
  package func abandonCut() {
    withEngine { engine in
      guard let warning = engine.power.unmetCut else { return }
      try? engine.power.schedule(nil)
      engine.recording.note(.cut(nil))
      engine.warn(warning)
    }
  }

  package func warn(_ words: String) { withEngine { $0.warn(.other(words)) } }

  /// How many writes this card object has made. Its rise across a scenario says at which writes to cut the power.
  public var writeCount: Int { dispatcher.withLock { $0.engine.power.writeCount } }

  /// The last hundred crashes of its isolated plugins, oldest first.
  public var crashes: [PluginCrash] { withEngine { $0.incidents.crashes } }

  /// The last hundred things that went through but may not be what you meant, oldest first. Their wording may change.
  public var warnings: [String] { withEngine { $0.incidents.warnings }.map(\.description) }

  /// Why an applet has refused the last command, or failed in it. An `ISOException` is explained only under a trace.
  package var lastRefusal: String? { withEngine { $0.explanation } }

  /// The card's limits and habits.
  public var profile: CardProfile { read(\.profile) }

  /// The card's unique identifier.
  public var uid: [UInt8] { read(\.uid) }

  /// The seed of the card's randomness. The same seed and commands give the same bytes.
  public var seed: UInt64 { read(\.random.seed) }

  /// Makes `bytes` the next that an instance draws, ahead of its stream: for replaying a recorded session.
  public func supplyRandom(_ bytes: [UInt8], to aid: AID) throws(TesseraError) {
    try perform { dispatcher throws(TesseraError) in
      _ = try dispatcher.engine.card.registry.requireIndex(of: aid)
      dispatcher.engine.card.random.supply(bytes, to: aid)
      dispatcher.engine.recording.note(.unrepeatable("the card was given its random bytes"))
    }
  }

  /// Runs one operation with the card locked, then applies a power cut and saves, as after a command.
  func perform<Value: Sendable>(_ body: (inout Dispatcher) throws(TesseraError) -> Value) throws(TesseraError)
    -> Value
  {
    try dispatcher.withLock { dispatcher throws(TesseraError) in
      dispatcher.engine.beginOperation()
      let result: Result<Value, TesseraError> = Result { () throws(TesseraError) in try body(&dispatcher) }
      dispatcher.engine.endTurn()
      let hasFailed = if case .failure = result { true } else { false }
      try dispatcher.engine.endOperation(hasFailed: hasFailed)
      return try result.get()
    }
  }

  /// Runs one operation as the card's owner.
  package func manage<Value: Sendable>(_ body: (borrowing RegistryRights) throws(TesseraError) -> Value)
    throws(TesseraError) -> Value
  {
    try manage(body) { _, hasWritten in
      hasWritten ? .unrepeatable("the card's owner personalized, upgraded, activated or deleted something") : nil
    }
  }

  /// The same, for an operation that a script can repeat. `entry` says what it was, if it has done anything.
  package func manage<Value: Sendable>(
    _ body: (borrowing RegistryRights) throws(TesseraError) -> Value,
    noting entry: (_ failure: TesseraError?, _ hasWritten: Bool) -> CardHistory.Entry?
  ) throws(TesseraError) -> Value {
    try perform { dispatcher throws(TesseraError) in
      let writeCount = dispatcher.engine.power.writeCount
      var failure: TesseraError?
      defer {
        let hasWritten = dispatcher.engine.power.writeCount > writeCount || dispatcher.engine.power.hasFailed
        if let entry = entry(failure, hasWritten) { dispatcher.engine.recording.note(entry) }
      }
      do throws(TesseraError) {
        return try dispatcher.engine.lend { address throws(TesseraError) in try body(RegistryRights(address: address)) }
      } catch {
        failure = error
        throw error
      }
    }
  }

  /// Loads or installs as the card's owner. A script's card gets its loads too, but only before the first step.
  package func setUp(aliases: [AID: AID] = [:], _ body: (borrowing RegistryRights) throws(TesseraError) -> Void)
    throws(TesseraError)
  {
    try manage(body) { _, hasWritten in hasWritten ? .install(aliases: aliases) : nil }
  }

  /// Deselects on every channel, with no reset, as a phone does when its mode changes.
  package func deselectAll() throws(TesseraError) {
    try perform { dispatcher in
      dispatcher.shutDown(.contact, reason: .channelClosed)
      dispatcher.shutDown(.contactless, reason: .fieldLost)
    }
  }

  /// Ends every plugin's process, so that what it kept in globals is gone. The next callback starts another.
  package func restartWorkers() {
    withEngine { engine in
      engine.workers = Workers(needsNewProcess: true)
      engine.recording.note(.restart)
    }
  }

  /// Makes the card count its writes from 0, and ends its workers, as if this object were new. It keeps its warnings.
  package func startAfresh() {
    withEngine { engine in
      engine.power = PowerSupply()
      engine.workers = Workers()
    }
  }

  /// From now on, tells of each crash, and of why and where an applet has failed. Both run with the card locked.
  package func listen(
    onCrash: @escaping @Sendable (PluginCrash) -> Void, onFailure: (@Sendable (String) -> Void)? = nil
  ) {
    withEngine { ($0.incidents.onCrash, $0.incidents.onFailure) = (onCrash, onFailure) }
  }

  /// Calls `listener` with the warnings so far, and from now on with each new one. It runs with the card locked.
  package func onWarning(_ listener: @escaping @Sendable (CardWarning) -> Void) {
    withEngine { engine in
      for warning in engine.incidents.warnings { listener(warning) }
      engine.incidents.onWarning = listener
    }
  }

  package func read<Value: Sendable>(_ body: (CardState) -> Value) -> Value {
    dispatcher.withLock { body($0.engine.card) }
  }

  func withEngine<Value, Failure>(_ body: (inout CardEngine) throws(Failure) -> Value) throws(Failure) -> Value {
    try dispatcher.withLock { dispatcher throws(Failure) in try body(&dispatcher.engine) }
  }

  package func add(_ observer: any CardObserver) {
    dispatcher.withLock { dispatcher in
      let (seed, uid) = (dispatcher.engine.card.random.seed, dispatcher.engine.card.uid)
      let profile = dispatcher.engine.card.profile
      let recorder = observer.recorder
      if let recorder {
        dispatcher.engine.recording.add(recorder, isFromImage: dispatcher.engine.card.random.epoch > 0)
      }
      observer.record(.card(seed: seed, uid: uid, chip: profile.name, profile.channelEncoding))
      recorder?.note(.cut(dispatcher.engine.power.waitingCut))
      for warning in dispatcher.engine.incidents.warnings { observer.record(.warning(warning)) }
      dispatcher.engine.observers.append(observer)
      dispatcher.engine.quietWrites = 0
      if let own = observer.codeObserver { dispatcher.engine.codeObservers.append(own) }
    }
  }

  package func remove(_ observer: any CardObserver) {
    withEngine { engine in
      engine.observers.removeAll { $0 === observer }
      engine.recording.remove(observer)
      if let own = observer.codeObserver { engine.replaceCodeObservers([own], with: []) }
    }
  }

  /// Puts an event from outside the card on its timeline.
  package func record(_ event: @autoclosure () -> CardEvent) {
    withEngine { engine in
      guard !engine.observers.isEmpty else { return }
      let event = event()
      for observer in engine.observers { observer.record(event) }
    }
  }

  /// Changes what is not persistent, which can neither tear nor fail to be saved.
  package func configure<Value: Sendable>(_ body: (inout Surroundings) -> Value) -> Value {
    withEngine { engine in
      let hadOwnPower = engine.card.surroundings.hasOwnPower
      let value = body(&engine.card.surroundings)
      if engine.card.surroundings.hasOwnPower, !hadOwnPower {
        engine.recording.note(.unrepeatable("the card was put in a phone"))
      }
      return value
    }
  }

  /// This is saved like a write, but is none, so no power cut falls on it.
  package func setDeviceNotes(_ notes: [UInt8]) throws(TesseraError) {
    try perform { dispatcher in
      dispatcher.engine.card.deviceNotes = notes
      dispatcher.engine.journal.append(.card)
    }
  }

  /// From now on, saves to the store that `make` gives for the card as it is. No command can come in between.
  package func save(to make: (CardState) throws(TesseraError) -> any CardStore) throws(TesseraError) {
    try dispatcher.withLock { dispatcher throws(TesseraError) in
      guard dispatcher.engine.journal.store == nil else {
        throw TesseraError(.conditionsNotSatisfied, "the card is kept in an image already; to copy it, fork it first")
      }
      dispatcher.engine.journal.store = try make(dispatcher.engine.card)
    }
  }

  /// Saves what opening its image has changed, unless a write or a draw of random bytes has done that already.
  package func saveOpening() throws(TesseraError) { try perform { $0.engine.journal.includeOpening() } }

  /// Whether all of it is in this process's memory: it has no image, and no worker.
  package var isSelfContained: Bool { withEngine { $0.journal.store == nil && $0.workers.processes.isEmpty } }

  /// Lets go of the card's image, so that another card or process can open it. This card then lives in memory.
  public func closeImage() { dispatcher.withLock { $0.engine.journal.store = nil } }
}
