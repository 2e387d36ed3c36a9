import TesseraISO7816
import TesseraReaders

/// Runs the author's script with one step changed at a time, since a fault often shows only in what reads the data later.
extension Sweep {
  /// How many steps of a script are changed, and how many follow each.
  private static let disturbedLimit: Int = 40
  private static let pieceCount: Int = 12
  /// A step that takes this value of P1 or P2 too has no last slot within reach.
  private static let slotLimit: UInt8 = 33

  mutating func disturb(_ script: [Action]) throws(TesseraError) {
    var movedSteps: Set<Int> = []
    for (index, model) in Self.stepsWithData(in: script) {
      let accepted = try resize(model, at: index, in: script)
      try send(Self.neighbours(of: model), after: Array(script[..<index]))
      try replace(model, at: index, in: script, withExtremesOf: accepted)
      // In any slot but the last, data that is too long only spills into the next.
      guard !movedSteps.contains(index), let moved = try inLastSlot(script, from: index) else { continue }
      for (step, command) in Self.stepsWithData(in: moved) where command != script[step].command {
        if movedSteps.insert(step).inserted { try resize(command, at: step, in: moved) }
      }
    }
  }

  private static func stepsWithData(in script: [Action]) -> [(index: Int, command: [UInt8])] {
    script.enumerated().prefix(disturbedLimit).compactMap { index, action in
      guard let command = action.command, !command.dataField.isEmpty, command[1] != Instruction.select.rawValue else {
        return nil
      }
      return (index, command)
    }
  }

  /// Sends a step at each length. Returns those that are accepted, the shortest first.
  @discardableResult
  private mutating func resize(_ model: [UInt8], at index: Int, in script: [Action]) throws(TesseraError) -> [[UInt8]] {
    let data = model.dataField
    let resized = Self.lengths.map { model.with(data: Array(repeatElement(data, count: $0).joined().prefix($0))) }
    return try send(resized, after: Array(script[..<index]), batchSize: 1).filter(\.status.isAcceptance).map(\.command)
  }

  /// If a step takes only a few values of P1 or P2, they may number slots. This is then the script with the highest of
  /// them, in that step and in the later ones that name the same slot.
  private mutating func inLastSlot(_ script: [Action], from index: Int) throws(TesseraError) -> [Action]? {
    guard let model = script[index].command else { return nil }
    for place in 2...3 where model[place] < Self.slotLimit {
      let higher = (model[place] + 1...Self.slotLimit).map { model.overwritten(at: place, with: [$0]) }
      let results = try send(higher, after: Array(script[..<index]), batchSize: 1)
      guard let last = results.last(where: \.status.isAcceptance)?.command[place], last < Self.slotLimit else {
        continue
      }
      return script[..<index]
        + script[index...].map { action in
          guard let command = action.command, command.count >= 4, command[0] == model[0], command[place] == model[place]
          else { return action }
          return .send(command.overwritten(at: place, with: [last]))
        }
    }
    return nil
  }

  /// Goes on with the script after the shortest form of a step, the longest, and runs of the longest.
  private mutating func replace(
    _ model: [UInt8], at index: Int, in script: [Action], withExtremesOf accepted: [[UInt8]]
  ) throws(TesseraError) {
    guard let shortest = accepted.first, let longest = accepted.last else { return }
    let plain = [0x00, 0x41, 0xFF].map { fill in longest.with(data: longest.dataField.map { _ in fill }) }
    var changes = ([shortest, longest] + plain).map { [$0] }
    // Pieces that follow each other fill whatever they go to: numbered in P1 or P2, at offsets, or just repeated.
    for step in [0x100, 1, longest.dataField.count, 0] {
      let start = Int(longest[2]) << 8 | Int(longest[3])
      changes.append(
        (0..<Self.pieceCount).map {
          longest.overwritten(at: 2, with: UInt16(truncatingIfNeeded: start + $0 * step).bigEndianBytes)
        })
    }
    let rest = Array(script[(index + 1)...].prefix(Self.disturbedLimit))
    for change in changes where !isStopped {
      // The script's own further pieces would undo these.
      let later = change.count == 1 ? rest : rest.filter { $0.command?.starts(with: model.prefix(2)) != true }
      let (context, actions) = (Array(script[..<index]), change.map(Action.send) + later)
      try walk(actions, after: context, isAuthors: false)
    }
  }
}
