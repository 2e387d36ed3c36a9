import TesseraISO7816
import TesseraReaders
import TesseraScripts

/// Ways to do with one login what the scripts do only with another, or with two.
extension Guards {
  func checkRoles() throws(TesseraError) {
    let (roles, reenactor) = (distinctProofs.filter { $0.isLogin && $0.isAlone }, Reenactor(self))
    try checkIdlePINs(with: reenactor)
    guard roles.count > 1 else { return }
    try checkPromotions(among: roles)
    let writers = guardedSteps.filter {
      $0.setsSecret || $0.calls.hasGeneratedKey || !$0.places.isSubset(of: scratchPlaces)
    }
    // For each writer, the logins that are enough alone, with a path that shows it.
    var enough: [[(role: Proof, path: [Action])]] = []
    for step in writers {
      var found: [(Proof, [Action])] = []
      for role in roles where !bench.isSpent {
        if step.logins.map(\.name) == [role.name] {
          found.append((role, step.history + [step.action]))
          continue
        }
        let command = role.kind == .channel || step.proof?.kind == .mac ? step.command : step.command.inTheClear
        let reenacted = try reenactor.path(step.historyBeforeChain, then: step, as: command, under: [role])
        let scripted = paths(withOnly: role, near: step).map { $0 + step.approach + [.send(command)] }
        for path in [reenacted] + scripted where step.isDone(in: try last(path)) {
          found.append((role, path))
          break
        }
      }
      enough.append(found)
    }
    guard !bench.isSpent else { return }
    for (step, found) in zip(writers, enough) {
      let held = step.logins.map(\.name)
      // The writers that a script sends with the same logins, and for which a role is not enough.
      func beyond(_ role: Proof) -> [Step] {
        zip(writers, enough).filter { $0.logins.map(\.name) == held && !$1.contains { $0.role === role } }.map(\.0)
      }
      let needBoth = zip(writers, enough).filter {
        $0.logins.map(\.name) == held && $1.isEmpty && !$0.places.isDisjoint(with: step.places)
      }
      for (role, path) in found where held != [role.name] {
        let login = role.command.header.hex
        if held.contains(role.name) {
          let isOdd =
            found.count(where: { held.contains($0.role.name) }) > 1
            ? !needBoth.isEmpty : Set(needBoth.map { $0.0.command[1] }).count > 1
          guard isOdd, !isSent(step, withOnly: role) else { continue }
          try expectRefusal(
            path, else: .noLogin,
            "works with the login \(login) alone, though others that write the same need two logins")
        } else if !isOwnSlot(step, of: role),
          step.logins.contains(where: { isLesser(role, than: $0, isProved: !beyond(role).isEmpty) })
        {
          if isSent(step, with: role), try !isOneSided(step, for: role, reenactor) { continue }
          // Each holder may be allowed to erase the card, and to pay a little.
          if try isScriptedWipe(step) { continue }
          if try isSmallPayment(path) { continue }
          try expectRefusal(
            path, else: .noLogin, "works with the login \(login), though the script sends it only with a greater one")
        }
      }
    }
    for role in roles where role.isPortable && role.kind != .channel { try checkBorrowedData(under: role) }
  }

  /// A PIN is less than a key, and that is less than a domain's channel. Of two of a kind, the longer secret is greater.
  ///
  /// - Parameter isProved: Whether the other can do something that the role cannot, which decides between equals.
  private func isLesser(_ role: Proof, than other: Proof, isProved: Bool) -> Bool {
    func rank(_ proof: Proof) -> (Int, Int) {
      ([Proof.Kind.pin, .answer, .channel].firstIndex(of: proof.kind) ?? 0, proof.secret.count)
    }
    let setsOther = steps.contains {
      $0.setsSecret && $0.proof == nil && $0.logins.map(\.name) == [role.name] && $0.data.contains(other.secretBytes)
    }
    guard role.kind != .channel, !setsOther, !isSameSecret(role, other) else { return false }
    return rank(role) < rank(other) ? isProved || role.kind == .pin : rank(role) == rank(other) && isProved
  }

  /// One PIN may have two references, and a key's reference may stay while its algorithm changes.
  private func isSameSecret(_ one: Proof, _ other: Proof) -> Bool {
    guard one.kind == other.kind else { return false }
    if one.command.isAny(of: .generalAuthenticate) { return one.command[3] == other.command[3] }
    let secrets = proofs.filter { $0.name == one.name }.map(\.secretBytes)
    return proofs.contains { $0.name == other.name && secrets.contains($0.secretBytes) }
  }

  /// A login must not become another by an attempt at that one, or by naming that one beside its own secret.
  private func checkPromotions(among roles: [Proof]) throws(TesseraError) {
    for role in roles {
      for other in roles
      where !isSameSecret(role, other) && other !== role && !laxProofs.contains(other.name) && !bench.isSpent {
        let held = role.base + role.actions
        guard let witness = other.witness, try last(held + witness.actions)?.status == witness.refusal else { continue }
        var ways = attempts(at: other, after: held, then: witness.actions)
        if role.command[1] == other.command[1], role.kind == other.kind {
          let renamed = Action.send(role.command.overwritten(at: 0, with: other.command.header))
          ways.append((role.setting + [renamed] + witness.actions, "works after its login was given another's secret"))
        }
        for way in ways {
          try expectRefusal(
            way.path, else: .noLogin, "\(way.predicate), with only the login \(role.command.header.hex)")
        }
      }
    }
  }

  /// A PIN that the scripts enter on top of another login, and that opens nothing, is for the command that follows it.
  private func checkIdlePINs(with reenactor: Reenactor) throws(TesseraError) {
    for step in steps where step.isGuarded && step.isKeyUse && step.logins.count > 1 && !bench.isSpent {
      guard let pin = step.earlier.last?.proof, pin.kind == .pin, pin.isLogin,
        proofs.allSatisfy({ $0.name != pin.name || $0.witness == nil }),
        !steps.contains(where: {
          $0.command.header == step.command.header && !$0.logins.contains { $0.name == pin.name }
        })
      else { continue }
      let path = try reenactor.path(step.historyBeforeChain, then: step, under: step.logins.filter { $0 !== pin })
      guard step.isDone(in: try last(path)) else { continue }
      try expectRefusal(
        path, else: .noLogin, "works without the PIN that the script enters for it, which opens nothing")
    }
  }

  /// Where one instruction has objects for each login, whether a role can write all of the other's, and not the reverse.
  private func isOneSided(_ step: Step, for role: Proof, _ reenactor: Reenactor) throws(TesseraError) -> Bool {
    let siblings = steps.filter { $0.isGuarded && $0.outcome.hasStored && $0.command[1] == step.command[1] }
    let foreign = siblings.filter { $0.logins.map(\.name) == step.logins.map(\.name) }
    guard foreign.count > 1, let own = siblings.first(where: { $0.logins.map(\.name) == [role.name] }),
      step.logins.allSatisfy({ $0.kind != .channel }),
      case let session = try reenactor.session(after: own.history, for: own, under: step.logins),
      try bench.succeeds(session + step.actions), try last(session + own.actions)?.status == own.refusal
    else { return false }
    for other in foreign {
      let path = try reenactor.path(other.historyBeforeChain, then: other, under: [role])
      guard try bench.succeeds(path) else { return false }
    }
    return true
  }

  /// One of several holders of keys may change or give up the slot that the login names.
  private func isOwnSlot(_ step: Step, of role: Proof) -> Bool {
    role.kind == .answer && role.command[3] != 0 && role.command[2..<4] == step.command[2..<4]
  }

  private func isSent(_ step: Step, with role: Proof) -> Bool {
    steps.contains { other in
      other.logins.contains { $0.name == role.name } && other.command[1] == step.command[1]
        && (other.setsSecret || !step.setsSecret)
    }
  }

  private func isSent(_ step: Step, withOnly role: Proof) -> Bool {
    steps.contains { $0.logins.map(\.name) == [role.name] && $0.command[1] == step.command[1] }
  }

  /// Where the scripts hold only that login. An answer that cannot be reenacted works only there.
  private func paths(withOnly role: Proof, near step: Step) -> [[Action]] {
    guard !role.isPortable else { return [] }
    let uses = proofs.filter { $0.name == role.name && $0.isAlone }
    return uses.sorted { abs($0.step.index - step.index) < abs($1.step.index - step.index) }.prefix(3).map {
      $0.base + $0.actions
    }
  }

  /// A role's own commands must not take the data with which another sets what is its alone.
  private func checkBorrowedData(under role: Proof) throws(TesseraError) {
    let own = steps.filter { $0.logins.contains { $0.name == role.name } }
    let foreign = steps.filter { step in step.isGuarded && !step.data.isEmpty && !own.contains { $0 === step } }
    let ownNames = Set((own + publicSteps + proofs.map(\.step)).flatMap(\.places).map(\.name))
    let reserved = Set(foreign.flatMap(\.places)).filter { !ownNames.contains($0.name) }
    for step in guardedSteps
    where step.logins.map(\.name) == [role.name] && step.outcome.hasStored
      && step.data.valueRanges != [step.data.indices]
    {
      let lists = foreign.filter { $0.command[1] != step.command[1] }.compactMap { try? TLV.parse($0.data) }
      let commands = lists.joined().map { step.command.with(data: $0.bytes) }.distinct
      try send(commands, after: step.history) { command, outcome throws(TesseraError) in
        guard !outcome.places.isDisjoint(with: reserved) else { return }
        let predicate = "lets the login \(role.command.header.hex) write what the script sets only with another"
        try expectRefusal(step.history + [.send(command)], else: .noLogin, predicate)
      }
    }
  }
}
