import TesseraCAP

/// Writes one method's Java Card bytecode, instruction by instruction, in the widths that were inferred.
///
/// This file has numbers, variables and jumps. The one beside it has what names a class or a member.
struct Translator {
  let flow: Flow
  let widths: Widths
  let path: ClassPath
  let pool: ConstantPool
  var code: CodeBuffer = CodeBuffer()
  /// Where each of the class file's variables starts, in cells. One more marks their end.
  let cellOfSlot: [Int]
  /// The most cells that the stack holds.
  private(set) var stackSize: Int = 0
  /// With those after the variables that hold operands for a moment.
  private(set) var variableCells: Int

  init(_ flow: Flow, _ widths: Widths, path: ClassPath, pool: ConstantPool) throws(Problem) {
    self.flow = flow
    self.widths = widths
    self.path = path
    self.pool = pool
    let count = flow.body.code.variableCount
    cellOfSlot = (0..<count).reduce(into: [0]) { $0.append($0[$1] + (widths.intSlots.contains($1) ? 2 : 1)) }
    variableCells = cellOfSlot[count]

    let body = flow.body
    let reachable = Set(flow.reachable)
    let entries = Set(
      body.operations.flatMap(\.jumps)
        + body.handlers.flatMap { [$0.covered.lowerBound, $0.covered.upperBound, $0.target] })
    var next = 0
    for index in body.operations.indices {
      code.startInstruction()
      guard index >= next, reachable.contains(index) else { continue }
      if let count = addToVariable(from: index, entries: entries) {
        next = index + count
      } else {
        try Problem.at(body.place(of: index)) { try translate(index) }
      }
    }
  }

  private mutating func translate(_ index: Int) throws(Problem) {
    let operation = flow.body.operations[index]
    let stack = flow.stack(before: index).map { widths.cells(from: $0.source) }
    let depth = stack.reduce(0, +)
    let under = stack.dropLast(operation.operands.count).reduce(0, +)
    stackSize = max(stackSize, depth)
    narrowOperands(of: index)

    let isInt = widths.intOperations.contains(index)
    var cells = operation.result.cells
    switch operation {
    case .nop: break
    case .null: code.add(.aconst_null)
    case .constant(let value):
      cells = widths.cells(from: index)
      push(value, isInt: cells == 2)
    case .load(let slot, let isNumber):
      cells = isNumber && widths.intSlots.contains(slot) ? 2 : min(1, widths.cells(from: index))
      if cells > 0 { variable(.aload, at: cellOfSlot[slot], numberCells: isNumber ? cells : 0) }
    case .store(let slot, let isNumber):
      variable(.astore, at: cellOfSlot[slot], numberCells: isNumber ? (widths.intSlots.contains(slot) ? 2 : 1) : 0)
    case .increment(let slot, let amount): increment(slot, by: amount)
    case .loadElement(let type): code.add(.aaload.typed(for: type))
    case .storeElement(let type): code.add(.aastore.typed(for: type))
    case .pop, .duplicate, .swap: shuffle(operation, stack)
    case .arithmetic(let kind):
      cells = isInt ? 2 : 1
      code.add((isInt ? Opcode.iadd : .sadd).advanced(by: 2 * Int(kind.rawValue)))
    case .narrow(let type):
      let fits = flow.operands(of: index)[0].range.map(Interval.byte.contains) == true
      if type == .byte, !fits { code.add(.s2b) }
    case .branch(let comparison, let count, let isNumber, let target):
      if isInt {
        if count == 1 { push(0, isInt: true) }
        stackSize = max(stackSize, under + 4)
        code.add(.icmp)
      }
      let first: Opcode = isNumber ? (count == 1 || isInt ? .ifeq : .if_scmpeq) : (count == 1 ? .ifnull : .if_acmpeq)
      code.branch(first.advanced(by: comparison.rawValue), to: target)
    case .jump(let target): code.branch(.goto, to: target)
    case .choose(let cases, let otherwise):
      code.choose(cases.filter { isInt || Interval($0.key).isShort }, otherwise: otherwise, isInt: isInt)
    case .return(let type):
      code.add(type == .void ? .return : .areturn.advanced(by: type.isNumber ? type.cells : 0))
    case .throw: code.add(.athrow)
    case .arrayLength: code.add(.arraylength)
    case .requireObject:
      // To throw null is to throw a NullPointerException. The branch skips itself and the two bytes that do so.
      code.add(.dup)
      code.add(.ifnonnull, 4)
      code.add(.aconst_null)
      code.add(.athrow)
      stackSize = max(stackSize, depth + 1)
    case .getField, .putField, .invoke, .new, .newArray, .checkCast, .instanceOf:
      try translateReference(operation, omitsThis: stack.suffix(operation.operands.count).first == 0)
    }

    guard operation.result != .void else { return }
    let wanted = widths.cells(from: index)
    if wanted != cells { code.add(wanted == 2 ? .s2i : .i2s) }
    stackSize = max(stackSize, under + max(cells, wanted))
  }

  /// A value that one instruction needs as an int may go to another as a short. Those above it wait in variables.
  private mutating func narrowOperands(of index: Int) {
    let operands = zip(flow.operands(of: index), widths.takesInts(index)).map { value, isInt in
      let cells = widths.cells(from: value.source)
      return (isTooWide: cells == 2 && !isInt, cells: isInt ? 2 : 1, isNumber: value.range != nil)
    }
    guard let deepest = operands.firstIndex(where: \.isTooWide) else { return }
    var cell = cellOfSlot[cellOfSlot.count - 1]
    for operand in operands[(deepest + 1)...].reversed() {
      if operand.isTooWide { code.add(.i2s) }
      variable(.astore, at: cell, numberCells: operand.isNumber ? operand.cells : 0)
      cell += operand.cells
    }
    variableCells = max(variableCells, cell)
    code.add(.i2s)
    for operand in operands[(deepest + 1)...] {
      cell -= operand.cells
      variable(.aload, at: cell, numberCells: operand.isNumber ? operand.cells : 0)
    }
  }

  /// The class file counts values, and Java Card counts cells.
  private mutating func shuffle(_ operation: Operation, _ stack: [Int]) {
    func cells(_ count: Int) -> Int { stack.suffix(count).reduce(0, +) }
    switch operation {
    case .pop(let count): for size in stack.suffix(count).reversed() { code.add(size == 2 ? .pop2 : .pop) }
    case .duplicate(let count, let under):
      let (copied, depth) = (cells(count), cells(count + under))
      if copied == depth, copied <= 2 {
        if copied > 0 { code.add(copied == 2 ? .dup2 : .dup) }
      } else if copied > 0 {
        code.add(.dup_x, copied << 4 | (copied == depth ? 0 : depth))
      }
    default: code.add(.swap_x, cells(1) << 4 | (cells(2) - cells(1)))
    }
  }

  private mutating func push(_ value: Int, isInt: Bool) {
    let number = isInt ? value : Int(Int16(truncatingIfNeeded: value))
    if let opcode = (isInt ? Opcode.iipush : .sspush).implying(number) { return code.add(opcode) }
    let form = [Interval.byte, .short].firstIndex { $0.contains(Interval(number)) } ?? 2
    code.add(isInt ? [.bipush, .sipush, .iipush][form] : [.bspush, .sspush][form])
    code.add(number: number, width: 1 << form)
  }

  /// - Parameters:
  ///   - first: `aload` or `astore`, which the forms for a short and an int follow.
  ///   - numberCells: 0 for a reference.
  private mutating func variable(_ first: Opcode, at cell: Int, numberCells: Int) {
    let general = first.advanced(by: numberCells)
    if let opcode = general.implying(cell) { code.add(opcode) } else { code.add(general, cell) }
  }

  private mutating func increment(_ slot: Int, by amount: Int) {
    let isWide = Int8(exactly: amount) == nil
    code.add(widths.intSlots.contains(slot) ? (isWide ? .iinc_w : .iinc) : (isWide ? .sinc_w : .sinc), cellOfSlot[slot])
    code.add(number: amount, width: isWide ? 2 : 1)
  }

  /// javac writes `s++` on a short as five instructions, for which Java Card has one. Returns how many it has replaced.
  private mutating func addToVariable(from index: Int, entries: Set<Int>) -> Int? {
    let run = Array(flow.body.operations[index...].prefix(5))
    guard run.count == 5, case .load(let slot, true) = run[0], case .constant(let amount) = run[1],
      case .arithmetic(let kind) = run[2], kind == .add || kind == .subtract, case .narrow(.short) = run[3],
      case .store(slot, true) = run[4], !widths.intSlots.contains(slot), entries.isDisjoint(with: index + 1..<index + 5)
    else { return nil }
    increment(slot, by: Int(Int16(truncatingIfNeeded: kind == .add ? amount : -amount)))
    return run.count
  }
}
