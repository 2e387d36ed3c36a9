import TesseraISO7816
import TesseraReaders
import TesseraRuntime

/// The commands that the sweep makes from those that brought something new.
extension Sweep {
  /// How many bytes at the start of the data get every value.
  private static let sweptLength: Int = 6
  /// How many get every constant of the code.
  private static let constantReach: Int = 12

  /// Where code can say what has run, each command that ran more of it is varied in turn, the newest first.
  mutating func followLeads(budget: Int) throws(TesseraError) {
    let end = commands + budget
    var exhausted: [[UInt8]: Int] = [:]
    var waiting: [[Action]] = []
    while !isStopped, commands < end {
      // Constants are few and likely, so every lead gets those before any gets every byte.
      let isNew = !leads.isEmpty
      guard let lead = isNew ? leads.popLast() : waiting.popLast() else { return }
      guard let model = lead.last?.command, model.count >= 4 else { continue }
      if isNew { waiting.append(lead) }
      let shape = model.prefix(4) + [UInt8(clamping: model.dataField.count), isNew ? 1 : 0]
      exhausted[Array(shape), default: 0] += 1
      guard exhausted[Array(shape), default: 0] <= 4 else { continue }
      try send(isNew ? withConstants(model) : Self.withEveryByte(model), after: Array(lead.dropLast()))
    }
  }

  /// The command, and the same with a 1 at either end of its data, since a small amount can be spent more often.
  static func withSmallAmounts(_ model: [UInt8]) -> [[UInt8]] {
    let data = model.dataField
    guard (1...8).contains(data.count) else { return [model] }
    let one = Array([UInt8]([0, 1]).suffix(data.count))
    let changed = [0, data.count - one.count].map { model.with(one, inDataAt: $0) }
    return [model] + (changed[0] == changed[1] ? [changed[0]] : changed)
  }

  /// Small values of P1 and P2, each with the data as it is and at its extremes.
  static func neighbours(of model: [UInt8]) -> [[UInt8]] {
    guard model.count >= 4 else { return [] }
    let data = model.dataField
    let ends: [(UInt8, UInt8)] = data.isEmpty ? [] : [(0x00, 0x00), (0x7F, 0xFF), (0x80, 0x00), (0xFF, 0xFF)]
    let extremes = ends.map { first, rest in [first] + data.dropFirst().map { _ in rest } }
    let values: [UInt8] = Array(0...16) + [0x7F, 0x80, 0xFF]
    let commands = (2...3).flatMap { place in values.map { model.overwritten(at: place, with: [$0]) } }
    return commands.flatMap { [$0] + extremes.map($0.with) }
  }

  private func withConstants(_ model: [UInt8]) -> [[UInt8]] {
    let data = model.dataField
    var commands: [[UInt8]] = []
    for constant in bench.trail.constants {
      if constant.count == 2 { commands.append(model.overwritten(at: 2, with: constant)) }
      for bytes in bench.isJava ? [constant] : [constant, constant.reversed()] {
        let starts = Set(
          Array(0...max(0, min(data.count - bytes.count, Self.constantReach))) + [max(0, data.count - bytes.count)])
        commands += starts.sorted().map { model.with(bytes, inDataAt: $0) }
      }
    }
    return commands + (0...24).map { model.with(data: Array((data + repeatElement(1, count: $0)).prefix($0))) }
  }

  private static func withEveryByte(_ model: [UInt8]) -> [[UInt8]] {
    let dataStart = CommandHeader(parsing: model.span)?.dataRange.lowerBound ?? 0
    let places = [2, 3] + (0..<min(model.dataField.count, sweptLength)).map { dataStart + $0 }
    return places.flatMap { place in (0...255).map { model.overwritten(at: place, with: [$0]) } }
  }

  mutating func mutation() -> [UInt8] {
    guard Int.random(in: 0..<8, using: &random) > 0,
      let model = (Bool.random(using: &random) ? contexts : episodes).randomElement(using: &random)?.last?.command,
      CommandHeader(parsing: model.span) != nil
    else {
      let cla = Self.classes.prefix(3).randomElement(using: &random) ?? 0
      return Self.command([cla] + random.bytes(3), random.bytes(Self.lengths.randomElement(using: &random) ?? 0))
    }
    var (head, data) = (Array(model.prefix(4)), Array(model.dataField.prefix(200)))
    for _ in 0..<Int.random(in: 0...2, using: &random) {
      let position = Int.random(in: 0...data.count, using: &random)
      switch Int.random(in: 0..<6, using: &random) {
      case 0: head[Int.random(in: 2...3, using: &random)] = random.likelyByte()
      case 1: data.removeSubrange(position...)
      case 2: data.insert(contentsOf: random.bytes(.random(in: 1...16, using: &random)), at: position)
      case 3:
        let constant = bench.trail.constants.randomElement(using: &random) ?? [0x7F, 0xFF]
        data.replaceSubrange(position..<min(data.count, position + constant.count), with: constant)
      default: if position < data.count { data[position] = random.likelyByte() }
      }
    }
    return Self.command(head, data)
  }
}
