import TesseraISO7816
import TesseraJavaTools
import TesseraReaders

/// The random part of the search.
extension Explorer {
  /// A lead's turn ends after this many changes, or this much work.
  private static let turnLength: Int = 24
  private static let turnWork: Int = Meter.second / 400

  func wander(until isDone: () -> Bool) throws(TesseraError) {
    // All that is left to send may be barred.
    var idleTurns = 0
    while !isDone(), !isStopped, idleTurns < 100 { idleTurns = try takeTurn() ? 0 : idleTurns + 1 }
  }

  /// Gives one lead a turn of random changes, and studies what those bring. Returns whether it has sent anything.
  private func takeTurn() throws(TesseraError) -> Bool {
    guard let lead = nextLead() else { return false }
    let (work, sent) = (bench.meter.work, commands)
    if mutator.random.isOne(in: 4), let start = mutator.random.pick(starts) {
      try mix(after: start)
      try studyLeads()
      return commands > sent
    }
    // A command may do more elsewhere, and what a command has stored shows in those that come after it.
    var (model, start) = (lead, lead.start)
    switch mutator.random.number(below: 8) {
    case 0: start = mutator.random.pick(starts) ?? start
    case 1: start = mutator.random.pick(families[Int(lead.message.ins)])?.start ?? start
    case 2 where lead.end.canGoOn: (model, start) = (nextLead() ?? lead, lead.end)
    default: break
    }
    guard start.canGoOn || start === lead.start else { return false }
    let cue = start === lead.start ? lead.end.cue : start.cue
    if start !== model.start, let end = try send(model.message, after: start, cue: cue) {
      try solve(Lead(model.message, from: start, to: end, news: .nothing))
    }
    for _ in 0..<Self.turnLength where bench.meter.work - work < Self.turnWork {
      let relatives = mutator.random.isOne(in: 2) ? families[Int(model.message.ins)] : leads
      let message = mutator.mutation(of: model, donor: mutator.random.pick(relatives) ?? model)
      guard let end = try send(message, after: start, cue: cue) else { continue }
      if mutator.random.isOne(in: 64) { try solve(Lead(message, from: start, to: end, news: .nothing)) }
      guard end.isAccepted, mutator.random.isOne(in: end.hasWritten ? 3 : 8) else { continue }
      try build(on: end, which: message, standsFor: model.message)
    }
    lead.work += bench.meter.work - work + 1
    try studyLeads()
    return commands > sent
  }

  /// Takes the script's next steps, since a fault often shows only in what reads the data later.
  func goOn(after episode: Episode, steps: Int, changing change: (Message) -> Message? = { $0 }) throws(TesseraError) {
    var end = episode
    for index in episode.cue.indices.prefix(steps) {
      guard !isStopped, end.effect.isWhole else { return }
      let (step, cue) = (episode.cue[index], episode.cue[(index + 1)...])
      if let message = step.message {
        if let message = change(message) { end = try send(message, after: end, cue: cue) ?? end }
        continue
      }
      // A script's faults and snapshots are about its own commands.
      switch step.actions.first {
      case .reset, .powerOff, .use, .secureMessaging, .advance:
        end = try probe.run(step.actions[0], after: end, isExact: true)
      default: return
      }
    }
  }

  /// Sends commands in turn while they are accepted, within a little work. Returns the last that was.
  func sendWhileAccepted(_ messages: some Sequence<Message>, after start: Episode) throws(TesseraError) -> Episode {
    let work = bench.meter.work
    var end = start
    for message in messages {
      guard bench.meter.work - work < Meter.second / 10, let next = try send(message, after: end), next.isAccepted
      else { break }
      end = next
    }
    return end
  }

  /// Sends other leads as they are, and often goes on from one that is accepted. So what one has stored meets another.
  private func mix(after start: Episode) throws(TesseraError) {
    let work = bench.meter.work
    var end = start
    for _ in 0..<2 * Self.turnLength where bench.meter.work - work < 2 * Self.turnWork {
      let lead = mutator.random.isOne(in: 2) ? mutator.random.pick(memory.models) : nextLead()
      guard let lead, let next = try send(lead.message, after: end) else { continue }
      if next.isAccepted, next.canGoOn, mutator.random.isOne(in: 3) { end = next }
    }
  }

  private func build(on episode: Episode, which message: Message, standsFor model: Message) throws(TesseraError) {
    let steps = 1 + mutator.random.number(below: mutator.random.isOne(in: 8) ? 40 : 8)
    switch mutator.random.number(below: 8) {
    case 0, 1: try goOn(after: episode, steps: steps)
    case 2, 3: try goOn(after: episode, steps: steps) { $0.renaming(as: message, renames: model) }
    case 4 where episode.hasWritten && mutator.random.isOne(in: 4):
      // Entries with names that count up fill a table.
      let place = mutator.random.number(below: min(message.data.count, 12) + 1)
      let series = (1...UInt8(40)).lazy.map { count in
        guard place < message.data.count else { return message.with(\.p2, message.p2 &+ count) }
        return message.with(data: message.data.overwritten(at: place, with: [message.data[place] &+ count]))
      }
      try goOn(after: sendWhileAccepted(series, after: episode), steps: steps)
    default:
      try fetchRest(after: episode)
      var end = episode
      for _ in 0..<steps where end.canGoOn {
        guard let next = mutator.random.pick(memory.models)?.message else { return }
        end =
          try send(mutator.random.isOne(in: 2) ? next : next.renaming(as: message, renames: model), after: end) ?? end
      }
    }
  }

  /// The least worn of a few. Half the time each instruction has the same chance, however few leads it has.
  private func nextLead() -> Lead? {
    let family = mutator.random.pick(instructions.headers).map { families[Int($0.ins)] } ?? []
    let pool = family.isEmpty || mutator.random.isOne(in: 2) ? leads : family
    return (0..<4).compactMap { _ in mutator.random.pick(pool) }.min { $0.wear < $1.wear }
  }
}

extension Message {
  /// If `changed` names another slot, key or algorithm than `original` does, this command names that one too.
  func renaming(as changed: Message, renames original: Message) -> Message {
    var renamed = self
    if p1 == original.p1 { renamed.p1 = changed.p1 }
    if p2 == original.p2 { renamed.p2 = changed.p2 }
    let before = [original.p1, original.p2] + original.data
    let after = [changed.p1, changed.p2] + changed.data
    guard before.count == after.count, let (old, new) = zip(before, after).first(where: !=), old != 0 else {
      return renamed
    }
    // Names come early in the data. Later on, the same byte is likely to be chance.
    for index in data.indices.prefix(16) where data[index] == old { renamed.data[index] = new }
    if p1 == old { renamed.p1 = new }
    if p2 == old { renamed.p2 = new }
    return renamed
  }
}
