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

  func checkSecureChannel() throws(TesseraError) {
    let secured = steps.filter {
      $0.proof == nil && $0.logins.contains { $0.kind == .channel } && ($0.isSecured || $0.isGuarded)
    }
    // A command that only reads may be public too, unless it is refused with no session.
    for step in secured.filter({ $0.outcome.hasStored || $0.isGuarded }).firsts(
      2, by: { $0.command.header + [$0.setsSecret ? 1 : 0] })
    {
      guard let login = step.logins.first(where: { $0.kind == .channel }), !bench.isSpent else { continue }
      for (path, predicate) in weakenings(of: step, in: login) where bench.wants(.secureChannel, in: step.action) {
        guard !bench.has(.noLogin, in: step.action), step.isDone(in: try last(path)) else { continue }
        try expectRefusal(path, else: .secureChannel, predicate)
      }
    }
  }

  private func weakenings(of step: Step, in login: Proof) -> [(path: [Action], predicate: String)] {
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
    if step.outcome.hasStored, !isPublic {
      ways.append((step.history + [clear], "is obeyed in the clear during a session that demands a MAC"))
      ways.append(
        (step.history + forged.asItIs + [clear], "works in the clear after a wrong MAC has ended the session"))
      ways.append(
        (step.history + [Bench.leave] + step.entry + [clear], "works in the clear after its session has ended"))
      ways.append((step.history + [.reset] + step.entry + [clear], "works in the clear after a reset"))
      ways.append((session(at: 0) + [clear], "works in a session at security level 00, where nothing has a MAC"))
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
