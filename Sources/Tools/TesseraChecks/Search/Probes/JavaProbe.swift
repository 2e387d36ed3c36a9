import TesseraISO7816
import TesseraJavaCard
import TesseraJavaTools
import TesseraReaders
import TesseraRuntime
import TesseraScripts
import TesseraSupport

/// Runs Java Card commands on a card with no trace, which follows only their edges. What is new runs again in full view.
final class JavaProbe: Probe {
  /// Has the card's words for the latest failure.
  private final class FailureNote: Sendable {
    let words: Lock<String?> = Lock(nil)
  }

  /// What a command, a basic block and an instruction under coverage cost, in the meter's units.
  private static let commandWork: Int = 500
  private static let blockWork: Int = 6
  private static let coverageWork: Int = 8
  /// Enough for a signature, but not for making an RSA key.
  private static let quickEffort: Int = 250_000
  /// A command that uses that up in so many blocks is in a loop, and not in one slow call.
  private static let loopBlocks: Int = 10_000
  /// Following each instruction of a longer loop would take seconds.
  private static let coveredLoopWork: Int = Meter.second / 20

  let root: Episode
  private let bench: Bench
  private let suspicions: Suspicions?
  private let reader: FaultyReader
  /// On a traced card.
  private let examiner: ScriptRunner
  private let edges: EdgeCounts = EdgeCounts()
  private let log: ComparisonLog = ComparisonLog()
  private let failure: FailureNote = FailureNote()
  private var stackTraces: Set<Substring> = []
  private var hazardCount: Int = 0
  /// Where the card is.
  private var current: Episode?
  /// The work of the quick runs so far, and that of the slow ones.
  private var (work, slowWork): (Int, Int) = (0, 0)

  init(_ bench: Bench, suspicions: Suspicions?) throws(TesseraError) {
    (self.bench, self.suspicions, examiner) = (bench, suspicions, try bench.fork())
    let moment = try examiner.reader.moment()
    root = Episode(nil, after: nil, effect: Episode.Effect(), moment: moment)
    reader = FaultyReader(try examiner.reader.card.fork())
    reader.card.watch = Watch(filling: Watch.usualFilling, trail: nil, observers: [edges])
    edges.effortLimit = Self.quickEffort
    reader.card.listen(onCrash: { _ in }, onFailure: { [failure] text in failure.words.withLock { $0 = text } })
  }

  func run(_ action: Action, after start: Episode, isExact: Bool) throws(TesseraError) -> Episode {
    let quick = try runQuickly(action, after: start)
    guard quick.effect.isSkipped else { return quick }
    if isExact {
      // A script's slow steps have been run on the bench, which has a snapshot after each.
      let path = quick.path
      guard let outcome = try bench.trial(path).last else { return quick }
      return try finish(quick, with: outcome, on: bench.trials.runner(after: path).reader, work: 0)
    }
    let isLoop = quick.effect.blockCount > Self.loopBlocks
    let isNew = quick.effect.news >= (isLoop ? .count : .edge)
    guard slowWork < (isNew ? work / 3 + Meter.second : work / 16) else {
      if isNew { try cover(quick) }
      return quick
    }
    return try runSlowly(quick, isLoop: isLoop)
  }

  /// The bench has a snapshot, so a slow path costs nothing.
  func start(after path: [Action]) throws(TesseraError) -> Episode {
    let reader = try bench.trials.runner(after: path).reader
    let (effect, moment) = (Episode.Effect(isSelected: bench.isSelected(on: reader)), try reader.moment())
    let before = path.dropLast().reduce(root) { Episode($1, after: $0, effect: effect, moment: nil) }
    let end = Episode(path.last, after: before, effect: effect, moment: moment)
    end.markAsGiven()
    return end
  }

  func examine(_ episode: Episode) throws(TesseraError) {
    guard let suspicions, !episode.effect.isExamined, let outcome = try replay(episode, with: coverage) else { return }
    bench.meter.work += episode.effect.blockCount * Self.blockWork * Self.coverageWork
    try suspicions.look(at: outcome, after: episode.previous ?? root)
  }

  func comparisons(in body: () throws(TesseraError) -> Void) throws(TesseraError) -> Comparisons? {
    let usual = reader.card.watch
    reader.card.watch = Watch(filling: Watch.usualFilling, trail: nil, observers: [edges, log])
    defer { reader.card.watch = usual }
    try body()
    bench.meter.work += log.work
    return log.take()
  }

  private var coverage: [any CodeObserver] { suspicions == nil ? [] : [bench.trail.javaCoverage] }

  private func runQuickly(_ action: Action, after start: Episode) throws(TesseraError) -> Episode {
    if current !== start, let moment = start.moment { try reader.resume(moment) }
    let writeCount = reader.card.writeCount
    let response = try action.perform(on: reader).response
    let run = edges.takeRun()
    var effect = Episode.Effect(
      status: response?.isFrame == false ? response?.status : nil, replyLength: response?.data.count ?? 0,
      writeCount: reader.card.writeCount - writeCount, isSelected: bench.isSelected(on: reader),
      news: run.news, lastBlock: run.lastBlock, blockCount: run.blockCount)
    if let words = failure.words.withLock({ $0.take() }) {
      effect.isWhole = false
      effect.isSkipped = words.contains("used up the budget of \(Self.quickEffort) ")
      // One block can throw at several places, which only the stack trace tells apart.
      let trace = words[(words.firstRange(of: ", at ")?.lowerBound ?? words.startIndex)...]
      if !effect.isSkipped, stackTraces.insert(trace).inserted { effect.news = .block }
      effect.work = Meter.second / 20_000
    }
    let hazards = reader.card.hazards.count
    if exchange(&hazardCount, with: hazards) != hazards { effect.news = .block }
    // The slow work at which a command was given up has not been done.
    let effort = effect.isSkipped ? min(run.effort, 10 * run.blockCount) : run.effort
    effect.work += Self.commandWork + effort + Self.blockWork * run.blockCount
    bench.meter.work += effect.work
    bench.meter.commands += 1
    work += effect.work
    let episode = Episode(action, after: start, effect: effect, moment: try reader.moment())
    current = episode
    return episode
  }

  /// Runs what was skipped to its end, and only once: in full view.
  private func runSlowly(_ quick: Episode, isLoop: Bool) throws(TesseraError) -> Episode {
    let (meter, before, known) = (bench.meter, bench.meter.work, bench.trail.length)
    defer { slowWork += meter.work - before }
    guard let outcome = try replay(quick, with: isLoop ? [] : coverage) else { return quick }
    let spent = meter.work - before
    if !isLoop {
      // The time to find an RSA key grows faster with its size than the machine's effort does.
      meter.work += spent * min(spent / (Meter.second / 12), 3)
    } else if spent < Self.coveredLoopWork, quick.effect.news >= .edge {
      _ = try replay(quick, with: coverage)
      meter.work += spent * Self.coverageWork
    }
    let episode = try finish(
      quick, with: outcome, on: examiner.reader, work: meter.work - before, isNew: bench.trail.length > known)
    try suspicions?.look(at: outcome, after: quick.previous ?? root)
    return episode
  }

  /// - Parameter reader: Has the card as the whole of the skipped action leaves it.
  private func finish(_ quick: Episode, with outcome: Outcome, on reader: FaultyReader, work: Int, isNew: Bool = false)
    throws(TesseraError) -> Episode
  {
    var effect = Episode.Effect(outcome, isSelected: bench.isSelected(on: reader))
    (effect.news, effect.lastBlock, effect.work) = (isNew ? .block : quick.effect.news, quick.effect.lastBlock, work)
    return Episode(quick.action, after: quick.previous, effect: effect, moment: try reader.moment())
  }

  /// Adds the way to some slow work to the report's coverage, without doing that work.
  private func cover(_ episode: Episode) throws(TesseraError) {
    guard suspicions != nil else { return }
    let work = bench.meter.work
    _ = try replay(episode, with: coverage + [edges])
    _ = edges.takeRun()
    bench.meter.work = work + episode.effect.work * Self.coverageWork
  }

  private func replay(_ episode: Episode, with observers: [any CodeObserver]) throws(TesseraError) -> Outcome? {
    guard let moment = episode.previous?.moment, let action = episode.action else { return nil }
    try examiner.reader.resume(moment)
    examiner.reader.card.watch = bench.watch(adding: observers)
    return try examiner.run(Script.Step(action))
  }
}
