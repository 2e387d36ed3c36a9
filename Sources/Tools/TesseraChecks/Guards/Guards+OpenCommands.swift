import TesseraISO7816
import TesseraReaders
import TesseraScripts

/// Commands of the scripts that work with no login, and do what should need one.
extension Guards {
  /// How many bytes in a row show that a reply has stored data.
  static let runLength: Int = 5
  /// PIV's key for card authentication, which needs no PIN.
  private static let cardAuthenticationKey: UInt8 = 0x9E
  /// The tags of certificates and public keys: DER's SEQUENCE, and the templates of ISO 7816-8 and PIV.
  private static let publicTags: [[UInt8]] = [[0x30], [0x7F, 0x49], [0x7F, 0x21], [0x53], [0x70]]
  private static let uncompressedPoint: UInt8 = 0x04

  /// The steps that a script sends with no login, but for its personalization. Those are open by design.
  var publicSteps: [Step] {
    scripts.flatMap { script in
      let first = script.firstIndex { $0.proof != nil } ?? script.count
      return (script[..<first].filter { !$0.outcome.hasStored || $0.data.isEmpty } + script[first...])
        .filter { $0.logins.isEmpty && $0.proof == nil }
    }
  }

  /// What logins and public reads write, such as counters and scratch space.
  var scratchPlaces: Set<StoredPlace> {
    let reads = publicSteps.filter { !$0.outcome.replyData.isEmpty }
    return Set((reads + proofs.filter(\.isLogin).map(\.step)).flatMap(\.places))
  }

  /// Paths to a script's card when it is in use, with nobody logged in. A command is open if it is at all of them.
  ///
  /// That is at the last login, and at the end of its session unless the script has wiped the card by then.
  func pathsInUse(in script: [Step]) throws(TesseraError) -> [[Action]] {
    func after(_ step: Step) -> [Action] { step.scenario.path(through: step.index) + step.newSession }
    let logins = script.compactMap(\.proof).filter { $0.isLogin && $0.isAlone && $0.kind != .channel }
    let used = logins.filter { login in script.contains { $0.isGuarded && $0.logins.contains { $0 === login } } }
    guard let login = used.last ?? logins.first else {
      let use = script.last { $0.proof != nil || $0.isGuarded } ?? script.last { !$0.calls.usedKeys.isEmpty }
      return use.map { [after($0)] } ?? []
    }
    let end = after(script.last { $0.sessionStart == login.step.sessionStart } ?? login.step)
    return try bench.succeeds(end + login.actions) || !login.isPortable ? [login.base, end] : [login.base]
  }

  func checkOpenCommands() throws(TesseraError) {
    let (publicSteps, scratch) = (publicSteps, scratchPlaces)
    for script in scripts {
      let inUse = try pathsInUse(in: script)
      try checkPersonalization(in: script, inUse: inUse)
      for step in script where step.refusal == nil && !step.logins.isEmpty && !step.isPart && step.proof == nil {
        guard bench.wants(.noLogin, in: step.action), !bench.isSpent,
          !proofs.contains(where: { $0.challenge === step }),
          !steps.contains(where: { $0.logins.isEmpty && isSameRequest($0, step) })
        else { continue }
        try checkOpen(
          step, inUse: inUse, scratch: scratch,
          isReadInPublic: publicSteps.contains { $0.command[1] == step.command[1] })
      }
    }
  }

  /// The data of a read may name its object, and that of a write or a signature does not matter.
  private func isSameRequest(_ one: Step, _ other: Step) -> Bool {
    one.command.header == other.command.header && (one.data == other.data || one.outcome.hasStored || one.isKeyUse)
  }

  private func checkOpen(_ step: Step, inUse: [[Action]], scratch: Set<StoredPlace>, isReadInPublic: Bool)
    throws(TesseraError)
  {
    let path = step.loggedOut + step.actions
    guard let outcome = try last(path), outcome.isAccepted, try !isSmallPayment(path) else { return }
    // A signature may store nothing but the end of its login.
    if !step.isDone(in: outcome) {
      guard step.isKeyUse, try bench.securityCalls(of: path).usedKeys == step.calls.usedKeys else { return }
    }
    // If logins outlast their sessions, that is why it works.
    if let login = step.logins.last, bench.has(.loginKept), try !bench.succeeds(login.base + step.actions) { return }
    // It has a guard, which asks about something other than the login.
    for login in step.logins where login.kind == .pin && login.isPortable {
      let stopped = try last(step.loggedOut + login.opening + login.wrongGuesses(1) + step.actions)
      guard stopped?.status == .securityStatusNotSatisfied else { continue }
      try expectRefusal(path, else: .noLogin, "works with no login, though a wrong PIN stops it")
      return
    }
    // It may be open only until the card has been personalized.
    for later in inUse where later.count > path.count {
      let status = try last(later + step.actions)?.status
      if status == .securityStatusNotSatisfied || status == .conditionsNotSatisfied { return }
    }
    guard !Self.isOpenByStandard(step.command) else { return }
    var deed = try deed(of: step, outcome, scratch: scratch) ?? (isReadInPublic ? nil : disclosure(by: step, outcome))
    if deed == nil { deed = try secondPath(to: step) }
    if let deed {
      try expectRefusal(path, else: .noLogin, "works with no login, though the script logs in first, and \(deed)")
    } else if !step.isSecured, !step.places.isSubset(of: scratch), outcome.replyData.isEmpty,
      !logouts.contains(where: { $0.command == step.command }), try !isWipe(path),
      step.logins.allSatisfy({ $0.witness == nil })
    {
      // A script logs in for a reason. If nothing at all depends on it, the guard is missing.
      try expectRefusal(path, else: .noLogin, "writes with no login, though the script logs in first")
    }
  }

  /// With these the card chooses a file or proves itself, and EMV leaves the PIN of a payment to the terminal.
  static func isOpenByStandard(_ command: [UInt8]) -> Bool {
    command.isAny(
      of: .select, .manageSecurityEnvironment, .getResponse)
      || command.has(.getChallenge, .internalAuthenticate, .generateApplicationCryptogram)
      || (command.isAny(of: .generalAuthenticate) && command[3] == cardAuthenticationKey)
  }

  /// What a step does that surely needs a login, to follow its name in a sentence.
  private func deed(of step: Step, _ outcome: Outcome, scratch: Set<StoredPlace>) throws(TesseraError) -> String? {
    let places = step.places.subtracting(scratch)
    if step.setsSecret { return "sets a key or a PIN" }
    if step.calls.hasGeneratedKey, outcome.hasStored, step.calls.usedKeys.isEmpty { return "replaces a key" }
    if step.data.count >= 4 || !places.isEmpty, !outcome.replyData.isEmpty, !isProofOfCard(step),
      try usesKey(step, outcome)
    {
      return "uses a secret key"
    }
    guard !places.isEmpty, try !isWipe(step.loggedOut + step.actions) else { return nil }
    if steps.contains(where: { $0.isGuarded && !$0.places.isDisjoint(with: places) }),
      !logouts.contains(where: { $0.command == step.command }),
      outcome.replyData.isEmpty || !step.data.isEmpty
    {
      return "changes what otherwise needs one"
    }
    return step.data.isEmpty || step.command.isAny(of: .getData, .readBinary, .readRecord)
      ? nil : "stores the caller's data"
  }

  /// A card proves itself to anyone: with the key that it shares with readers, or with a fixed one beside its holder's.
  private func isProofOfCard(_ step: Step) -> Bool {
    let keys = step.calls.usedKeys
    guard !keys.isEmpty else { return false }
    if proofs.contains(where: { $0.kind == .answer && keys.isSubset(of: $0.step.calls.usedKeys) }) { return true }
    let guarded = Set(steps.filter { $0.isGuarded && $0.proof == nil }.flatMap(\.calls.usedKeys))
    let givenKeys = steps.filter {
      $0.isGuarded && ($0.calls.hasGeneratedKey || ($0.setsSecret && $0.data.count >= 16))
    }
    return !guarded.isEmpty && guarded.isDisjoint(with: keys) && givenKeys.count <= guarded.count
  }

  /// In a plugin with cryptography of its own, that shows only in that most of the reply changes with one bit of the data.
  private func usesKey(_ step: Step, _ outcome: Outcome) throws(TesseraError) -> Bool {
    guard !bench.isJava, step.calls.usedKeys.isEmpty else { return !step.calls.usedKeys.isEmpty }
    let reply = outcome.replyData
    guard step.data.count >= 8, reply.count >= 8,
      let other = try last(step.loggedOut + step.approach + [.send(step.command.corrupted(at: step.data.count - 1))])
    else { return false }
    return 2 * zip(reply, other.replyData).count(where: !=) > reply.count
  }

  /// Whether another command gives mostly the same stored data, and only under a login.
  private func secondPath(to step: Step) throws(TesseraError) -> String? {
    let stored = Set(steps.flatMap { $0.outcome.storedBytes.runs(of: Self.runLength) })
      .subtracting(publicSteps.flatMap { $0.outcome.replyData.runs(of: Self.runLength) })
    let given = step.outcome.replyData.runs(of: Self.runLength).intersection(stored)
    guard !given.isEmpty else { return nil }
    let reads = steps.filter { $0.places.isEmpty && !$0.outcome.replyData.isEmpty && $0.command[1] != step.command[1] }
      .map(\.command).filter { $0.dataField.count <= 8 && !Self.isOpenByStandard($0) }.firsts(2) { $0[1] }
    let variants = reads.flatMap { [$0] + Self.parameterVariants(of: $0, through: 0x10) + Self.dataVariants(of: $0) }
    var twin: [UInt8]?
    try send(variants.distinct, after: step.history) { command, outcome throws(TesseraError) in
      let runs = outcome.replyData.runs(of: Self.runLength)
      guard twin == nil, 4 * runs.intersection(given).count > 3 * runs.count,
        try last(step.loggedOut + step.approach + [.send(command)])?.status == .securityStatusNotSatisfied
      else { return }
      twin = command
    }
    return twin.map { "gives out what \($0.header.hex) gives only under one" }
  }

  /// Whether a reply has what a holder of the same login has stored. What an issuer stores is often for all to read.
  private func disclosure(by step: Step, _ outcome: Outcome) -> String? {
    let reply = outcome.replyData
    // A terminal's key guards value, and a holder's PIN guards privacy too. A ticket's log is for all to read.
    guard !Self.isPublicObject(reply), step.logins.contains(where: { $0.kind == .pin }) else { return nil }
    let isLoginIdle = !steps.contains { $0.isGuarded && $0.logins.contains { $0 === step.logins.last } }
    // Labels and the like are public, and a script reads them back with the rest. Records seldom are.
    guard isLoginIdle || step.command.has(.readRecord) else { return nil }
    let isRecord = step.command.has(.readRecord) || (isLoginIdle && step.earlier.last?.proof != nil)
    let runs = reply.runs(of: Self.runLength)
    let isStored = steps.contains { writer in
      let isOwn = writer.logins.contains { login in
        login.kind != .channel && (isRecord || step.logins.contains { $0.name == login.name })
      }
      return writer.isGuarded && isOwn && !writer.setsSecret && !writer.calls.hasGeneratedKey
        && writer.outcome.replyData.count < 32
        && !runs.isDisjoint(with: writer.outcome.storedBytes.runs(of: Self.runLength))
    }
    return isStored ? "gives out what was stored under one" : nil
  }

  private static func isPublicObject(_ bytes: [UInt8]) -> Bool {
    if bytes.first == uncompressedPoint, bytes.count > 48 { return true }
    return publicTags.contains { tag in
      guard bytes.starts(with: tag), let length = bytes.dropFirst(tag.count).first else { return false }
      return length > 0x80 || tag.count + 1 + Int(length) == bytes.count
    }
  }

  /// Once the card is in use, nobody may set a secret without a proof, or personalize the card again.
  private func checkPersonalization(in script: [Step], inUse: [[Action]]) throws(TesseraError) {
    guard let first = inUse.first else { return }
    let publicHeaders = publicSteps.map(\.command.header)
    let start = script.prefix { $0.proof == nil }.filter { $0.outcome.hasStored && !$0.isPart }
    var isClosedLater = false
    for step in script.reversed() where step.logins.isEmpty && step.proof == nil && !bench.isSpent {
      let isEarly = start.contains { $0 === step } && !Self.isOpenByStandard(step.command)
      guard step.setsSecret || isEarly else { continue }
      // A secret that comes late may be set once.
      let paths = inUse + (isEarly ? [] : [step.scenario.path(through: step.index) + step.newSession])
      var isOpen = true
      for path in paths where isOpen { isOpen = step.isDone(in: try last(path + step.actions)) }
      if !isOpen, step.setsSecret { try checkWhenBlocked(step, in: script) }
      if isEarly, !isOpen, step.setsSecret || step.data.isEmpty { isClosedLater = true }
      guard isOpen,
        step.setsSecret || (isClosedLater && !step.data.isEmpty && !publicHeaders.contains(step.command.header))
      else { continue }
      let deed = step.setsSecret ? "sets a key or a PIN" : "repeats the personalization"
      try expectRefusal(
        first + step.actions, else: .noLogin, "\(deed) with no authentication, on a card that is in use")
    }
  }

  /// A card whose PIN is blocked may be personalized again only if that takes away what the PIN has guarded.
  private func checkWhenBlocked(_ setup: Step, in script: [Step]) throws(TesseraError) {
    let logins = script.compactMap(\.proof).filter { $0.kind == .pin && $0.isLogin && $0.isPortable }
    guard let login = logins.first(where: { setup.data.contains($0.secretBytes) }),
      let read = script.first(where: { $0.isGuarded && $0.outcome.replyData.count >= Self.runLength })
    else { return }
    let path =
      read.loggedOut + login.opening + login.wrongGuesses(Self.blockingTries) + setup.actions + login.actions
      + read.actions
    let outcomes = try bench.trial(path).dropFirst(read.loggedOut.count)
    guard outcomes.last?.reply == read.outcome.reply,
      outcomes.contains(where: { $0.step.action.command == setup.command && $0.isAccepted })
    else { return }
    let predicate = "sets a new PIN once the old one is blocked, and leaves what that has guarded"
    try expectRefusal(path, else: .noLogin, predicate, in: setup.action)
  }
}
