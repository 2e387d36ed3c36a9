import TesseraISO7816
import TesseraReaders
import TesseraScripts

/// Learns from the author's scripts what needs a login, and looks for other ways to it.
///
/// Each attempt branches off a script where the script does the same thing rightly. So the card is in the state that the
/// author meant, and draws the challenges for which the script has answers.
final class Guards {
  /// How much work may go into making one finding's script shorter.
  private static let shrinkingWork: Int = Meter.second / 5

  let bench: Bench
  /// The steps of each script.
  private(set) var scripts: [[Step]] = []
  private(set) var steps: [Step] = []
  private(set) var proofs: [Proof] = []
  /// The steps that have ended a login.
  private(set) var logouts: [Step] = []

  /// The names of the proofs that accept a wrong secret, from which much else would follow.
  var laxProofs: Set<[UInt8]> = []

  init(_ bench: Bench) { self.bench = bench }

  /// One proof for each right, and one with a witness if there is any.
  var distinctProofs: [Proof] {
    (proofs.filter { $0.witness != nil && $0.isAlone } + proofs).firsts { [$0.kind.rawValue, $0.name.hex] }
  }

  /// One step for each command that needs a login, and only a few of each instruction.
  var guardedSteps: [Step] {
    steps.filter(\.isGuarded).firsts { $0.command.header + ($0.setsSecret ? [1] : []) }
      .firsts(3) { [$0.command[1], $0.setsSecret ? 1 : 0] }
  }

  /// The commands that belong to a login. ``study()`` must have run.
  var loginCommands: Set<[UInt8]> {
    Set(proofs.filter(\.isLogin).flatMap { [$0.command, ($0.challenge ?? $0.step).command] })
  }

  /// All that needs only the scripts.
  func study() throws(TesseraError) {
    defer { summarize() }
    for scenario in bench.scenarios {
      let script = try Step.all(in: scenario, bench: bench)
      scripts.append(script)
      steps += script
      proofs += try learnProofs(among: script)
      try learnLogins(in: script)
      try learnSecrets(setIn: script)
    }
    for proof in distinctProofs where !bench.isSpent { try checkSecret(of: proof) }
    try checkSecretsWhileLoggedIn()
    try checkChangesOfPIN()
    try checkSessions()
    try checkOpenCommands()
    try checkSecureChannel()
    try checkOwnSecureMessaging()
  }

  /// The longer checks, and all that needs what the search has found.
  func probe(_ corpus: Corpus) throws(TesseraError) {
    let commands = (corpus.successes + corpus.episodes).compactMap(\.last?.command) + corpus.refusalsThatWrote
    let strangers = commands.distinct.filter {
      $0.count >= 4 && !isBearingSecret($0) && !$0.isAny(of: .select, .manageChannel)
    }
    try checkRoles()
    try checkReplays()
    try checkUnsetSecrets(trying: strangers)
    for proof in distinctProofs where !bench.isSpent {
      if proof.kind == .pin { try checkTries(of: proof, trying: strangers) }
      try checkCounter(of: proof)
      if proof.kind == .answer { try checkReflection(of: proof, trying: commands) }
    }
    try checkWrongGuesses()
    try checkLifeCycle(trying: strangers)
    try checkNewPINs(in: corpus.successes)
    try checkDetours(trying: strangers)
  }

  /// Whether a command has one of the scripts' secrets in it, and so may rightly do much.
  func isBearingSecret(_ command: [UInt8]) -> Bool {
    let data = command.dataField
    // The reader fills in the cryptogram of a secure channel.
    return proofs.contains {
      $0.kind == .channel ? command[...].dropFirst().first == $0.command[1] : data.contains($0.secretBytes)
    }
  }

  func last(_ path: [Action]) throws(TesseraError) -> Outcome? { try bench.trial(path).last }

  /// Reports that the last step of a path is accepted, if it is. Returns whether it was.
  ///
  /// - Parameter culprit: The step that has the fault, if that is not the last.
  @discardableResult
  func expectRefusal(
    _ path: [Action], else kind: Finding.Kind, _ predicate: String, in culprit: Action? = nil,
    expecting refusal: StatusWord? = nil
  ) throws(TesseraError) -> Bool {
    guard let action = culprit ?? path.last, try bench.succeeds(path) else { return false }
    guard bench.wants(kind, in: action) else { return true }
    let reproducer = try bench.steps(shrunk(path), expecting: refusal?.description ?? Bench.anyRefusal)
    bench.report(kind, in: action, predicate, reproducer)
    return true
  }

  /// The path without those steps of the author's script on which no status depends.
  ///
  /// What may put the card in use stays, since a mended applet may rightly be open before that.
  func shrunk(_ path: [Action]) throws(TesseraError) -> [Action] {
    func sharedLength(_ script: [Step]) -> Int {
      zip(script.first?.scenario.actions ?? [], path.dropLast()).prefix { $0.description == $1.description }.count
    }
    guard let script = scripts.max(by: { sharedLength($0) < sharedLength($1) }) else { return path }
    let (length, outcomes) = (sharedLength(script), try bench.trial(path))
    let needed = script.filter {
      $0.outcome.hasStored && $0.proof == nil && ($0.setsSecret || $0.logins.isEmpty || $0.data.count < 2)
    }
    let session = outcomes[..<length].lastIndex { $0.events.contains(where: bench.isSelection) } ?? 0
    // A replay is none without its first use.
    let repeated = Set(path[length...].compactMap(\.command?.header))
    let originals = script.filter { $0.index >= session && repeated.contains($0.command.header) }
    let kept = Set((needed + originals).map(\.index) + [session - 1, session, length - 1])
    let spare = (0..<length).filter {
      !kept.contains($0) && (path[$0].command != nil || outcomes[$0].step.action.hasReply)
    }
    func positions(with remaining: [Int]) -> [Int] {
      let dropped = Set(spare).subtracting(remaining)
      return path.indices.filter { !dropped.contains($0) }
    }
    let end = bench.meter.work + Self.shrinkingWork
    let remaining = try bench.meter.withoutLimit { () throws(TesseraError) in
      try spare.shrunk { remaining throws(TesseraError) in
        let positions = positions(with: remaining)
        // All that follows the first gap runs again, and may make keys.
        let rerun = Set(positions.enumerated().drop { $0 == $1 }.map(\.element))
        guard
          bench.meter.work
            + script.filter({ rerun.contains($0.index) && $0.index < length }).reduce(0, { $0 + $1.work }) < end
        else { return false }
        let shorter = try bench.trial(positions.map { path[$0] })
        return shorter.last?.reply == outcomes.last?.reply
          && zip(positions, shorter).allSatisfy {
            outcomes[$0].status == $1.status && outcomes[$0].hasStored == $1.hasStored
          }
      }
    }
    return positions(with: remaining).map { path[$0] }
  }

  /// Gives each step the logins that the script holds there.
  private func learnLogins(in script: [Step]) throws(TesseraError) {
    var held: [Proof] = []
    for step in script where !bench.isSpent {
      if step.earlier.isEmpty { held = [] }
      step.logins = held
      if let proof = step.proof, proof.isLogin {
        held = held.filter { $0.name != proof.name } + [proof]
      } else if step.data.isEmpty, step.outcome.replyData.isEmpty, step.refusal == nil {
        for login in held where try ends(login, [step.action]) {
          held.removeAll { $0 === login }
          logouts.append(step)
        }
      }
    }
  }

  /// Whether those actions end a login.
  func ends(_ login: Proof, _ actions: [Action]) throws(TesseraError) -> Bool {
    guard let witness = login.witness else { return false }
    return try last(login.base + login.actions + actions + witness.actions)?.status == witness.refusal
  }

  /// Where the machine does not show it, a step sets a secret if a later proof depends on its data.
  private func learnSecrets(setIn script: [Step]) throws(TesseraError) {
    let own = script.compactMap(\.proof).filter { $0.kind != .channel }
    for step in script
    where step.outcome.hasStored && !step.setsSecret && step.proof?.isLogin != true && !bench.isSpent {
      let later = own.filter { $0.step.index > step.index }
      let rest = step.proof.map { Array(step.data[$0.secret.upperBound...]) } ?? step.data
      let keys = bench.isJava ? [] : script.filter { $0.index > step.index }.flatMap(\.calls.usedKeys)
      step.setsSecret = (later.filter { $0.kind == .pin }.map(\.secretBytes) + keys).contains { rest.contains($0) }
      guard !step.setsSecret, step.data.count >= 8, step.logins.isEmpty, let first = own.first, first === later.first,
        first.kind != .pin
      else { continue }
      let rerun = step.scenario.actions[step.index + 1...first.step.index]
      for place in stride(from: 4, to: min(step.data.count, 64), by: 8) where !step.setsSecret {
        let outcomes = try bench.trial(step.history + [.send(step.command.corrupted(at: place))] + rerun)
        step.setsSecret = outcomes[step.index].isAccepted && outcomes.last?.isAccepted == false
      }
    }
  }

  private func summarize() {
    for login in distinctProofs.filter(\.isLogin).firsts(by: \.command.header) {
      let guarded = steps.filter { step in
        (step.isGuarded || login.witness?.actions.last?.command == step.command)
          && step.logins.contains { $0.name == login.name }
      }
      let headers = Set(guarded.map { $0.command.prefix(2).hex }).sorted()
      bench.reach.logins.append(
        Reach.Login(header: login.command.header.hex, guards: headers, kind: login.kind.rawValue))
    }
    for kind in [Proof.Kind.pin, .answer, .mac] {
      let headers = proofs.filter { $0.kind == kind && !$0.isLogin }.map(\.command.header.hex).distinct
        .filter { header in !bench.reach.logins.contains { $0.header == header } }
      if !headers.isEmpty { bench.reach.notes.append("Found \(kind.rawValue) in \(headers.joined(separator: " ")).") }
    }
    if !bench.scenarios.isEmpty, proofs.isEmpty, !bench.isSpent {
      bench.reach.notes.append("The scripts show no PIN, challenge, MAC or secure channel, so none was checked.")
    }
    bench.reach.notes += bench.scenarios.filter { $0.actions.count > Step.limit }.map {
      "Logins were looked for only in the first \(Step.limit) steps of \($0.name.printable)."
    }
  }
}
