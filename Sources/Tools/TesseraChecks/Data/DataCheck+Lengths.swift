import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Stores the longest value that each field accepts, and then reads the card.
extension DataCheck {
  func checkLengths() throws(TesseraError) {
    var taken: Set<[AnyHashable]> = []
    for model in models where model.hasWritten && !bench.isSpent {
      // A chain's last piece is no whole value.
      let pieces = model.path.suffix(2).compactMap(\.command?.first)
      guard !pieces.contains(where: { ClassByte($0).isChained }),
        model.isScripted || !models.contains(where: { $0.isScripted && $0.instruction == model.instruction })
      else { continue }
      let slots = try slots(of: model)
      let readers = try slots.isEmpty ? [] : readers(after: model.path)
      for first in slots {
        let isAtOffset = first.isAtOffset
        for slot in try isAtOffset ? [first] : firstAndLast(of: first) where !bench.isSpent {
          let marker = Self.marker(slot.length)
          let start = try store(marker, in: slot)?.start(of: marker)
          guard taken.insert([model.instruction, start]).inserted, let longest = try longest(in: slot) else { continue }
          try checkWholeness(of: longest.sample, storing: longest.value, in: slot, isScripted: model.isScripted)
          try checkReaders(readers, after: longest.sample, storing: longest.value, in: slot, mayOverlap: isAtOffset)
          guard !isAtOffset else { continue }
          try checkNeighbours(of: longest.sample, storing: longest.value, in: slot, readers: readers)
          try checkTail(of: longest.sample, storing: longest.value, in: slot, readers: readers)
        }
      }
    }
  }

  /// The longest marker that is accepted. A length that makes the command fail is reported on the way.
  private func longest(in slot: Slot) throws(TesseraError) -> (sample: Sample, value: [UInt8])? {
    var best: (sample: Sample, value: [UInt8])?
    var open = slot.length..<Int(UInt8.max) + 1
    // Most limits are near the script's own length.
    var length = slot.length
    while !open.isEmpty {
      let value = Self.marker(length)
      let command = try command(storing: value, in: slot)
      let outcome = try bench.trial(command.map { slot.history + [.send($0)] } ?? []).last
      if let sample = outcome.flatMap({ Sample($0, after: slot.history) }) {
        (best, open) = ((sample, value), length + 1..<open.upperBound)
      } else {
        open = open.lowerBound..<length
      }
      if let outcome, !outcome.isWhole, let kind = bench.symptoms(of: outcome).first,
        bench.wants(kind, in: outcome.step.action, at: outcome.placeOfFailure)
      {
        try bench.investigate(kind, in: outcome, after: slot.history)
      }
      length = min(2 * length, (open.lowerBound + open.upperBound) / 2)
    }
    guard let best else { return nil }
    let header = best.sample.header.prefix(2).hex
    let most = max(best.value.count, bench.reach.longestInputs.first { $0.header == header }?.length ?? 0)
    bench.reach.longestInputs.removeAll { $0.header == header }
    bench.reach.longestInputs.append(Reach.Input(header: header, length: most))
    return best
  }

  /// A value that is accepted must be stored whole.
  private func checkWholeness(of long: Sample, storing value: [UInt8], in slot: Slot, isScripted: Bool)
    throws(TesseraError)
  {
    // A field that the command writes later may lie under the value's end.
    if long.stores(value), try card(after: long.path).count(ofStored: value) == 0,
      bench.wants(.longInput, in: long.action), let short = try store(Self.marker(slot.length), in: slot),
      try card(after: short.path).count(ofStored: Self.marker(slot.length)) > 0
    {
      let history = try bench.shrunk(slot.history) { history throws(TesseraError) in
        try sample(long.command, after: history)?.stores(value) == true
      }
      return try reportIfItFails(
        .longInput, in: long.action, "accepts a value of \(value.count) bytes, and then overwrites part of it",
        bench.steps(history + [long.action], expecting: Bench.anyRefusal), at: long.writer(of: value))
    }
    let changed = value.dropLast() + Self.marker(1, number: 1)
    guard isScripted, long.stores(value.prefix(slot.length)), bench.wants(.longInput, in: long.action),
      let twin = try store(Array(changed), in: slot), twin.writtenRuns == long.writtenRuns, twin.reply == long.reply
    else { return }
    let kept = (slot.length..<value.count).last { long.stores(value.prefix($0)) } ?? slot.length
    let extra = Self.marker(kept + 1)
    // What follows a value of fixed length may be ignored on purpose.
    guard let first = try store(extra, in: slot), !first.stores(extra),
      try store(Self.marker(kept - 1), in: slot) != nil
    else { return }
    let history = try bench.shrunk(slot.history) { history throws(TesseraError) in
      try sample(first.command, after: history)?.stores(extra.dropLast()) == true
    }
    try reportIfItFails(
      .longInput, in: first.action, "accepts a value of \(value.count) bytes, and stores only the first \(kept)",
      try bench.steps(history + [first.action], expecting: Bench.anyRefusal))
  }

  /// A reply that does not depend on the value must not change with its longest form, and no reader may fail.
  private func checkReaders(
    _ readers: [[Action]], after long: Sample, storing value: [UInt8], in slot: Slot, mayOverlap: Bool
  ) throws(TesseraError) {
    let shortest = min(slot.length, value.count - 2)
    guard shortest > 0, let short = try store(Self.marker(shortest, number: 1), in: slot),
      let almost = try store(Self.marker(value.count - 1), in: slot),
      let other = try store(Self.marker(shortest + 1), in: slot),
      let twin = try store(Self.marker(value.count, number: 1), in: slot)
    else { return }
    func read(_ reader: [Action], after sample: Sample) throws(TesseraError) -> Outcome? {
      try bench.trial(sample.path + reader).last
    }
    // Any other command may depend on what lies after the slot, such as a key or a flag.
    let users = models.filter {
      $0.isScripted && $0.instruction != long.instruction && ($0.hasWritten || $0.reply.isEmpty)
    }
    let (readerCount, readers) = (readers.count, readers + users.map { [$0.action] })
    let outcomes = try readers.map { reader throws(TesseraError) in try read(reader, after: long) }
    let views = outcomes.compactMap { $0?.reply.response?.data }.filter { $0.contains(value.prefix(Slot.signLength)) }
    for (index, reader) in readers.enumerated() where bench.wants(.longInput, in: long.action) {
      guard let outcome = outcomes[index], let usual = try read(reader, after: short), usual.isWhole,
        usual.reply != outcome.reply
      else {
        continue
      }
      if outcome.isWhole {
        // The reader may give a later part of the value, or the room that is left.
        let data = outcome.replyData
        // From an offset that the short value lacks, a reply that goes on too far is the reader's own fault.
        let own = usual.isAccepted || data.count < Slot.signLength ? data : Array(data.prefix(Slot.signLength))
        let isPart = outcome.isAccepted && (data.isEmpty || (views + [value]).contains { $0.contains(own) })
        guard !mayOverlap, !isPart, outcome.isAccepted || usual.isAccepted,
          try read(reader, after: other)?.reply == usual.reply
        else { continue }
        let isOneTooMany = try read(reader, after: almost)?.reply == usual.reply && index < readerCount
        guard try read(reader, after: twin)?.reply != outcome.reply || isOneTooMany else { continue }
      }
      let history = try bench.shrunk(slot.history) { history throws(TesseraError) in
        let (before, after) = try (
          bench.trial(history + [short.action] + reader), bench.trial(history + [long.action] + reader)
        )
        return before[history.count].isAccepted && before.last?.isAccepted == usual.isAccepted
          && before.last?.isWhole == true
          && after.last?.isWhole == outcome.isWhole && before.last?.reply != after.last?.reply
      }
      let name = reader.last?.command?.prefix(4).hex ?? ""
      // A command with a counter works only once.
      let isRepeatable = try bench.succeeds(history + [short.action, long.action])
      let start: [Action] = isRepeatable ? [short.action, .snapshot("")] : [.snapshot(""), short.action]
      let reproducer =
        try outcome.isWhole
        ? bench.steps(history + start + reader, expecting: "$other")
          + bench.steps([.restore(""), long.action] + reader, expecting: "$other")
        : bench.steps([.watch(Watch.usualFilling)] + history + [long.action] + reader)
      let effect = outcome.isWhole ? "spills into what \(name) reads" : "makes \(name) fail"
      try reportIfItFails(
        .longInput, in: long.action, "accepts a value of \(value.count) bytes, which \(effect)", reproducer,
        at: long.writer(of: value))
    }
  }
}
