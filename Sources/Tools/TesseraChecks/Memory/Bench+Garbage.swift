import TesseraISO7816
import TesseraJavaCard
import TesseraProducts
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Java Card objects that each repeat of some commands makes and loses. What an applet can reach, it has kept on purpose.
extension Bench {
  /// What some repeats have lost.
  private struct Loss {
    let rounds: Int
    let objects: [Allocations.Allocation]
    /// The fields that held them for a while.
    let fields: [String]

    /// So many repeats lose at least a page, which is what `memory` counts in.
    var repeatsForPage: Int {
      let sizes = objects.map { leastHeaderSize + ($0.object.lifetime == .persistent ? $0.object.size : 0) }
      return heapPageSize * (rounds - 1) / max(1, sizes.reduce(0, +)) + 1
    }
  }

  private static let heapPageSize: Int = 512
  private static let leastHeaderSize: Int = 2
  /// A loss is believed after this many rounds, or sooner if it has taken this many bytes or this much work.
  private static let proof: (rounds: Int, bytes: Int, work: Int) = (40, 1024, Meter.second / 20)
  /// The longest sequence of commands that is repeated, other than a chain.
  private static let unitLimit: Int = 8
  private static let countingWork: Int = Meter.second / 5000

  func checkGarbage(of episodes: [[Action]]) throws(TesseraError) {
    var tried: Set<[String]> = []
    for episode in episodes where !isSpent && !settings.ignored.contains(.allocation) {
      let outcomes = try trial(episode)
      guard let last = outcomes.last, let command = last.step.action.command, last.hasWritten,
        outcomes.contains(where: { !$0.allocations.isEmpty })
      else { continue }
      let before = try garbage(on: trials.runner(after: episode.dropLast()))
      let after = try garbage(on: trials.runner(after: episode))
      let hasLost = after > before
      let suspicion = last.allocations + (hasLost ? [command.prefix(4).hex] : [])
      guard !suspicion.isEmpty, tried.insert(suspicion).inserted else { continue }
      for unit in Self.units(endingIn: outcomes) where !isSpent {
        let repeated = episode + [.repeating(1, unit)]
        if try garbage(on: trials.runner(after: repeated)) > after, let loss = try loss(by: unit, after: episode) {
          try report(loss, by: unit, after: outcomes)
          break
        }
        // It has worked again, with its old objects or with new ones that it frees.
        if !hasLost, try trial(repeated).last?.status == last.status { break }
      }
    }
  }

  /// The sequences that may make the last command work again, the likeliest first: itself, its chain, with a command that
  /// has made what it drops, and with those before it, such as a login that it uses up.
  private static func units(endingIn outcomes: [Outcome]) -> [[[UInt8]]] {
    let commands = outcomes.compactMap(\.step.action.command)
    guard let last = commands.last else { return [] }
    let chainLength = commands.reversed().prefix { $0.prefix(4).dropFirst() == last.prefix(4).dropFirst() }.count
    let makers = outcomes.dropLast().filter { !$0.allocations.isEmpty }.compactMap(\.step.action.command)
    let units: [[[UInt8]]] =
      [[last], commands.suffix(chainLength)] + makers.reversed().distinct.prefix(unitLimit).map { [$0, last] }
      + (2...unitLimit).map { commands.suffix($0) }
    return units.distinct
  }

  /// Nil unless each round loses objects, and a new session does not free them.
  private func loss(by unit: [[UInt8]], after path: [Action]) throws(TesseraError) -> Loss? {
    let runner = try fork(after: path)
    let (card, allocations) = (runner.reader.card, Allocations())
    card.watch = watch(adding: [allocations])
    var (count, rounds, holders) = (try garbage(on: runner), 0, ObjectNames())
    let end = meter.work + Self.proof.work
    while rounds < 2 || (rounds < Self.proof.rounds && allocations.size < Self.proof.bytes && meter.work < end) {
      _ = try runner.run([.repeating(1, unit)])
      let before = exchange(&count, with: try garbage(on: runner))
      guard count > before else { return nil }
      rounds += 1
      if rounds == 1 { holders = try inspect(card) { $0.objectNames() } }
    }
    let kept = try inspect(card) { $0.objectNames() }
    let lost = allocations.all.filter { kept[$0.object.reference] == nil }
    // An applet may ask for its garbage to be collected only once in a session.
    _ = try runner.run([select, .reset, select])
    guard try garbage(on: runner) >= count else { return nil }
    return Loss(rounds: rounds, objects: lost, fields: lost.compactMap { holders[$0.object.reference]?.field }.distinct)
  }

  private func garbage(on runner: ScriptRunner) throws(TesseraError) -> Int {
    meter.work += Self.countingWork
    return try runner.reader.card.countGarbage(near: aid)
  }

  private func report(_ loss: Loss, by unit: [[UInt8]], after outcomes: [Outcome]) throws(TesseraError) {
    let (last, places) = (Action.send(unit[unit.count - 1]), loss.objects.compactMap(\.place).distinct)
    guard places.allSatisfy({ wants(.allocation, in: last, at: $0) }) else { return }
    func reproducer(_ path: [Action]) throws(TesseraError) -> [Script.Step] {
      try steps(path + [.repeating(2, unit), .measureMemory], expecting: "$used")
        + steps([.repeating(loss.repeatsForPage, unit), .measureMemory], expecting: "$used")
    }
    func losesThere(_ path: [Action]) throws(TesseraError) -> Bool {
      let objects = try self.loss(by: unit, after: path + unit.map(Action.send))?.objects
      return objects?.contains { $0.place == places.first } == true
    }
    // Making keys is too slow to shrink step by step, so all that only reads or makes other objects goes at once.
    let history = outcomes.dropLast().map(\.step.action)
    let needed = outcomes.dropLast().filter {
      $0.allocations.isEmpty
        && ($0.hasWritten || $0.step.action.command == nil || $0.events.contains(where: isSelection))
    }.map(\.step.action)
    let short = try shortened(losesThere(needed) ? needed : history, while: losesThere)
    for path in [short, history + [last]] {
      let steps = try reproducer(path)
      guard try failsAtEnd(steps, watched: false) else { continue }
      let predicate =
        unit.count == 1
        ? "makes objects that nothing frees, each time that it is sent"
        : "leaves objects that nothing frees, each time that it ends a sequence of \(unit.count) commands"
      return report(.allocation, in: last, predicate, steps, at: places.first, fields: loss.fields)
    }
  }
}

extension Outcome {
  /// What the trace says of each Java Card object that the step has made: its type and its place.
  fileprivate var allocations: [String] {
    instanceEvents.compactMap { event in
      if case .changedCardMemory(let summary) = event, summary.hasPrefix("new ") { summary } else { nil }
    }
  }
}
