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
      $0.outcome.hasStored && $0.proof?.isCheckValue != true
        && ($0.proof?.kind == .mac || ($0.isGuarded && $0.proof == nil && !$0.calls.hasGeneratedKey))
    }
    for step in orders.firsts(2, by: \.command.header) where bench.wants(.replay, in: step.action) && !bench.isSpent {
      let done = step.history + [step.action]
      if step.proof != nil {
        let logins = step.logins.filter(\.isPortable).flatMap(\.actions)
        // An answer opens a new session only where the script has it.
        let later = proofs.filter {
          $0.kind == .answer && $0.name == step.logins.first?.name && $0.step.scenario.name == step.scenario.name
        }
        .filter { $0.step.index > step.index }.prefix(1).map { $0.step.history + [$0.step.action, step.action] }
        for path in [done + [step.action], done + step.newSession + logins + step.actions] + later
        where try isObeyedAgain(step, in: path) {
          try expectRefusal(path, else: .replay, "is obeyed again when the same command and MAC are sent twice")
        }
        try checkRollback(to: step)
      } else if !step.setsSecret {
        try checkSequenceNumber(in: step)
      }
    }
  }

  /// Whether the last step of the path changes the card further, and does not only store the same again.
  private func isObeyedAgain(_ step: Step, in path: [Action]) throws(TesseraError) -> Bool {
    // Logins and reads may keep counters and scratch space.
    let idle =
      proofs.filter(\.isLogin).map(\.step) + publicSteps.filter { $0.data.isEmpty && !$0.outcome.replyData.isEmpty }
    let scratch = step.proof == nil ? scratchPlaces : Set(idle.flatMap(\.places))
    guard let outcome = try last(path), outcome.isAccepted, !outcome.places.isSubset(of: scratch) else { return false }
    return !outcome.stores.allSatisfy(step.outcome.stores.contains)
  }

  /// An old order must not undo a newer one.
  private func checkRollback(to step: Step) throws(TesseraError) {
    let later = steps.filter {
      $0.scenario.name == step.scenario.name && $0.index > step.index && $0.command != step.command
    }
    var paths = later.filter { $0.proof?.kind == .mac && $0.sessionStart == step.sessionStart && step.isSecured }
      .prefix(1).map { $0.history + [$0.action, step.action] }
    if let newer = later.first(where: { $0.command.header == step.command.header && $0.places == step.places }) {
      let logins = logins(before: newer).filter { login in
        step.isGuarded && step.logins.contains { $0.name == login.name }
      }
      paths.append(newer.history + [newer.action] + step.newSession + logins.flatMap(\.actions) + step.actions)
    }
    for path in paths where step.isDone(in: try last(path)) {
      try expectRefusal(path, else: .replay, "accepts an old command and MAC after a newer one")
    }
  }

  /// A number that may not fall must not stay either, and one that may not stay must not fall.
  private func checkSequenceNumber(in step: Step) throws(TesseraError) {
    let (done, again) = (step.history + [step.action], step.action)
    for place in step.data.indices.prefix(Self.sequencePlaces)
    where (1...Self.highestSequenceNumber).contains(step.data[place]) && (place == 0 || step.data[place - 1] == 0) {
      let next = Action.send(step.command.with([step.data[place] + 1], inDataAt: place))
      guard try bench.succeeds(done + [next]) else { continue }
      let number = "sequence number in byte \(place + 1) of the data"
      // An amount that is refused for want of funds is refused if it is larger too.
      if try isObeyedAgain(step, in: done + [again]), try bench.succeeds(done + [next, next]),
        try !bench.succeeds(done + [next, again])
      {
        try expectRefusal(done + [again], else: .replay, "refuses a lower \(number), but obeys the same one twice")
      } else if step.data.count > 2, try !bench.succeeds(done + [again]),
        try isObeyedAgain(step, in: done + [next, again])
      {
        try expectRefusal(
          done + [next, again], else: .replay, "refuses the same \(number) twice, but obeys an older one")
      }
    }
  }
}
