import TesseraISO7816
import TesseraJavaCard
import TesseraJavaTools
import TesseraPlugins
import TesseraProducts
import TesseraReaders
import TesseraRuntime
import TesseraScripts

typealias Outcome = ScriptRunner.Outcome
typealias ObjectNames = [Reference: Heap.ObjectName]

/// One instance under check. It makes cards for it, and runs trials just as `tessera run` would.
final class Bench {
  /// How a script wants its card made.
  struct Setup: Equatable {
    let seed: UInt64
    let aliases: [AID: AID]
  }

  /// An expectation that the usual error statuses meet.
  static let anyRefusal: String = "6???"

  let instance: SecureElement.Instance
  let setup: Setup
  let interface: CardInterface
  let settings: Check.Settings
  let trail: Trail
  let meter: Meter
  let trials: Trials
  let findings: Findings
  /// Whether a module's globals are RAM, as in firmware.
  let hasRAM: Bool
  /// How far the check has got.
  var reach: Reach
  /// What the progress line says.
  var activity: String = "" { didSet { settings.progress("\(instance.module.name): \(activity)") } }
  private(set) var scenarios: [Scenario] = []
  private let load: Loadable
  /// A card that has just been installed, and has no power. It is only ever forked.
  private let original: SecureElement

  init(
    _ instance: SecureElement.Instance, load: Loadable, setup: Setup, settings: Check.Settings, trail: Trail,
    findings: Findings
  ) throws(TesseraError) {
    (self.instance, self.load, self.setup) = (instance, load, setup)
    (self.settings, self.trail, self.findings) = (settings, trail, findings)
    reach = Reach(aid: instance.aid.description, module: instance.module.name)
    hasRAM = load.plugins.flatMap(\.modules).contains { $0.flags.contains(.globalsAreRAM) }
    let asked = settings.interface
    interface = instance.module.flags.allows(asked) ? asked : (asked == .contact ? .contactless : .contact)
    meter = Meter(trail: trail, isJava: instance.module.origin.isEmbedded)
    original = try SecureElement(settings.chip, seed: setup.seed)
    try original.install([load], aliases: setup.aliases)
    try original.loseField()
    trials = try Trials(meter: meter) { [original, interface, meter] () throws(TesseraError) in
      Self.watching(try original.fork(), on: interface, trail: trail, meter: meter)
    }
    // So that the code of the install counts as run. Its faults are not looked for.
    let traced = try SecureElement(settings.chip, seed: setup.seed)
    traced.watch = Watch(filling: Watch.usualFilling, trail: trail, adding: [trail.javaCoverage])
    try? traced.install([load], aliases: setup.aliases)
  }

  var isJava: Bool { instance.module.origin.isEmbedded }

  /// Whether the running stage has had its share of the work.
  var isSpent: Bool { meter.isSpent }

  var aid: AID { instance.aid }

  var select: Action { .send(CommandAPDU.select(aid).bytes) }

  func isSelection(_ event: CardEvent) -> Bool {
    if case .instance(aid, _, .selected) = event { true } else { false }
  }

  /// Whether the instance is selected on the reader's basic channel.
  func isSelected(on reader: FaultyReader) -> Bool {
    reader.card.read { [aid, interface = reader.interface] card in
      card.channels[Channel(basicOf: interface)].map { card.registry[$0].aid } == aid
    }
  }

  /// Runs the author's scripts, and keeps a snapshot after each of their steps.
  func adopt(_ scripts: [Script]) throws(TesseraError) {
    let card = try trials.runner(after: []).reader.card
    card.watch = watch(adding: [trail.javaCoverage])
    defer { card.watch = watch() }
    scenarios = try scripts.map { script throws(TesseraError) in
      try Scenario(script, on: settings.interface, trials: trials)
    }
    reach.notes += scenarios.filter { !$0.isWhole }.map {
      "Only the first \(Scenario.stepLimit) steps of \($0.name.printable) were built on."
    }
    for scenario in scenarios where !isJava && !hasRAM && !trials.startsAfresh {
      trials.startsAfresh = try dependsOnWorker(scenario)
    }
  }

  /// Whether the replies change if each step has a new worker.
  private func dependsOnWorker(_ scenario: Scenario) throws(TesseraError) -> Bool {
    let runner = try fork()
    for outcome in scenario.outcomes {
      let next = watching(try original.fork())
      try next.reader.resume(runner.reader.moment())
      if try next.run(outcome.step).reply != outcome.reply { return true }
      try runner.reader.resume(next.reader.moment())
    }
    return false
  }

  // MARK: Trials

  /// One outcome for each action. What starts like an earlier trial starts from a snapshot.
  func trial(_ path: [Action]) throws(TesseraError) -> [Outcome] { try trials.run(path) }

  /// Whether the last action is a command that is accepted.
  func succeeds(_ path: [Action]) throws(TesseraError) -> Bool { try trial(path).last?.isAccepted == true }

  /// The first actions end in a reset, after which the card draws other random bytes.
  func trial(_ first: [Action], thenWithAnotherSeed rest: [Action]) throws(TesseraError) -> [Outcome] {
    try watching(trials.runner(after: first + [.powerOff]).reader.card.fork(seed: ~setup.seed)).run(rest)
  }

  /// Runs the actions after the path, with an observer of Java Card code.
  @discardableResult
  func observe(_ actions: [Action], after path: [Action], with observer: any MachineObserver) throws(TesseraError)
    -> [Outcome]
  {
    let runner = try trials.runner(after: path)
    let usual = runner.reader.card.watch
    runner.reader.card.watch = watch(adding: [observer])
    defer { runner.reader.card.watch = usual }
    return try runner.run(actions)
  }

  /// What the last action of a path runs. It is empty for a plugin.
  func footprint(of path: [Action]) throws(TesseraError) -> Footprint {
    let footprint = Footprint()
    if isJava { try observe(path.suffix(1), after: path.dropLast(), with: footprint) }
    return footprint
  }

  /// Reads the Java Card heap of a card, which may be the trials' own.
  func inspect<Value: Sendable>(_ card: SecureElement, _ body: (borrowing Heap) -> Value) throws(TesseraError) -> Value
  {
    try card.manage { rights throws(TesseraError) in try rights.visit(aid) { Heap.inspect($0) { body($0) } } }
  }

  /// What reports call the Java Card objects that there are after a path.
  func objectNames(after path: [Action]) throws(TesseraError) -> ObjectNames {
    try isJava ? inspect(trials.runner(after: path).reader.card) { $0.objectNames() } : [:]
  }

  /// Drops steps of a path for as long as `holds` still does. It gives up after a moment's work, since a change early in a
  /// path makes all its slow steps run again.
  func shrunk(_ path: [Action], while holds: ([Action]) throws(TesseraError) -> Bool) throws(TesseraError) -> [Action] {
    let end = meter.work + Meter.second / (10 + 3 * findings.all.count)
    return try path.shrunk { candidate throws(TesseraError) in meter.work < end ? try holds(candidate) : false }
  }

  // MARK: Cards of one's own

  /// The steps that make a snapshot of the fresh card. RAM that is in globals must be gone first.
  var start: [Action] { (hasRAM ? [.powerOff] : []) + [.snapshot("")] }

  /// On a card that has just been installed, as under `tessera run`: its worker has seen the install.
  func runner(aliases: [AID: AID] = [:], inNewProcess: Bool = false) throws(TesseraError) -> ScriptRunner {
    if isJava, aliases.isEmpty { return try fork() }
    try meter.enforceLimit()
    let card = try SecureElement(settings.chip, seed: setup.seed)
    if inNewProcess { card.restartWorkers() }
    try card.install([load], aliases: allAliases(with: aliases))
    return watching(card)
  }

  /// The calls of services that a plugin makes while it is installed.
  func serviceCallsOfInstall() throws(TesseraError) -> [ServiceUse] {
    let (card, log) = (try SecureElement(settings.chip, seed: setup.seed), ServiceLog())
    card.watch = watch(adding: [log])
    try? card.install([load], aliases: setup.aliases)
    return log.uses
  }

  /// On a card of its own, which is where the path leaves it. A plugin gets a new worker, which runs all of the path.
  func fork(after path: [Action] = []) throws(TesseraError) -> ScriptRunner {
    try meter.enforceLimit()
    let runner = watching(try original.fork())
    guard isJava, !path.isEmpty else { return try runner.after(path) }
    try runner.reader.resume(trials.runner(after: path).reader.moment())
    return runner
  }

  func watching(_ card: SecureElement) -> ScriptRunner {
    Self.watching(card, on: interface, trail: trail, meter: meter)
  }

  func watch(adding observers: [any CodeObserver] = []) -> Watch {
    Watch(filling: Watch.usualFilling, trail: trail, adding: [meter] + observers)
  }

  /// As `tessera run` would, with nothing left over from other trials.
  func run(_ path: [Action]) throws(TesseraError) -> [Outcome] { try isJava ? trial(path) : runner().run(path) }

  /// Whether the last step is the first to fail.
  func failsAtEnd(_ steps: [Script.Step], watched: Bool = true) throws(TesseraError) -> Bool {
    var start: [Action] = []
    if isJava, watched {
      start = steps.dropLast().prefix { $0.expectation == nil && !$0.action.isInjection }.map(\.action)
      guard try trial(start).allSatisfy({ $0.failure == nil }) else { return false }
    }
    let runner = try start.isEmpty ? runner() : fork(after: start)
    if !watched { runner.reader.card.watch = nil }
    for index in start.count..<steps.count where try runner.run(steps[index]).failure != nil {
      return index == steps.count - 1
    }
    return false
  }

  /// The script's own aliases, and then those of instances that it may have renamed.
  func allAliases(with more: [AID: AID]) -> [AID: AID] {
    setup.aliases.mapValues { more[$0] ?? $0 }.merging(more.filter { !setup.aliases.values.contains($0.key) }) { $1 }
  }

  private static func watching(_ card: SecureElement, on interface: CardInterface, trail: Trail, meter: Meter)
    -> ScriptRunner
  {
    card.watch = Watch(filling: Watch.usualFilling, trail: trail, adding: [meter])
    card.add(meter)
    let runner = ScriptRunner(card, interface: interface)
    runner.reader.securesCommands = true
    return runner
  }
}
