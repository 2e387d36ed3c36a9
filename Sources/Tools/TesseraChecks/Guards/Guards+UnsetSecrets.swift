import TesseraISO7816
import TesseraReaders
import TesseraScripts

/// Guesses at secrets that nobody has set. Such memory is empty, or its bytes are all 00 or all FF.
extension Guards {
  /// How many of the steps that set a secret are left out, one at a time.
  private static let omissionLimit: Int = 4
  private static let secretLengths: ClosedRange<Int> = 4...32

  /// - Parameter strangers: Commands that have none of the scripts' secrets in them.
  func checkUnsetSecrets(trying strangers: [[UInt8]]) throws(TesseraError) {
    let pins = distinctProofs.filter { $0.kind == .pin && !$0.compared.isEmpty && !laxProofs.contains($0.name) }
    for script in scripts {
      guard let login = script.compactMap(\.proof).first(where: { $0.kind == .pin && $0.isLogin }) else { continue }
      try checkUnusedSecrets(beside: login, trying: strangers)
      let step = login.step
      for omitted in script.filter({ $0.setsSecret && $0.index < step.index }).prefix(Self.omissionLimit) {
        let path = omitted.history + step.scenario.actions[omitted.index + 1..<step.index] + step.newSession
        for pin in pins where !bench.isSpent { try checkBlankGuesses(at: pin, after: path + pin.opening) }
      }
    }
  }

  private func checkBlankGuesses(at proof: Proof, after path: [Action]) throws(TesseraError) {
    // A command that takes any secret sets the first one, and a card that is open has nothing to lose.
    guard try !bench.succeeds(path + [.send(proof.wrongGuess)]) else { return }
    let witness = proof.isLogin ? proof.witness : nil
    if let witness, try last(path + witness.actions)?.status != witness.refusal { return }
    for step in guardedSteps where try bench.succeeds(path + step.actions) && proof.isLogin { return }
    let padded = proof.paddedSecret
    var blanks = [UInt8(0), .max].map { fill in
      proof.command.with(padded.map { _ in fill }, inDataAt: padded.lowerBound)
    }
    blanks += ([0] + Self.secretLengths).map { proof.command(with: Array(repeating: 0, count: $0)) }
    try send(blanks, after: path) { command, _ throws(TesseraError) in
      // Success for no data may only report the PIN's state.
      let proving = command.dataField.isEmpty ? witness?.actions : []
      guard let proving, try bench.succeeds(path + [.send(command)]) else { return }
      let predicate = "accepts a blank guess if the step that sets the secret is left out"
      try expectRefusal(path + [.send(command)] + proving, else: .unsetSecret, predicate, in: .send(command))
    }
  }

  /// A script that sets no PUK does not show the command that takes it. That is ISO's, or one that counts tries.
  private func checkUnusedSecrets(beside login: Proof, trying strangers: [[UInt8]]) throws(TesseraError) {
    var headers: [[UInt8]] = [0, 1].map { [0, Instruction.resetRetryCounter.rawValue, $0, login.command[3]] }
    try send(strangers, after: login.base) { command, outcome in
      if outcome.status?.sw1 == StatusWord.authenticationFailed.sw1 { headers.append(command.header) }
    }
    for header in headers.distinct.prefix(8) {
      let guesses = Self.secretLengths.flatMap { length in
        [[], login.data].map { newPIN in header.with(data: Array(repeating: 0, count: length) + newPIN) }
      }
      try send(guesses, after: login.base) { command, outcome throws(TesseraError) in
        guard outcome.isAccepted, try last(login.base + [.send(command.corrupted(at: 0))])?.isDenied == true else {
          return
        }
        try expectRefusal(
          login.base + [.send(command)], else: .unsetSecret,
          "accepts a guess of zeros for a secret that the script never sets")
      }
    }
  }
}
