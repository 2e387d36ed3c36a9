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
      try checkOverlap(of: long, storing: value, in: slot, with: second.action)
      try checkReading(past: value, storedBy: long, into: second, storing: other, readers: readers)
      // The longest value may itself be damaged.
      let usual = Self.marker(slot.length)
      guard let first = try store(usual, in: slot), let next = try store(other, in: neighbour, after: [first.action])
      else { continue }
      try checkReading(past: usual, storedBy: first, into: next, storing: other, readers: readers)
    }
    // What lies after the slot may also be a field of another command.
    for model in models where model.isScripted && model.hasWritten {
      guard model.instruction != .updateBinary || model.instruction == long.instruction else { continue }
      if !bench.isSpent { try checkOverlap(of: long, storing: value, in: slot, with: model.action) }
    }
  }

  /// The end of the longest value must outlast any write that leaves its start alone.
  private func checkOverlap(of long: Sample, storing value: [UInt8], in slot: Slot, with second: Action)
    throws(TesseraError)
  {
    let head = Array(value.prefix(slot.length))
    func overlaps(after history: [Action]) throws(TesseraError) -> Bool {
      guard let first = try sample(long.command, after: history), let start = first.start(of: value) else {
        return false
      }
      func holds(_ bytes: [UInt8], after path: [Action]) throws(TesseraError) -> Bool {
        let memory = StoredBytes(of: bench.aid, on: try card(after: path).read { $0 })
        return bytes.indices.allSatisfy { memory[start.advanced(by: $0)] == bytes[$0] }
      }
      let path = first.path + [second]
      guard try holds(value, after: first.path), try !holds(value, after: path) else { return false }
      return try holds(head, after: path)
    }
    guard value.count > slot.length, bench.wants(.longInput, in: long.action), try overlaps(after: long.history)
    else { return }
    let history = try bench.shrunk(long.history, while: overlaps)
    try reportIfItFails(
      .longInput, in: long.action, "accepts a value of \(value.count) bytes, whose end lies in the next slot",
      bench.steps(history + [long.action, .search(value)], expecting: "$copies")
        + bench.steps([second, .search(value)], expecting: "$copies"),
      at: long.writer(of: value))
  }

  /// A command that reads one slot must not read on into the next, when Le is larger or from an offset.
  private func checkReading(
    past value: [UInt8], storedBy long: Sample, into second: Sample, storing other: [UInt8], readers: [[Action]]
  ) throws(TesseraError) {
    let (end, next) = (Array(value.suffix(Slot.signLength)), other.prefix(Slot.signLength))
    func read(_ reader: [Action], expecting ne: Int, after history: [Action]) throws(TesseraError) -> Sample? {
      guard let command = reader.last?.command else { return nil }
      let sized = Sample.command(command, expecting: ne)
      return try sample(sized, after: history + [long.action, second.action] + reader.dropLast())
    }
    /// Whether any Le makes the reader give `own` and then go on into the next slot, which is reported if it is a fault.
    func crosses(_ reader: [Action], giving own: [UInt8], isFault: Bool, _ how: String) throws(TesseraError) -> Bool {
      for ne in [256, value.count] + stride(from: own.count + next.count, through: Int(UInt8.max), by: other.count) {
        func crossing(after history: [Action]) throws(TesseraError) -> Sample? {
          try read(reader, expecting: ne, after: history).flatMap {
            $0.reply.starts(with: own) && $0.reply.contains(next) ? $0 : nil
          }
        }
        guard try crossing(after: long.history) != nil else { continue }
        guard isFault else { return true }
        let history = try bench.shrunk(long.history) { history throws(TesseraError) in
          try crossing(after: history) != nil
        }
        guard let seen = try crossing(after: history) else { return true }
        try reportIfItFails(
          .staleReply, in: seen.action, "reads past its value into the next slot, \(how)",
          bench.steps(seen.path, expecting: "\(Bench.anyRefusal) | \(own.hex) 9000 | \(own.hex) 6282"),
          fields: bench.fields(writtenBy: second.path))
        return true
      }
      return false
    }
    for reader in readers where !bench.isSpent {
      guard let shown = try read(reader, expecting: value.count, after: long.history), shown.reply == value,
        shown.outcome.status == .success, bench.wants(.staleReply, in: shown.action)
      else { continue }
      // A command that lists the slots has no sibling that gives the next slot alone.
      var hasSibling = false
      for sibling in readers where !hasSibling && sibling.last?.instructionByte == shown.command[1] {
        hasSibling = try read(sibling, expecting: other.count, after: long.history)?.reply == other
      }
      guard try !crosses(reader, giving: value, isFault: hasSibling, "when Le is larger"),
        let offset = UInt8(exactly: value.count - end.count)
      else { continue }
      for position in shown.argumentPositions.prefix(Self.longestSelector + 2) where shown.command[position] == 0 {
        let later = reader.dropLast() + [.send(shown.command.overwritten(at: position, with: [offset]))]
        if try crosses(Array(later), giving: end, isFault: true, "when it is given an offset") { break }
      }
    }
  }
}
