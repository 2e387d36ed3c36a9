import TesseraISO7816

extension SecureElement {
  /// A whole card at one moment: records, transient memory, selections and randomness. Taking one copies nothing.
  public struct Snapshot: Sendable {
    fileprivate let state: CardState
  }

  /// The card as it is now.
  public func snapshot() throws(TesseraError) -> Snapshot {
    read { Snapshot(state: $0) }
  }

  /// Makes the card exactly what it was, so that the same commands give the same bytes again.
  public func restore(_ snapshot: Snapshot) throws(TesseraError) {
    try perform { dispatcher in
      dispatcher.host.card = snapshot.state
      if dispatcher.host.store != nil { dispatcher.host.journal.append(.card) }
      dispatcher.host.trace(.restored)
    }
  }

  /// An independent card in the same state, with no trace and no power cut set.
  ///
  /// It draws the same random bytes as this card would, unless it is given a seed of its own.
  public func fork(seed: UInt64? = nil) throws(TesseraError) -> SecureElement {
    var state: CardState = try snapshot().state
    if let seed { state.random = CardRandom(seed: seed) }
    return SecureElement(state: state)
  }
}
