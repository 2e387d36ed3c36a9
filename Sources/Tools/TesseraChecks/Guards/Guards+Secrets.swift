import TesseraISO7816
import TesseraReaders
import TesseraScripts

/// Presents secrets that are nearly right.
extension Guards {
  private typealias Miss = (command: [UInt8], difference: String)

  /// A longer answer may carry key material, which rightly has no effect on the reply.
  private static let longestMAC: Int = 32

  func checkSecret(of proof: Proof) throws(TesseraError) {
    guard proof.kind != .channel else { return }
    let misses = try proof.kind == .pin ? Self.nearMisses(ofPIN: proof) : nearMisses(ofAnswer: proof)
    let witness = proof.isLogin ? proof.witness : nil
    let kind: Finding.Kind = proof.kind == .pin && !proof.compared.isEmpty ? .pinLength : .wrongSecret
    for (command, difference) in misses where command != proof.command && !bench.isSpent {
      let guess = proof.setting + [.send(command)]
      // With nothing to show a login by, success for no data may only report the PIN's state, and other
      // data may be how the applet says no.
      guard let outcome = try last(guess), outcome.isAccepted,
        witness != nil
          || (!command.dataField.isEmpty && proof.step.isDone(in: outcome) && outcome.reply == proof.step.outcome.reply)
      else { continue }
      let path = guess + (witness?.actions ?? [])
      if try expectRefusal(path, else: kind, "accepts \(difference)", in: .send(command), expecting: witness?.refusal) {
        laxProofs.insert(proof.name)
        return
      }
    }
    if proof.kind == .answer { try checkFreshness(of: proof) }
    if proof.kind == .pin { try checkCopies(of: proof) }
    if proof.kind == .mac, !proof.isCheckValue { try checkParameters(coveredBy: proof) }
  }

  /// A MAC must cover P1 and P2, if they change what its command does.
  private func checkParameters(coveredBy proof: Proof) throws(TesseraError) {
    guard let usual = try last(proof.base + proof.actions), !proof.step.logins.contains(where: { $0.kind == .channel })
    else { return }
    for command in Self.parameterVariants(of: proof.command, through: 0x0F) where !bench.isSpent {
      let path = proof.setting + [.send(command)]
      guard let outcome = try last(path), outcome.isAccepted, outcome.hasStored, !outcome.isSame(as: usual),
        try !bench.succeeds(proof.setting + [.send(proof.wrongGuess.overwritten(at: 0, with: command.header))])
      else { continue }
      try expectRefusal(
        path, else: .wrongSecret, "accepts the MAC of \(proof.command.header.hex), which does not cover P1 and P2")
      return
    }
  }

  /// A secret must be compared even if it, or another, has been proved already.
  func checkSecretsWhileLoggedIn() throws(TesseraError) {
    for proof in distinctProofs where proof.kind == .pin && !proof.compared.isEmpty && !bench.isSpent {
      let others = logins(before: proof.step).filter { $0.kind == .pin }.map { proof.base + $0.actions + proof.opening }
      for setting in [proof.step.history, proof.base + proof.actions] + others {
        try expectRefusal(
          setting + [.send(proof.wrongGuess)], else: .wrongSecret, "accepts a wrong secret once the reader is logged in"
        )
      }
    }
    for proof in distinctProofs where proof.kind == .pin && !laxProofs.contains(proof.name) && !bench.isSpent {
      for other in logins(before: proof.step) where other.kind == .pin && other.secret.count < proof.secret.count {
        let command =
          other.paddedSecret.count == proof.paddedSecret.count
          ? proof.command.with(Array(other.data[other.paddedSecret]), inDataAt: proof.secret.lowerBound)
          : proof.command(with: other.secretBytes)
        try expectRefusal(
          proof.setting + [.send(command)], else: .wrongSecret,
          "accepts the shorter PIN of \(other.command.header.hex) too")
      }
    }
    // A change of the PIN that needs a login may never look at the old one.
    for step in steps where step.proof?.compared.isEmpty != false && step.setsSecret {
      for login in step.logins where login.kind == .pin {
        guard let old = step.data.firstRange(of: login.secretBytes), old.lowerBound <= 2,
          step.data[old.upperBound...].count(where: { $0 != 0 && $0 != .max }) >= 4,
          step.command.isAny(of: .changeReferenceData) || step.data.count <= 2 * login.data.count + 4
        else { continue }
        let path = step.history + [.send(step.command.corrupted(at: old.lowerBound + old.count / 2))]
        try expectRefusal(path, else: .wrongSecret, "accepts a wrong old PIN")
      }
    }
  }

  /// A new PIN must be long enough to be one, and the old one must go.
  func checkChangesOfPIN() throws(TesseraError) {
    let logins = proofs.filter { $0.kind == .pin && $0.isLogin && $0.isAlone }
    for (old, new) in logins.firsts(by: \.name).map({ first in logins.filter { $0.name == first.name } }).flatMap({
      zip($0, $0.dropFirst())
    })
    where old.command != new.command && !laxProofs.contains(new.name) && !bench.isSpent {
      let between = steps.drop { $0 !== old.step }.prefix { $0 !== new.step }
      guard old.step.scenario.name == new.step.scenario.name,
        between.contains(where: { $0.setsSecret && $0.data.contains(new.secretBytes) })
      else { continue }
      try expectRefusal(new.setting + [old.step.action], else: .wrongSecret, "still accepts the old PIN after a change")
    }
    for step in steps.filter(\.setsSecret).firsts(by: \.command.header) where !bench.isSpent {
      let pins = (step.calls.newSecrets + logins.map(\.secretBytes)).filter {
        $0.count >= 4 && $0.allSatisfy(\.isDigit)
      }
      let unpadded = Array(step.data.reversed().drop { $0 == .max }.reversed())
      guard let pin = pins.first(where: { unpadded.suffix($0.count) == $0[...] }) else { continue }
      var start = Array(unpadded.dropLast(pin.count))
      if start.last.map(Int.init) == pin.count { start[start.count - 1] = 1 }
      start += pin.prefix(1)
      let path = step.history + [.send(step.command.with(data: start))]
      if step.isDone(in: try last(path)) { try expectRefusal(path, else: .pinLength, "sets a PIN of one digit") }
      // An applet may take a padded PIN as a block that it does not read, and the issuer may set any.
      guard unpadded.count < step.data.count, !step.isSecured else { continue }
      let garbled = step.command.with([UInt8(ascii: "\n")], inDataAt: unpadded.count - 1)
      guard try !bench.succeeds(step.history + [.send(garbled)]) else { continue }
      let block = step.command.with(data: start + repeatElement(.max, count: step.data.count - start.count))
      try expectRefusal(step.history + [.send(block)], else: .pinLength, "sets a PIN of one digit")
    }
  }

  /// For each login that works anywhere, its latest use before that step, or else its first.
  func logins(before step: Step) -> [Proof] {
    let portable = proofs.filter { $0.isLogin && $0.isPortable }
    let earlier = portable.filter { $0.step.scenario.name == step.scenario.name && $0.step.index < step.index }
    return (earlier.reversed() + portable.filter { $0.step.index >= step.index }).firsts(by: \.name)
  }

  private func nearMisses(ofAnswer proof: Proof) throws(TesseraError) -> [Miss] {
    let (data, secret, noun) = (proof.data, proof.secretBytes, proof.kind == .mac ? "a MAC" : "an answer")
    guard let usual = try last(proof.base + proof.actions) else { return [] }
    var misses: [Miss] = proof.unheeded.filter { proof.step.placesOfMAC?.contains($0) == true }.prefix(1).map {
      (proof.command.corrupted(at: $0), "\(noun) that is wrong in byte \($0 + 1) of the data")
    }
    // The reader's own challenge changes the reply, and padding is not varied. Any other byte must count.
    let isVaried = proof.unheeded.contains { ![0x00, 0x80, 0xFF].contains(data[$0]) && data[$0] > 0x0F }
    for place in proof.unheeded {
      let path = proof.setting + [.send(proof.command.corrupted(at: place))]
      guard let outcome = try last(path) else { continue }
      let isIgnored =
        isVaried && outcome.isSame(as: usual) && proof.compared.count + proof.unheeded.count <= Self.longestMAC
      let isUnchecked = proof.compared.isEmpty && proof.kind == .answer && place == data.count / 2
      let isOverruled =
        try bench.securityCalls(of: path).hasMismatched && !proof.step.calls.hasMismatched
        && outcome.reply == usual.reply
      let isUncovered = proof.kind == .mac && !proof.isCheckValue && !outcome.isSame(as: usual) && outcome.hasStored
      guard isIgnored || isUnchecked || isOverruled || isUncovered else { continue }
      misses.append(
        (
          proof.command.corrupted(at: place),
          isUncovered && !isOverruled
            ? "a change to byte \(place + 1) of the data, which its MAC does not cover"
            : "\(noun) that is wrong in byte \(place + 1) of the data"
        ))
      break
    }
    for kept in (0..<secret.count).reversed() where kept <= 1 || secret.count - kept <= Self.longestMAC {
      guard secret[kept...].contains(where: { $0 != 0 }) else { continue }

      misses.append(
        (
          proof.command(with: Array(secret[..<kept])),
          kept == 0 ? "\(noun) that is empty" : "\(noun) without its last \(Self.bytes(secret.count - kept))"
        ))
    }
    misses += [0, UInt8.max].map { fill in
      (proof.command(with: secret.map { _ in fill }), "\(noun) of \([fill].hex) bytes")
    }
    return misses + Self.cancellingMisses(of: proof, noun: noun)
  }

  /// A comparison that adds up its differences, or joins them by exclusive or, lets two of them cancel.
  private static func cancellingMisses(of proof: Proof, noun: String) -> [Miss] {
    let (secret, count) = (proof.secretBytes, proof.secret.count)
    guard count >= 2 else { return [] }
    let pair = Array(secret.suffix(2))
    return [pair.map { $0 ^ 1 }, pair.reversed()].map {
      (proof.command(with: secret.overwritten(at: count - 2, with: $0)), "\(noun) that is wrong in two bytes")
    }
  }

  /// The proof's command with a PIN that is nearly right. Lengths and padding around it are made to fit.
  private static func nearMisses(ofPIN proof: Proof) -> [Miss] {
    let (data, secret, pin) = (proof.data, proof.secret, proof.secretBytes)
    guard !proof.compared.isEmpty else { return [(proof.wrongGuess, "a wrong PIN")] }
    let extra = pin.allSatisfy { $0 < 10 } ? 7 : UInt8(ascii: "7")
    // In a command that carries more than the PIN, the rest may rightly change.
    let isWhole =
      proof.command.isAny(of: .verify) && secret.lowerBound < 2 || (data.count <= 8 && data.allSatisfy { $0 < 10 })
    var misses: [Miss] = proof.unheeded.filter { proof.isLogin && (isWhole || (data[$0].isDigit && pin[0].isDigit)) }
      .map {
        (proof.command.corrupted(at: $0), "a PIN that is wrong in byte \($0 + 1) of the data")
      }
    var guesses: [Miss] = []
    for kept in (0..<pin.count).reversed() {
      let lost = bytes(pin.count - kept)
      let (short, difference) = (Array(pin[..<kept]), kept == 0 ? "an empty PIN" : "the PIN without its last \(lost)")
      guesses += [
        (proof.command(with: short), difference),
        (proof.command.with(data: data[..<secret.lowerBound] + short), difference),
      ]
      guesses += [UInt8.max, 0].map {
        (proof.command(with: short + repeatElement($0, count: pin.count - kept)), difference)
      }
    }
    // What follows the PIN may happen to complete it.
    misses += guesses.filter { !$0.command.dataField.dropFirst(secret.lowerBound).starts(with: pin) }
    // What follows a PIN of a stated or a fixed length is no part of it.
    if proof.isLogin, secret.upperBound == data.count, secret.lowerBound == 0 || !proof.lengthPlaces.isEmpty {
      misses += (1...2).map {
        (proof.command(with: pin + repeatElement(extra, count: $0)), "the PIN with more after it")
      }
    }
    return misses + cancellingMisses(of: proof, noun: "a PIN")
  }

  private static func bytes(_ count: Int) -> String { count == 1 ? "byte" : "\(count) bytes" }

  /// A guess must not stay in persistent memory.
  private func checkCopies(of proof: Proof) throws(TesseraError) {
    for guess in (proof.isLogin ? [proof.command] : []) + [proof.wrongGuess] {
      let pin = Array(guess.dataField[proof.secret])
      guard pin.count >= 4, Set(pin).count >= 3 else { continue }
      let counts = try bench.trial(proof.setting + [.search(pin), .send(guess), .search(pin)]).suffix(3).map(\.reply)
      guard counts.first != counts.last else { continue }
      let reproducer =
        try bench.steps(proof.setting + [.search(pin)], expecting: "$copies")
        + bench.steps([.send(guess), .search(pin)], expecting: "$copies")
      return bench.report(.secretLeft, in: .send(guess), "leaves a copy of the PIN in persistent memory", reproducer)
    }
  }
}
