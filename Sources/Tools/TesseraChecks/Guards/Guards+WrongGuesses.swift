import TesseraISO7816
import TesseraReaders
import TesseraScripts

/// A wrong secret must cost a try, and do nothing else.
extension Guards {
  func checkWrongGuesses() throws(TesseraError) {
    let strict = proofs.filter { $0.kind != .channel && !$0.compared.isEmpty && !laxProofs.contains($0.name) }
    for proof in strict.firsts(4, by: \.name) where !bench.isSpent { try checkEffects(ofWrongGuessAt: proof) }
    for proof in strict.firsts(by: \.name) where !bench.isSpent {
      if proof.isLogin, proof.isPortable { try checkAllowances(renewedBy: proof) }
      try checkOtherForms(of: proof)
    }
  }

  /// A wrong guess with each other P1 and P2, and with only the parts of the data that such a form may take.
  func otherForms(of proof: Proof) -> [[UInt8]] {
    let (data, end) = (proof.wrongGuess.dataField, proof.paddedSecret.upperBound)
    let parts = proof.kind == .pin ? [data, Array(data[..<end]), Array(data[end...])].distinct : [data]
    return parts.flatMap { Self.parameterVariants(of: proof.command.with(data: $0), through: 0x0F) }
  }

  private func checkOtherForms(of proof: Proof) throws(TesseraError) {
    let counters = try bench.changes(by: proof.setting + proof.wrongGuesses(1))
    let work = proof.step.places.subtracting(counters)
    let witness = proof.isLogin ? proof.witness : nil
    for command in otherForms(of: proof) where !bench.isSpent {
      let path = proof.setting + [.send(command)]
      guard let outcome = try last(path), outcome.isAccepted else { continue }
      let predicate = "needs no right secret, as \(proof.command.header.hex) does"
      let (changes, calls) = try (bench.changes(by: path), bench.securityCalls(of: path))
      // Another login may rightly be enough for another form.
      let isDone = proof.isAlone && !proof.isLogin && !work.isEmpty && work.isSubset(of: changes)
      if isDone || (outcome.replyData.isEmpty && calls.hasRefusedPIN) {
        if try expectRefusal(path, else: .wrongSecret, predicate) { return }
      } else if let witness {
        try expectRefusal(path + witness.actions, else: .wrongSecret, predicate, in: .send(command))
      }
    }
  }

  /// After a wrong guess, no later PIN of the script may work yet, and no reply may show what the right one does.
  private func checkEffects(ofWrongGuessAt proof: Proof) throws(TesseraError) {
    let (step, wrong) = (proof.step, Action.send(proof.wrongGuess))
    guard try last(proof.setting + [wrong])?.hasStored == true, bench.wants(.wrongSecret, in: wrong) else { return }
    let logins = logins(before: step)
    for login in proofs
    where proof.isCarried && login.isLogin && login.isPortable && step.data.contains(login.secretBytes) {
      guard try !bench.succeeds(proof.setting + step.newSession + login.actions) else { continue }
      let path = proof.setting + [wrong] + step.newSession + login.actions
      if try expectRefusal(path, else: .wrongSecret, "sets the new PIN though it refuses the secret", in: wrong) {
        return
      }
    }
    // A log of refusals moves on with each, as it does with the right secret.
    let targets = try bench.trial(proof.setting + [wrong] + proof.opening + [wrong]).dropFirst(proof.setting.count)
      .map { Set($0.stores.compactMap(\.target)) }
    guard let first = targets.first, targets.last?.isSubset(of: first) == true else { return }
    let reads = steps.filter { !$0.outcome.replyData.isEmpty && !$0.outcome.hasStored && $0.calls.usedKeys.isEmpty }
    for read in reads.firsts(by: \.command) where !bench.isSpent {
      let needed = logins.filter { login in read.isGuarded && read.logins.contains { $0.name == login.name } }
      let reading = step.newSession + needed.flatMap(\.actions) + read.actions
      func reply(after actions: [Action], again: [Action] = []) throws(TesseraError) -> [UInt8] {
        try last(proof.setting + actions + reading + again)?.replyData ?? []
      }
      let (before, once) = try (reply(after: []), reply(after: [wrong]))
      guard before != once, before.count == once.count, try reply(after: [], again: [read.action]) == before else {
        continue
      }
      let (right, twice) = try (reply(after: [step.action]), reply(after: [wrong] + proof.opening + [wrong]))
      guard right.count == once.count, twice.count == once.count,
        let place = once.indices.last(where: { once[$0] != before[$0] && once[$0] == right[$0] }),
        // An applet may count all attempts.
        twice[place] == once[place] || ![1, .max].contains(once[place] &- before[place])
      else { continue }
      let pattern = String(repeating: "??", count: place) + [before[place]].hex + " *"
      let predicate =
        "changes byte \(place + 1) of the reply to \(read.command.header.hex) as the right secret does, though it refuses a wrong one"
      return bench.report(
        .wrongSecret, in: wrong, predicate, try bench.steps(proof.setting + [wrong] + reading, expecting: pattern))
    }
  }

  /// What a command may do only so often with no login must not start again after a mere attempt at one.
  private func checkAllowances(renewedBy login: Proof) throws(TesseraError) {
    let open = steps.filter { $0.proof == nil && $0.refusal == nil && $0.outcome.hasStored && !$0.setsSecret }
    for step in open.firsts(2, by: \.command.header) where !step.calls.hasGeneratedKey && !bench.isSpent {
      let path = try usingUp(step.loggedOut + step.actions)
      guard try !bench.succeeds(path), try !bench.succeeds(path + [step.action]) else { continue }
      // An allowance for each session would not be in persistent memory.
      if try last(path)?.status == .securityStatusNotSatisfied,
        try !bench.changes(by: path + step.entry).isDisjoint(with: step.places)
      {
        try expectRefusal(
          path + step.entry + step.actions, else: .noLogin,
          "works again after a new SELECT, once what it may do with no login is used up")
      }
      let wrong = login.wrongGuess
      for guess in [wrong, wrong.with(data: []), wrong.with(data: Array(wrong.dataField.prefix(1)))] {
        let predicate =
          "lets \(step.command.header.hex) work again with no login once that is used up, with no right PIN"
        try expectRefusal(
          path + login.opening + [.send(guess), step.action], else: .wrongSecret, predicate, in: .send(guess))
      }
    }
  }
}
