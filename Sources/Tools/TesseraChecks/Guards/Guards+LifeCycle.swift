import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Commands that pair, suspend, delete or reset the applet, and leave something out.
extension Guards {
  /// - Parameter strangers: Commands that have no secret in them.
  func checkLifeCycle(trying strangers: [[UInt8]]) throws(TesseraError) {
    let (reenactor, unscripted) = (Reenactor(self), unscripted(among: strangers))
    try checkResets(trying: strangers)
    try checkPairings(with: reenactor)
    // Each has a share, so that a large applet leaves work for the checks that follow.
    try bench.meter.allow(bench.meter.workLeft / 4) { () throws(TesseraError) in
      try StateCheck(self, reenactor).run(trying: unscripted)
    }
    try bench.meter.allow(bench.meter.workLeft / 3) { () throws(TesseraError) in
      try DeletionCheck(self, reenactor).run(trying: unscripted)
    }
  }

  /// Short commands with instructions that no script sends, each in the form of a step of each set of logins.
  private func unscripted(among strangers: [[UInt8]]) -> [(model: Step, command: [UInt8])] {
    let scripted = Set(steps.map { $0.command[1] })
    let unknown = strangers.filter { !scripted.contains($0[1]) }.firsts(2) { $0[1] }
    let models = steps.filter { $0.isGuarded && $0.proof?.kind ?? .mac == .mac }.reversed()
      .sorted { $0.data.count < $1.data.count }.firsts { $0.logins.map(\.name) + [[$0.isSecured ? 1 : 0]] }
    return models.flatMap { model in
      unknown.flatMap { stranger -> [[UInt8]] in
        let header = [model.isSecured ? model.command[0] : stranger.inTheClear[0], stranger[1], 0, 0]
        if model.proof != nil { return [model.command.overwritten(at: 0, with: header)] }
        let own = stranger.overwritten(at: 0, with: model.isSecured ? [model.command[0]] : [])
        return [header, header.with(data: [1])] + (own.dataField.count <= 3 ? [own] : [])
      }.distinct.map { (model, $0) }
    }
  }

  /// A command that gives the card its first owner, and notes that, must not give it another.
  private func checkPairings(with reenactor: Reenactor) throws(TesseraError) {
    for script in scripts {
      guard let use = script.last(where: \.isGuarded) else { continue }
      for step in script where step.index < use.index && isPairing(step) && !bench.isSpent {
        let path = try reenactor.path(use.historyBeforeChain, then: step)
        guard try last(path)?.places == step.places else { continue }
        try expectRefusal(path, else: .noLogin, "personalizes the card again, when it is in use")
      }
    }
  }

  /// Whether a step sets a state and the first keys: with a secret that serves for nothing else, or all of them at once.
  private func isPairing(_ step: Step) -> Bool {
    let setsField = step.outcome.stores.contains {
      if case .wroteCardMemory(let place, _, _, _) = $0 { place.index == nil && !place.isInAPI } else { false }
    }
    guard step.makesKey, setsField,
      !steps.contains(where: { $0.command[1] == step.command[1] && $0.command != step.command })
    else { return false }
    guard let proof = step.proof else {
      // A list of TLVs is for setting any of them at any time. A PIN is shorter than any key.
      let secrets = step.calls.newSecrets.filter { step.data.contains($0) }
      return step.isGuarded && step.data.valueRanges == [step.data.indices]
        && secrets.contains { $0.count < 16 && $0.isTyped }
        && secrets.distinct.count > 1
    }
    let others = proofs.filter { $0.command != step.command }
    return proof.kind != .pin && step.logins.isEmpty
      && others.allSatisfy { $0.step.calls.usedKeys.isDisjoint(with: step.calls.usedKeys) }
  }

  /// Whether a step resets the applet. One with much data more likely brings a wrapped key.
  func isScriptedWipe(_ step: Step) throws(TesseraError) -> Bool {
    guard !step.setsSecret, step.data.count <= 8, step.outcome.replyData.isEmpty else { return false }
    return try isWipe(step.history + [step.action])
  }

  /// Whether the last command resets the applet, which anyone may do if both the logins and what they guard go.
  func isWipe(_ path: [Action]) throws(TesseraError) -> Bool {
    guard let outcome = try last(path), let action = path.last, outcome.hasStored,
      (action.command ?? []).dataField.runs(of: 4).isDisjoint(with: outcome.storedBytes.runs(of: 4))
    else { return false }
    let calls = try bench.securityCalls(of: path)
    let contents = Set(steps.filter { $0.isGuarded && !$0.setsSecret }.flatMap(\.places)).subtracting(scratchPlaces)
    let names = Set(outcome.places.map(\.name))
    guard contents.isEmpty || calls.hasClearedKey || contents.contains(where: { names.contains($0.name) }) else {
      return false
    }
    if !calls.newSecrets.isEmpty { return true }
    for login in distinctProofs where login.isLogin && login.kind != .channel {
      guard try bench.succeeds(login.base + [action]) else {
        if !outcome.places.isDisjoint(with: login.step.places) { return true }
        continue
      }
      let again = login.step.newSession + (login.challenge ?? login.step).approach + login.actions
      if try bench.succeeds(login.base + again), try !bench.succeeds(login.base + [action] + again) { return true }
      // The first PIN may be back, and the script may never have changed it. Then its tries are back too.
      let guess = login.opening + login.wrongGuesses(1)
      let first = try last(login.base + guess)
      if first?.countsTries == true, try last(login.base + guess + [action] + guess)?.status == first?.status {
        return true
      }
    }
    return false
  }

  /// A reset that anyone may ask for brings back the first PIN, or lets anyone set one. So what it guarded must go.
  private func checkResets(trying strangers: [[UInt8]]) throws(TesseraError) {
    let contents = Set(steps.filter(\.isGuarded).flatMap { $0.outcome.storedBytes.runs(of: Self.runLength) })
    let reads = steps.filter {
      $0.isGuarded && $0.places.isEmpty && !contents.isDisjoint(with: $0.outcome.replyData.runs(of: Self.runLength))
    }
    let commands = (steps.filter { $0.refusal == nil && $0.proof == nil }.map(\.command) + strangers)
      .filter { $0.dataField.count <= 8 && !isBearingSecret($0) && !Self.isOpenByStandard($0) }.firsts(by: \.header)
    for read in reads.firsts(2, by: { $0.command[1] }) {
      var takeovers = [read.newSession + read.actions]
      if let login = proofs.first(where: { $0.kind == .pin && $0.name == read.logins.last?.name }),
        let first = scripts.first(where: { $0.contains { $0 === login.step } })?.first(where: { $0.proof != nil })
      {
        takeovers.append(read.newSession + first.history + read.entry + login.step.actions + read.actions)
      }
      let zeros = read.outcome.replyData.map { _ in UInt8(0) }.hex
      try send(commands, after: read.loggedOut) { command, outcome throws(TesseraError) in
        let reset = read.loggedOut + [.send(command)]
        for takeover in takeovers
        where outcome.isAccepted && outcome.hasStored && bench.wants(.noLogin, in: .send(command)) {
          // If the script has kept the first PIN, that gives the data anyway.
          let isOwners = try last(read.loggedOut + takeover)?.reply == read.outcome.reply
          guard try last(reset + takeover)?.reply == read.outcome.reply, try isWipe(reset) || !isOwners else {
            continue
          }
          let predicate = "resets the secret with no login, and keeps what \(read.command.header.hex) then gives out"
          let reproducer = try bench.steps(
            shrunk(reset + takeover), expecting: "\(Bench.anyRefusal) | 9000 | \(zeros) 9000")
          bench.report(.noLogin, in: .send(command), predicate, reproducer)
        }
      }
    }
  }
}
