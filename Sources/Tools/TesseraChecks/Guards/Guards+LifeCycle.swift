import TesseraISO7816
import TesseraReaders
import TesseraScripts

/// Commands that suspend or reset the applet, and leave something out.
extension Guards {
  /// A command with more data does more than change a state.
  private static let longestSwitch: Int = 2

  /// A state that stops both the issuer and the holder from writing must stop all of the holder's payments.
  func checkSuspensions() throws(TesseraError) {
    let scratch = scratchPlaces
    let writers = guardedSteps.filter {
      $0.proof == nil && !$0.places.isSubset(of: scratch) && $0.logins.allSatisfy(\.isPortable)
    }
    let switches = writers.filter {
      $0.data.count <= Self.longestSwitch && $0.outcome.replyData.isEmpty && $0.places.count <= 2
    }
    for (change, step) in switches.flatMap({ change in writers.map { (change, $0) } })
    where !step.data.isEmpty && !step.logins.contains(where: { $0.name == change.logins.last?.name }) && !bench.isSpent
    {
      func fresh(_ other: Step) -> [Action] {
        let names = other.logins.map(\.name)
        return step.newSession + logins(before: step).filter { names.contains($0.name) }.flatMap(\.actions)
          + other.approach
      }
      let variants =
        [change.command] + Self.parameterVariants(of: change.command, through: 0x03)
        + (change.data.isEmpty ? [] : (0...3).map { change.command.with([$0], inDataAt: change.data.count - 1) })
      let start = step.history + fresh(change)
      try send(variants, after: start) { command, outcome throws(TesseraError) in
        let changed = start + [.send(command)]
        let path = changed + fresh(step) + [step.action]
        guard outcome.isAccepted, outcome.hasStored, step.isDone(in: try last(path)) else { return }
        var stopped: [Step] = []
        for other in steps.filter({ $0.isGuarded && !$0.places.isEmpty }).firsts(3, by: { $0.command[1] })
        where other.command[1] != step.command[1] {
          guard let refusal = try last(changed + fresh(other) + [other.action]), !refusal.isAccepted,
            try bench.succeeds(step.history + fresh(other) + [other.action])
          else { continue }
          stopped.append(other)
        }
        guard let twin = stopped.first(where: { !$0.places.subtracting(scratch).isDisjoint(with: step.places) }),
          stopped.contains(where: {
            $0.command[1] != twin.command[1] && $0.logins.map(\.name) == step.logins.map(\.name)
          })
        else { return }
        let predicate =
          "still works after \(command.header.hex), which stops \(stopped.map(\.command.header.hex).distinct.joined(separator: " and "))"
        try expectRefusal(path, else: .stateIgnored, predicate)
      }
    }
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
  func checkResets(trying strangers: [[UInt8]]) throws(TesseraError) {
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
