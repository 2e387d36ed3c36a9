import TesseraISO7816
import TesseraReaders
import TesseraScripts

/// Ways to answer a challenge without the key.
extension Guards {
  /// An answer must be good for one attempt, in the session of its challenge.
  func checkFreshness(of proof: Proof) throws(TesseraError) {
    let (answer, done, again) = (proof.step.action, proof.base + proof.actions, proof.step.newSession)
    var ways: [(path: [Action], predicate: String)] = [
      (
        done + again + proof.actions,
        "accepts the same answer in a new session, so the challenge repeats or is not used"
      ),
      (done + proof.actions, "accepts the same answer for the next challenge"),
    ]
    if proof.challenge == nil {
      ways.removeLast()
    } else {
      ways += logouts.firsts(by: \.command).map {
        (done + [$0.action, answer], "accepts the same answer again after a logout")
      }
      ways += [
        (done + [answer], "accepts the same answer twice for one challenge"),
        (proof.setting + [.send(proof.wrongGuess), answer], "keeps its challenge after a wrong answer"),
        (
          proof.setting + [.reset] + proof.step.entry + [answer],
          "accepts the answer to a challenge from before a reset"
        ),
        (
          proof.setting + [Bench.leave] + proof.step.entry + [answer],
          "accepts the answer to a challenge from an earlier selection"
        ),
      ]
    }
    for way in ways where try expectRefusal(way.path, else: .replay, way.predicate) { return }

    // Nobody here can compute the answer to a challenge of zeros, but the machine shows that one is being checked.
    let unasked = proof.base + again + (proof.challenge?.approach ?? []) + [answer]
    guard proof.challenge != nil, proof.isAlone, let status = try last(unasked)?.status,
      try last(proof.setting + [.send(proof.wrongGuess)])?.status == status,
      case let calls = try bench.securityCalls(of: unasked), calls.hasMismatched || !calls.usedKeys.isEmpty
    else { return }
    let others = [StatusWord.conditionsNotSatisfied, .securityStatusNotSatisfied].filter { $0 != status }
    let reproducer = try bench.steps(shrunk(unasked), expecting: others.map(\.description).joined(separator: " | "))
    bench.report(
      .replay, in: answer, "checks an answer though no challenge was asked for, so an old one can fit", reproducer)
  }

  /// No command that needs no login may compute the answer to the card's own challenge.
  func checkReflection(of proof: Proof, trying commands: [[UInt8]]) throws(TesseraError) {
    guard let reply = proof.challenge?.outcome.replyData, proof.isAlone, !proof.compared.isEmpty else { return }
    let answer = proof.secretBytes.suffix(8)
    let challenge = reply.valueRanges.max { $0.count < $1.count }.map { Array(reply[$0]) } ?? reply
    let witness = proof.witness?.actions ?? []
    if reply.contains(answer) {
      try expectRefusal(
        proof.base + proof.actions, else: .wrongSecret, "accepts an answer that the challenge gives away")
    }
    let echo = Action.send(proof.command(with: challenge))
    try expectRefusal(
      proof.setting + [echo] + witness, else: .wrongSecret, "accepts its own challenge as the answer", in: echo)

    let models = (steps.filter { !$0.outcome.replyData.isEmpty }.map(\.command) + commands)
      .filter { $0.dataField.count >= challenge.count && !$0.isAny(of: .select) && !isBearingSecret($0) }
    for model in models.firsts(by: { $0[1] }) where !bench.isSpent {
      let filled = [0, model.dataField.count - challenge.count].distinct.map { model.with(challenge, inDataAt: $0) }
      let variants = filled.flatMap { command in [command] + Self.parameterVariants(of: command, through: 0x0F) }
      try send(variants, after: proof.setting) { command, outcome throws(TesseraError) in
        guard let end = outcome.replyData.firstRange(of: answer)?.upperBound, end > 0,
          bench.wants(.wrongSecret, in: .send(command)),
          try bench.succeeds(proof.setting + [.send(command), proof.step.action])
        else { return }
        let predicate = "computes the answer to the card's own challenge, with which anyone can log in"
        let expected = Self.anyReply(unlike: outcome.replyData, at: end - 1)
        let reproducer = try bench.steps(shrunk(proof.setting + [.send(command)]), expecting: expected)
        bench.report(.wrongSecret, in: .send(command), predicate, reproducer)
      }
    }
  }

  /// A mended applet may refuse, or compute something else. An expectation has no "not", so this lists the other digits.
  private static func anyReply(unlike data: [UInt8], at place: Int) -> String {
    func digits(but own: UInt8) -> [String] {
      (0..<16).filter { $0 != own }.map { String($0, radix: 16, uppercase: true) }
    }
    let bytes = digits(but: data[place] >> 4).map { $0 + "?" } + digits(but: data[place] & 0x0F).map { "?" + $0 }
    let rest = String(repeating: "??", count: data.count - place - 1)
    return ([Bench.anyRefusal] + bytes.map { "* \($0)\(rest) 9000" }).joined(separator: " | ")
  }
}
