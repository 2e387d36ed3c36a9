import TesseraCAP

/// Decides which of javac's ints must really be ints, so that the method computes just what it would in Java.
///
/// Sixteen bits are enough in two cases. A value may be known to fit them. Or only its low sixteen bits may matter, as
/// when it is added, multiplied or masked and then cast to a short. All of a value matters where it is compared, divided,
/// shifted to the right, or given to something that is declared as an int. From there the need spreads backwards.
struct Widths {
  private let flow: Flow
  /// The groups of values that are ints on the stack.
  private var intGroups: Set<Int> = []
  private(set) var intSlots: Set<Int> = []
  /// The instructions that compute or compare in 32 bits.
  private(set) var intOperations: Set<Int> = []
  /// The groups that are only ever `this` as the object of a field. Java Card has instructions that leave that out.
  private var implicitGroups: Set<Int> = []

  /// - Parameter isNear: Whether a field's place in the constant pool fits a byte.
  init(_ flow: Flow, allowsInt: Bool, isNear: (Operation) throws -> Bool) throws(Problem) {
    self.flow = flow
    let body = flow.body
    intSlots = Set(body.parameters.indices.filter { body.parameters[$0] == .int })
    let reachable = flow.reachable
    for index in reachable {
      try Problem.at(body.place(of: index)) { try checkNeeds(of: index, allowsInt: allowsInt) }
    }
    var count = -1
    while count != intGroups.count + intSlots.count {
      count = intGroups.count + intSlots.count
      for index in reachable.reversed() { spread(from: index) }
    }
    guard body.parameters.indices.allSatisfy({ body.parameters[$0] == .int || !intSlots.contains($0) }) else {
      throw .malformed("an int is stored in a parameter of another type")
    }
    implicitGroups = try Problem.at(body.place(of: 0)) { try findImplicitGroups(reachable, isNear: isNear) }
  }

  var usesInt: Bool { !intGroups.isEmpty || !intSlots.isEmpty }

  /// What the result of that instruction takes on the stack.
  func cells(from source: Int) -> Int {
    let group = flow.group(of: source)
    return implicitGroups.contains(group) ? 0 : (intGroups.contains(group) ? 2 : 1)
  }

  /// Whether an instruction takes each of its operands as an int.
  func takesInts(_ index: Int) -> [Bool] {
    let operation = flow.body.operations[index]
    return switch operation {
    case .arithmetic, .branch, .choose: operation.operands.map { _ in intOperations.contains(index) }
    case .store(let slot, let isNumber): [isNumber && intSlots.contains(slot)]
    case .narrow: [false]
    default: operation.operands.map { $0 == .int }
    }
  }

  /// Finds the instructions that need all of a value which may not fit a short.
  private mutating func checkNeeds(of index: Int, allowsInt: Bool) throws(Problem) {
    let isWide = flow.operands(of: index).map { $0.range?.isShort == false }
    let use: String
    switch flow.body.operations[index] {
    case .loadElement where isWide[1], .storeElement where isWide[1], .newArray where isWide[0]:
      throw Problem("an array's index or length is a short, and this one may not fit 16 bits; cast it to short")
    case .branch where !allowsInt && flow.operands(of: index).contains { $0.range?.isUnsignedShortConstant == true }:
      throw Problem("a constant above 0x7FFF is an int, which no short equals; cast it, as in (short) 0x9000")
    case .branch where isWide.contains(true): use = "compared"
    case .choose where isWide[0]: use = "switched on"
    case .arithmetic(.divide) where isWide.contains(true), .arithmetic(.remainder) where isWide.contains(true):
      use = "used in a division"
    case .arithmetic(.shiftRight) where isWide[0], .arithmetic(.shiftRightUnsigned) where isWide[0]:
      use = "shifted to the right"
    default: return
    }
    guard allowsInt else {
      throw Problem(
        "an int that may not fit 16 bits is \(use), so shorts would give another result; cast it to short, or convert with --int"
      )
    }
    intOperations.insert(index)
  }

  private mutating func spread(from index: Int) {
    if intGroups.contains(flow.group(of: index)), flow.results[index]?.isShort == false {
      if case .arithmetic = flow.body.operations[index] { intOperations.insert(index) }
      if case .load(let slot, _) = flow.body.operations[index] { intSlots.insert(slot) }
    }
    for (value, isInt) in zip(flow.operands(of: index), takesInts(index)) where isInt {
      intGroups.insert(flow.group(of: value.source))
    }
  }

  private func findImplicitGroups(_ reachable: [Int], isNear: (Operation) throws -> Bool) rethrows -> Set<Int> {
    let body = flow.body
    guard !body.member.access.contains(.static) else { return [] }
    var candidates: Set<Int> = []
    var others: Set<Int> = [flow.group(of: body.operations.count)]
    // In a constructor, `this` is no object until another constructor has had it.
    var isConstructed = body.member.name != "<init>"
    for index in reachable {
      let operation = body.operations[index]
      var uses = flow.operands(of: index)[...]
      switch operation {
      case .store(0, _): return []
      case .load(0, false): candidates.insert(flow.group(of: index))
      case .getField(_, _, false), .putField(_, _, false):
        if isConstructed, try isNear(operation) { uses.removeFirst() }
        others.insert(flow.group(of: index))
      case .pop, .swap: uses = flow.stack(before: index).suffix(2)
      case .invoke(.special, let method, _) where method.name == "<init>":
        if case .load(0, _)? = uses.first.flatMap({ body.operations.dropFirst($0.source).first }) {
          isConstructed = true
        }
      default: others.insert(flow.group(of: index))
      }
      if case .invoke = operation { others.insert(flow.group(of: index)) }
      others.formUnion(uses.map { flow.group(of: $0.source) })
    }
    return candidates.subtracting(others)
  }
}
