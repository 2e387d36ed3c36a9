import TesseraISO7816
import TesseraReaders
import TesseraRuntime

/// A lookup that compares only as many bytes as it is given takes the start of a name for the whole name.
extension DataCheck {
  func checkNames(in model: Sample) throws(TesseraError) {
    // SELECT takes the start of a name by the standard, and PINs have rules of their own.
    guard model.isScripted, ![.select, .verify].contains(model.instruction) else { return }
    for field in InputField.all(in: model.data) where bench.wants(.prefixMatch, in: model.action) {
      let name = Array(model.data[field.range])
      // Padding may be left out, and a search by prefix answers with the names that it finds.
      guard name.count >= Slot.signLength, let last = name.last, ![0x00, 0xFF, UInt8(ascii: " ")].contains(last),
        !model.reply.contains(name), !secrets.contains(where: { name.contains($0.bytes) }),
        try card(after: model.history).count(ofStored: name) > 0
      else { continue }
      let short = model.command.with(data: field.replaced(in: model.data, with: name.dropLast()))
      let wrong = model.command.with(data: field.replaced(in: model.data, with: name.dropLast() + [~last]))
      func matches(after history: [Action]) throws(TesseraError) -> Bool {
        guard let part = try sample(short, after: history), let whole = try sample(model.command, after: history),
          part.reply == whole.reply, part.outcome.storedWrites.map(\.start) == whole.outcome.storedWrites.map(\.start),
          !whole.reply.isEmpty || whole.hasWritten
        else { return false }
        return try !bench.succeeds(history + [.send(wrong)])
      }
      guard try matches(after: model.history) else { continue }
      try reportIfItFails(
        .prefixMatch, in: .send(short), "takes a stored name without its last byte for the whole name",
        bench.steps(bench.shrunk(model.history, while: matches) + [.send(short)], expecting: Bench.anyRefusal))
    }
  }
}
