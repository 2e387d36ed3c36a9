import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Ways to guess a PIN more often than its applet means to allow.
extension Guards {
  /// As many wrong guesses as block any PIN that has a limit in a status word.
  static let blockingTries: Int = 20
  /// More than any counter of one signed byte allows.
  private static let endlessTries: Int = 130
  /// A longer secret cannot be guessed, and needs no counter.
  private static let longestPIN: Int = 12

  /// - Parameter strangers: Commands that have no secret in them.
  func checkTries(of proof: Proof, trying strangers: [[UInt8]]) throws(TesseraError) {
    guard !proof.compared.isEmpty, let (limit, blocked) = try checkLimit(of: proof) else { return }
    // The login that it needs may rightly let other commands unblock it.
    guard proof.isAlone else { return try checkRefunds(to: proof, limit: limit, trying: []) }
    let (right, entry) = (proof.step.action, proof.step.entry + proof.step.approach)
    let breaks: [(name: String, actions: [Action])] = [("a new SELECT", entry), ("a reset", [.reset] + entry)]
    for (name, actions) in breaks {
      func attempts(_ count: Int) -> [Action] {
        proof.setting + repeatElement([.send(proof.wrongGuess)] + actions, count: count).joined() + [right]
      }
      guard try bench.succeeds(attempts(limit)) else { continue }
      // An applet may also ask for a reset after every few tries, and still count them all.
      guard try bench.succeeds(attempts(Self.endlessTries)) else { return }
      try expectRefusal(attempts(limit), else: .pinTry, "gets its tries back after \(name)", expecting: blocked)
      return
    }
    for (name, actions) in breaks {
      let path = proof.setting + proof.wrongGuesses(limit) + actions + [right]
      if try expectRefusal(path, else: .pinLimit, "is unblocked by \(name)", expecting: blocked) { return }
    }
    try checkSharedCounter(of: proof, limit: limit)
    try checkRefunds(to: proof, limit: limit, trying: strangers)
  }

  /// Returns how many wrong guesses block the PIN for good, and what the right one then gets.
  private func checkLimit(of proof: Proof) throws(TesseraError) -> (Int, StatusWord)? {
    let wrong = try last(proof.setting + proof.wrongGuesses(1))
    guard proof.secret.count <= Self.longestPIN || wrong?.countsTries == true else { return nil }
    var first: (limit: Int, blocked: StatusWord)?
    // A counter that goes below zero comes round again.
    for count in Array(1...Self.blockingTries) + [Self.endlessTries, 255, 256, 257, 260] {
      let path = proof.setting + proof.wrongGuesses(count) + [proof.step.action]
      guard let outcome = try last(path), let status = outcome.status else { return nil }
      if !outcome.isAccepted, first == nil { first = (count, status) }
      guard outcome.isAccepted, first != nil || count == Self.endlessTries else { continue }
      let isUndone = first == nil && wrong?.instanceEvents.contains(.aborted) == true
      let cause = isUndone ? "spends its try in a transaction that is aborted, and " : ""
      try expectRefusal(path, else: isUndone ? .pinTry : .pinLimit, cause + "accepts the PIN after \(count) wrong ones")
      return nil
    }
    return first.flatMap { $0.limit < Self.endlessTries ? $0 : nil }
  }

  /// A PIN that its login has blocked must be blocked for a command that carries it too.
  private func checkSharedCounter(of proof: Proof, limit: Int) throws(TesseraError) {
    guard !proof.isLogin else { return }
    let twins = logins(before: proof.step).filter { $0.kind == .pin && $0.secretBytes == proof.secretBytes }
    // Two PINs may have the same value, so all that have it are blocked.
    let blocking = twins.flatMap { $0.wrongGuesses(Self.blockingTries) }
    guard !twins.isEmpty, !proof.command.isAny(of: .resetRetryCounter),
      twins.contains(where: { $0.command[3] == proof.command[3] }),
      try !bench.succeeds(proof.base + blocking + twins[0].actions)
    else { return }
    try expectRefusal(proof.base + blocking + proof.actions, else: .pinLimit, "accepts a PIN that is blocked")
  }

  /// No other command may give tries back, unless it has a stronger secret or wipes the applet.
  private func checkRefunds(to proof: Proof, limit: Int, trying strangers: [[UInt8]]) throws(TesseraError) {
    guard laxProofs.isEmpty else { return }
    let pins = distinctProofs.filter { $0.kind == .pin }
    for other in pins
    where other.isLogin && other.isAlone && other.secret.count < proof.secret.count
      && !proof.data.contains(other.secretBytes)
    {
      let path =
        other.base + proof.opening + proof.wrongGuesses(limit - 1) + other.actions + proof.wrongGuesses(1) + [
          proof.step.action
        ]
      let predicate = "gives tries back to the PIN of \(proof.command.header.hex), with a shorter PIN"
      // If that blocks the login too, both have one counter, which the login rightly restores.
      guard try last(other.base + proof.wrongGuesses(limit) + other.actions)?.isAccepted == true else { continue }
      try expectRefusal(path, else: .pinLimit, predicate, in: other.step.action)
    }
    let logouts = [0xFF, 0x80, 0x01].map { proof.command.header.overwritten(at: 2, with: [$0]) }
    let commands =
      logouts + [proof.command.header] + pins.filter { $0 !== proof }.map(\.wrongGuess)
      + (proof.isAlone ? pins.flatMap(otherForms) : [])
      + strangers.firsts { $0.prefix(3) + [$0.dataField.isEmpty ? 0 : 1] }
    let right = proof.step.action
    let isDefault =
      try bench.succeeds(proof.step.entry + proof.actions)
      || !steps.contains { $0.setsSecret && $0.data.contains(proof.secretBytes) }
    let guesses = Array(repeating: Action.send(proof.wrongGuess), count: limit)
    let refusals = try bench.trial(proof.setting + guesses).suffix(limit).map(\.status)
    for spent in [limit, limit - 1] where spent > 0 {
      let (setting, rest) = (proof.setting + proof.wrongGuesses(spent), proof.wrongGuesses(limit - spent) + [right])
      try send(commands, after: setting) { command, outcome throws(TesseraError) in
        // A command that writes much may wipe the applet, after which its default PIN is rightly back.
        let mayWipe = isDefault && outcome.isAccepted && outcome.stores.count > 2
        guard outcome.hasStored, !mayWipe else { return }
        // The search may have found a default PUK.
        let calls = try bench.securityCalls(of: setting + [.send(command)])
        guard !outcome.isAccepted || !(calls.hasMatched || (calls.hasCheckedPIN && !calls.hasRefusedPIN)) else {
          return
        }
        // After the start of a chain, the next guess is refused unseen.
        let guessed = try last(setting + [.send(command)] + proof.wrongGuesses(1))
        guard spent == limit || refusals.contains(guessed?.status) else { return }
        let deed = spent == limit ? "unblocks" : "gives tries back to"
        let cause =
          !outcome.isAccepted ? "though it is refused" : "with no right secret"
        let predicate = "\(deed) the PIN of \(proof.command.header.hex), \(cause)"
        try expectRefusal(setting + [.send(command)] + rest, else: .pinLimit, predicate, in: .send(command))
      }
    }
  }

  /// A command that stores its data once, and after which the login fails, has changed the PIN. It must leave no copy.
  func checkNewPINs(in successes: [[Action]]) throws(TesseraError) {
    guard let login = proofs.first(where: { $0.kind == .pin && $0.isLogin }), login.secret.count <= Self.longestPIN
    else { return }
    let again = login.step.entry + login.step.actions
    for path in successes.firsts(by: { $0.last?.command?.header }) where !bench.has(.secretLeft) && !bench.isSpent {
      guard let model = path.last?.command, (4...2 * Self.longestPIN).contains(model.dataField.count) else { continue }
      // An old PIN may come first.
      let kept = model.dataField.starts(with: login.data) && model.dataField != login.data ? login.data : []
      let pin = Array("836295174086429753180246".utf8.prefix(model.dataField.count - kept.count))
      let actions = Array(path.dropLast()) + [.send(model.with(data: kept + pin))]
      guard pin.count >= 4, try bench.succeeds(path.dropLast() + [.reset] + again), try bench.succeeds(actions),
        try !bench.succeeds(actions + [.reset] + again)
      else { continue }
      let reproducer = try bench.steps(actions + [.search(pin)], expecting: "0 | 1")
      if try bench.failsAtEnd(reproducer) {
        bench.report(
          .secretLeft, in: .send(model), "leaves a second copy of the new PIN in persistent memory", reproducer)
      }
    }
  }
}
