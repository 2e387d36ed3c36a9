import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Lists the hazards that legitimate commands meet. They are warnings, since the author may have a lenient chip.
extension DataCheck {
  /// Correct code has these on a command with the wrong lengths, so they count only on the scripts' own.
  private static let hazardsOfLengths: [Hazard.Kind] = [.unreceivedData, .receiveWithoutData]
  /// An author chooses these, and does not slip into them.
  private static let chosenHazards: [Hazard.Kind] = [.int, .channelClass]

  func report(_ hazards: [Hazard], of sample: Sample) throws(TesseraError) {
    // A large transaction is a kind of its own.
    for hazard in hazards where hazard.kind != .largeTransaction {
      guard sample.isScripted || !Self.hazardsOfLengths.contains(hazard.kind),
        !bench.settings.ignored.contains(.hazard), !placesOfHazards.contains(hazard.source)
      else { continue }
      if Self.chosenHazards.contains(hazard.kind) {
        let start = "It has the hazard \(hazard.kind.rawValue)"
        if sample.isScripted, !bench.reach.notes.contains(where: { $0.hasPrefix(start) }) {
          bench.reach.notes.append("\(start): \(hazard.reason).".printable)
        }
        continue
      }
      placesOfHazards.insert(hazard.source)
      let history = try bench.shrunk(sample.history) { history throws(TesseraError) in
        let runner = try bench.fork(after: history)
        return try runner.run([sample.action])[0].isAccepted && runner.reader.card.hazards.contains(hazard)
      }
      bench.report(
        .hazard, in: sample.action, "has the hazard \(hazard.kind.rawValue): \(hazard.reason)",
        try bench.steps(history + [sample.action, .countHazards], expecting: "none"), at: hazard.source, fields: [],
        isWarning: true)
    }
  }
}
