import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Decides which of the search's symptoms are worth looking into, and which instructions are too costly to send again.
final class Suspicions {
  private struct Suspicion: Hashable {
    let kind: Finding.Kind
    let place: SourcePlace?
    let instruction: UInt8?
    /// A reply of another size may have other bytes that were never written.
    let replySize: Int
  }

  /// How often one suspicion is looked into, if it cannot be confirmed.
  private static let tryLimit: Int = 8
  /// Each crash costs a new worker. An instruction is sent no more after this many, or after one hang.
  private static let crashLimit: Int = 24

  private let bench: Bench
  private var tries: [Suspicion: Int] = [:]
  /// By instruction.
  private var crashCounts: [Int] = Array(repeating: 0, count: 256)
  private var hangCount: Int = 0

  init(_ bench: Bench) { self.bench = bench }

  func isDeadly(_ command: [UInt8]) -> Bool { command.count > 1 && crashCounts[Int(command[1])] >= Self.crashLimit }

  /// - Parameter start: Where the card was before the step.
  func look(at outcome: Outcome, after start: Episode) throws(TesseraError) {
    let action = outcome.step.action
    let instruction = action.instructionByte
    for kind in bench.symptoms(of: outcome) {
      // A hang is stopped wherever it happens to be.
      let place = kind == .hang ? nil : outcome.placeOfFailure
      let size = kind == .unwrittenReply ? (outcome.reply.response?.data.count ?? 0).leadingZeroBitCount : 0
      let suspicion = Suspicion(kind: kind, place: place, instruction: instruction, replySize: size)
      tries[suspicion, default: 0] += 1
      if tries[suspicion, default: 0] <= Self.tryLimit, bench.wants(kind, in: action, at: place) {
        try bench.investigate(kind, in: outcome, after: start.path)
      }
      guard outcome.crash != nil || kind == .hang, let instruction else { continue }
      crashCounts[Int(instruction)] += kind == .hang ? Self.crashLimit : 1
      if kind == .hang { hangCount += 1 }
      bench.reach.wasCutShort = hangCount > 2 || crashCounts.count { $0 > 0 } > 20
    }
  }
}
