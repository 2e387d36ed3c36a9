/// For an applet whose code runs in another process.
extension AppletServices {
  /// The card's process of that key. Setting nil ends it.
  package subscript(worker key: WorkerKey) -> (any Worker)? {
    get { engine.workers.processes[key] }
    nonmutating set { engine.workers.processes[key] = newValue }
  }

  /// Whether the worker that is about to start must share nothing with an earlier one, not even its addresses.
  package func takeNeedForNewProcess() -> Bool { exchange(&engine.workers.needsNewProcess, with: false) }

  package func notePrinted(_ line: String) { engine.trace(index, .printed(line)) }

  /// The instance's code has died, which leaves it as a power loss would. Other instances keep all that they have.
  package func noteCrash(_ crash: PluginCrash) {
    if isInTransaction { engine.rollBack(for: index) }
    engine.card.channels.drop(index)
    engine.card.memories[index].clearOnDeselect.clear()
    engine.card.memories[index].clearOnReset.clear()
    engine.explanation = crash.description
    engine.trace(index, .crashed(crash))
    engine.incidents.note(crash, inCall: callNumber)
  }
}
