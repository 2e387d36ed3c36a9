import TesseraISO7816
import TesseraJavaCard
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// What an instance accepts, it must accept on another channel too, and when it is installed under another AID.
extension Bench {
  /// Somewhere else for the instance to be.
  private struct Placement {
    let kind: Finding.Kind
    /// To follow a status in a sentence.
    let words: String
    let trials: Trials
    var aliases: [AID: AID] = [:]
    /// What a path is there, and how many steps at its end are to be compared. Nil if it cannot be moved.
    let move: ([Outcome]) -> (path: [Action], length: Int)?
  }

  private enum Comparison {
    case same
    /// The first so many steps end in other data, after which the same commands may rightly fail.
    case parted(length: Int)
    case refused(length: Int, expected: StatusWord, found: StatusWord)
  }

  /// As long as the instance's own AID, so that it can take its place in a command.
  private var alias: AID { (try? AID(bytes: [0xF7] + aid.bytes.dropFirst().map { ~$0 })) ?? aid }

  func checkPlacement(_ corpus: Corpus) throws(TesseraError) {
    let isDefault = try trial([.reset]).contains { $0.events.contains(where: isSelection) }
    let channel = Placement(kind: .otherChannel, words: "on channel 1", trials: trials) { [self] outcomes in
      onChannel1(outcomes, isDefault: isDefault)
    }
    try check(channel, in: corpus)
    guard !isSpent else { return }
    let aliases = [aid: alias]
    let card: SecureElement
    do {
      card = try runner(aliases: aliases).after([.powerOff]).reader.card
    } catch {
      guard error.detail != .overLimit else { throw error }
      return report(.otherAID, in: select, "cannot be reached under another AID: \(error.reason)", [], aliases: aliases)
    }
    let elsewhere = try Trials(meter: meter) { [self] () throws(TesseraError) in watching(try card.fork()) }
    elsewhere.startsAfresh = trials.startsAfresh
    let placement = Placement(kind: .otherAID, words: "under another AID", trials: elsewhere, aliases: aliases) {
      [self] outcomes in
      outcomes.allSatisfy(\.isMovable) ? (outcomes.map { renamed($0.step.action) }, outcomes.count) : nil
    }
    try check(placement, in: corpus)
  }

  private func check(_ placement: Placement, in corpus: Corpus) throws(TesseraError) {
    var partedStarts: [[[UInt8]?]] = []
    for episode in corpus.episodes where !isSpent {
      let commands = episode.map(\.command)
      guard !partedStarts.contains(where: commands.starts) else { continue }
      switch try compare(episode, placement) {
      case .same: break
      // On another channel, the next session starts from the same card again.
      case .parted(let length): if placement.kind == .otherAID { partedStarts.append(Array(commands[..<length])) }
      case .refused(let length, _, _):
        // The cause is nearly always one comparison, which every instruction goes through.
        if try investigate(Array(episode[..<length]), placement) { return }
      }
    }
  }

  /// - Parameter afresh: Whether a plugin gets new workers, as it does under `tessera run`.
  private func compare(_ path: [Action], _ placement: Placement, afresh: Bool = false) throws(TesseraError)
    -> Comparison
  {
    let home = try afresh ? run(path) : trial(path)
    guard let (moved, length) = placement.move(home) else { return .same }
    let away = try afresh && !isJava ? runner(aliases: placement.aliases).run(moved) : placement.trials.run(moved)
    for (index, other) in zip(home.indices.suffix(length), away.suffix(length)) where home[index].status != nil {
      guard let expected = home[index].status, let found = other.status, home[index].isWhole else { break }
      if expected.isAcceptance, !found.isAcceptance {
        return .refused(length: index + 1, expected: expected, found: found)
      }
      // Another AID draws other challenges, and one may come with the SELECT, beside the AID itself.
      if home[index].reply != other.reply,
        !home[index].events.contains(where: isSelection)
          || home[index].replyData.replacing(aid.bytes, with: alias.bytes) != other.replyData
      {
        return .parted(length: index + 1)
      }
    }
    return .same
  }

  /// Returns whether it has made a finding of the path's last step.
  private func investigate(_ path: [Action], _ placement: Placement) throws(TesseraError) -> Bool {
    guard let last = path.last else { return false }
    var statuses: (expected: StatusWord, found: StatusWord) = (.success, .success)
    let history = try shortest(path.dropLast()) { history throws(TesseraError) in
      guard
        case .refused(history.count + 1, let expected, let found) = try compare(
          history + [last], placement, afresh: true)
      else { return false }
      statuses = (expected, found)
      return true
    }
    guard let history, let moved = placement.move(try run(history + [last]))?.path else { return false }
    report(
      placement.kind, in: last, "gets \(statuses.found) \(placement.words), and otherwise \(statuses.expected)",
      try steps(moved, expecting: "* \(statuses.expected)"),
      at: try placeOfParting(history + [last], from: moved, placement), fields: [], aliases: placement.aliases)
    return true
  }

  /// The test at which the last step goes another way.
  private func placeOfParting(_ path: [Action], from moved: [Action], _ placement: Placement) throws(TesseraError)
    -> SourcePlace?
  {
    guard isJava else { return try placeInPlugin(of: path) }
    let (home, away) = (try footprint(of: path), Footprint())
    let runner = try placement.trials.runner(after: moved.dropLast())
    runner.reader.card.watch = watch(adding: [away])
    defer { runner.reader.card.watch = watch() }
    _ = try runner.run(moved.suffix(1))
    return (Array(zip(home.sites, away.sites).prefix(while: ==)).last?.0 ?? home.sites.first).flatMap(home.place)
  }

  /// Only the last session moves, so that all before it comes from a snapshot.
  ///
  /// - Parameter isDefault: Whether the power selects the instance on channel 0, which it must then leave first.
  private func onChannel1(_ outcomes: [Outcome], isDefault: Bool) -> (path: [Action], length: Int)? {
    guard let start = outcomes.lastIndex(where: { $0.events.contains(where: isSelection) }),
      outcomes[start...].allSatisfy({ $0.isMovable && $0.step.action.command != nil })
    else { return nil }
    let actions = outcomes.map(\.step.action)
    let path =
      actions[..<start] + (start > 0 || isDefault ? [Self.leave] : []) + actions[start...].map(\.onChannel1)
    return (Array(path), outcomes.count - start)
  }

  /// A command that has the instance's AID, or selects it by the start of that, names the alias instead.
  private func renamed(_ action: Action) -> Action {
    guard let command = action.command, let header = CommandHeader(parsing: command.span), header.isAppletSelection,
      header.nc > 0, aid.bytes.starts(with: command[header.dataRange])
    else { return action.command.map { .send($0.replacing(aid.bytes, with: alias.bytes)) } ?? action }
    return .send(Array(command[..<4] + CommandAPDU.select(alias).bytes[4...]))
  }
}

extension Outcome {
  /// A MAC may cover the class byte or the AID, and a script may manage its own channels or name the instance.
  fileprivate var isMovable: Bool {
    if case .reset = step.action { return true }
    guard let header = step.action.command.flatMap({ CommandHeader(parsing: $0.span) }) else { return false }
    // Which instance comes next depends on the channel's last selection, and the runtime answers for that.
    if header.ins == .select, header.p1 == 4, !header.isAppletSelection || header.asksForNextOccurrence { return false }
    return header.cla.channel == 0 && !header.cla.hasSecureMessaging && header.ins != .manageChannel
  }
}
