import TesseraISO7816

/// Reads one instruction of a method, and checks its operands.
struct InstructionReader {
  // The types that `newarray`, `checkcast` and `instanceof` name.
  static let primitiveArrayTypes: ClosedRange<Int> = 10...13
  static let classType: Int = 0
  static let classArrayType: Int = 14

  private let block: CodeBlock
  private let pool: [PoolEntry]
  private let variableCount: Int
  let start: Int
  private let limit: Int

  /// Once it is read, where the next instruction would start.
  private(set) var end: Int
  private(set) var opcode: UInt8 = 0
  /// Its operands in order, but for jumps. A variable that the opcode implies is there too, and a switch has its keys.
  private(set) var numbers: [Int] = []
  /// Where it can jump to. A switch has its default first.
  private(set) var jumps: [Int] = []
  private(set) var continuesToNext: Bool = true
  /// Where its index of a pool entry is, if it has one.
  private(set) var poolOperand: Int?

  /// - Parameter limit: Where the method's code must end.
  init(at start: Int, before limit: Int, in block: CodeBlock, pool: [PoolEntry], variableCount: Int)
    throws(TesseraError)
  {
    self.block = block
    self.pool = pool
    self.variableCount = variableCount
    self.start = start
    self.limit = limit
    end = start
    opcode = UInt8(try unsigned(1))
    guard let operands = Operands(of: opcode) else { throw error("no instruction has the opcode \([opcode].hex)") }
    try read(operands)
  }

  /// How many cells it gives to the caller, if it is one of the returns.
  var returnedCells: Int? {
    switch opcode {
    case 0x77, 0x78: 1
    case 0x79: 2
    case 0x7A: 0
    default: nil
    }
  }

  private mutating func read(_ operands: Operands) throws(TesseraError) {
    switch operands {
    case .none: break
    case .constant(let width): numbers.append(try signed(width))
    case .variable(let fixed, let cells, let constantWidth):
      if let fixed { numbers.append(fixed) } else { try readByte() }
      try checkVariable(numbers[0], cells: cells)
      if constantWidth > 0 { numbers.append(try signed(constantWidth)) }
    case .pool(let kinds, let width, let usesThis):
      if usesThis { try checkVariable(0, cells: 1) }
      try readPoolIndex(width: width, kinds)
    case .branch(let width, let isConditional):
      try readJump(width: width)
      continuesToNext = isConditional
    case .tableSwitch(let keyWidth): try readTableSwitch(keyWidth: keyWidth)
    case .lookupSwitch(let keyWidth): try readLookupSwitch(keyWidth: keyWidth)
    case .exit: continuesToNext = false
    case .subroutineReturn:
      try checkVariable(readByte(), cells: 1)
      continuesToNext = false
    case .duplication:
      let (count, depth) = try unsigned(1).quotientAndRemainder(dividingBy: 16)
      numbers = [count, depth]
      guard (1...4).contains(count), depth == 0 || (count...count + 4).contains(depth) else {
        throw error("dup_x cannot copy \(count) cells to a depth of \(depth)")
      }
    case .exchange:
      let (upper, lower) = try unsigned(1).quotientAndRemainder(dividingBy: 16)
      numbers = [upper, lower]
      guard (1...2).contains(upper), (1...2).contains(lower) else {
        throw error("swap_x cannot exchange \(upper) cells with \(lower)")
      }
    case .interfaceCall:
      guard try readByte() > 0 else { throw error("invokeinterface has no cell for its object") }
      try readPoolIndex(width: 2, [.class])
      try readByte()
    case .newArray:
      let type = try readByte()
      guard Self.primitiveArrayTypes.contains(type) else { throw error("there is no array of type \(type)") }
    case .typeTest:
      switch try readByte() {
      case Self.classType, Self.classArrayType: try readPoolIndex(width: 2, [.class])
      case Self.primitiveArrayTypes: _ = try unsigned(2)
      case let type: throw error("there is no type \(type) to test for")
      }
    }
  }

  private mutating func readTableSwitch(keyWidth: Int) throws(TesseraError) {
    try readJump(width: 2)
    let low = try signed(keyWidth)
    let high = try signed(keyWidth)
    guard low <= high else { throw error("the switch runs from \(low) down to \(high)") }
    for key in low...high {
      numbers.append(key)
      try readJump(width: 2)
    }
    continuesToNext = false
  }

  private mutating func readLookupSwitch(keyWidth: Int) throws(TesseraError) {
    try readJump(width: 2)
    var previous = Int.min
    for _ in 0..<(try unsigned(2)) {
      let key = try signed(keyWidth)
      guard key > previous else { throw error("the switch's keys are not in order") }
      previous = key
      numbers.append(key)
      try readJump(width: 2)
    }
    continuesToNext = false
  }

  @discardableResult private mutating func readByte() throws(TesseraError) -> Int {
    let number = try unsigned(1)
    numbers.append(number)
    return number
  }

  /// A jump counts from its instruction's opcode.
  private mutating func readJump(width: Int) throws(TesseraError) { jumps.append(start + (try signed(width))) }

  private mutating func readPoolIndex(width: Int, _ kinds: [PoolEntry.Kind]) throws(TesseraError) {
    poolOperand = end
    let index = try unsigned(width)
    numbers.append(index)
    guard index < pool.count else { throw error("it names pool entry \(index), and there are \(pool.count)") }
    guard kinds.contains(pool[index].kind) else {
      throw error(
        "pool entry \(index) is \(pool[index].kind.name), and not \(kinds.map(\.name).joined(separator: " or "))")
    }
  }

  private func checkVariable(_ index: Int, cells: Int) throws(TesseraError) {
    guard index + cells <= variableCount else {
      throw error("it uses variable \(index + cells - 1), and the method has \(variableCount)")
    }
  }

  private mutating func unsigned(_ width: Int) throws(TesseraError) -> Int {
    guard width <= limit - end else { throw error("the code runs past the end of its method") }
    end += width
    return Int(bigEndianBytes: block.bytes[end - width..<end]) ?? 0
  }

  private mutating func signed(_ width: Int) throws(TesseraError) -> Int {
    let unused = Int.bitWidth - 8 * width
    return try (unsigned(width) << unused) >> unused
  }

  func error(_ cause: String) -> TesseraError { block.error(at: start, cause) }
}
