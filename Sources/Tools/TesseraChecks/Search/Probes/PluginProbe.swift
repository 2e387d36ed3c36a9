import TesseraISO7816
import TesseraJavaTools
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Runs a plugin's commands on a traced card, since the trip to its worker costs far more than the trace.
final class PluginProbe: Probe {
  /// If a path must be run again to put the card back, this many refusals go by first. A success counts for several.
  private static let driftLimit: Int = 48
  private static let successDrift: Int = 4

  let root: Episode
  private let bench: Bench
  private let suspicions: Suspicions?
  private let runner: ScriptRunner
  /// Where the card is.
  private var current: Episode
  /// Where it was last put, and how far it has come from there.
  private var origin: Episode
  private var drift: Int = 0

  init(_ bench: Bench, suspicions: Suspicions?) throws(TesseraError) {
    (self.bench, self.suspicions) = (bench, suspicions)
    runner = try (suspicions == nil ? bench.fork() : bench.runner()).after(bench.hasRAM ? [.powerOff] : [])
    root = Episode(nil, after: nil, effect: Episode.Effect(), moment: try runner.reader.moment())
    (current, origin) = (root, root)
  }

  func run(_ action: Action, after start: Episode, isExact: Bool) throws(TesseraError) -> Episode {
    if isExact || start.moment != nil || start !== origin || drift >= Self.driftLimit || !current.canGoOn {
      try go(to: start)
    }
    let (work, known) = (bench.meter.work, bench.trail.length)
    let outcome = try runner.run(Script.Step(action))
    var effect = Episode.Effect(outcome, isSelected: bench.isSelected(on: runner.reader))
    (effect.news, effect.work) = (bench.trail.length > known ? .block : .nothing, bench.meter.work - work)
    let previous = current
    current = Episode(
      action, after: previous, effect: effect, moment: bench.trials.startsAfresh ? nil : try? runner.reader.moment())
    drift += current.isAccepted || current.hasWritten ? Self.successDrift : 1
    try suspicions?.look(at: outcome, after: previous)
    return current
  }

  func start(after path: [Action]) throws(TesseraError) -> Episode {
    var end = root
    for action in path { end = try run(action, after: end, isExact: true) }
    end.markAsGiven()
    return end
  }

  func examine(_ episode: Episode) {}

  func comparisons(in body: () throws(TesseraError) -> Void) -> Comparisons? { nil }

  private func go(to start: Episode) throws(TesseraError) {
    defer { (current, origin, drift) = (start, start, 0) }
    guard current !== start else { return }
    let way = Array(sequence(first: start) { $0.moment == nil ? $0.previous : nil })
    if let moment = way.last?.moment { try runner.reader.resume(moment) }
    _ = try runner.run(way.dropLast().reversed().compactMap(\.action))
  }
}
