import TesseraISO7816
import TesseraPlugins
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// What a plugin asks of the host, and from which of its lines.
extension Bench {
  /// The calls that the last action of a path makes, in order. Java Card code makes none.
  func serviceCalls(of path: [Action]) throws(TesseraError) -> [ServiceUse] { try serviceLog(of: path).uses }

  /// Where the last action of a path first writes, or else last calls the host, or else the module's `process`.
  ///
  /// A helper that other instructions call too says little, so the place is then the line that calls it.
  func placeInPlugin(of path: [Action]) throws(TesseraError) -> SourcePlace? {
    let log = try serviceLog(of: path)
    guard let use = log.uses.first(where: \.isWrite) ?? log.uses.last else { return log.entry?.places.first }
    return try place(of: use, in: path.last)
  }

  /// The innermost line of a call whose function only this action's instruction runs, as far as the scripts show.
  func place(of use: ServiceUse, in action: Action?) throws(TesseraError) -> SourcePlace? {
    var seen: Set<UInt8?> = [action?.instructionByte]
    var shared: Set<String> = []
    for scenario in scenarios {
      for (index, other) in scenario.actions.enumerated()
      where other.command != nil && seen.insert(other.instructionByte).inserted {
        let calls = try serviceCalls(of: scenario.path(through: index))
        // A helper makes the call from the same instruction for everyone.
        let alike = calls.filter { $0.kind == use.kind && $0.place == use.place }
        shared.formUnion(alike.flatMap(\.places).map(\.function))
      }
    }
    return use.places.first { !shared.contains($0.function) } ?? use.place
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

extension Action {
  fileprivate var instructionByte: UInt8? { command?.dropFirst().first }
}
