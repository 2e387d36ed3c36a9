import TesseraISO7816
import TesseraJavaCard
import TesseraPlugins
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Writes that outlast an abort or a refusal.
extension Tears {
  /// An abort or a power cut undoes all of a transaction but such a write. What the command has just made is no loss.
  func checkNonAtomicWrites(in step: WritingStep) throws(TesseraError) {
    guard step.outcome.isAccepted, step.boundaries.contains(where: \.isInTransaction) else { return }
    let old = try bench.storedBytes(after: step.history)
    let names = try bench.objectNames(after: step.history)
    for boundary in step.boundaries where boundary.isInTransaction {
      guard case .wroteCardMemory(let place, _, _, _) = boundary.event,
        let array = names[UInt16(truncatingIfNeeded: place.object)], array.partOf == nil, !place.isInAPI,
        boundary.event.writtenBytes.contains(where: { old[$0.address] != $0.value }),
        bench.wants(.nonAtomicWrite, in: step.action, at: place.writer)
      else { continue }
      bench.report(
        .nonAtomicWrite, in: step.action, "writes \(array.field) with a non-atomic method inside a transaction",
        try bench.script(showingMemoryIn: step, at: boundary.number, names: names), at: place.writer,
        fields: [array.field])
    }
  }

  /// Whether a refused command has only begun the writes of an accepted one. If it makes others, or all of them, it may
  /// be noting the refusal on purpose.
  private func hasStoppedHalfway(_ step: WritingStep) throws(TesseraError) -> Bool {
    func origins(_ path: [Action]) throws(TesseraError) -> [AnyHashable] {
      try bench.isJava
        ? bench.footprint(of: path).writeStacks : bench.serviceCalls(of: path).filter(\.isWrite).map(\.site)
    }
    let own = try origins(step.path)
    for scenario in bench.scenarios {
      for (index, outcome) in scenario.outcomes.enumerated()
      where outcome.isAccepted && outcome.step.action.instructionByte == step.action.instructionByte {
        let whole = try origins(scenario.path(through: index))
        if whole.count > own.count, whole.starts(with: own) { return true }
      }
    }
    return false
  }

  /// A command that is refused must leave the card as it was.
  func checkRefusal(_ trial: TearTrial) throws(TesseraError) {
    let step = trial.step
    let place = step.boundaries.first?.event.writer
    guard bench.wants(.refusedWrite, in: step.action, at: place), let status = step.outcome.status else { return }
    guard !trial.telling.isEmpty, try step.outcome.isMalformed ? true : hasStoppedHalfway(step) else { return }
    let plain = trial.telling.filter { !trial.readings.steps[$0].isWriting }
    for reading in (plain.prefix(3) + trial.telling).distinct.prefix(8) {
      guard let (old, new) = trial.oldReplies[reading].flatMap({ old in trial.newReplies[reading].map { (old, $0) } })
      else { continue }
      let path = [.reset] + trial.readings.path(to: reading, given: trial.oldReplies)
      func shows(_ history: [Action], _ path: [Action]) throws(TesseraError) -> Bool {
        guard try bench.trial(history + path).last?.reply == old,
          try bench.trial(history + [step.action] + path).last?.reply == new
        else { return false }
        return try bench.trial(history + [step.action]).last?.status == status
      }
      guard try shows(step.history, path) else { continue }
      let approach =
        try bench.shrunk(path.dropLast()) { part throws(TesseraError) in try shows(step.history, part + path.suffix(1))
        } + path.suffix(1)
      let history = try bench.shrunk(step.history) { history throws(TesseraError) in try shows(history, approach) }
      let predicate =
        "is refused with \(status), and has changed the card all the same: \(path[path.count - 1].title) gave "
        + Bench.excerpts(of: [old, new]).joined(separator: ", and then gives ")
      reportedSignatures.insert(step.signature)
      return bench.report(
        .refusedWrite, in: step.action, predicate,
        try bench.steps(history + [step.action] + approach, expecting: old.description), at: place)
    }
  }
}
