/// An observer that hears all that it takes to bring a new card to the same state.
package protocol Recorder: CardObserver {
  /// All that it has heard so far, for a fork or a later recorder to go on from. Nil if it keeps none of it.
  var history: CardHistory? { get }

  /// Called when it is added to a card, before the first event.
  func start(after earlier: CardHistory)
  func note(_ entry: CardHistory.Entry)
}

extension Recorder {
  package var recorder: (any Recorder)? { self }

  package func record(_ event: CardEvent) { note(.event(event)) }
}
