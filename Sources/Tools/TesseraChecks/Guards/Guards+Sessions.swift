import TesseraISO7816
import TesseraReaders
import TesseraScripts

/// Ways to use a guarded command when its login has ended, has failed, or has only begun.
extension Guards {
  typealias Way = (path: [Action], predicate: String)

  func checkSessions() throws(TesseraError) {
    // The fault is in the login, so one command that shows it is enough.
    var blamed = Set(laxProofs.map { [Finding.Kind.noLogin.rawValue, $0.hex] })
    func tryWays(_ ways: [Way], of login: Proof, as kind: Finding.Kind, isDone: (Outcome?) -> Bool) throws(TesseraError)
    {
      for way in ways where !blamed.contains([kind.rawValue, login.name.hex]) && !bench.isSpent {
        guard isDone(try last(way.path)), try !isSmallPayment(way.path) else { continue }
        try expectRefusal(way.path, else: kind, way.predicate)
        blamed.insert([kind.rawValue, login.name.hex])
      }
    }
    for login in distinctProofs where login.isLogin {
      guard let witness = login.witness else { continue }
      let ways =
        endings(after: login.base + login.actions, of: login.step, then: witness.actions)
        + (try failures(after: login, then: witness.actions))
      try tryWays(ways, of: login, as: .loginKept) { $0?.isAccepted == true }

      let attempts = attempts(at: login, after: login.base, then: witness.actions)
      try tryWays(attempts, of: login, as: .noLogin) { $0?.isAccepted == true }
    }
    for step in guardedSteps {
      for login in step.logins {
        try tryWays(
          endings(after: step.historyBeforeChain, of: step, then: step.actions), of: login, as: .loginKept,
          isDone: step.isDone)
        let others = step.logins.filter { $0 !== login && $0.isPortable }.flatMap(\.actions)
        let rest = try bench.succeeds(step.loggedOut + others + step.actions) ? step.actions : others + step.actions
        try tryWays(
          attempts(at: login, after: step.loggedOut, then: rest), of: login, as: .noLogin, isDone: step.isDone)
      }
    }
    try checkLogouts()
    try checkHandovers()
    for script in scripts { try checkLoginsAfterWipes(in: script) }
  }

  /// A login must not outlast a reset of the applet, and so hold for the next owner's secrets.
  private func checkLoginsAfterWipes(in script: [Step]) throws(TesseraError) {
    let setup = script.prefix { $0.proof == nil }.filter(\.outcome.hasStored)
    guard setup.contains(where: \.setsSecret), !bench.has(.loginKept) else { return }
    for step in script where step.isGuarded && !bench.isSpent {
      guard try isScriptedWipe(step) else { continue }
      let wiped = step.history + [step.action]
      for witness in step.logins.compactMap(\.witness) {
        // Setting the card up may itself log in.
        let rest = setup.map(\.action) + witness.actions
        guard try last(wiped + step.newSession + rest)?.status == witness.refusal else { continue }
        try expectRefusal(
          wiped + rest, else: .loginKept, "resets the applet, and keeps the login for the next owner's secrets",
          in: step.action)
      }
    }
  }

  /// A PIN that can be given only after another login belongs to that one, and must end when somebody else logs in.
  ///
  /// Two sessions of a script are joined, and the second one's PIN is left out.
  private func checkHandovers() throws(TesseraError) {
    for script in scripts {
      let pins = script.filter { $0.proof?.kind == .pin && $0.proof?.isLogin == true && $0.proof?.isAlone == false }
      for (first, second) in zip(pins, pins.dropFirst()) where !bench.isSpent {
        func callers(at step: Step) -> [[UInt8]] { step.logins.filter { $0.kind == .answer }.map(\.name) }
        guard first.command.header == second.command.header, callers(at: first).last != callers(at: second).last else {
          continue
        }
        let actions = second.scenario.actions
        let joined = script.filter { (first.index + 1..<second.index).contains($0.index) }.map(\.action)
        for step in script
        where step.index > second.index && step.sessionStart == second.sessionStart && step.proof?.kind != .pin {
          let rest = Array(actions[second.index + 1...step.index])
          guard try !bench.succeeds(second.history + rest) else { continue }
          try expectRefusal(
            first.history + [first.action] + joined + rest, else: .loginKept,
            "needs no new PIN after somebody else has logged in")
          break
        }
      }
    }
  }

  /// What must end any login.
  private func endings(after path: [Action], of step: Step, then actions: [Action]) -> [Way] {
    let again = step.entry + actions
    let held = step.entry.map(\.onChannel1)
    return [
      (path + [.reset] + again, "needs no new login after a reset"),
      (path + [Bench.leave] + again, "needs no new login after another applet was selected"),
      (path + again.map(\.onChannel1), "works on channel 1 after a login on channel 0"),
      (
        path + held + [Bench.leave] + again,
        "needs no new login after another applet was selected, while channel 1 holds this one"
      ),
    ]
  }

  /// What must end a login with a PIN.
  private func failures(after login: Proof, then actions: [Action]) throws(TesseraError) -> [Way] {
    guard login.isPortable, login.kind == .pin else { return [] }
    let held = login.base + login.step.entry.map(\.onChannel1) + login.actions
    var ways: [Way] = [(held + actions.map(\.onChannel1), "works on channel 1 after a login on channel 0")]
    let blocking = login.base + login.actions + login.wrongGuesses(Self.blockingTries)
    if try !bench.succeeds(blocking + [login.step.action]) {
      ways.append((blocking + actions, "keeps its login though wrong guesses have blocked the PIN since"))
    }
    return ways
  }

  /// What must not log in.
  func attempts(at login: Proof, after path: [Action], then actions: [Action]) -> [Way] {
    let (opened, wrong) = (path + login.opening, login.wrongGuess)
    let noun = login.kind == .pin ? "a PIN" : "an answer"
    var ways: [Way] = login.challenge == nil ? [] : [(opened, "works once a challenge was asked for, with no answer")]
    ways.append((opened + [.send(wrong)], "works after \(noun) that is wrong"))
    let data = wrong.dataField
    // The reader would fill in an empty cryptogram.
    for misfit in [[], Array(data.prefix(1)), data.dropLast(), data + data]
    where login.kind != .channel || !misfit.isEmpty {
      ways.append((opened + [.send(wrong.with(data: misfit))], "works after \(noun) of the wrong length"))
    }
    // OpenPGP and PIV let anyone wipe a card whose PINs are blocked, with a command that has no data.
    if login.kind == .pin, actions.last?.command?.count != 4 {
      ways.append((opened + login.wrongGuesses(Self.blockingTries), "works once the PIN is blocked"))
    }
    return ways.map { ($0.path + actions, $0.predicate) }
  }

  /// A logout is ISO's, or a step at the end of a session that takes, gives and stores nothing.
  private func checkLogouts() throws(TesseraError) {
    for (step, next) in scripts.flatMap({ zip($0, $0.dropFirst().map(Optional.some) + [nil]) })
    where step.data.isEmpty && step.outcome.replyData.isEmpty && !step.isSecured && !bench.isSpent {
      let isISO = step.command.isAny(of: .verify)
      let isLast = next?.earlier.isEmpty != false || next?.proof?.isLogin == true
      // A login's own instruction with no data asks for its state.
      let isQuery = step.logins.contains { $0.command.header == step.command.header }
      let isLogout = logouts.contains { $0.command == step.command }
      let mayBeLogout = isLast && !isQuery && step.places.isEmpty && step.command[0] >= 0x80
      guard isISO ? step.command[2] == .max : isLogout || mayBeLogout else { continue }
      let ended = step.logins.filter { $0.kind != .channel && (!isISO || $0.command.header.last == step.command[3]) }
      // A logout that ends one login may be meant for only that one.
      for login in ended where try ends(login, [step.action]) || isISO || !logouts.contains(where: { $0 === step }) {
        let own = guardedSteps.filter { $0.logins.map(\.name) == [login.name] }.map(\.actions)
        for actions in (login.witness.map { [$0.actions] } ?? []) + own
        where login.isAlone && !bench.has(.loginKept, in: step.action) {
          guard try !bench.succeeds(login.base + actions), !actions.contains(where: { $0.command == step.command })
          else { continue }
          let predicate = "does not log out: \((actions.last?.command?.header ?? []).hex) still works"
          try expectRefusal(
            login.base + login.actions + [step.action] + actions, else: .loginKept, predicate, in: step.action)
        }
      }
    }
  }
}
