import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

extension DataCheck {
  /// A field of a command that the applet stores as it comes, so that a marker can take its place.
  struct Slot {
    /// How many bytes of a marker are enough to know it.
    static let signLength: Int = 3

    var command: [UInt8]
    let field: InputField
    let history: [Action]

    /// The bytes of the command that choose where the value goes, such as a file's number or a tag.
    var numberPositions: [Int] = []
    /// Whether the command writes at an offset that it is given, and so leaves the rest of a file as it is.
    var isAtOffset: Bool = false

    var length: Int { field.range.count }

    /// What may be the slots before and after it. A command that appends reaches the next slot as it is.
    var neighbours: [Slot] { numberPositions.flatMap { [moved(by: 1, at: $0), moved(by: -1, at: $0)] } + [self] }

    func moved(by step: Int, at position: Int) -> Slot {
      var other = self
      other.command[position] &+= UInt8(truncatingIfNeeded: step)
      return other
    }

    /// Nil if a short command cannot hold the value.
    func command(storing value: [UInt8]) -> [UInt8]? {
      let data = field.replaced(in: command.dataField, with: value)
      return data.count <= UInt8.max ? command.with(data: data) : nil
    }
  }

  /// How many fields of one command are taken, and how many are tried for that.
  private static let slotLimit: (taken: Int, tried: Int) = (3, 12)
  private static let readerLimit: Int = 48

  /// How many bytes before a value may choose its slot.
  private static let longestAddress: Int = 24
  /// How many bytes, such as a counter, may come between the last value and a MAC.
  private static let longestCounter: Int = 4

  /// Nil if a short command cannot hold the value.
  func command(storing value: [UInt8], in slot: Slot, after more: [Action] = []) throws(TesseraError) -> [UInt8]? {
    guard let command = slot.command(storing: value) else { return nil }
    return try sealed(command, after: slot.history + more)
  }

  /// Nil unless it is accepted.
  func store(_ value: [UInt8], in slot: Slot, after more: [Action] = []) throws(TesseraError) -> Sample? {
    guard let command = try command(storing: value, in: slot, after: more) else { return nil }
    return try sample(command, after: slot.history + more)
  }

  func slots(of model: Sample) throws(TesseraError) -> [Slot] {
    // The last value may follow any others, and the applet's writes show where it starts.
    let trailer = seals[model.instruction].map { $0.range.count + Self.longestCounter } ?? 0
    let last = model.outcome.storedWrites.compactMap { model.data.ranges(of: $0.bytes).last }.filter {
      $0.upperBound >= model.data.count - trailer
    }
    let framed = InputField.all(in: model.data)
    let unframed = last.filter { range in !framed.contains { $0.range == range } }.map(InputField.unframed)
    let fields = (framed + unframed).filter { $0.range.count >= Slot.signLength && model.stores(model.data[$0.range]) }
    var slots: [Slot] = []
    // A byte within a value may look like a length, so the longest field that takes a marker is the true one.
    for field in fields.sorted(by: { $0.range.count > $1.range.count }).prefix(Self.slotLimit.tried)
    where slots.count < Self.slotLimit.taken {
      let (slot, marker) = (
        Slot(command: model.command, field: field, history: model.history), Self.marker(field.range.count)
      )
      guard !slots.contains(where: { $0.field.range.overlaps(field.range) }),
        let stored = try store(marker, in: slot), stored.stores(marker)
      else { continue }
      slots.append(try addressed(slot, startingAt: stored.start(of: marker)))
    }
    return slots
  }

  /// The slot, and the first and the last of its siblings.
  func firstAndLast(of slot: Slot) throws(TesseraError) -> [Slot] {
    let marker = Self.marker(slot.length)
    var ends = [slot]
    for position in slot.numberPositions {
      for direction in [1, UInt8.max] {
        var (end, next) = (slot, slot)
        for _ in 0..<Self.readerLimit {
          next.command[position] &+= direction
          guard try store(marker, in: next)?.stores(marker) == true else { break }
          end = next
        }
        // A byte that takes any value numbers nothing.
        if end.command != slot.command, end.command != next.command { ends.append(end) }
      }
    }
    return ends
  }

  /// The ways to read the card after a path: the models that only reply, and their neighbours in P1 and P2.
  func readers(after path: [Action]) throws(TesseraError) -> [[Action]] {
    var (own, neighbours): ([[Action]], [[Action]]) = ([], [])
    for model in models where !model.reply.isEmpty && !model.hasWritten && model.instruction != .getResponse {
      let approach = try bench.succeeds(path + [model.action]) ? [] : model.approach
      let isApproached = try bench.succeeds(path + approach + [model.action])
      let start = isApproached ? approach : []
      let open = Sample.command(model.command, expecting: 256)
      let command = try bench.succeeds(model.history + [.send(open)]) ? open : model.command
      own.append(start + [.send(command)])
      for (position, step) in [(2, 1), (3, 1), (2, UInt8.max), (3, UInt8.max)] where command[position] != 0 || step == 1
      {
        neighbours.append(start + [.send(command.overwritten(at: position, with: [command[position] &+ step]))])
      }
    }
    var seen: Set<[UInt8]?> = []
    return Array((own + neighbours).filter { seen.insert($0.last?.command).inserted }.prefix(2 * Self.readerLimit))
  }

  /// Finds the bytes of the command that move the place where its value is stored.
  private func addressed(_ slot: Slot, startingAt own: StoredBytes.Address?) throws(TesseraError) -> Slot {
    var (found, marker) = (slot, Self.marker(slot.length))
    // An applet may give that instruction's number to a command of its own, which names a record before the value.
    let instruction = Instruction(rawValue: slot.command[1] & ~1)
    let isOdd = instruction.rawValue != slot.command[1]
    found.isAtOffset = instruction == .updateBinary && (isOdd || slot.field.range.lowerBound == 0)
    let data = CommandHeader(parsing: slot.command.span)?.dataRange ?? 0..<0
    for position in [2, 3] + data.prefix(min(slot.field.range.lowerBound, Self.longestAddress)) {
      for step in [1, -1] where found.numberPositions.last != position {
        guard let start = try store(marker, in: slot.moved(by: step, at: position))?.start(of: marker), start != own
        else { continue }
        found.numberPositions.append(position)
        if start == own?.advanced(by: step) { found.isAtOffset = true }
      }
    }
    return found
  }
}
