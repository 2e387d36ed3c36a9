import TesseraISO7816
import TesseraReaders

/// The search's own card, which can go on from any episode that it has run.
protocol Probe: AnyObject {
  /// The fresh card.
  var root: Episode { get }

  /// - Parameter isExact: Whether the action must run to its end, and right after `start`. Otherwise slow work may be
  ///   skipped, and a card that is slow to put back may have had other commands in between.
  func run(_ action: Action, after start: Episode, isExact: Bool) throws(TesseraError) -> Episode

  /// The end of a path, whose code does not count as seen.
  func start(after path: [Action]) throws(TesseraError) -> Episode

  /// Looks for faults in an episode's last action, unless running it has done that.
  func examine(_ episode: Episode) throws(TesseraError)

  /// What is compared while `body` runs. Nil if the code cannot tell.
  func comparisons(in body: () throws(TesseraError) -> Void) throws(TesseraError) -> Comparisons?
}

extension Bench {
  /// - Parameter suspicions: What looks into symptoms. With none, the probe reports nothing.
  func probe(reportingTo suspicions: Suspicions?) throws(TesseraError) -> any Probe {
    try isJava ? JavaProbe(self, suspicions: suspicions) : PluginProbe(self, suspicions: suspicions)
  }
}
