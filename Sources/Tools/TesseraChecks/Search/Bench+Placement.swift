import TesseraISO7816
import TesseraReaders
import TesseraScripts

/// What an instance accepts, it must accept on another channel too, and when it is installed under another AID.
extension Bench {
  /// As long as the instance's own AID, so that it can take its place in a command.
  private var alias: AID { (try? AID(bytes: [0xF7] + aid.bytes.dropFirst().map { ~$0 })) ?? aid }

  func checkPlacement(_ corpus: Corpus) throws(TesseraError) {
    // A MAC may cover the class byte, and a script may manage its own channels.
    let movable: [[Action]] = corpus.episodes.map { episode in
      Array(
        episode.prefix { action in
          guard let header = action.command.flatMap({ CommandHeader(parsing: $0.span) }) else { return false }
          return header.cla.channel == 0 && !header.cla.hasSecureMessaging && header.ins != .manageChannel
        })
    }
    // The instance may be the default on channel 0, which it must leave first.
    let leave = try run([.reset]).contains { $0.events.contains(where: isSelection) } ? [Self.leave] : []
    try compare(movable, as: .otherChannel, "on channel 1") { actions in
      leave + actions.map(\.onChannel1)
    }
    do {
      _ = try runner(aliases: [aid: alias])
    } catch {
      let predicate: String = "cannot be reached under another AID: \(error.reason)"
      return report(.otherAID, in: select, predicate, [], aliases: [aid: alias])
    }
    try compare(movable, as: .otherAID, "under another AID", aliases: [aid: alias]) { $0.map(renamed) }
  }

  private func compare(
    _ episodes: [[Action]], as kind: Finding.Kind, _ place: String, aliases: [AID: AID] = [:],
    moved: ([Action]) -> [Action]
  ) throws(TesseraError) {
    typealias Difference = (length: Int, expected: StatusWord, found: StatusWord)
    func difference(_ episode: [Action], _ home: ScriptRunner, _ away: ScriptRunner) throws(TesseraError) -> Difference?
    {
      let pairs: [(Outcome, Outcome)] = Array(
        zip(try home.run(episode), try away.run(moved(episode)).suffix(episode.count)))
      for (index, (usual, other)) in pairs.enumerated() {
        guard let expected = usual.reply.response, let found = other.reply.response, usual.isWhole else { break }
        if expected.status.isAcceptance, !found.status.isAcceptance {
          return (index + 1, expected.status, found.status)
        }
        // Another AID draws other challenges, after which the same commands may rightly fail.
        if expected != found, !usual.events.contains(where: isSelection) { break }
      }
      return nil
    }
    func confirmed(_ episode: [Action]) throws(TesseraError) -> Difference? {
      try difference(episode, runner(), runner(aliases: aliases))
    }

    let (home, away) = try (runner().after(start), runner(aliases: aliases).after(start))
    for episode in episodes where !isSpent {
      _ = try (home.run([.restore("")]), away.run([.restore("")]))
      guard try difference(episode, home, away) != nil, let length = try confirmed(episode)?.length else { continue }
      let last: Action = episode[length - 1]
      let short: [Action] =
        try Array(episode[..<(length - 1)]).shrunk { history throws(TesseraError) in
          try confirmed(history + [last])?.length == history.count + 1
        } + [last]
      guard let (_, expected, found) = try confirmed(short) else { continue }
      let reproducer = try steps(moved(short), expecting: "* \(expected)")
      // The cause is nearly always one comparison, which every instruction goes through.
      return report(kind, in: last, "gets \(found) \(place), and otherwise \(expected)", reproducer, aliases: aliases)
    }
  }

  /// A command that has the instance's AID, or selects it by the start of that, names the alias instead.
  private func renamed(_ action: Action) -> Action {
    guard let command = action.command, let header = CommandHeader(parsing: command.span), header.isAppletSelection,
      header.nc > 0, aid.bytes.starts(with: command[header.dataRange])
    else { return action.command.map { .send($0.replacing(aid.bytes, with: alias.bytes)) } ?? action }
    return .send(Array(command[..<4] + CommandAPDU.select(alias).bytes[4...]))
  }
}
