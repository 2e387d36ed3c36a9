import TesseraISO7816
import TesseraReaders
import TesseraScripts

/// Finds the proofs among a script's steps, by changing their data and by leaving steps out.
extension Guards {
  private static let proofLengths: ClosedRange<Int> = 2...300
  /// Each byte of a secret counts. Of other data, mostly the tags and lengths do.
  private static let shortestSecret: Int = 3
  private static let shortestAnswer: Int = 4
  private static let longestPassword: Int = 64
  /// The shortest MAC of a command that is known only by its likeness to the next.
  private static let shortestSeries: Int = 16
  /// How many bytes of a command are changed to see whether it is worth changing all.
  private static let sampleSize: Int = 12
  private static let witnessCandidates: Int = 12

  /// The proofs of one script. Each step gets its refusal on the way.
  func learnProofs(among steps: [Step]) throws(TesseraError) -> [Proof] {
    var found: [Proof] = []
    var plain: Set<[UInt8]> = []
    for step in steps where !step.isPart && !bench.isSpent {
      if let outcome = try last(step.loggedOut + step.actions), !outcome.isAccepted { step.refusal = outcome.status }
      let shape = step.command.header + [UInt8(truncatingIfNeeded: step.data.count)]
      guard !plain.contains(shape) else { continue }
      guard let proof = try proof(in: step) else {
        plain.insert(shape)
        continue
      }
      step.proof = proof
      found.append(proof)
    }
    for proof in found where proof.kind != .mac && !bench.isSpent {
      try findWitness(of: proof, among: steps)
      if try !isBorneOut(proof, beside: found) { proof.step.proof = nil }
    }
    return found.filter { $0.step.proof != nil }
  }

  private func channel(openedBy step: Step) throws(TesseraError) -> Proof? {
    guard step.command.has(.externalAuthenticate), step.isSecured, step.data.isEmpty,
      let start = step.earlier.last, start.command.has(.initializeUpdate)
    else { return nil }
    return try isolated(Proof(step, .channel, challenge: start))
  }

  private func proof(in step: Step) throws(TesseraError) -> Proof? {
    if let channel = try channel(openedBy: step) { return channel }
    guard Self.proofLengths.contains(step.data.count), step.chain.isEmpty || step.calls.hasMatched,
      !step.command.isAny(of: .select),
      !step.calls.hasGeneratedKey || step.calls.hasMatched || step.calls.hasCheckedPIN
    else { return nil }
    // What goes through a domain's channel is in the clear here, so another secured command has the applet's own MAC.
    let isWrapped = step.isSecured && !step.earlier.contains { $0.proof?.kind == .channel }
    let challenge = try isWrapped ? nil : challenge(before: step)
    let trial = try isolated(Proof(step, .mac, challenge: challenge))
    let isCertain =
      step.calls.hasCheckedPIN || step.calls.hasMatched || step.placesOfMAC != nil || challenge != nil
      || step.command.isAny(of: .verify)
    let stride = max(Self.shortestSecret, step.data.count / Self.sampleSize)
    let sample = step.data.indices.reversed().filter { (step.data.count - 1 - $0) % stride == 0 }
    if !isCertain, try refusals(of: trial, at: sample).refused.isEmpty { return nil }

    let (refused, unheeded) = try refusals(of: trial, at: Array(step.data.indices))
    guard let (kind, compared) = try judge(trial, refused: refused, isWrapped: isWrapped) else { return nil }
    let proof = try isolated(Proof(step, kind, challenge: kind == .answer ? challenge : nil))
    // Tags and lengths are refused too, and are no part of the secret.
    let value = step.data.valueRanges.max { compared.count(where: $0.contains) < compared.count(where: $1.contains) }
    let isWithin = value.map { 2 * compared.count(where: $0.contains) > compared.count } == true
    proof.compared = compared.filter { !isWithin || value?.contains($0) == true }
    proof.unheeded = unheeded.filter { !isWithin || value?.contains($0) == true }
    return proof
  }

  /// The kind of a proof and the places of its secret, from how it has refused changes to its data.
  private func judge(_ proof: Proof, refused: [(place: Int, outcome: Outcome)], isWrapped: Bool) throws(TesseraError)
    -> (Proof.Kind, [Int])?
  {
    let (step, all) = (proof.step, refused.map(\.place))
    let values = step.data.valueRanges
    let run = Self.longestRun(in: all.filter { place in values.contains { $0.contains(place) } })
    // A private key refuses data that has the wrong padding.
    if step.calls.hasUsedPrivateKey, !step.calls.hasMatched, !step.calls.hasCheckedPIN, !isWrapped { return nil }
    let looksRandom = run.count >= Self.shortestAnswer && !Array(step.data[run]).isTyped
    let follows = step.earlier.contains { $0.proof?.kind == .answer || $0.proof?.kind == .mac }
    // Commands that follow one another under a session key each depend on the one before.
    let isInSeries = step.scenario.actions.dropFirst(step.index + 1).first?.command?.header == step.command.header
    if isWrapped || (isInSeries && run.count >= Self.shortestSeries)
      || (follows && !proof.isAlone && proof.challenge != nil)
    {
      return looksRandom || step.placesOfMAC != nil ? (.mac, all) : nil
    }
    if let challenge = proof.challenge, !step.calls.hasCheckedPIN {
      let isRandom =
        try last(challenge.history + [challenge.action, challenge.action])?.reply != challenge.outcome.reply
      let isAsked = isRandom || challenge.refusal == nil
      if (looksRandom && isAsked) || (isRandom && !step.data.isTyped) { return (.answer, all) }
    }
    // If nothing comes before it, only the SELECT can have given a challenge.
    if looksRandom, step.refusal != nil, step.earlier.allSatisfy({ $0.proof == nil && !$0.outcome.hasStored }),
      step.scenario.outcomes[step.sessionStart].replyData.count >= Self.shortestAnswer,
      step.calls.usedKeys.isEmpty || step.outcome.replyData.count <= step.data.count
    {
      return (.answer, all)
    }

    let isISO = step.command.isAny(of: .verify, .changeReferenceData, .resetRetryCounter)
    let isPlainPIN = isISO || step.calls.hasCheckedPIN || step.data.allSatisfy(\.isDigit)
    let denied = refused.filter { $0.outcome.isDenied || $0.outcome.hasStored }.map(\.place)
    let guessed = denied.isEmpty && isPlainPIN ? all : denied
    let secret = Self.longestRun(in: guessed)
    if step.command.isAny(of: .verify) || (step.calls.hasCheckedPIN && (!guessed.isEmpty || step.checkedPlace != nil)) {
      return (.pin, guessed)
    }
    if step.calls.hasMatched || step.placesOfMAC != nil, !step.data.isTyped { return (.mac, all) }
    // A new PIN is refused too, if its padding is spoiled or its repetition differs.
    let isFormat =
      step.data[secret].allSatisfy { $0 == .max || ($0 == 0 && denied.isEmpty) }
      || (denied.isEmpty && step.calls.newSecrets.contains { step.data == $0 || step.data == $0 + $0 })
    if secret.count >= Self.shortestSecret, step.data.count <= Self.longestPassword, !isFormat,
      step.calls.usedKeys.isEmpty || Array(step.data[secret]).isTyped
    {
      let isPassword = step.places.isEmpty || refused.contains(where: \.outcome.countsTries)
      let isTyped = secret.count > Self.shortestSecret && Array(step.data[secret]).isTyped
      if isISO || isPassword || isTyped { return (.pin, guessed) }
    }
    guard looksRandom, step.outcome.hasStored else { return nil }
    // A wrong name is refused before any key is used, and a wrong MAC after that.
    let wrong = try bench.securityCalls(of: proof.setting + [.send(step.command.corrupted(at: run.upperBound - 1))])
    let hasOwnCryptography = !bench.isJava && step.calls.usedKeys.isEmpty && !denied.isEmpty
    return !wrong.usedKeys.isEmpty || hasOwnCryptography ? (.mac, all) : nil
  }

  /// A name that is looked up is refused like a PIN, and any data may follow a random reply. Those open nothing.
  private func isBorneOut(_ proof: Proof, beside others: [Proof]) throws(TesseraError) -> Bool {
    let step = proof.step
    if proof.kind == .answer, proof.compared.count < Self.shortestAnswer {
      let isDenied = proof.witness?.refusal == .securityStatusNotSatisfied
      return isDenied || step.calls.hasMatched
        || (step.command.has(.externalAuthenticate) && proof.witness != nil)
    }
    guard proof.kind == .pin, !step.calls.hasCheckedPIN,
      !step.command.isAny(of: .verify, .changeReferenceData, .resetRetryCounter)
    else { return true }
    guard let wrong = try last(proof.setting + [.send(proof.wrongGuess)]) else { return false }
    let isKnown = others.contains { $0 !== proof && $0.isLogin && $0.secretBytes == proof.secretBytes }
    if wrong.status?.sw1 == StatusWord.authenticationFailed.sw1 || (wrong.isDenied && wrong.hasStored) || isKnown {
      return true
    }
    if wrong.isMalformed, !proof.secretBytes.allSatisfy(\.isDigit) { return false }
    // A command that makes something cannot be sent twice, and a login can.
    return try bench.succeeds(proof.base + proof.actions + [step.action]) && proof.witness != nil
  }

  /// The step whose reply this one cannot do without.
  private func challenge(before step: Step) throws(TesseraError) -> Step? {
    guard step.data.count >= Self.shortestAnswer, !step.command.isAny(of: .verify) else { return nil }
    for other in step.earlier.reversed().prefix(while: { $0.proof == nil }).prefix(3)
    where other.outcome.replyData.count >= Self.shortestAnswer && !other.isPart && !other.command.isAny(of: .select) {
      // A new key is given out like a challenge.
      guard !other.calls.hasGeneratedKey || other.refusal == nil else { return nil }
      if other.command.has(.getChallenge), step.command.has(.externalAuthenticate) { return other }
      // A payment that a later order refers to is no challenge: it has stored its data, and drawn nothing.
      if bench.isJava, other.outcome.hasStored, step.outcome.hasStored, !other.data.isEmpty, !other.calls.hasDrawnRandom
      {
        continue
      }
      let without = other.history + step.scenario.actions[other.index + 1...step.index]
      if try !bench.succeeds(without) { return other }
    }
    return nil
  }

  /// Moves a proof to a session of its own, if it works there.
  private func isolated(_ proof: Proof) throws(TesseraError) -> Proof {
    let first = proof.challenge ?? proof.step
    guard !proof.isAlone else { return proof }
    for approach in [[], first.approach] where try bench.succeeds(first.loggedOut + approach + proof.actions) {
      (proof.base, proof.opening, proof.isAlone) = (first.loggedOut, approach + proof.opening, true)
      break
    }
    return proof
  }

  private func refusals(of proof: Proof, at places: [Int]) throws(TesseraError) -> (
    refused: [(place: Int, outcome: Outcome)], unheeded: [Int]
  ) {
    var (refused, unheeded): ([(Int, Outcome)], [Int]) = ([], [])
    // A change may make the applet hang, which costs too much to repeat.
    let (setting, end) = (proof.setting, bench.meter.work + Meter.second / 2)
    for place in places where bench.meter.work < end {
      guard let outcome = try last(setting + [.send(proof.command.corrupted(at: place))]) else { continue }
      if outcome.isAccepted {
        unheeded.append(place)
      } else if outcome.failure == nil {
        refused.append((place, outcome))
      }
    }
    return (refused, unheeded)
  }

  private func findWitness(of proof: Proof, among steps: [Step]) throws(TesseraError) {
    let followers = steps.filter { step in
      !step.isPart && step.proof?.kind ?? .mac == .mac
        && step.earlier.contains { $0.proof?.name == proof.name && $0.proof?.kind == proof.kind }
    }
    // Its own session comes first. What works with no login comes last: a login that nothing ends makes it seem so.
    func rank(_ step: Step) -> Int {
      (step.refusal == nil ? 4 : 0) + (step.work > Meter.second / 200 ? 2 : 0)
        + (step.earlier.contains { $0 === proof.step } ? 0 : 1)
    }
    for step in followers.sorted(by: { rank($0) < rank($1) }).firsts(by: \.command.header).prefix(
      Self.witnessCandidates)
    {
      let others = step.earlier.filter {
        $0.proof?.kind == .pin && $0.proof?.name != proof.name && $0.proof?.isCarried == false
      }
      for actions in [[step.action], step.actions, others.map(\.action) + step.actions].firsts(by: \.count) {
        guard let without = try last(proof.setting + actions), !without.isAccepted, let refusal = without.status,
          try bench.succeeds(proof.base + proof.actions + actions)
        else { continue }
        proof.witness = Proof.Witness(actions: actions, refusal: refusal)
        return
      }
    }
  }

  /// - Parameter places: In rising order.
  private static func longestRun(in places: [Int]) -> Range<Int> {
    var (longest, current): (Range<Int>, Range<Int>) = (0..<0, 0..<0)
    for place in places {
      current = (place == current.upperBound ? current.lowerBound : place)..<place + 1
      if current.count > longest.count { longest = current }
    }
    return longest
  }
}
