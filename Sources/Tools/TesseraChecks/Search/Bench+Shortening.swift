import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Shortens what led to a symptom, at a cost that does not grow with the keys that a script makes.
extension Bench {
  /// Nil if not even the whole history shows the symptom.
  ///
  /// - Parameter isCostly: Whether the symptom takes long to show, as a hang does. The first that shows it will then do.
  func shortest(_ history: [Action], isCostly: Bool = false, that shows: ([Action]) throws(TesseraError) -> Bool)
    throws(TesseraError) -> [Action]?
  {
    if try shows([select]) { return isCostly ? [select] : try shows([]) ? [] : [select] }
    let (work, outcomes) = try (trials.work(of: history), trial(history))
    // To drop anything before a slow step means to run that again.
    let slowSteps = work.indices.filter { work[$0] > Meter.second / 100 }
    let selections = outcomes.indices.filter { outcomes[$0].events.contains(where: isSelection) }
    let session = selections.last ?? 0
    // Of the earlier sessions, only what they have stored can matter.
    let lasting = history.indices.filter {
      $0 >= session || history[$0].command == nil || outcomes[$0].hasWritten || selections.contains($0)
    }
    let all = Array(history.indices)
    func without(_ dropped: some Collection<Int>, _ steps: [Int]) -> [Int] { steps.filter { !dropped.contains($0) } }
    let candidates = [
      without(slowSteps, Array(all[session...])), without(slowSteps, lasting), without(slowSteps, all),
      without(slowSteps.dropLast(), lasting), all,
    ]
    for steps in candidates.distinct where try shows(steps.map { history[$0] }) {
      let kept = steps.lastIndex { isCostly || slowSteps.contains($0) }.map { $0 + 1 } ?? 0
      let (start, rest) = (steps[..<kept].map { history[$0] }, steps[kept...].map { history[$0] })
      return try start + shrunk(rest) { path throws(TesseraError) in try shows(start + path) }
    }
    return nil
  }
}
