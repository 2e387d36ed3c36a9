import TesseraISO7816

/// What the running operation has written, for the card's store. With no store it keeps nothing.
struct Journal: Sendable {
  var store: (any CardStore)?
  private(set) var changes: [Change] = []
  /// The card before the operation, to go back to if the store fails.
  var start: SetAside?

  mutating func append(_ change: Change) {
    if store != nil { changes.append(change) }
  }

  /// Forgets the changes of a step that was undone.
  mutating func keepFirst(_ count: Int) { changes.removeLast(changes.count - count) }

  /// Makes the operation save what opening the card has changed, even if it writes nothing itself.
  mutating func includeOpening() {
    if store?.lacksOpening == true { changes.append(.everything) }
  }

  mutating func commit(_ card: CardState) throws(TesseraError) -> CardWarning? {
    guard !changes.isEmpty else { return nil }
    defer { changes.removeAll(keepingCapacity: true) }
    return try store?.commit(changes, of: card)
  }
}
