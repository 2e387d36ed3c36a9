import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// What the scripts touch only under a login.
private struct Assets {
  /// What each guarded command writes.
  var writes: [(header: [UInt8], places: Set<StoredPlace>)] = []
  var keys: Set<[UInt8]> = []
  /// Runs of stored bytes that only guarded commands give out.
  var contents: Set<[UInt8]> = []
  /// For each instruction, how often its use of keys has been looked at.
  var looks: [UInt8: Int] = [:]
  /// The headers of payments that need a login only above some amount.
  var smallPayments: Set<[UInt8]> = []

  /// A receipt may repeat what its own command has brought or stored.
  func isShown(in outcome: Outcome) -> Bool {
    guard !contents.isEmpty else { return false }
    let own = (outcome.step.action.command ?? []) + outcome.storedBytes
    let shown = contents.intersection(outcome.replyData.runs(of: Guards.runLength))
    return !shown.allSatisfy { own.contains($0) }
  }
}

/// Commands that the scripts do not send, and that reach what is guarded.
extension Guards {
  private static let classes: [UInt8] = [0x00, 0x80, 0x90, 0x84, 0x0C, 0x10, 0xA0, 0xB0]
  /// How often the machine is asked about accepted commands of one instruction.
  private static let lookLimit: Int = 16

  /// - Parameter strangers: Commands that have no secret in them.
  func checkDetours(trying strangers: [[UInt8]]) throws(TesseraError) {
    var assets = assets
    // What a script shows to be open is by design, or has been judged already. An applet may ignore the class.
    let known = Set(steps.filter { $0.refusal == nil && $0.proof == nil && !$0.isPart }.map { $0.command[1..<4] })
    func isKnown(_ command: [UInt8]) -> Bool {
      command.count < 4 || known.contains(command[1..<4]) || Self.isOpenByStandard(command)
    }
    func explore(_ commands: [[UInt8]], after paths: [[Action]], like model: Step? = nil) throws(TesseraError) {
      guard let path = paths.first else { return }
      let commands = commands.filter { $0.count >= 4 && !Self.isOpenByStandard($0) }
      try send(commands, after: path) { command, outcome throws(TesseraError) in
        // One header may serve both public objects and guarded ones.
        guard !isKnown(command) || assets.isShown(in: outcome) else { return }
        try judge([.send(command)], outcome, after: paths, on: &assets, like: model)
      }
    }

    let carriers = distinctProofs.filter { !$0.isLogin && $0.isAlone && !$0.compared.isEmpty && $0.challenge == nil }
    for proof in carriers where !bench.isSpent {
      let models = [
        proof.wrongGuess, proof.command.with(data: Array(proof.data[((proof.compared.last ?? 0) + 1)...])),
        proof.command.header,
      ]
      try explore(
        models.distinct.flatMap { [$0] + Self.parameterVariants(of: $0, through: 0x03) }, after: [proof.setting],
        like: proof.step)
    }
    for script in scripts {
      let inUse = try pathsInUse(in: script)
      try explore(strangers, after: inUse)
      try checkOpeners(strangers, in: script)
    }
    let guarded = guardedSteps
    let firsts = guarded.firsts { $0.command[1] }
    for step in firsts + guarded.filter({ step in !firsts.contains { $0 === step } }) where !bench.isSpent {
      let variants = variants(of: step.command.inTheClear).filter { !isBearingSecret($0) }
      try explore(variants, after: [step.loggedOut + step.approach], like: step)
    }
    // Another instruction may read the same data: by a file's number or an offset, where the guarded one takes a tag.
    let reads = (steps.filter { $0.refusal == nil && !$0.outcome.replyData.isEmpty }.map(\.command) + strangers)
      .filter { !Self.isOpenByStandard($0) && $0.dataField.count <= 8 }.firsts(2) { $0[1] }
    for step in guardedReads.reversed().firsts(2, by: { $0.command[1] }) where !assets.contents.isEmpty {
      let variants = reads.flatMap { [$0] + Self.parameterVariants(of: $0, through: 0x10) + Self.dataVariants(of: $0) }
      let path = step.loggedOut + step.approach
      try send(variants.distinct, after: path) { command, outcome throws(TesseraError) in
        guard assets.isShown(in: outcome) else { return }
        try judge([.send(command)], outcome, after: [path], on: &assets, like: nil)
      }
    }

    // The search learns from comparisons, with which it could spell out a secret.
    let barred = Set(proofs.map { $0.command[1] })
    guard let script = scripts.max(by: { $0.count < $1.count }), case let inUse = try pathsInUse(in: script),
      let start = inUse.last, !guarded.isEmpty
    else { return }
    let models = (guarded.map(\.command.inTheClear) + strangers.firsts { $0[1] }).filter {
      !barred.contains($0[1]) && $0.count < 100
    }
    for path in try bench.explore(from: [start], models: models, avoiding: { $0.count < 2 || barred.contains($0[1]) })
    where !bench.isSpent {
      let outcomes = try bench.trial(path).dropFirst(start.count)
      // After a reset, or a secret that the scripts lack, anything may be open.
      guard let outcome = outcomes.last, let command = path.last?.command, !isKnown(command),
        outcomes.dropLast().allSatisfy({ !$0.hasStored })
      else { continue }
      try judge(Array(path[start.count...]), outcome, after: inUse.reversed(), on: &assets, like: nil)
    }
  }

  /// Reports the last of the actions if it reaches what is guarded.
  ///
  /// - Parameter paths: It has had that outcome after the first, and must work after the others too.
  private func judge(
    _ actions: [Action], _ outcome: Outcome, after paths: [[Action]], on assets: inout Assets, like model: Step?
  ) throws(TesseraError) {
    guard outcome.isAccepted, let command = actions.last?.command, bench.wants(.noLogin, in: .send(command)),
      !assets.smallPayments.contains(command.header)
    else { return }
    let attempt = paths[0] + actions
    var deed = trespass(outcome, changing: try bench.changes(by: attempt), on: assets, like: model)
    if deed == nil, outcome.hasStored || outcome.replyData.count >= 8,
      assets.looks[command[1], default: 0] < Self.lookLimit
    {
      assets.looks[command[1], default: 0] += 1
      let (calls, data) = (try bench.securityCalls(of: attempt), command.dataField)
      if !calls.usedKeys.isDisjoint(with: assets.keys), !data.isEmpty, outcome.replyData.count >= 8 {
        deed = "uses a key that otherwise needs one"
      }
      if outcome.hasStored, calls.newSecrets.contains(where: { $0.count > 1 && data.contains($0) }) {
        deed = "sets a key or a PIN"
      }
    }
    guard let deed, try !isWipe(attempt), try !hasSecret(command, after: attempt.dropLast()) else { return }
    for other in paths.dropFirst() where try !bench.succeeds(other + actions) { return }
    guard try !isSmallPayment(attempt) else {
      assets.smallPayments.insert(command.header)
      return
    }
    try expectRefusal(attempt, else: .noLogin, "works with no login, and \(deed)")
  }

  /// Sends each command to the card as the path leaves it, and judges those that are accepted or write.
  func send(_ commands: [[UInt8]], after path: [Action], judge: ([UInt8], Outcome) throws(TesseraError) -> Void)
    throws(TesseraError)
  {
    var runner: ScriptRunner?
    for command in commands where !bench.isSpent {
      // A plain refusal changes too little to be worth putting the card back.
      let current = if let runner { runner } else { try bench.trials.runner(after: path) }
      let outcome = try current.run(Script.Step(.send(command)))
      let isNotable = outcome.isAccepted || outcome.hasStored
      runner = isNotable || !outcome.isWhole || !bench.isSelected(on: current.reader) ? nil : current
      if isNotable { try judge(command, outcome) }
    }
  }

  /// The command with each low value of P1 and of P2, and with each of their bits changed.
  static func parameterVariants(of command: [UInt8], through highest: UInt8) -> [[UInt8]] {
    (2...3).flatMap { place in
      // A number may share its byte with flags, as a short file identifier does.
      let lows = (0...highest).flatMap { [$0, command[place] & 0xF0 | $0 & 0x0F] }
      let values = lows + (0..<8).map { command[place] ^ (1 << $0) } + [.max]
      return values.distinct.filter { $0 != command[place] }.map { command.overwritten(at: place, with: [$0]) }
    }
  }

  /// The command with each low value in each of its first bytes of data, where tags and numbers of slots are.
  static func dataVariants(of command: [UInt8]) -> [[UInt8]] {
    command.dataField.indices.prefix(5).flatMap { place in (0...8).map { command.with([$0], inDataAt: place) } }
  }

  /// Another class, P1, P2 or length may pass the guard, and so may a constant that the code compares with.
  private func variants(of command: [UInt8]) -> [[UInt8]] {
    let (data, constants) = (command.dataField, bench.trail.constants)
    var variants = Self.classes.map { [$0] + command.dropFirst() } + Self.parameterVariants(of: command, through: .max)
    variants += Self.dataVariants(of: command)
    variants += constants.filter { $0.count == 2 }.map { command.overwritten(at: 2, with: $0) }
    variants += [[], Array(data.dropLast()), data + [0], data + data, data.map { _ in 0 }, data.map { _ in .max }].map(
      command.with)
    for constant in constants where constant.count <= data.count && data.count <= 32 {
      variants += (0...min(data.count - constant.count, 8)).map { command.with(constant, inDataAt: $0) }
    }
    return variants
  }

  /// No other command may leave the reader logged in.
  private func checkOpeners(_ strangers: [[UInt8]], in script: [Step]) throws(TesseraError) {
    for login in script.compactMap(\.proof).filter({ $0.isLogin && $0.isAlone && $0.witness != nil }).firsts(by: \.name)
    {
      guard let witness = login.witness, !witness.actions.contains(where: { bench.has(.noLogin, in: $0) }),
        laxProofs.isEmpty
      else {
        continue
      }
      let others = distinctProofs.filter { $0.kind != .channel }.map(\.wrongGuess)
      let own =
        login.kind == .channel
        ? [] : [login.wrongGuess, login.command.header].flatMap { Self.parameterVariants(of: $0, through: 0x03) }
      for command in others + own + strangers.firsts(4, by: { $0[1] }) where !bench.isSpent {
        let attempt = login.setting + [.send(command)]
        // What takes the secret away is a reset, and is judged by what it keeps.
        guard try bench.succeeds(attempt + witness.actions), try !isWipe(attempt), try !takesSecret(command, of: login),
          try !hasSecret(command, after: login.setting), try !isSmallPayment(attempt + witness.actions)
        else { continue }
        let predicate = "logs in with no secret: \((witness.actions.last?.command?.header ?? []).hex) then works"
        try expectRefusal(
          attempt + witness.actions, else: .noLogin, predicate, in: .send(command), expecting: witness.refusal)
        break
      }
    }
  }

  private func takesSecret(_ command: [UInt8], of login: Proof) throws(TesseraError) -> Bool {
    let path = login.setting + [.send(command)]
    guard let outcome = try last(path), outcome.isAccepted, outcome.hasStored else { return false }
    return try !bench.succeeds(path + [login.step.action])
  }

  /// Whether the search has hit on a secret that the scripts lack, such as a default one.
  private func hasSecret(_ command: [UInt8], after path: [Action]) throws(TesseraError) -> Bool {
    guard command.dataField.count >= 4, try bench.succeeds(path + [.send(command)]) else { return false }
    return try last(path + [.send(command.corrupted(at: 2))])?.status?.sw1 == StatusWord.authenticationFailed.sw1
  }

  private var guardedReads: [Step] {
    steps.filter { $0.isGuarded && $0.places.isEmpty && !$0.outcome.replyData.isEmpty }
  }

  private var assets: Assets {
    let (scratch, open) = (scratchPlaces, steps.filter { $0.refusal == nil && $0.proof == nil })
    let guarded = steps.filter { $0.isGuarded || $0.proof?.isLogin == false }
    func runs(_ list: [[UInt8]]) -> Set<[UInt8]> { Set(list.flatMap { $0.runs(of: Self.runLength) }) }
    var assets = Assets()
    assets.writes = guarded.map { ($0.command.header, $0.places.subtracting(scratch)) }.filter { !$0.1.isEmpty }
    assets.keys = Set(guarded.flatMap(\.calls.usedKeys)).subtracting(
      (open + proofs.map(\.step)).flatMap(\.calls.usedKeys))
    assets.contents = runs(guarded.filter(\.places.isEmpty).map(\.outcome.replyData))
      .intersection(runs(steps.map(\.outcome.storedBytes)))
      .subtracting(runs(steps.filter { $0.refusal == nil || $0.logins.isEmpty }.map(\.outcome.replyData)))
    return assets
  }

  /// - Parameter model: The guarded step of which the command is a variant.
  private func trespass(_ outcome: Outcome, changing changes: Set<StoredPlace>, on assets: Assets, like model: Step?)
    -> String?
  {
    let (places, reply) = (outcome.places, outcome.replyData)
    if let write = assets.writes.first(where: { $0.places.isSubset(of: places) && !$0.places.isDisjoint(with: changes) }
    ) {
      return "writes all that \(write.header.hex) needs one to write"
    }
    let isSame =
      reply == model?.outcome.replyData && Set(reply).count > 2
      && !steps.contains { $0.refusal == nil && $0.outcome.replyData == reply }
    return isSame || assets.isShown(in: outcome) ? "gives out data that otherwise needs one" : nil
  }
}
