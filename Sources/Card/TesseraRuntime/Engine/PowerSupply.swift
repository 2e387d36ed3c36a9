import TesseraISO7816

/// A moment at which to cut the power. Writes count from 1, starting with the next one, across commands.
///
/// Each record write, resize and delete is a write, as are a commit and a change to the registry.
public enum PowerCut: Hashable, Sendable {
  /// That write, and all after it, are lost.
  case beforeWrite(Int)
  /// That write is the last to be made. Even if the command had no more, its reply is lost.
  case afterWrite(Int)

  package var write: Int {
    switch self {
    case .beforeWrite(let number), .afterWrite(let number): number
    }
  }

  /// Such as "after write 2".
  package var moment: String { "\(self == .afterWrite(write) ? "after" : "before") write \(write)" }

  package func validate() throws(TesseraError) {
    guard write >= 1 else { throw .invalid(.outOfRange, "writes count from 1, so there is no write \(write)") }
  }
}

/// Counts writes, and remembers the card as it was when the power failed.
///
/// A plugin's frames cannot be unwound, so its callback runs on after the cut. What it does from there is thrown away.
struct PowerSupply: Sendable {
  fileprivate(set) var writeCount: Int = 0
  /// The cut that is set, and how many writes had been made by then.
  private var request: (cut: PowerCut, start: Int)?
  /// What a cut falls back to, while an operation runs that is all or nothing.
  var checkpoint: SetAside?
  private var survivor: SetAside?
  private(set) var hasFailed: Bool = false
  private(set) var hasEverFailed: Bool = false
  var rehearsal: Rehearsal?
  /// How many compound writes have begun and not ended.
  fileprivate var compoundDepth: Int = 0

  var isInCompoundWrite: Bool { compoundDepth > 0 }
  /// Whether a cut may fall, in earnest or in a rehearsal.
  var mayFail: Bool { request != nil || rehearsal != nil }

  mutating func schedule(_ cut: PowerCut?) throws(TesseraError) {
    try cut?.validate()
    request = cut.map { ($0, writeCount) }
  }

  /// The cut that is set, counted from now.
  var waitingCut: PowerCut? {
    guard let (cut, start) = request else { return nil }
    let write = cut.write - (writeCount - start)
    return cut == .afterWrite(cut.write) ? .afterWrite(write) : .beforeWrite(write)
  }

  /// What to say if the cut that is set were dropped now.
  var unmetCut: CardWarning? {
    guard let request, case let writes = writeCount - request.start else { return nil }
    return .other(
      "the power cut \(request.cut.moment) never came: there \(writes == 1 ? "was 1 write" : "were \(writes) writes")")
  }

  /// - Parameter side: Whether it is before the write or after it.
  fileprivate func isCut(_ side: (Int) -> PowerCut, write: Int) -> Bool {
    request.map { $0.cut == side(write - $0.start) } == true
  }

  fileprivate mutating func fail(leaving card: CardState) {
    survivor = SetAside(card)
    hasFailed = true
    hasEverFailed = true
    request = nil
  }

  mutating func takeSurvivor() -> CardState? {
    hasFailed = false
    return survivor.take()?.card
  }
}

extension CardEngine {
  /// Makes one atomic persistent write. Every write goes through here, so the power can fail on either side of each.
  @inline(__always) mutating func write(_ change: @autoclosure () -> Change?, _ apply: (inout CardEngine) -> Void) {
    willWrite()
    let overwritten = timing == nil ? nil : bytes(under: change())
    apply(&self)
    if let overwritten { timeWrite(over: overwritten) }
    if transaction.isOpen { transaction.noteWrite() }
    if journal.store != nil, !power.hasFailed, let change = change() { journal.append(change) }
    didWrite()
  }

  /// Starts writes that count as one.
  mutating func beginCompoundWrite() {
    willWrite()
    power.compoundDepth += 1
  }

  mutating func endCompoundWrite(of index: InstanceIndex, _ event: @autoclosure () -> InstanceEvent) {
    power.compoundDepth -= 1
    if !power.isInCompoundWrite { trace(index, event()) }
    didWrite()
  }

  /// Gives a record a length, or none to delete it, and then puts `bytes` at `offset`. The caller has checked the room.
  mutating func writeRecord(
    of index: InstanceIndex, _ key: Span<UInt8>, length: Int?, offset: Int, bytes: Span<UInt8>,
    _ event: @autoclosure () -> InstanceEvent
  ) {
    let aid = card.registry[index].aid
    write(.record(aid, key: Array(copying: key))) { engine in
      engine.card.editRecord(of: index, key, length: length, offset: offset, bytes: bytes)
      if !engine.power.isInCompoundWrite { engine.trace(index, event()) }
    }
  }

  @inline(__always) private mutating func willWrite() {
    if power.mayFail, !power.isInCompoundWrite { reach(PowerCut.beforeWrite, write: power.writeCount + 1) }
  }

  @inline(__always) private mutating func didWrite() {
    guard !power.isInCompoundWrite else { return }
    if !power.hasFailed { power.writeCount += 1 }
    if power.mayFail { reach(PowerCut.afterWrite, write: power.writeCount) }
  }

  private mutating func reach(_ side: (Int) -> PowerCut, write: Int) {
    if power.rehearsal != nil, !power.hasFailed { rehearse(side(write)) }
    guard power.isCut(side, write: write) else { return }
    let survivor = cardWithoutPower()
    trace(.powerLost)
    power.fail(leaving: survivor)
  }

  /// The card as a power cut would leave it now.
  mutating func cardWithoutPower() -> CardState {
    if power.checkpoint == nil, transaction.isOpen { return transaction.undone(card) }
    var survivor = power.checkpoint?.card ?? card
    survivor.powerDown()
    return survivor
  }
}
