import TesseraISO7816

/// A method whose reachable code is well formed. Its stack depths and types are not known until it is linked.
package struct CheckedMethod: Sendable {
  package let address: CodeAddress
  /// These three are in cells. The arguments include `this`, and the locals come after them.
  let stackSize: Int
  let argumentCount: Int
  let localCount: Int
  /// Where the first instruction is. Nil if it is abstract.
  let entry: Int?
  /// Where each instruction that can be reached starts, in order.
  fileprivate(set) var instructions: [Int] = []
  /// The cells of its result. Nil if it is abstract, or never returns.
  fileprivate(set) var resultCount: Int?
  /// Where in its block each of its instructions has an index of a pool entry.
  package fileprivate(set) var poolOperands: [Int] = []
}

/// Follows every path through each method, from its start and from its handlers.
///
/// The Method component does not say where a method ends, and a load file need not have the Descriptor that does. So a
/// method may reach up to the next one that something names.
struct CodeCheck {
  private enum Mark: UInt8 {
    case unreached
    case opcode
    case operand
  }

  let blocks: [CodeBlock]
  let pool: [PoolEntry]

  func check(methodsAt addresses: Set<CodeAddress>) throws(TesseraError) -> [CheckedMethod] {
    for block in blocks { try checkCatchTypes(in: block) }
    let sorted = addresses.sorted()
    var methods: [CheckedMethod] = []
    for (index, address) in sorted.enumerated() {
      let block = blocks[address.block]
      let next = sorted.dropFirst(index + 1).first.flatMap { $0.block == address.block ? $0.offset : nil }
      let limit = next ?? block.bytes.count
      var method = try header(at: address, before: limit)
      if let entry = method.entry { try follow(entry..<limit, in: block, of: &method) }
      methods.append(method)
    }
    return methods
  }

  private func checkCatchTypes(in block: CodeBlock) throws(TesseraError) {
    for (index, handler) in block.handlers.enumerated() where handler.catchType != 0 {
      guard handler.catchType < pool.count, pool[handler.catchType].kind == .class else {
        let cause = "the handler catches pool entry \(handler.catchType), which is not a class"
        throw block.error(at: CodeBlock.tableSize(handlers: index), cause)
      }
    }
  }

  /// A short header has four numbers of four bits. A long one has a byte for each.
  private func header(at address: CodeAddress, before limit: Int) throws(TesseraError) -> CheckedMethod {
    let block = blocks[address.block]
    let bytes = block.bytes[address.offset..<limit].prefix(4).map(Int.init)
    let isLong = bytes[0] & 0x80 != 0
    let isAbstract = bytes[0] & 0x40 != 0
    let size = isLong ? 4 : 2
    guard bytes.count >= size else { throw block.error(at: address.offset, "the method's header is cut short") }
    return CheckedMethod(
      address: address, stackSize: isLong ? bytes[1] : bytes[0] & 0x0F,
      argumentCount: isLong ? bytes[2] : bytes[1] >> 4,
      localCount: isLong ? bytes[3] : bytes[1] & 0x0F, entry: isAbstract ? nil : address.offset + size)
  }

  /// Reads each instruction that can be reached, once.
  private func follow(_ code: Range<Int>, in block: CodeBlock, of method: inout CheckedMethod) throws(TesseraError) {
    let variableCount = method.argumentCount + method.localCount
    var marks = [Mark](repeating: .unreached, count: code.count)
    var idleHandlers = block.handlers.filter { $0.covered.overlaps(code) }
    // Each place still to go to, and the place to blame if it is wrong.
    var waiting = [(target: code.lowerBound, source: code.lowerBound)]

    while let (target, source) = waiting.popLast() {
      guard code.contains(target) else {
        throw block.error(at: source, "control goes to offset \(block.start + target), outside the method")
      }
      if marks[target - code.lowerBound] == .opcode { continue }
      let instruction = try InstructionReader(
        at: target, before: code.upperBound, in: block, pool: pool, variableCount: variableCount)
      let own = target - code.lowerBound..<instruction.end - code.lowerBound
      guard marks[own].allSatisfy({ $0 == .unreached }) else {
        throw block.error(
          at: source, "control goes into the middle of an instruction, near offset \(block.start + target)")
      }
      for index in own { marks[index] = index == own.lowerBound ? .opcode : .operand }
      if let operand = instruction.poolOperand { method.poolOperands.append(operand) }
      if let cells = instruction.returnedCells {
        if let other = method.resultCount, other != cells {
          throw instruction.error("it returns \(cells) cells, and the method returns \(other) elsewhere")
        }
        method.resultCount = cells
      }

      waiting += idleHandlers.filter { $0.covered.contains(target) }.map { ($0.target, target) }
      idleHandlers.removeAll { $0.covered.contains(target) }
      waiting += instruction.jumps.map { ($0, target) }
      // This is taken first, so that a jump into the middle of an instruction is blamed on the jump.
      if instruction.continuesToNext { waiting.append((instruction.end, target)) }
    }
    method.poolOperands.sort()
    method.instructions = code.filter { marks[$0 - code.lowerBound] == .opcode }
  }
}
