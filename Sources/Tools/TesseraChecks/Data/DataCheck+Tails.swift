import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Finds what is left of a stored value that another has replaced.
extension DataCheck {
  /// Once a short value has taken the place of a long one, or follows its deletion, no reader may give the long one's end.
  func checkTail(of long: Sample, storing value: [UInt8], in slot: Slot, readers: [[Action]])
    throws(TesseraError)
  {
    let short = Self.marker(min(slot.length, value.count / 2), number: 1)
    let (head, tail) = (value.prefix(Slot.signLength), value.dropFirst(short.count + 1).prefix(Slot.signLength))
    guard short.count >= Slot.signLength, tail.count == Slot.signLength else { return }
    let deleters = models.filter { $0.hasWritten && $0.reply.isEmpty && $0.data.count < Slot.signLength }
    for deletion in [[]] + deleters.map({ [$0.action] }) {
      guard let command = try command(storing: short, in: slot, after: [long.action] + deletion) else { return }
      let change = [long.action] + deletion + [.send(command)]
      func isOverwritten(after history: [Action]) throws(TesseraError) -> Bool {
        guard try bench.succeeds(history + change) else { return false }
        let card = try card(after: history + change)
        return card.count(ofStored: Array(head)) == 0 && card.count(ofStored: Array(tail)) > 0
      }
      guard try isOverwritten(after: slot.history) else { continue }
      for reader in readers.flatMap({ [$0] + offsetReaders(like: $0, at: short.count) }) {
        func seen(after history: [Action]) throws(TesseraError) -> Sample? {
          guard let last = reader.last?.command else { return nil }
          return try sample(last, after: history + change + reader.dropLast()).flatMap {
            $0.reply.contains(tail) ? $0 : nil
          }
        }
        guard let last = reader.last, bench.wants(.staleReply, in: last), try seen(after: slot.history) != nil else {
          continue
        }
        let history = try bench.shrunk(slot.history) { history throws(TesseraError) in
          try isOverwritten(after: history) ? seen(after: history) != nil : false
        }
        guard let seen = try seen(after: history), let start = seen.reply.firstRange(of: tail)?.lowerBound else {
          continue
        }
        let offsets = seen.reply.indices.dropFirst(max(0, start - 1)).prefix { value.contains(seen.reply[$0]) }
        let ending = seen.reply.firstRange(of: short).map { " | * \(seen.reply[$0].hex) 9000" } ?? ""
        return try reportIfItFails(
          .staleReply, in: last, "sends the end of a long value that a shorter one has replaced",
          try bench.steps(
            seen.path, expecting: Self.expectation(of: seen, without: Array(offsets), like: nil) + ending),
          fields: try bench.fields(writtenBy: long.path))
      }
      return
    }
  }

  /// The same reader with that offset in P2, and with an Le that passes it.
  private func offsetReaders(like reader: [Action], at offset: Int) -> [[Action]] {
    guard let command = reader.last?.command, command.count > 4, command.last == 0, let byte = UInt8(exactly: offset),
      let le = UInt8(exactly: offset + Slot.signLength + 1)
    else { return [] }
    let sized = command.dropLast() + [le]
    return [command.overwritten(at: 3, with: [byte]), Array(sized), Array(sized).overwritten(at: 3, with: [byte])].map {
      reader.dropLast() + [.send($0)]
    }
  }
}
