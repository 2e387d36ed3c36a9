import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Runs *paths*, which are lists of actions that start on the fresh card.
///
/// It keeps a tree of the starts of the paths that it has run, with a snapshot after each action. So a trial costs only
/// the actions in which it differs from an earlier one, however slow those before them are.
final class Trials {
  private enum Key: Hashable {
    case command([UInt8])
    case words(String)

    init(_ action: Action) { self = action.command.map(Key.command) ?? .words(action.description) }
  }

  private final class Node {
    let outcome: Outcome?
    /// Nil if the card cannot be put back here, as when a plugin's globals are its RAM.
    var moment: FaultyReader.Moment?
    var filling: UInt8 = Watch.usualFilling
    var isKept: Bool = false
    var work: Int = 0
    var children: [Key: Node] = [:]

    init(_ outcome: Outcome?) { self.outcome = outcome }

    /// A long chain would otherwise be freed by recursion.
    deinit {
      var waiting = Array(children.values)
      children = [:]
      while var node = waiting.popLast() {
        guard isKnownUniquelyReferenced(&node) else { continue }
        waiting += node.children.values
        node.children = [:]
      }
    }
  }

  /// How many nodes there may be beside those that are kept for good.
  private static let passingLimit: Int = 4000
  /// An action that takes this much work is worth a snapshot even at the end of a path.
  private static let costlyWork: Int = Meter.second / 200

  /// Whether each trial gets a new worker and runs whole, because the plugin keeps something outside the card.
  var startsAfresh: Bool = false
  private let makeRunner: () throws(TesseraError) -> ScriptRunner
  private let meter: Meter
  private let root: Node = Node(nil)
  private var runner: ScriptRunner
  private var passingCount: Int = 0
  /// Of the latest action.
  private var lastWork: Int = 0

  /// - Parameter makeRunner: Gives a reader with a fork of the fresh card.
  init(meter: Meter, makeRunner: @escaping () throws(TesseraError) -> ScriptRunner) throws(TesseraError) {
    (self.meter, self.makeRunner, runner) = (meter, makeRunner, try makeRunner())
    root.moment = try runner.reader.moment()
  }

  /// One outcome for each action.
  func run(_ path: [Action]) throws(TesseraError) -> [Outcome] { try walk(path, needsCard: false) }

  /// A reader whose card is where the path leaves it. The next trial takes it over.
  func runner(after path: [Action]) throws(TesseraError) -> ScriptRunner {
    _ = try walk(path, needsCard: true)
    return runner
  }

  /// How much work each action of a path takes. All is zero if each trial starts afresh.
  func work(of path: [Action]) throws(TesseraError) -> [Int] {
    if !startsAfresh { _ = try walk(path, needsCard: true) }
    var node: Node? = root
    return path.map { action in
      node = node?.children[Key(action)]
      return node?.work ?? 0
    }
  }

  /// Runs and keeps a path that is made as it goes, until `next` gives no more actions.
  func follow(_ next: (FaultyReader) -> [Action]) throws(TesseraError) -> [Outcome] {
    var (node, isCutPending) = (root, false)
    try resume(at: root)
    var outcomes: [Outcome] = []
    while case let actions = next(runner.reader), !actions.isEmpty {
      for action in actions {
        let outcome = try take(action, &isCutPending)
        outcomes.append(outcome)
        node = child(of: node, for: outcome, isCutPending: isCutPending)
        node.isKept = true
      }
    }
    return outcomes
  }

  private func walk(_ path: [Action], needsCard: Bool) throws(TesseraError) -> [Outcome] {
    if passingCount > Self.passingLimit { prune() }
    var outcomes: [Outcome] = []
    outcomes.reserveCapacity(path.count)
    var (node, start, startLength) = (root, root, 0)
    for action in path where !startsAfresh {
      guard let known = node.children[Key(action)], let outcome = known.outcome else { break }
      outcomes.append(outcome)
      node = known
      if known.moment != nil { (start, startLength) = (known, outcomes.count) }
    }
    if outcomes.count == path.count, !needsCard { return outcomes }

    try resume(at: start)
    outcomes.removeLast(outcomes.count - startLength)
    var isCutPending = false
    node = start
    for index in startLength..<path.count {
      let outcome = try take(path[index], &isCutPending)
      outcomes.append(outcome)
      guard index < path.count - 1 || needsCard || lastWork > Self.costlyWork else { break }
      node = child(of: node, for: outcome, isCutPending: isCutPending)
    }
    return outcomes
  }

  private func resume(at node: Node) throws(TesseraError) {
    guard !startsAfresh, let moment = node.moment else {
      runner = try makeRunner()
      return
    }
    try runner.reader.resume(moment)
    if runner.reader.card.watch?.filling != node.filling { runner.reader.card.watch?.filling = node.filling }
  }

  /// - Parameter isCutPending: Whether a power cut waits in the card, where no snapshot has it.
  private func take(_ action: Action, _ isCutPending: inout Bool) throws(TesseraError) -> Outcome {
    try meter.enforceLimit()
    let before = meter.work
    let outcome = try runner.run(Script.Step(action))
    lastWork = meter.work - before
    if case .inject(let fault, nil) = action, case .cutPower = fault.kind { isCutPending = true }
    if isCutPending, outcome.events.contains(.powerLost) { isCutPending = false }
    return outcome
  }

  /// The card has just taken that step.
  private func child(of node: Node, for outcome: Outcome, isCutPending: Bool) -> Node {
    guard !startsAfresh else { return node }
    let key = Key(outcome.step.action)
    if let known = node.children[key] { return known }
    let child = Node(outcome)
    child.moment = isCutPending ? nil : try? runner.reader.moment()
    child.work = lastWork
    child.filling = runner.reader.card.watch?.filling ?? Watch.usualFilling
    node.children[key] = child
    passingCount += 1
    return child
  }

  private func prune() {
    var waiting = [root]
    while let node = waiting.popLast() {
      node.children = node.children.filter(\.value.isKept)
      waiting += node.children.values
    }
    passingCount = 0
  }
}
