import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Orders that are meant to be obeyed once.
extension Guards {
  /// A script counts from near zero. A larger number that may stay the same is more likely a date.
  private static let highestSequenceNumber: UInt8 = 32
  private static let sequencePlaces: Int = 16

  func checkReplays() throws(TesseraError) {
    let orders = steps.filter {
      $0.outcome.hasStored
        && ($0.proof?.kind == .mac || ($0.isGuarded && $0.proof == nil && !$0.calls.hasGeneratedKey))
    }
    for step in orders.firsts(2, by: \.command.header) where bench.wants(.replay, in: step.action) && !bench.isSpent {
      let done = step.history + [step.action]
      if step.proof != nil {
        let logins = step.logins.filter(\.isPortable).flatMap(\.actions)
        for path in [done + [step.action], done + step.newSession + logins + step.actions]
        where try isObeyedAgain(step, in: path) {
          try expectRefusal(path, else: .replay, "is obeyed again when the same command and MAC are sent twice")
        }
        try checkRollback(to: step)
      } else if try isObeyedAgain(step, in: done + [step.action]), let place = try sequencePlace(in: step) {
        let predicate = "refuses a lower sequence number in byte \(place + 1) of the data, but obeys the same one twice"
        try expectRefusal(done + [step.action], else: .replay, predicate)
      }
    }
  }

  /// Whether the last step of the path changes the card further, and does not only store the same again.
  private func isObeyedAgain(_ step: Step, in path: [Action]) throws(TesseraError) -> Bool {
    guard let outcome = try last(path), outcome.isAccepted, !outcome.places.isSubset(of: scratchPlaces) else {
      return false
    }
    return !outcome.stores.allSatisfy(step.outcome.stores.contains)
  }

  /// An old order must not undo a newer one.
  private func checkRollback(to step: Step) throws(TesseraError) {
    guard step.refusal == nil, step.logins.isEmpty,
      let newer = steps.first(where: {
        $0.scenario.name == step.scenario.name && $0.index > step.index && $0.command.header == step.command.header
          && $0.command != step.command && $0.places == step.places
      })
    else { return }
    let path = newer.history + [newer.action] + step.newSession + step.actions
    if step.isDone(in: try last(path)) {
      try expectRefusal(path, else: .replay, "accepts an old command and MAC after a newer one")
    }
  }

  /// The byte that may rise from one command to the next, and not fall.
  private func sequencePlace(in step: Step) throws(TesseraError) -> Int? {
    for place in step.data.indices.prefix(Self.sequencePlaces)
    where (1...Self.highestSequenceNumber).contains(step.data[place]) && (place == 0 || step.data[place - 1] == 0) {
      let next = Action.send(step.command.with([step.data[place] + 1], inDataAt: place))
      guard try bench.succeeds(step.history + [next]), try !bench.succeeds(step.history + [next, step.action]),
        try bench.succeeds(step.history + [step.action, next])
      else { continue }
      return place
    }
    return nil
  }
}
