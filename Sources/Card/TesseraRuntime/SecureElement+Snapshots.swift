import TesseraISO7816

/// What a card shares with its forks and their snapshots, and with no other card.
final class Lineage: Sendable {}

extension SecureElement {
  /// A whole card at one moment: records, transient memory, selections and randomness. Taking one copies nothing.
  public struct Snapshot: Sendable {
    fileprivate let state: CardState
    fileprivate let lineage: Lineage
    /// Where the card was kept, if it had an image.
    fileprivate let location: String?
    /// What the card's recorders know it by, if it had any.
    fileprivate var number: UInt64?
  }

  /// The card as it is now. It throws while a module whose globals are RAM has run since the last reset.
  public func snapshot() throws(TesseraError) -> Snapshot {
    try withEngine { engine throws(TesseraError) in
      var snapshot = try Self.snapshot(of: &engine)
      guard engine.recording.isOn else { return snapshot }
      let number = UInt64.random(in: 0 ... .max)
      snapshot.number = number
      engine.recording.note(.snapshot(number))
      return snapshot
    }
  }

  private static func snapshot(of engine: inout CardEngine) throws(TesseraError) -> Snapshot {
    guard !engine.workers.holdRAM else {
      throw TesseraError(
        .conditionsNotSatisfied,
        "a module keeps its RAM in globals, which cannot be copied; reset the card, or take its power away, first")
    }
    return Snapshot(state: engine.card, lineage: engine.lineage, location: engine.journal.store?.location)
  }

  /// Makes the card exactly what it was, so that the same commands give the same bytes again.
  ///
  /// A card that is kept in an image refuses a snapshot of an unrelated card, which would replace all that the file holds.
  public func restore(_ snapshot: Snapshot) throws(TesseraError) {
    try perform { dispatcher throws(TesseraError) in
      if let store = dispatcher.engine.journal.store, snapshot.lineage !== dispatcher.engine.lineage,
        snapshot.location != store.location || snapshot.state.uid != dispatcher.engine.card.uid
      {
        throw .invalid(
          .wrongArguments,
          "the snapshot is of another card, and would replace all that \(store.location) holds; restore one of this card or its forks"
        )
      }
      // While nothing has been written since the image was opened, a snapshot from since then differs only in RAM.
      let isSinceOpening = snapshot.lineage === dispatcher.engine.lineage && snapshot.location != nil
      if !isSinceOpening || dispatcher.engine.journal.store?.lacksOpening != true {
        dispatcher.engine.journal.append(.everything)
      }
      dispatcher.engine.card = snapshot.state
      dispatcher.engine.lineage = snapshot.lineage
      dispatcher.engine.machineWorkspace = nil
      dispatcher.engine.workers.endThoseWithRAM()
      dispatcher.engine.trace(.restored)
      dispatcher.engine.recording.note(.restore(snapshot.number))
    }
  }

  /// An independent card in the same state, with no trace and no power cut set. A `Coverage` of this card counts it too.
  ///
  /// It draws the same random bytes as this card would, unless it is given a seed of its own.
  public func fork(seed: UInt64? = nil) throws(TesseraError) -> SecureElement {
    let (now, recording) = try withEngine { engine throws(TesseraError) in
      (try Self.snapshot(of: &engine), engine.recording.forFork(isReseeded: seed != nil))
    }
    var state = now.state
    if let seed { state.random = CardRandom(seed: seed) }
    let (observers, hazards) = withEngine { ($0.forksObservers, $0.incidents.hazards.inherited) }
    let fork = SecureElement(state: state, lineage: now.lineage, codeObservers: observers, hazards: hazards)
    fork.withEngine { $0.recording = recording }
    return fork
  }
}

extension SecureElement.Snapshot: CustomStringConvertible {
  /// The card's UID.
  public var description: String { "snapshot of card \(state.uid.hex)" }
}
