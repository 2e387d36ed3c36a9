import TesseraISO7816
import TesseraPlugins
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// What a plugin asks of the host, and from which of its lines.
extension Bench {
  /// The calls that the last action of a path makes, in order. Java Card code makes none.
  func serviceCalls(of path: [Action]) throws(TesseraError) -> [ServiceUse] { try serviceLog(of: path).uses }

  /// Where the last action of a path begins a transaction that it leaves open, or else first writes, or else last calls
  /// the host, or else the module's `process`.
  ///
  /// A line of a helper says little, so the place is then the line that calls it.
  func placeInPlugin(of path: [Action]) throws(TesseraError) -> SourcePlace? {
    let log = try serviceLog(of: path)
    if let open = log.uses.last(where: { [.begin, .commit, .abort].contains($0.kind) }), open.kind == .begin {
      return open.place
    }
    guard let use = log.uses.first(where: \.isWrite) ?? log.uses.last else { return log.entry?.places.first }
    return try place(of: use, in: path.last)
  }

  /// The innermost line of a call that is no helper's. In the scripts, a helper's line serves another instruction or
  /// another record too.
  func place(of use: ServiceUse, in action: Action?) throws(TesseraError) -> SourcePlace? {
    let places = use.places
    var seen: Set<UInt8?> = []
    var helperDepth = 0
    for scenario in scenarios {
      for (index, outcome) in scenario.outcomes.enumerated() where outcome.isAccepted {
        let instruction = outcome.step.action.instructionByte
        guard seen.insert(instruction).inserted else { continue }
        for other in try serviceCalls(of: scenario.path(through: index))
        where other.kind == use.kind && (instruction != action?.instructionByte || other.record != use.record) {
          let depth = zip(places, other.places).prefix { $0 == $1 }.count
          if depth < places.count { helperDepth = max(helperDepth, depth) }
        }
      }
    }
    return places.dropFirst(helperDepth).first
  }

  private func serviceLog(of path: [Action]) throws(TesseraError) -> ServiceLog {
    let log = ServiceLog()
    guard !isJava, let last = path.last else { return log }
    let runner = try trials.runner(after: path.dropLast())
    let usual = runner.reader.card.watch
    runner.reader.card.watch = watch(adding: [log])
    defer { runner.reader.card.watch = usual }
    _ = try runner.run([last])
    return log
  }
}
