import TesseraISO7816

/// What a process that runs applets' code belongs to.
package enum WorkerKey: Hashable, Sendable {
  /// It holds no state, and lasts as long as the card.
  case library(String)
  /// Its globals are an instance's RAM, so it ends with the power.
  case ram(AID)

  fileprivate var holdsRAM: Bool { if case .ram = self { true } else { false } }
}

/// The processes that run a card's isolated plugins. They are not state, so a fork starts its own.
struct Workers: Sendable {
  /// Releasing one ends it.
  var processes: [WorkerKey: any Worker] = [:]
  /// Whether the next worker must be a new process, and no copy of one that has loaded the plugin.
  var needsNewProcess: Bool = false

  /// Whether some of the card's state is in a process, where no snapshot can reach it.
  var holdRAM: Bool { processes.keys.contains(where: \.holdsRAM) }

  mutating func endThoseWithRAM() {
    if !processes.isEmpty { processes = processes.filter { !$0.key.holdsRAM } }
  }
}
