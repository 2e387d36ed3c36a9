import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Sends what the scripts send through a domain's secure channel with less protection.
extension Guards {
  /// The bits of EXTERNAL AUTHENTICATE's P1.
  private static let commandMAC: UInt8 = 0x01
  private static let commandEncryption: UInt8 = 0x02
  private static let macLength: Int = 8
  /// The most bytes that a counter and a MAC add to a command.
  private static let longestTrailer: Int = 24

  func checkSecureChannel() throws(TesseraError) {
    let secured = steps.filter {
      $0.proof?.kind ?? .mac == .mac && $0.logins.contains { $0.kind == .channel } && ($0.isSecured || $0.isGuarded)
    }
    // A command that only reads may be public too, unless it is refused with no session.
    for step in secured.filter({ $0.outcome.hasStored || $0.isGuarded }).firsts(
      2, by: { $0.command.header + [$0.setsSecret ? 1 : 0] })
    {
      guard let login = step.logins.first(where: { $0.kind == .channel }), !bench.isSpent else { continue }
      for (path, predicate) in try weakenings(of: step, in: login) where bench.wants(.secureChannel, in: step.action) {
        guard !bench.has(.noLogin, in: step.action), step.isDone(in: try last(path)) else { continue }
        try expectRefusal(path, else: .secureChannel, predicate)
      }
    }
  }

  /// An applet's own secure messaging cannot be made here, but its MAC can be spoiled or left off.
  func checkOwnSecureMessaging() throws(TesseraError) {
    let secured = steps.filter { step in
      step.isSecured && step.outcome.hasStored && step.data.count >= 4 && step.proof?.kind ?? .mac == .mac
        && !step.isPart
        && step.logins.contains { $0.kind == .answer } && !step.logins.contains { $0.kind == .channel }
    }
    for step in secured.firsts(2, by: { $0.command[1] }) where !bench.has(.secureChannel) && !bench.isSpent {
      let spoiled = step.command.corrupted(at: step.data.count - 1)
      if step.proof == nil, secured.contains(where: { $0.proof != nil }),
        try last(step.history + [.send(spoiled)])?.isSame(as: step.outcome) == true
      {
        try expectRefusal(step.history + [.send(spoiled)], else: .secureChannel, "accepts a wrong MAC")
      }
      // Secure messaging may be optional for a holder who has given the PIN, or where a script does without it.
      guard !step.logins.contains(where: { $0.kind == .pin && $0.isAlone }),
        !steps.contains(where: { !$0.isSecured && $0.command[1] == step.command[1] })
      else { continue }
      for lost in 0...min(step.data.count, Self.longestTrailer) {
        let clear = Action.send(spoiled.inTheClear.with(data: spoiled.dataField.dropLast(lost)))
        guard step.isDone(in: try last(step.history + [clear])), try !bench.succeeds(step.loggedOut + [clear])
        else { continue }
        try expectRefusal(
          step.history + [clear], else: .secureChannel, "is obeyed with no MAC if its class announces none")
        break
      }
    }
  }

  private func weakenings(of step: Step, in login: Proof) throws(TesseraError) -> [Way] {
    let clear = Action.send(step.command.inTheClear)
    let forged = Action.send(step.command.with(data: step.data + repeatElement(0, count: Self.macLength)))
    let (level, start) = (
      login.command[2], step.loggedOut + step.logins.filter { $0 !== login && $0.isPortable }.flatMap(\.actions)
    )
    func session(at level: UInt8) -> [Action] {
      start + login.opening + [.send(login.command.overwritten(at: 2, with: [level]))]
    }
    let isPublic =
      publicSteps.contains { $0.command.header == step.command.inTheClear.header }
      || steps.contains {
        $0.command.header == step.command.inTheClear.header && !$0.logins.contains { $0.kind == .channel }
      }
    // The same instruction may be open to others in the clear, and a read may be public.
    let forms =
      (step.outcome.hasStored && !isPublic ? [clear] : []) + (step.isGuarded || !isPublic ? [step.action, forged] : [])
    var ways: [([Action], String)] = []
    for form in forms {
      ways.append((start + [form], "works with no secure channel"))
      ways.append((start + login.opening + [form], "works after INITIALIZE UPDATE alone"))
    }
    guard level & Self.commandMAC != 0, step.isSecured else { return ways }
    let isClosed = try !bench.succeeds(start + [clear])
    // Another login may open a read in the clear.
    if !isPublic, step.outcome.hasStored || step.logins.count == 1 && step.isGuarded && isClosed {
      ways.append((step.history + [clear], "is obeyed in the clear during a session that demands a MAC"))
    }
    if step.outcome.hasStored, !isPublic {
      ways.append((step.history + login.opening + [clear], "works in the clear after a new INITIALIZE UPDATE"))
      ways.append(
        (step.history + forged.asItIs + [clear], "works in the clear after a wrong MAC has ended the session"))
      ways.append(
        (step.history + [Bench.leave] + step.entry + [clear], "works in the clear after its session has ended"))
      ways.append((step.history + [.reset] + step.entry + [clear], "works in the clear after a reset"))
      ways.append((session(at: 0) + [clear], "works in a session at security level 00, where nothing has a MAC"))
      ways.append(
        (
          session(at: 0) + step.action.asItIs.dropLast(),
          "works in a session at security level 00, where nothing has a MAC"
        ))
    }
    ways.append((step.history + forged.asItIs.dropLast(), "accepts a wrong MAC"))
    for case .command(_, let wire, _) in step.outcome.events where !wire.dataField.isEmpty {
      let wrong = wire.corrupted(at: wire.dataField.count - 1)
      ways.append((step.history + Action.send(wrong).asItIs.dropLast(), "accepts a wrong MAC"))
      ways.append(
        (step.history + [step.action] + Action.send(wire).asItIs.dropLast(), "accepts the same protected bytes twice"))
    }
    if level & Self.commandEncryption != 0, step.setsSecret {
      ways.append(
        (session(at: Self.commandMAC) + [step.action], "takes a key or a PIN in a session that does not encrypt it"))
    }
    return ways
  }
}
