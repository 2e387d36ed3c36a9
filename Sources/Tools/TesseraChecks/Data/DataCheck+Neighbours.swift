import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Fills two slots that lie side by side, and looks for a write or a read that crosses from one into the other.
extension DataCheck {
  func checkNeighbours(of long: Sample, storing value: [UInt8], in slot: Slot, readers: [[Action]]) throws(TesseraError)
  {
    let other = Self.marker(slot.length, number: 1)
    for neighbour in slot.neighbours where !bench.isSpent {
      guard let second = try store(other, in: neighbour, after: [long.action]), second.stores(other),
        try card(after: second.path).count(ofStored: Array(value.prefix(Slot.signLength))) > 0
      else { continue }
      try checkOverlap(of: long, storing: value, with: second)
      try checkReading(of: slot, into: second, storing: other, readers: readers)
    }
  }

  /// The end of the longest value must outlast a write to the next slot.
  private func checkOverlap(of long: Sample, storing value: [UInt8], with second: Sample) throws(TesseraError) {
    func overlaps(after history: [Action]) throws(TesseraError) -> Bool {
      guard try card(after: history + [long.action]).count(ofStored: value) > 0 else { return false }
      let card = try card(after: history + [long.action, second.action])
      return card.count(ofStored: value) == 0 && card.count(ofStored: Array(value.prefix(value.count / 2))) > 0
    }
    guard value.count >= 2 * Slot.signLength, bench.wants(.longInput, in: long.action),
      try overlaps(after: long.history)
    else { return }
    let history = try bench.shrunk(long.history, while: overlaps)
    bench.report(
      .longInput, in: long.action, "accepts a value of \(value.count) bytes, whose end lies in the next slot",
      try bench.steps(history + [long.action, .search(value)], expecting: "$copies")
        + bench.steps([second.action, .search(value)], expecting: "$copies"),
      at: long.writer(of: value))
  }

  /// A command that reads one slot must not read on into the next when Le is larger. One that lists slots has no
  /// sibling that gives the next slot alone.
  private func checkReading(of slot: Slot, into second: Sample, storing other: [UInt8], readers: [[Action]])
    throws(TesseraError)
  {
    let value = Self.marker(slot.length)
    guard let first = slot.command(storing: value) else { return }
    let (own, next) = (value.prefix(Slot.signLength), other.prefix(Slot.signLength))
    func read(_ reader: [Action], expecting ne: Int, after history: [Action]) throws(TesseraError) -> Sample? {
      guard let command = reader.last?.command else { return nil }
      let sized = Sample.command(command, expecting: ne)
      return try sample(sized, after: history + [.send(first), second.action] + reader.dropLast())
    }
    let exact = try readers.map { reader throws(TesseraError) in
      try read(reader, expecting: slot.length, after: slot.history)
    }
    for (reader, shown) in zip(readers, exact) {
      guard let shown, shown.reply == value, shown.outcome.status == .success, shown.instruction != .readBinary,
        exact.contains(where: { $0?.instruction == shown.instruction && $0?.reply == other }),
        bench.wants(.staleReply, in: shown.action)
      else { continue }
      for ne in stride(from: 2 * slot.length, through: Int(UInt8.max), by: slot.length) {
        func crossing(after history: [Action]) throws(TesseraError) -> Sample? {
          try read(reader, expecting: ne, after: history).flatMap {
            $0.reply.starts(with: own) && $0.reply.contains(next) ? $0 : nil
          }
        }
        guard try crossing(after: slot.history) != nil else { continue }
        let history = try bench.shrunk(slot.history) { history throws(TesseraError) in
          try crossing(after: history) != nil
        }
        guard let seen = try crossing(after: history) else { return }
        return bench.report(
          .staleReply, in: seen.action, "reads past its value into the next slot, when Le is larger",
          try bench.steps(seen.path, expecting: "\(Bench.anyRefusal) | \(value.hex) 9000 | \(value.hex) 6282"),
          fields: try bench.fields(writtenBy: second.path))
      }
    }
  }
}
