import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Judges the cards that power cuts in one command leave, with no invariant from the author.
///
/// A torn card must answer the scripts' commands as the old card does, or as the new one. And if the reader sends the
/// command again, the torn card must end as one of those two would.
final class TearTrial {
  enum Fault {
    /// A reading gives what neither card does.
    case neither(reading: Int)
    /// The first reading is as on the new card, and the second as on the old.
    case mixed(new: Int, old: Int)
    /// Nothing reads what is torn, and sending the command again does not mend it.
    case lasting
  }

  let step: WritingStep
  let readings: Readings
  let old: CardState
  let new: CardState
  private(set) var oldReplies: [Reply?] = []
  private(set) var newReplies: [Reply?] = []
  /// Those of the card that was judged last.
  private(set) var tornReplies: [Reply?] = []
  private let bench: Bench
  private let counters: RetryCounters
  /// The command's own session, with the command at its end.
  private let retry: Readings
  private let reader: FaultyReader
  private let start: FaultyReader.Moment
  /// What the command changes, but for what it only wipes. Sound code wipes its old copy last.
  private var changes: [StoredBytes.Address] = []
  /// What those hold after a retry on the old card and on the new. Empty if a retry tells nothing.
  private var retried: [[UInt8?]] = []
  private var judged: [StoredBytes] = []

  /// - Parameter session: The steps from the selection up to the command, and the command.
  init(
    _ step: WritingStep, session: [Readings.Step], readings: Readings, counters: RetryCounters, reader: FaultyReader,
    bench: Bench
  ) throws(TesseraError) {
    (self.step, self.readings, self.counters, self.reader, self.bench) = (step, readings, counters, reader, bench)
    old = try bench.trials.runner(after: step.history).reader.card.read { $0 }
    new = try bench.trials.runner(after: step.path).reader.card.read { $0 }
    start = try bench.trials.runner(after: []).reader.moment()
    retry = Readings(session.dropLast() + session.suffix(1).map(\.lasting))
    judged = try [load(old), load(new)]
    oldReplies = try read(old)
    newReplies = try read(new)
    guard step.outcome.isAccepted, !step.changesObjects, session.last?.work ?? 0 < Meter.second / 40 else { return }
    let engines = step.outcome.engineAddresses
    changes = judged[1].differences(from: judged[0]).filter { judged[1][$0] != 0 && !engines.contains($0) }
    let whole = changes.map { judged[1][$0] }
    if try resend(on: old) == whole { retried = [whole, try resend(on: new)] }
  }

  /// The readings that tell the old card from the new.
  var telling: [Int] { oldReplies.indices.filter { oldReplies[$0] != newReplies[$0] } }

  /// Nil if the card is sound, or is like one that has been judged.
  func judge(_ torn: CardState) throws(TesseraError) -> Fault? {
    let stored = try load(torn)
    guard !judged.contains(stored) else { return nil }
    judged = judged.prefix(2) + [stored]
    // Slow readings that tell nothing are left out at first. That can change later replies, so a doubt gets them all.
    tornReplies = try read(torn) { [readings, oldReplies, newReplies] position in
      readings.steps[position].isAlwaysWorthTaking || oldReplies[position] != newReplies[position]
    }
    if !differences(from: oldReplies).isEmpty, !differences(from: newReplies).isEmpty { tornReplies = try read(torn) }
    let (notOld, notNew) = (differences(from: oldReplies), differences(from: newReplies))
    let neither = notOld.filter(Set(notNew).contains)
    // What a cut has opened matters more than what it has lost.
    if let opened = neither.first(where: { tornReplies[$0].givesData && !oldReplies[$0].isAccepted }) {
      return .neither(reading: opened)
    }
    if let first = notOld.first, let second = notNew.first {
      guard try !isHarmless(torn, differing: notOld, neither: neither) else { return nil }
      let plainest = neither.first { !readings.steps[$0].isWriting } ?? neither.first
      return plainest.map(Fault.neither) ?? .mixed(new: first, old: second)
    }
    if !bench.isJava, telling.isEmpty { return .lasting }
    guard !retried.isEmpty else { return nil }
    return try retried.contains(resend(on: torn)) ? nil : .lasting
  }

  /// The readings in which the torn card has given another reply.
  func differences(from replies: [Reply?]) -> [Int] {
    tornReplies.indices.filter { tornReplies[$0] != nil && tornReplies[$0] != replies[$0] }
  }

  /// Two things cannot be done in a transaction, and so are sound if nothing half made can be used meanwhile.
  private func isHarmless(_ torn: CardState, differing: [Int], neither: [Int]) throws(TesseraError) -> Bool {
    guard !neither.contains(where: { tornReplies[$0]?.response?.status == .unknownFault }) else { return false }
    // A key pair's slot is marked as empty while the pair is made.
    if try bench.footprint(of: step.path).calls.contains(where: { $0.name == "KeyPair.genKeyPair" }) {
      return !differing.contains { tornReplies[$0].givesData } && !neither.contains { tornReplies[$0].isAccepted }
    }
    // A reset to the factory's state is sent again, and then ends as it should have.
    func shapes(_ replies: [Reply?]) -> [[Int]] {
      replies.map { $0?.response.map { [Int($0.status.rawValue), $0.data.count] } ?? [] }
    }
    guard shapes(oldReplies) != shapes(newReplies) || step.action.command?.dataField.isEmpty == true,
      try shapes(read(bench.trials.runner(after: []).reader.card.read { $0 })) == shapes(newReplies)
    else { return false }
    _ = try resend(on: torn)
    return try read(reader.card.read { $0 }) == newReplies
  }

  /// Puts a card into the reader, with no power and with the new card's retry counters.
  @discardableResult private func load(_ state: CardState) throws(TesseraError) -> StoredBytes {
    try reader.resume(start)
    try reader.card.restore(SecureElement(state: state).snapshot())
    try reader.card.loseField()
    counters.copy(from: StoredBytes(of: bench.aid, on: new), to: reader.card, of: bench.aid)
    return reader.card.read { [aid = bench.aid] in StoredBytes(of: aid, on: $0) }
  }

  private func read(_ state: CardState, where isWanted: (Int) -> Bool = { _ in true }) throws(TesseraError) -> [Reply?]
  {
    try load(state)
    return try readings.take(on: reader, meter: bench.meter, where: isWanted)
  }

  private func resend(on state: CardState) throws(TesseraError) -> [UInt8?] {
    try load(state)
    _ = try retry.take(on: reader, meter: bench.meter)
    let stored = reader.card.read { [aid = bench.aid] in StoredBytes(of: aid, on: $0) }
    return changes.map { stored[$0] }
  }
}

extension Reply? {
  var isAccepted: Bool { self?.response?.status.isAcceptance == true }
  fileprivate var givesData: Bool { isAccepted && self?.response?.data.isEmpty == false }
}
