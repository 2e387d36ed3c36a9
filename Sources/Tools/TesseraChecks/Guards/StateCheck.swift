import TesseraGlobalPlatform
import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Puts the applet into each state that it has, such as suspended, and looks for a payment that goes on.
struct StateCheck {
  /// A command that changes the state, sent under the logins of a step.
  private struct Switch {
    let model: Step
    let command: [UInt8]
    let outcome: Outcome
    /// The commands for all the states, with this one.
    let family: [[UInt8]]
  }

  /// A command with more data, or that writes more, does more than change a state.
  private static let longestSwitch: Int = 3
  private static let placeLimit: Int = 4
  /// A command that takes more values sets a number, such as a limit.
  private static let stateLimit: Int = 6
  /// Small numbers, and GlobalPlatform's life cycle states.
  private static let stateValues: [UInt8] = Array(0...8) + [0x0F, 0x10, 0x20, 0x40, 0x7F, 0x80, 0x83, 0xFF]

  private let guards: Guards
  private let reenactor: Reenactor
  /// The steps that a state may stop.
  private let uses: [Step]
  /// What logins write, such as their tries.
  private let scratch: Set<StoredPlace>
  private var bench: Bench { guards.bench }

  init(_ guards: Guards, _ reenactor: Reenactor) {
    (self.guards, self.reenactor) = (guards, reenactor)
    scratch = Set(guards.proofs.filter(\.isLogin).flatMap(\.step.places))
    uses = guards.steps.filter {
      !$0.isPart && $0.proof?.isLogin != true && !$0.calls.hasGeneratedKey && ($0.outcome.hasStored || $0.isKeyUse)
    }.firsts(2) { $0.command.header + [UInt8(truncatingIfNeeded: $0.logins.count)] }
  }

  /// - Parameter unscripted: Commands that no script has, each with a step whose logins it may need.
  func run(trying unscripted: [(model: Step, command: [UInt8])]) throws(TesseraError) {
    let scripted = guards.steps.filter { $0.isGuarded || $0.proof?.kind == .mac }.firsts(by: \.command)
    var seen: [[InstanceEvent]] = []
    for (model, command) in scripted.map({ ($0, $0.command) }) + unscripted where !bench.isSpent {
      for change in try switches(like: command, under: model) where !seen.contains(change.outcome.stores) {
        seen.append(change.outcome.stores)
        try check(change)
      }
    }
  }

  private func switches(like command: [UInt8], under model: Step) throws(TesseraError) -> [Switch] {
    let length = model.proof?.kind == .mac ? 0 : command.dataField.count
    guard length <= Self.longestSwitch, !command.has(.delete), command != model.command || Self.isSwitch(model.outcome)
    else { return [] }
    let variants = Self.stateValues.flatMap { value in
      (2...3).map { command.overwritten(at: $0, with: [value]) }
        + (length == 0 ? [] : [command.with([value], inDataAt: length - 1)])
    }
    var found: [(command: [UInt8], outcome: Outcome)] = []
    // Some states can be reached only from the one in which the card is used.
    let inUse = try reenactor.session(after: (uses.last ?? model).historyBeforeChain, for: model)
    for start in [model.history, inUse] {
      for variant in ([command] + variants).distinct where !bench.isSpent {
        guard let outcome = try guards.last(reenactor.path(start, sending: variant, like: model)),
          Self.isSwitch(outcome), !found.contains(where: { $0.outcome.stores == outcome.stores })
        else { continue }
        found.append((variant, outcome))
        if found.count > Self.stateLimit { return [] }
      }
    }
    // A command that writes elsewhere for each value is for slots.
    let targets = found.map { Set($0.outcome.stores.compactMap(\.target)) }
    guard targets.allSatisfy({ $0.isEmpty || !$0.isDisjoint(with: targets[0]) }) else { return [] }
    return found.map { Switch(model: model, command: $0, outcome: $1, family: found.map(\.command)) }
  }

  private static func isSwitch(_ outcome: Outcome) -> Bool {
    outcome.isAccepted && (1...placeLimit).contains(outcome.places.count) && outcome.storedBytes.count <= longestSwitch
      && outcome.replyData.count <= longestSwitch && !outcome.places.contains { $0.name.contains("Key.") }
  }

  private func check(_ change: Switch) throws(TesseraError) {
    var stopped: [Step] = []
    var going: [(step: Step, changed: [Action], path: [Action])] = []
    for step in uses where step.command[1] != change.command[1] && !isScripted(change, at: step) && !bench.isSpent {
      let changed = try reenactor.path(step.historyBeforeChain, then: change.model, as: change.command)
      guard try bench.succeeds(changed) else { continue }
      let path = try reenactor.path(changed, then: step)
      if step.isDone(in: try guards.last(path)) {
        going.append((step, changed, path))
      } else if try bench.succeeds(reenactor.path(step.historyBeforeChain, then: step)) {
        stopped.append(step)
      }
    }
    for (step, changed, path) in going where !stopped.isEmpty && !bench.isSpent {
      try checkLifting(of: change, by: step, from: changed, to: path, stopped: stopped)
      let others = stopped.filter { $0.command[1] != step.command[1] && !$0.setsSecret }
      for twin in others where bench.wants(.stateIgnored, in: step.action) {
        // An issuer may go on where the holder may not, unless the state is for good.
        guard try isAlike(step, twin) else { continue }
        if rank(twin, in: change) < rank(step, in: change), try !isFinal(change, changed) { continue }
        let headers = others.map(\.command.header.hex).distinct.joined(separator: " and ")
        try guards.expectRefusal(
          path, else: .stateIgnored, "still works after \(change.command.header.hex), which stops \(headers)")
      }
    }
  }

  /// Only the one who has suspended the applet, or a greater one, may resume it, and not by a mere top-up.
  private func checkLifting(of change: Switch, by step: Step, from: [Action], to path: [Action], stopped: [Step])
    throws(TesseraError)
  {
    guard try guards.last(path)?.places.isSuperset(of: change.outcome.places) == true, try !guards.isWipe(path) else {
      return
    }
    let isEntitled = rank(step, in: change) >= rank(change.model, in: change)
    for other in stopped
    where bench.wants(.stateIgnored, in: step.action) && rank(other, in: change) <= rank(step, in: change) {
      if isEntitled, try !isAlike(step, other) { continue }
      guard try !bench.succeeds(reenactor.path(from, then: other)) else { continue }
      let predicate =
        "ends the state that \(change.command.header.hex) has set: \(other.command.header.hex) works again"
      try guards.expectRefusal(reenactor.path(path, then: other), else: .stateIgnored, predicate, in: step.action)
    }
  }

  /// Whether the script itself has the applet in that state at the step.
  private func isScripted(_ change: Switch, at step: Step) -> Bool {
    let places = change.outcome.places
    let last = step.scenario.outcomes[..<step.index].last { $0.hasStored && places.isSubset(of: $0.places) }
    return last?.stores == change.outcome.stores
  }

  /// Whether both move the same balance or counter, or both use keys for the same holder.
  private func isAlike(_ step: Step, _ twin: Step) throws(TesseraError) -> Bool {
    if step.isKeyUse, twin.isKeyUse, step.isGuarded, step.logins.map(\.name) == twin.logins.map(\.name) { return true }
    guard !step.makesKey, !step.places.subtracting(scratch).isDisjoint(with: twin.places) else { return false }
    return try accumulates(step) ? accumulates(twin) : false
  }

  /// A payment has a new effect each time, and a setting has not.
  private func accumulates(_ step: Step) throws(TesseraError) -> Bool {
    try guards.last(step.history + [step.action, step.action])?.stores != step.outcome.stores
  }

  private func isFinal(_ change: Switch, _ changed: [Action]) throws(TesseraError) -> Bool {
    let others = change.family.map { (change.model, $0) } + uses.map { ($0, $0.command) }
    for (model, command) in others where command != change.command {
      guard let outcome = try guards.last(reenactor.path(changed, then: model, as: command)) else { continue }
      if outcome.isAccepted, !outcome.places.isDisjoint(with: change.outcome.places) { return false }
    }
    return change.family.count > 1 || change.command != change.model.command
  }

  /// A domain's channel is above a key, and that is above a PIN. Among PINs, the one that sets the state is above.
  private func rank(_ step: Step, in change: Switch) -> Int {
    let proofs = step.refusal == nil && step.proof == nil ? [] : step.logins + [step.proof].compactMap(\.self)
    return proofs.map { proof in
      switch proof.kind {
      case .channel: 3
      case .answer, .mac: 2
      case .pin: change.model.logins.contains { $0.name == proof.name } ? 1 : 0
      }
    }.max() ?? 0
  }
}

extension Step {
  /// Whether it gives out what a secret key has computed.
  var isKeyUse: Bool { !calls.usedKeys.isEmpty && !outcome.replyData.isEmpty }
}
