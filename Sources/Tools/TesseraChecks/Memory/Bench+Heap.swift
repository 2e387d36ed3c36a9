import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// A plugin's heap that grows with each repeat of some commands.
extension Bench {
  /// Enough repeats for any cache or log of a sensible size to fill.
  private static let settlingRepeats: Int = 300
  private static let fewRepeats: Int = 4

  func checkHeap(of episodes: [[Action]]) throws(TesseraError) {
    let runner = try fork()
    let fresh = try runner.reader.moment()
    for episode in episodes where !isSpent {
      guard let last = episode.last, wants(.memoryLeak, in: last) else { continue }
      if hasRAM { try move(runner, to: episode.dropLast(), from: fresh) }
      // The card goes back and the heap does not, so a command that works only once leaks in each round too.
      let growth = try growth(of: runner) { () throws(TesseraError) in
        if !hasRAM { try move(runner, to: episode.dropLast(), from: fresh) }
        return try runner.run([last, last])
      }
      if growth != nil { try investigateHeap(after: episode) }
    }
  }

  func investigateHeap(after episode: [Action]) throws(TesseraError) {
    guard let last = episode.last, let command = last.command, wants(.memoryLeak, in: last) else { return }
    var (history, unit) = (Array(episode.dropLast()), [command])
    func leaks(_ history: [Action]) throws(TesseraError) -> Bool { try loss(by: unit, after: history) != nil }
    if try leaks(history) {
      history = try shortened(history, while: leaks)
    } else {
      // A command that works once for each selection leaks only if what leads to it is repeated too.
      func leaksOnlyWithCommand(_ before: [Action]) throws(TesseraError) -> Bool {
        let others = before.compactMap(\.command)
        guard try loss(by: others + unit, after: []) != nil else { return false }
        return try loss(by: others, after: []) == nil
      }
      guard try leaksOnlyWithCommand(history) else { return }
      (history, unit) = ([], try shortened(history, while: leaksOnlyWithCommand).compactMap(\.command) + unit)
    }
    let settling = Action.repeating(Self.settlingRepeats, unit)
    guard let bytes = try loss(by: unit, after: history + [settling]) else { return }
    let reproducer =
      try steps(history + [settling, .measureMemory], expecting: "$used")
      + steps([settling, .measureMemory], expecting: "$used")
    let path = history + unit.map(Action.send)
    report(
      .memoryLeak, in: last, "loses \(bytes > 0 ? "about \(bytes) bytes" : "part") of the heap each time", reproducer,
      at: try placeInPlugin(of: path), fields: [])
  }

  /// How many bytes a new worker loses for each repeat: nil if none, and 0 if it has run out of memory.
  private func loss(by unit: [[UInt8]], after history: [Action]) throws(TesseraError) -> Int? {
    let runner = try fork()
    if try runner.run(history).last?.crash?.kind == .outOfMemory { return 0 }
    let bytes = try growth(of: runner) { () throws(TesseraError) in try runner.run([.repeating(Self.fewRepeats, unit)])
    }
    return bytes.map { $0 / Self.fewRepeats }
  }

  /// What the heap grows by in a round, if it does so in two rounds after a first one. It is 0 if memory runs out.
  private func growth(of runner: ScriptRunner, in round: () throws(TesseraError) -> [Outcome]) throws(TesseraError)
    -> Int?
  {
    var sizes: [Int] = []
    for _ in 0..<3 {
      if let crash = try round().compactMap(\.crash).first { return crash.kind == .outOfMemory ? 0 : nil }
      let size = runner.reader.card.memoryInUse.heap
      if let before = sizes.last, size <= before { return nil }
      sizes.append(size)
    }
    return sizes[2] - sizes[1]
  }
}
