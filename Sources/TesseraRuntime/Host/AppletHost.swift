import TesseraISO7816

/// A card while it works: its state, and the services that the running applet reaches that state through.
///
/// This file calls applets and ends operations. The extensions beside it are the services.
package struct AppletHost: Sendable {
  package var card: CardState
  /// The instance whose code is running.
  package internal(set) var current: InstanceIndex = -1
  /// The channel of the command that is being answered, if there is one.
  package internal(set) var channel: Channel?
  /// How many callbacks this card has made.
  package private(set) var callCount: Int = 0

  var observers: [any CardObserver] = []
  var store: (any CardStore)?
  /// What this operation has written, if there is a store to tell.
  var journal: [Change] = []
  /// The card before this operation, if there is a store that could fail.
  private var stateBeforeOperation: SetAside?
  var transaction: Transaction = Transaction()
  var power: PowerSupply = PowerSupply()
  /// The last reason given for a failure, for the error of an install, a personalization or an upgrade.
  var explanation: String?

  /// The processes that run this card's isolated plugins. They are not state, so a fork starts its own.
  package var processes: [ProcessKey: any AnyObject & Sendable] = [:]
  var crashes: [PluginCrash] = []
  /// Unlike an observer, it costs nothing until there is a crash.
  package var onCrash: (@Sendable (PluginCrash) -> Void)?
  var lastCrashedCall: Int = -1

  init(card: CardState) { self.card = card }

  /// The running instance's AID.
  package var aid: AID { card.registry[current].aid }

  /// Runs one callback of an instance, and holds it to the rules for how a callback ends.
  @inline(__always)
  mutating func call(_ index: InstanceIndex, _ callback: (any Applet, inout AppletHost) -> StatusWord) -> StatusWord {
    let caller: InstanceIndex = current
    current = index
    callCount &+= 1
    let code: ModuleCode = card.registry[index].code
    var status: StatusWord = code.withApplet { callback($0, &self) }
    if transaction.isOpen || !status.isWellFormed { status = endFaultyCall(status) }
    current = caller
    return status
  }

  /// Runs a callback that answers a command, and leaves only what may be returned in `reply`.
  @inline(__always)
  mutating func call(
    _ index: InstanceIndex, reply: inout ReplyBuffer,
    _ callback: (any Applet, inout ReplyBuffer, inout AppletHost) -> StatusWord
  ) -> StatusWord {
    reply.removeAll()
    let status: StatusWord = call(index) { applet, host in
      let status: StatusWord = callback(applet, &reply, &host)
      guard reply.hasOverflowed else { return status }
      return host.refuseOverflow()
    }
    if status.isError { reply.removeAll() }
    return status
  }

  @inline(never) private mutating func refuseOverflow() -> StatusWord {
    report("the response does not fit its buffer of \(ReplyBuffer.capacity) bytes")
    return .unknownFault
  }

  /// The ABI cannot tell a raised status from a returned one, so an error is kept and anything else becomes 6F00.
  private mutating func endFaultyCall(_ status: StatusWord) -> StatusWord {
    if !status.isWellFormed { report("\(status) is not a status word: SW1 must be 61 to 6F or 90 to 9F") }
    if transaction.isOpen {
      report(InstanceEvent.transactionLeftOpen)
      rollBack()
    }
    return status.isError ? status : .unknownFault
  }

  @inline(__always) mutating func beginOperation() {
    if store != nil { setStateAside() }
  }

  @inline(never) private mutating func setStateAside() {
    stateBeforeOperation = SetAside(card)
  }

  /// Applies a power cut, if one fell in this operation, and saves what was written.
  @inline(__always) mutating func endOperation() throws(TesseraError) {
    if power.hasFailed || store != nil { try settle() }
  }

  private mutating func settle() throws(TesseraError) {
    let survivor: CardState? = power.takeSurvivor()
    if let survivor {
      rewind(to: survivor)
      forgetRAM()
    }
    let before: CardState? = stateBeforeOperation.take()?.card
    if let store, let before, !journal.isEmpty {
      defer { journal.removeAll(keepingCapacity: true) }
      do {
        try store.commit(journal, of: card)
      } catch {
        rewind(to: before)
        if survivor != nil { card.powerDown() }
        throw error
      }
    }
    if survivor != nil { throw TesseraError(.powerLost, "the card lost power, and its reply with it") }
  }

  /// Goes back to an earlier state. What has been drawn from the random streams stays drawn.
  mutating func rewind(to earlier: CardState) {
    let random: CardRandom = card.random
    card = earlier
    card.random = random
  }

  /// What a callback does after the power has failed never happened, so the observers do not hear it.
  ///
  /// This and what follows are `mutating` only so that the host is passed by address, and not copied.
  var isTracing: Bool {
    @inline(__always) mutating get { !observers.isEmpty && !power.hasFailed }
  }

  @inline(__always) mutating func trace(_ event: @autoclosure () -> CardEvent) {
    if isTracing { tell(event()) }
  }

  @inline(__always) package mutating func trace(_ index: InstanceIndex, _ event: @autoclosure () -> InstanceEvent) {
    if isTracing { tell(.instance(card.registry[index].aid, module: card.registry[index].module.name, event())) }
  }

  @inline(never) mutating func tell(_ event: CardEvent) {
    for observer in observers { observer.record(event) }
  }
}
