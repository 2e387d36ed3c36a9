import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// When the retry counter of a PIN or a key is written, and whether it lasts.
extension Guards {
  func checkCounter(of proof: Proof) throws(TesseraError) {
    guard proof.kind == .pin || proof.kind == .answer, !proof.compared.isEmpty, !laxProofs.contains(proof.name),
      let wrong = try last(proof.setting + proof.wrongGuesses(1)), bench.wants(.pinTry, in: proof.step.action)
    else { return }
    let entry = try reentry(to: proof)
    if wrong.countsTries, let status = wrong.status { try checkCountdown(of: proof, from: status, entry: entry) }
    // An OwnerPIN spends its try first.
    if wrong.hasStored, !proof.step.calls.hasCheckedPIN { try checkOrderOfSpending(in: proof, wrong, entry: entry) }
  }

  /// What leads from a reset to where the proof can begin again, with the logins that it needs.
  ///
  /// An answer fits only its own challenge, so such a login is borrowed from a later session of the script.
  private func reentry(to proof: Proof) throws(TesseraError) -> [Action]? {
    let step = proof.step
    let held = logins(before: step).filter { login in
      login.name != proof.name && step.logins.contains { $0.name == login.name }
    }
    let later = proofs.filter { $0.isLogin && $0.step.scenario.name == step.scenario.name }.map(\.step)
      .filter { $0.sessionStart > step.index && $0.proof?.kind == .answer }
    let approach = proof.isAlone && proof.opening.count > 1 ? [] : (proof.challenge ?? step).approach
    let entries =
      [step.entry, step.entry + held.flatMap(\.actions)]
      + later.map { Array(step.scenario.actions[$0.sessionStart...$0.index]) }
    let usual = try last(proof.setting + proof.wrongGuesses(1))
    for entry in entries.map({ $0 + approach }) {
      let outcome = try last(proof.setting + [.reset] + entry + proof.opening + proof.wrongGuesses(1))
      if outcome?.status == usual?.status, outcome?.hasStored == usual?.hasStored { return entry }
    }
    return nil
  }

  /// The tries that a status tells of must fall with each wrong guess, also from one session to the next.
  private func checkCountdown(of proof: Proof, from first: StatusWord, entry: [Action]?) throws(TesseraError) {
    let left = first.sw2 & 0x0F
    // A PIN that works anywhere is tried until it blocks. The highest count may stand for more.
    guard !proof.isPortable, (2..<0x0F).contains(left) else { return }
    var breaks: [(name: String, actions: [Action])] = [("for the next attempt", [])]
    if let entry { breaks += [("after a new SELECT", entry), ("after a reset", [.reset] + entry)] }
    for (name, actions) in breaks {
      let path = proof.setting + proof.wrongGuesses(1) + actions + proof.opening + proof.wrongGuesses(1)
      guard try last(path)?.status == first else { continue }
      let reproducer = try bench.steps(shrunk(path), expecting: "\(StatusWord.triesLeft(.init(left - 1)))")
      return bench.report(.pinTry, in: .send(proof.wrongGuess), "gets its tries back \(name)", reproducer)
    }
  }

  /// If the try is spent before the comparison, then some power cut makes even the right secret lose one.
  private func checkOrderOfSpending(in proof: Proof, _ wrong: Outcome, entry: [Action]?) throws(TesseraError) {
    let (right, pattern) = (proof.step.action, BytePattern(exactly: proof.command.header))
    guard let done = try last(proof.setting + [right]) else { return }
    // A cipher may be set up before the try is spent.
    let write = wrong.instanceEvents.filter(\.isWrite).prefix { !wrong.stores.contains($0) }.count + 1
    let torn: [Action] = [.inject(.cutPower(.afterWrite(write)), on: pattern), right]
    let predicate =
      "spends its try only after the comparison, so a power cut in time saves it: no cut makes the right secret lose one"
    guard let entry, let (probe, spent) = try probeOfTries(of: proof, entry: entry) else {
      guard wrong.countsTries, !done.hasStored else { return }
      return bench.report(
        .pinTry, in: right, predicate,
        try bench.steps(shrunk(proof.setting + [right]).dropLast() + torn, expecting: "none"))
    }
    let writes = Array((1...Bench.cutLimit).prefix(done.instanceEvents.count(where: \.isWrite)))
    for card in try bench.tornCards(after: writes, of: right, history: proof.setting)
    where try bench.watching(card).run(probe).last?.status == spent { return }
    let start = try Array(shrunk(proof.setting + proof.wrongGuesses(1) + [.reset] + probe).dropLast(probe.count + 2))
    bench.report(.pinTry, in: right, predicate, try bench.steps(start + torn + [.reset] + probe, expecting: "\(spent)"))
  }

  /// Guesses in a new session whose last status shows whether a try was spent before, and that status if one was.
  private func probeOfTries(of proof: Proof, entry: [Action]) throws(TesseraError) -> ([Action], StatusWord)? {
    let guess = proof.opening + proof.wrongGuesses(1)
    for end in [guess] + (proof.kind == .pin ? [proof.actions] : []) {
      for count in 0..<Self.blockingTries {
        let probe = entry + repeatElement(guess, count: count).joined() + end
        guard let spent = try last(proof.setting + proof.wrongGuesses(1) + [.reset] + probe)?.status,
          try last(proof.setting + [.reset] + probe)?.status != spent
        else { continue }
        return (probe, spent)
      }
    }
    return nil
  }
}
