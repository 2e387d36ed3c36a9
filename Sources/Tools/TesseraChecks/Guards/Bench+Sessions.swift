import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Ways to use a guarded command without its login.
extension Bench {
  static let leave: Action = .send([0x00, Instruction.select.rawValue, 0x04, 0x00, 0x00])

  func checkSession(of login: Login) throws(TesseraError) {
    let (context, presented) = (login.context, Action.send(login.command))
    for guarded in login.guarded where !isSpent {
      let again = login.entry + guarded.actions
      let ways: [(kind: Finding.Kind, predicate: String, actions: [Action])] = [
        (.loginKept, "needs no new login after a reset", context + [presented, .reset] + again),
        (
          .loginKept, "needs no new login after another applet was selected", context + [presented, Self.leave] + again
        ),
        (.loginKept, "works on channel 1 after a login on channel 0", context + [presented] + again.map(\.onChannel1)),
        (
          .loginKept, "works on channel 1 after a login on channel 0",
          context + login.entry.map(\.onChannel1) + [presented] + guarded.actions.map(\.onChannel1)
        ),
        (
          .loginKept, "needs no new login after another applet was selected, while channel 1 holds this one",
          login.preparation + login.entry.map(\.onChannel1) + login.entry + [presented, Self.leave] + again
        ),
        (.noLogin, "works after a wrong PIN", context + [.send(login.wrongGuess)] + guarded.actions),
        (.noLogin, "works once the PIN is blocked", context + [.repeating(20, [login.wrongGuess])] + guarded.actions),
      ]
      for way in ways where !has(way.kind) {
        guard try succeeds(way.actions) else { continue }
        report(way.kind, in: .send(guarded.command), way.predicate, try steps(way.actions, expecting: Self.anyRefusal))
      }
    }
    for command in login.open where !has(.noLogin) {
      // It has a guard, which asks about something other than the login.
      guard try trial(context + [.send(login.wrongGuess), .send(command)]).last?.status == .securityStatusNotSatisfied
      else { continue }
      let reproducer = try steps(context + [.send(command)], expecting: Self.anyRefusal)
      report(.noLogin, in: .send(command), "works with no login, though a wrong PIN stops it", reproducer)
    }
    // A script logs in for a reason. If nothing at all depends on it, the guard is missing.
    for actions in login.unguarded.prefix(1) where !has(.noLogin) && (login.isVerify || login.hasEffect) {
      // If logins outlast a reset, that is why it works.
      guard let last = actions.last, actions.count == 1 || !has(.loginKept) else { continue }
      let reproducer = try steps(context + actions, expecting: Self.anyRefusal)
      report(
        .noLogin, in: last, "writes with no login, though the script logs in first", reproducer,
        isWarning: login.hasEffect)
    }
  }

  /// Another class, P1, P2 or length may pass the guard. It counts if it does what the guarded command does.
  private func checkVariants(of guarded: Login.Guarded, _ login: Login) throws(TesseraError) {
    let command = guarded.command
    guard let usual = try trial(login.context + [.send(login.command)] + guarded.actions).last else { return }
    var variants = Sweep.classes.map { [$0] + command.dropFirst() }
    for place in 2...3 {
      variants += (0...255).map { command.overwritten(at: place, with: [$0]) }
    }
    variants += trail.constants.filter { $0.count == 2 }.map { command.overwritten(at: 2, with: $0) }
    let data = command.dataField
    variants += ([[], Array(data.dropLast()), data + [0], data + data, data.map { _ in 0 }, data.map { _ in 0xFF }])
      .map(command.with)
    for constant in trail.constants where constant.count <= data.count {
      variants += (0...min(data.count - constant.count, 8)).map { command.with(constant, inDataAt: $0) }
    }
    // What comes before the command may need the login too. Then a reset must end that login first.
    let prepared = login.context + [.send(login.command)] + guarded.approach + [.reset] + login.entry
    let needsLogin = try trial(login.context + guarded.approach).suffix(guarded.approach.count).contains {
      !$0.isAccepted && $0.step.action.command != nil
    }
    let setting = needsLogin ? prepared : login.context + guarded.approach
    guard try !succeeds(setting + [.send(command)]) else { return }
    let runner = try fork(after: start)
    for variant in variants where wants(.noLogin, in: .send(variant)) && !isSpent {
      let attempt = setting + [.send(variant)]
      guard let outcome = try runner.run([.restore("")] + attempt).last, outcome.isAccepted,
        outcome.hasEffect(of: usual), try succeeds(attempt)
      else { continue }
      let predicate = "works with no login, though \(Array(command.prefix(4)).hex) needs one for the same effect"
      report(.noLogin, in: .send(variant), predicate, try steps(attempt, expecting: Self.anyRefusal))
    }
  }

  /// Something else that the sweep has found may open the guard. What presents any of the scripts' secrets may do so.
  func checkWaysAround(_ login: Login, in contexts: [[Action]], scripts: [[Action]]) throws(TesseraError) {
    for guarded in login.guarded
    where guarded.command[1] != login.command[1] {
      try checkVariants(of: guarded, login)
    }
    guard let guarded = login.guarded.first else { return }
    let bearers = Set(
      (scripts.joined().compactMap(\.command).filter { $0.dataField.count >= 4 } + [login.command]).map { $0[1] }
    ).subtracting([Instruction.select.rawValue] + login.guarded.map { $0.command[1] }).union([login.command[1]])
    let innocent = contexts.filter {
      $0.allSatisfy { $0.command.map { $0.count > 1 && !bearers.contains($0[1]) } == true }
    }
    // The sweep starts from a fresh card, which may be open until it has been prepared.
    for context in innocent where login.preparation.isEmpty && !has(.noLogin) && !isSpent {
      guard try succeeds(context + guarded.actions) else { continue }
      let short = try context.shrunk { steps throws(TesseraError) in try succeeds(steps + guarded.actions) }
      report(
        .noLogin, in: .send(guarded.command), "works with no login, after other commands",
        try steps(short + guarded.actions, expecting: "\(guarded.refusal)"))
    }
  }
}

extension Outcome {
  /// Whether it has given the same data as the other step, or written to all the places that it did.
  fileprivate func hasEffect(of other: Outcome) -> Bool {
    let places = other.writtenPlaces
    if !places.isEmpty { return writtenPlaces.isSuperset(of: places) }
    guard let data = other.reply.response?.data, !data.isEmpty else { return false }
    return reply.response?.data == data && Set(data).count > 1
  }

  /// Each byte of a record, or each Java Card field or run of elements, whichever line wrote it.
  private var writtenPlaces: Set<String> {
    Set(
      instanceEvents.flatMap { event -> [String] in
        switch event {
        case .wrote(let key, let offset, let bytes, _): bytes.indices.map { "\(key.hex) \(offset + $0)" }
        case .wroteCardMemory(let place, _, _, _): ["\(place.name) \(place.index ?? 0)"]
        default: []
        }
      })
  }
}
