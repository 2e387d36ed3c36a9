import TesseraISO7816
import TesseraJavaTools
import TesseraPlugins
import TesseraProducts
import TesseraReaders
import TesseraRuntime
import TesseraScripts
import TesseraTrace

/// One instance under check: it makes cards for it, runs trial scripts just as `tessera run` would, and collects the
/// findings.
final class Bench {
  /// More of one kind are most likely the same fault.
  private static let findingLimit: Int = 3
  /// An expectation that the usual error statuses meet.
  static let anyRefusal: String = "6???"

  let instance: SecureElement.Instance
  let interface: CardInterface
  let settings: Check.Settings
  let trail: Trail
  /// Whether a module's globals are RAM, as in firmware.
  let hasRAM: Bool
  /// After this, whatever is under way stops early.
  var deadline: ContinuousClock.Instant?
  /// What the progress line says.
  var activity: String = "" { didSet { settings.progress(activity) } }
  /// The instructions that are too slow to send often.
  var slowInstructions: Set<UInt8> = []
  private(set) var ranOutOfTime: Bool = false
  private(set) var findings: [Finding] = []
  private let load: Loadable
  /// A card that has just been installed, and has no power. It is only ever forked.
  private let original: SecureElement
  private var shortcut: (commands: [[UInt8]?], card: SecureElement)?
  private var reported: Set<[UInt8]> = []

  init(_ instance: SecureElement.Instance, load: Loadable, settings: Check.Settings, trail: Trail) throws(TesseraError)
  {
    self.instance = instance
    self.load = load
    self.settings = settings
    self.trail = trail
    hasRAM = load.plugins.flatMap(\.modules).contains { $0.flags.contains(.globalsAreRAM) }
    let asked = settings.interface
    interface = instance.module.flags.allows(asked) ? asked : (asked == .contact ? .contactless : .contact)
    original = try SecureElement(settings.chip, seed: settings.seed)
    try original.install([load])
    try original.loseField()
    // So that the code of the install counts as run. Its faults are not looked for.
    let traced = try SecureElement(settings.chip, seed: settings.seed)
    traced.watch = Watch(filling: Watch.usualFilling, trail: trail)
    try? traced.install([load])
  }

  var isJava: Bool { instance.module.origin.isEmbedded }

  var isOutOfTime: Bool {
    guard let deadline, .now > deadline else { return false }
    ranOutOfTime = true
    return true
  }

  func isSlow(_ action: Action) -> Bool { action.command?.dropFirst().first.map(slowInstructions.contains) == true }

  var aid: AID { instance.aid }

  var select: Action { .send(CommandAPDU.select(aid).bytes) }

  func isSelection(_ event: CardEvent) -> Bool {
    if case .instance(aid, _, .selected) = event { true } else { false }
  }

  /// The steps that make a snapshot of the fresh card. RAM that is in globals must be gone first.
  var start: [Action] { (hasRAM ? [.powerOff] : []) + [.snapshot("")] }

  func script(_ steps: [Script.Step], aliases: [AID: AID] = [:]) -> Script {
    var script: Script = Script(
      name: "check", steps: (interface == .contact ? [] : [Script.Step(.use(interface))]) + steps)
    (script.seed, script.aliases) = (settings.seed, aliases)
    return script
  }

  /// The actions, of which the last has the expectation.
  func steps(_ actions: [Action], expecting text: String? = nil) throws(TesseraError) -> [Script.Step] {
    var steps: [Script.Step] = actions.map { Script.Step($0) }
    if let text, let last = actions.last { steps[steps.count - 1].expectation = try Expectation(text, of: last) }
    return steps
  }

  /// On a card that has just been installed, as under `tessera run`: its worker has seen the install.
  func runner(aliases: [AID: AID] = [:], inNewProcess: Bool = false) throws(TesseraError) -> ScriptRunner {
    if isJava, aliases.isEmpty { return try fork() }
    settings.progress(activity)
    let card = try SecureElement(settings.chip, seed: settings.seed)
    if inNewProcess { card.restartWorkers() }
    try card.install([load], aliases: aliases)
    return watching(card)
  }

  /// On a fork of a card that has just been installed, which is quicker. Its worker has not seen the install.
  func fork(after history: [Action] = []) throws(TesseraError) -> ScriptRunner {
    settings.progress(activity)
    return try watching(original.fork()).after(history)
  }

  func watching(_ card: SecureElement) -> ScriptRunner {
    card.watch = Watch(filling: Watch.usualFilling, trail: trail)
    return ScriptRunner(card, interface: interface)
  }

  /// Runs the actions on a fork. It may leave out the outcomes of a start that it remembers.
  func trial(_ actions: [Action]) throws(TesseraError) -> [ScriptRunner.Outcome] {
    guard let shortcut, actions.count > shortcut.commands.count,
      actions.lazy.map(\.command).starts(with: shortcut.commands)
    else {
      return try fork().run(actions)
    }
    return try watching(shortcut.card.fork()).run(Array(actions.dropFirst(shortcut.commands.count)))
  }

  /// The first actions end in a reset, after which the card draws other random bytes.
  func trial(_ first: [Action], thenWithAnotherSeed rest: [Action]) throws(TesseraError) -> [ScriptRunner.Outcome] {
    let runner = try fork(after: first + [.powerOff])
    return try watching(runner.reader.card.fork(seed: ~settings.seed)).run(rest)
  }

  /// Keeps the card as these actions leave it, since many trials start with them and they may be slow.
  func remember(_ actions: [Action]) throws(TesseraError) {
    guard isJava, !actions.isEmpty else { return }
    shortcut = (actions.map(\.command), try fork(after: actions).reader.card)
  }

  /// Whether the last action is a command that is accepted.
  func succeeds(_ actions: [Action]) throws(TesseraError) -> Bool { try trial(actions).last?.isAccepted == true }

  func run(_ actions: [Action]) throws(TesseraError) -> [ScriptRunner.Outcome] { try runner().run(actions) }

  /// Whether the last step is the first to fail.
  func failsAtEnd(_ steps: [Script.Step], watched: Bool = true) throws(TesseraError) -> Bool {
    let runner = try runner()
    if !watched { runner.reader.card.watch = nil }
    for (index, step) in steps.enumerated() where try runner.run(step).failure != nil {
      return index == steps.count - 1
    }
    return false
  }

  func has(_ kind: Finding.Kind) -> Bool { findings.contains { $0.kind == kind && !$0.isWarning } }

  func has(_ kind: Finding.Kind, in action: Action) -> Bool { reported.contains(Self.key(kind, action)) }

  /// Whether a finding of this kind, in this instruction, would be a new one.
  func wants(_ kind: Finding.Kind, in action: Action) -> Bool {
    !settings.ignored.contains(kind) && findings.count { $0.kind == kind } < Self.findingLimit && !has(kind, in: action)
  }

  func report(
    _ kind: Finding.Kind, in action: Action, _ predicate: String, _ steps: [Script.Step], aliases: [AID: AID] = [:],
    isWarning: Bool = false
  ) {
    guard !settings.ignored.contains(kind) else { return }
    let subject = action.command.map { "\(CommandNames.name(of: $0)) (\($0.prefix(4).hex))" } ?? "\(action)"
    if !isWarning || kind != .noLogin { reported.insert(Self.key(kind, action)) }
    let finding = Finding(
      kind: kind, instance: aid, summary: "\(subject) \(predicate)".printable, script: script(steps, aliases: aliases),
      isWarning: isWarning)
    findings.append(finding)
    settings.announce(finding)
  }

  /// An applet that ignores the class has the same fault in each.
  private static func key(_ kind: Finding.Kind, _ action: Action) -> [UInt8] {
    Array(kind.rawValue.utf8) + (action.command?.dropFirst().prefix(1) ?? [])
  }
}
