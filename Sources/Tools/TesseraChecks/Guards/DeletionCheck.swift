import TesseraGlobalPlatform
import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Deletes each key and record just after the script has made it, and then tries to use it.
struct DeletionCheck {
  typealias Command = (model: Step, command: [UInt8])

  /// How many bytes in a row show that a reply has a record's data.
  private static let runLength: Int = 4
  private static let slots: ClosedRange<UInt8> = 0...16

  private let guards: Guards
  private let reenactor: Reenactor
  private let scratch: Set<String>
  /// The steps that read, or use a key.
  private let uses: [Step]
  private var bench: Bench { guards.bench }

  init(_ guards: Guards, _ reenactor: Reenactor) {
    (self.guards, self.reenactor) = (guards, reenactor)
    scratch = Set(guards.scratchPlaces.map(\.name))
    uses = guards.steps.filter {
      !$0.isPart && !$0.calls.hasGeneratedKey && (!$0.outcome.replyData.isEmpty || $0.proof?.kind == .answer)
    }.firsts(by: \.command).firsts(4) { $0.command[1] }
  }

  /// - Parameter unscripted: Commands that no script has, each with a step whose logins it may need.
  func run(trying unscripted: [Command]) throws(TesseraError) {
    let writers = guards.steps.filter { $0.outcome.hasStored && !$0.isPart && $0.proof?.isLogin != true }
    let makers = writers.filter { $0.makesKey || !$0.data.runs(of: Self.runLength).isEmpty }
    let scripted = writers.filter { $0.outcome.replyData.isEmpty && !$0.makesKey }.firsts(by: \.command)
    for maker in makers.firsts(by: \.command).firsts(3, by: { $0.command[1] }) where !bench.isSpent {
      let made = maker.history + [maker.action]
      let others = (scripted.map { ($0, $0.command) } + unscripted).filter { $0.1[1] != maker.command[1] }
      for deletion in Self.aimed(others, at: maker.command) where !bench.isSpent {
        let deleted = try reenactor.path(made, then: deletion.model, as: deletion.command)
        guard try deletes(deletion, at: deleted, whatWasMadeBy: maker) else { continue }
        try checkUses(of: maker, as: maker.command, made: made, deleted: deleted, by: deletion)
        if deletion.command[2..<4] == [0, 0] { try checkSlots(of: maker, wipedBy: deletion) }
      }
    }
  }

  /// The commands, and each with the bytes of the other that may name a slot.
  private static func aimed(_ commands: [Command], at other: [UInt8]) -> [Command] {
    let slots = (other[2..<4] + other.dataField.prefix(3).filter(Self.slots.contains)).filter { $0 != 0 }.distinct
    return commands.flatMap { model, command -> [Command] in
      let data = command.dataField
      let variants = slots.flatMap { slot -> [[UInt8]] in
        let headers = (2...3).flatMap { place in
          [slot, command[place] & 0xF0 | slot].map { command.overwritten(at: place, with: [$0]) }
        }
        return headers + ((1...3).contains(data.count) ? [command.with([slot], inDataAt: data.count - 1)] : [])
      }
      return ([command] + variants).map { (model, $0) }
    }.firsts { [$0.1] + $0.0.logins.map(\.name) }
  }

  private func deletes(_ deletion: Command, at path: [Action], whatWasMadeBy maker: Step) throws(TesseraError) -> Bool {
    guard let outcome = try guards.last(path), outcome.isAccepted, outcome.hasStored else { return false }
    let (made, written) = (bytes(of: maker.outcome), bytes(of: outcome))
    // What all records share, such as their count, does not show which one goes.
    let siblings = guards.steps.filter { $0.command[1] == maker.command[1] && $0.command != maker.command }
      .map { bytes(of: $0.outcome) }
    let own = made.keys.filter { place in
      written[place] != nil && written[place] != made[place]
        && (siblings.isEmpty || siblings.contains { $0[place] == nil })
    }
    guard !own.isEmpty, try bench.succeeds(reenactor.path(path, then: maker)) || !siblings.isEmpty else {
      return false
    }
    let data = deletion.model.proof?.kind == .mac ? [] : deletion.command.dataField
    let names = deletion.command[2..<4].filter { $0 != 0 } + (data.count <= 2 ? data.suffix(1) : [])
    guard names.allSatisfy(maker.command.dropFirst(2).prefix(8).contains),
      data.drop(while: { $0 == 0 }).count <= 1 || data.valueRanges.allSatisfy({ maker.data.contains(data[$0]) })
    else { return false }
    // Deleting an older record may move this one. That works without this one too, and leaves another count.
    let earlier = try guards.last(reenactor.path(maker.historyBeforeChain, then: deletion.model, as: deletion.command))
    guard earlier.map(bytes)?.allSatisfy({ written[$0] ?? $1 == $1 }) != false else { return false }
    if deletion.command.has(.delete, .eraseRecord, .eraseBinary) { return true }
    guard own.allSatisfy({ written[$0] == 0 }) else { return false }
    if try bench.securityCalls(of: path).hasClearedKey { return true }
    // The reversal of a payment also works once, but names no record and rightly leaves the log.
    guard !names.isEmpty || !data.isEmpty, maker.outcome.replyData.isEmpty || maker.makesKey else { return false }
    return try !bench.succeeds(reenactor.path(path, then: deletion.model, as: deletion.command))
  }

  /// Reports a use that the making has brought about, and that the deletion leaves.
  private func checkUses(of maker: Step, as command: [UInt8], made: [Action], deleted: [Action], by deletion: Command)
    throws(TesseraError)
  {
    // A log may keep the name of what is deleted.
    let contents = command.dataField.runs(of: Self.runLength).subtracting(deletion.command.runs(of: Self.runLength))
    let action = Action.send(deletion.command)
    for (model, use) in Self.aimed(uses.map { ($0, $0.command) }, at: command)
    where bench.wants(.notDeleted, in: action) && !bench.isSpent {
      guard let before = try guards.last(reenactor.path(made, then: model, as: use)), before.isAccepted else {
        continue
      }
      let isKey = maker.makesKey && !model.calls.usedKeys.isEmpty
      let shown = contents.intersection(before.replyData.runs(of: Self.runLength))
      func works(at path: [Action]) throws(TesseraError) -> Bool {
        guard let outcome = try guards.last(path), outcome.isAccepted else { return false }
        return isKey || shown.isSubset(of: outcome.replyData.runs(of: Self.runLength))
      }
      guard isKey || !shown.isEmpty, try !works(at: reenactor.path(maker.historyBeforeChain, then: model, as: use)),
        case let path = try reenactor.path(deleted, then: model, as: use), try works(at: path)
      else { continue }
      let zeros = before.replyData.map { _ in UInt8(0) }.hex
      let steps = try bench.steps(
        guards.shrunk(path), expecting: isKey ? Bench.anyRefusal : "\(Bench.anyRefusal) | 9000 | \(zeros) 9000")
      let deed = isKey ? "the key that \(use.header.hex) then uses" : "the data that \(use.header.hex) then gives out"
      let culprit = deleted.last { $0.command?.header == deletion.command.header } ?? action
      bench.report(.notDeleted, in: culprit, "leaves \(deed), which \(command.header.hex) has stored", steps)
    }
  }

  /// A command that empties all slots but the first or the last has a loop with a wrong bound.
  private func checkSlots(of maker: Step, wipedBy wipe: Command) throws(TesseraError) {
    for place in 2...3 {
      var slots: [(command: [UInt8], made: [Action], bytes: Set<StoredPlace>)] = []
      for command in Self.slots.map({ maker.command.overwritten(at: place, with: [$0]) }) where !bench.isSpent {
        let made = try reenactor.path(maker.history, sending: command, like: maker)
        guard let outcome = try guards.last(made), outcome.isAccepted else { continue }
        slots.append((command, made, Set(bytes(of: outcome).keys)))
      }
      guard slots.count > 2, !bench.isSpent else { continue }
      let shared = slots.reduce(slots[0].bytes) { $0.intersection($1.bytes) }
      var kept: [(position: Int, path: [Action])] = []
      for (position, slot) in slots.enumerated() {
        let path = try reenactor.path(slot.made, then: wipe.model, as: wipe.command)
        let written = try guards.last(path).map(bytes) ?? [:]
        if slot.bytes.subtracting(shared).isDisjoint(with: written.keys) { kept.append((position, path)) }
      }
      guard kept.count == 1, let (position, wiped) = kept.first, position == 0 || position == slots.count - 1 else {
        continue
      }
      // The next owner may have to set the card up again.
      var renewed = wiped
      for step in guards.steps
      where step.scenario.name == maker.scenario.name && step.index < maker.index && step.outcome.hasStored
        && step.command[1] != maker.command[1] && step.proof?.isLogin != true
      {
        let next = try reenactor.path(renewed, then: step)
        if try bench.succeeds(next) { renewed = next }
      }
      try checkUses(of: maker, as: slots[position].command, made: slots[position].made, deleted: renewed, by: wipe)
    }
  }

  /// The value of each byte that a step has written.
  private func bytes(of outcome: Outcome) -> [StoredPlace: UInt8] {
    var values: [StoredPlace: UInt8] = [:]
    func note(_ bytes: [UInt8], in name: String, at offset: Int) {
      for (index, byte) in bytes.enumerated() { values[StoredPlace(name: name, number: offset + index)] = byte }
    }
    for event in outcome.stores {
      switch event {
      case .wrote(let key, let offset, let bytes, _): note(bytes, in: key.hex, at: offset)
      case .wroteCardMemory(let place, let offset, let bytes, _)
      where !scratch.contains(place.name) || place.index != nil:
        note(bytes, in: "#\(place.object)", at: offset)
      default: break
      }
    }
    return values
  }
}

extension Step {
  /// Whether it stores a key or a PIN, wherever that comes from.
  var makesKey: Bool { outcome.hasStored && (setsSecret || calls.hasGeneratedKey || !calls.newSecrets.isEmpty) }
}

extension Instruction {
  fileprivate static let eraseRecord: Instruction = 0x0C
  fileprivate static let eraseBinary: Instruction = 0x0E
}

extension Finding.Kind {
  package static let notDeleted: Self = Self(
    "not-deleted", advice: "Clear every part of what is deleted, in every slot, and refuse each use of an empty slot.")
}
