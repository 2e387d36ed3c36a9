import TesseraISO7816

/// Makes a card's writes durable. The reply to a command is released only once `commit` has returned.
package protocol CardStore: AnyObject, Sendable {
  /// The same for each store that keeps its card in the same place.
  var location: String { get }

  /// Whether it has yet to save what opening the card has changed, such as the epoch. Its first commit does that.
  var lacksOpening: Bool { get }

  /// Saves the named parts of `card`, all or none. It is not called for a command that wrote nothing.
  /// If it throws, the card goes back to its state before the command, and the caller gets the error.
  ///
  /// - Returns: What the card's user should hear of this commit, if anything.
  func commit(_ changes: [Change], of card: CardState) throws(TesseraError) -> CardWarning?
}

/// An entry in the journal: a persistent part of the card that a command wrote. Its value is in the card.
package enum Change: Hashable, Sendable {
  case record(AID, key: [UInt8])
  /// An instance's registry entry and all its records, which may be gone.
  case instance(AID)
  /// A range of the card-wide memory, which may be gone.
  case cardMemory(Range<Int>)
  /// The card's own life cycle, and its load files.
  case card
  /// Anything at all.
  case everything
}
