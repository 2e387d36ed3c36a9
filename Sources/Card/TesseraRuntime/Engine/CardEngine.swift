import TesseraISO7816

/// A card while it works: its state, and the machinery that every change to that state goes through.
///
/// It is internal to the runtime. Other code gets a narrow handle to it, for the length of one call: an applet gets
/// ``AppletServices``, and the card's owner and its security domains get ``RegistryRights``.
struct CardEngine: Sendable {
  typealias Address = UnsafeMutablePointer<CardEngine>

  var card: CardState
  var transaction: Transaction = Transaction()
  /// Nil unless a virtual machine is installing an instance.
  var installFallback: InstallFallback?
  var power: PowerSupply = PowerSupply()
  var journal: Journal = Journal()
  var workers: Workers = Workers()
  var watch: Watch?
  var machineWorkspace: (any AnyObject & Sendable)?
  /// The card-wide memory as a virtual machine last saw it. While this shares its pages, none of them can change in place.
  var memoryLastSeen: PagedBytes = PagedBytes()
  /// Nil until a virtual machine asks for it. It stands apart from its owner, so that using it counts no reference.
  var pageCache: PageCache?
  var pageCacheOwner: PageCache.Owner?
  var incidents: Incidents = Incidents()
  var observers: [any CardObserver] = []
  var recording: Recording = Recording()
  /// Until this many writes have been made, no observer needs the instances' events, which are costly to put into words.
  var quietWrites: Int = 0
  var codeObservers: [any CodeObserver]
  /// Nil unless the card estimates how long its commands take.
  var timing: Timing?
  /// How many callbacks this card has made.
  private(set) var callCount: Int = 0
  /// The last reason given for a failure, for the error of an install, a personalization or an upgrade.
  var explanation: String?
  /// The channel that the class byte of the running command names. Nil if this operation is no command.
  var commandChannel: Channel?
  var lineage: Lineage
  /// Rises whenever the card turns to another instance. What one has left in a buffer must be cleared by the next turn.
  private(set) var turn: Int = 0
  /// Whose turn it is.
  private var lastCalled: InstanceIndex?

  init(card: consuming CardState, lineage: Lineage, codeObservers: [any CodeObserver], hazards: HazardLog?) {
    self.card = card
    self.lineage = lineage
    self.codeObservers = []
    if let hazards { incidents.hazards = hazards }
    for observer in codeObservers {
      if let timer = observer as? any CommandTimer {
        startTiming(with: timer.forFork())
      } else {
        self.codeObservers.append(observer)
      }
    }
  }

  /// After a reset, a restore or a change to the registry, the same index may stand for another instance.
  mutating func endTurn() { lastCalled = nil }

  /// Whether the latest callback ended in a crash of its plugin.
  var hasJustCrashed: Bool { incidents.lastCrashedCall == callCount }

  // MARK: Calling applets

  /// Runs one callback of an instance, and holds it to the rules for how a callback ends.
  ///
  /// - Parameter channel: The channel of the command that the instance is to process. Every other callback has none,
  ///   and so cannot reach a channel's secure session.
  @inline(__always)
  mutating func call(
    _ index: InstanceIndex, on channel: Channel? = nil, _ callback: (any Applet, borrowing AppletServices) -> StatusWord
  ) -> StatusWord {
    callCount &+= 1
    if index != lastCalled { (lastCalled, turn) = (index, turn &+ 1) }
    let code = card.registry[index].code
    let status = lend { address in
      code.withApplet { callback($0, AppletServices(address: address, index: index, channel: channel)) }
    }
    return transaction.isOpen || !status.isWellFormed ? endFaultyCall(of: index, status) : status
  }

  /// Runs a callback that answers with data, and leaves only what may be returned in `reply`.
  @inline(__always)
  mutating func call(
    _ index: InstanceIndex, on channel: Channel? = nil, reply: inout ReplyBuffer,
    _ callback: (any Applet, inout ReplyBuffer, borrowing AppletServices) -> StatusWord
  ) -> StatusWord {
    reply.removeAll()
    let status = call(index, on: channel) { applet, services in
      let status = callback(applet, &reply, services)
      guard reply.hasOverflowed else { return status }
      reply.removeAll()
      services.report(.responseOverflow)
      return .unknownFault
    }
    if status.isError, reply.count > 0, dropsData(of: index, with: status) { reply.removeAll() }
    return status
  }

  @inline(never) private mutating func dropsData(of index: InstanceIndex, with status: StatusWord) -> Bool {
    guard !card.registry[index].code.flags.contains(.dataWithErrors) else { return false }
    trace(index, .ignored("the data with \(status): it has no TESSERA_MODULE_DATA_WITH_ERRORS"))
    return true
  }

  /// The ABI cannot tell a raised status from a returned one, so an error is kept and anything else becomes 6F00.
  private mutating func endFaultyCall(of index: InstanceIndex, _ status: StatusWord) -> StatusWord {
    if !transaction.isOpen, card.registry[index].code.flags.contains(.answersAnyStatus) { return status }
    if !status.isWellFormed { report(.malformedStatus(status), of: index) }
    if transaction.isOpen {
      report(.transactionLeftOpen, of: index)
      rollBack(for: index)
    }
    return status.isError ? status : .unknownFault
  }

  /// Gives `body` the engine's address, from which to make handles.
  ///
  /// A handle cannot be copied and is only ever lent, so none outlives the call that it was made for.
  @inline(__always)
  mutating func lend<Result, Failure>(_ body: (Address) throws(Failure) -> Result) throws(Failure) -> Result {
    try withUnsafeMutablePointer(to: &self, body)
  }

  // MARK: Operations

  mutating func beginOperation() {
    commandChannel = nil
    if journal.store != nil { journal.start = SetAside(card) }
  }

  /// Applies a power cut, if one fell in this operation, and saves what was written.
  @inline(__always) mutating func endOperation(hasFailed: Bool = false) throws(TesseraError) {
    power.rehearsal?.endOperation(leaving: card.random)
    if power.hasFailed || journal.store != nil { try settle(hasFailed: hasFailed) }
  }

  private mutating func settle(hasFailed: Bool) throws(TesseraError) {
    let survivor = power.takeSurvivor()
    if let survivor {
      rewind(to: survivor)
      workers.endThoseWithRAM()
    }
    let before = journal.start.take()?.card
    // Random bytes may leave the card only once its new epoch is saved, or else the next opening would repeat them.
    if !hasFailed, let before, card.random.hasDrawn(since: before.random) { journal.includeOpening() }
    do {
      if let warning = try journal.commit(card) { warn(warning) }
    } catch {
      if let before { rewind(to: before) }
      if survivor != nil { card.powerDown() }
      throw error
    }
    if survivor != nil { throw TesseraError(.powerLost, "the card lost power, and its reply with it") }
  }

  /// Goes back to an earlier state. What has been drawn from the random streams stays drawn.
  mutating func rewind(to earlier: CardState) {
    let random = card.random
    card = earlier
    card.random = random
  }

  // MARK: Tracing

  /// What a callback does after the power has failed never happened, so the observers do not hear it.
  ///
  /// This and what follows are `mutating` only so that the engine is passed by address, and not copied.
  var isTracing: Bool {
    mutating get { (!observers.isEmpty || timing != nil) && !power.hasFailed }
  }

  @inline(__always) mutating func trace(_ event: @autoclosure () -> CardEvent) {
    if isTracing { tell(event()) }
  }

  @inline(__always) mutating func trace(_ index: InstanceIndex, _ event: @autoclosure () -> InstanceEvent) {
    guard !observers.isEmpty, !power.hasFailed, power.writeCount >= quietWrites || power.checkpoint != nil else {
      return
    }
    tell(.instance(card.registry[index].aid, module: card.registry[index].module.name, event()))
  }

  /// Tells of what the card itself has done.
  mutating func tell(_ event: CardEvent) {
    for observer in observers { observer.record(event) }
    if timing != nil { time(event) }
  }

  mutating func report(_ fault: AppletFault, of index: InstanceIndex) {
    explain(fault.description, of: index)
    if fault.endsCallback { tellOfFailure() }
    trace(index, .fault(fault))
  }

  mutating func explain(_ sentence: String, of index: InstanceIndex) {
    explanation = sentence
    guard incidents.onFailure != nil, !power.hasFailed else { return }
    incidents.untoldReason = (callCount, "\(card.registry[index].aid): \(sentence)")
  }

  /// Passes on the reason that the latest callback has given, unless a crash has said more.
  mutating func tellOfFailure() {
    guard let reason = incidents.untoldReason.take(), reason.call == callCount, !hasJustCrashed else { return }
    incidents.onFailure?(reason.text)
  }

  mutating func warn(_ warning: CardWarning) {
    incidents.note(warning)
    trace(.warning(warning))
  }
}
