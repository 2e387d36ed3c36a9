import TesseraISO7816

/// Decodes one method, and proves that its stack neither runs empty nor overflows.
///
/// A file does not say what an abstract method or a method of its own interfaces returns, and a subroutine may leave
/// anything. After such an instruction the depth is not known, so what follows is checked as it runs.
struct MethodDecoder {
  private let method: CheckedMethod
  private let block: CodeBlock
  private let pool: [LinkedEntry]
  private var instructions: [(read: InstructionReader, step: Step)] = []
  /// The index of each instruction, by its offset.
  private var indices: [Int: Int] = [:]
  /// Those that cover an instruction of this method.
  private var handlers: [CodeBlock.Handler] = []

  /// Gives `linked` its code.
  static func decode(
    _ method: CheckedMethod, of file: CAPFile, pool: [LinkedEntry], into linked: Method, in arena: Arena
  ) throws(TesseraError) {
    let decoder = try MethodDecoder(method, of: file, pool: pool)
    decoder.define(linked, checking: try decoder.unprovedInstructions(), in: arena)
  }

  private init(_ method: CheckedMethod, of file: CAPFile, pool: [LinkedEntry]) throws(TesseraError) {
    self.method = method
    self.pool = pool
    block = file.blocks[method.address.block]
    for offset in method.instructions {
      let read = try InstructionReader(
        at: offset, before: block.bytes.count, in: block, pool: file.pool,
        variableCount: method.argumentCount + method.localCount)
      indices[offset] = instructions.count
      instructions.append((read, try Step(read, pool: pool)))
    }
    let code = method.address.offset..<instructions[instructions.count - 1].read.end
    handlers = block.handlers.filter { handler in
      handler.covered.overlaps(code) && method.instructions.contains(where: handler.covered.contains)
    }
  }

  /// The check of the file has shown that an instruction starts at every offset that control can reach.
  private func index(at offset: Int) -> Int { indices[offset] ?? 0 }

  private func successors(of index: Int) -> [Int] {
    let read = instructions[index].read
    return read.jumps.map(self.index) + (read.continuesToNext ? [index + 1] : [])
  }

  /// Follows the depth wherever it is known, and returns which instructions can be reached with one that is not.
  private func unprovedInstructions() throws(TesseraError) -> [Bool] {
    var depths = [Int?](repeating: nil, count: instructions.count)
    var waiting = [(index: 0, depth: 0)] + handlers.map { (index: index(at: $0.target), depth: 1) }
    var unknown: [Int] = []
    while let (index, depth) = waiting.popLast() {
      let (read, step) = instructions[index]
      if let earlier = depths[index] {
        guard earlier == depth else {
          throw read.error("the stack has \(earlier) cells by one path, and \(depth) by another")
        }
        continue
      }
      depths[index] = depth
      guard step.takes <= depth else { throw read.error("it takes \(step.takes) cells, and the stack has \(depth)") }
      let after = depth - step.takes + max(0, step.gives)
      guard max(depth, after) <= method.stackSize else {
        throw read.error("the stack grows to \(max(depth, after)) cells, and the method has \(method.stackSize)")
      }
      if step.gives == Method.unknownResult {
        unknown.append(index + 1)
      } else if step.instruction.operation == .callSubroutine {
        waiting.append((self.index(at: read.jumps[0]), after))
        unknown.append(index + 1)
      } else {
        waiting += successors(of: index).map { ($0, after) }
      }
    }

    var isUnproved = [Bool](repeating: false, count: instructions.count)
    while let index = unknown.popLast() {
      guard !isUnproved[index] else { continue }
      isUnproved[index] = true
      unknown += successors(of: index)
    }
    return isUnproved
  }

  private func define(_ linked: Method, checking isUnproved: [Bool], in arena: Arena) {
    // Where each instruction starts, with the check that comes before it. One more marks the end.
    var starts = [0]
    for isChecked in isUnproved { starts.append(starts[starts.count - 1] + (isChecked ? 2 : 1)) }

    var decoded: [Instruction] = []
    var body = Method.Body()
    for (index, (read, step)) in instructions.enumerated() {
      var instruction = step.instruction
      let jumps = read.jumps.map { starts[self.index(at: $0)] - starts[index + 1] }
      if instruction.operation == .switchOnShort || instruction.operation == .switchOnInt {
        instruction = instruction.aimed(at: arena.place(SwitchTable(keys: read.numbers, jumps: jumps)))
      } else if let jump = jumps.first {
        instruction.value = Int32(jump)
      }
      if instruction.operation == .callSubroutine {
        instruction.index = UInt16(body.returnPoints.count)
        body.returnPoints.append(starts[index + 1])
      }
      if isUnproved[index] {
        decoded.append(Instruction(.checkStack, index: step.takes, value: max(0, step.gives)))
      }
      decoded.append(instruction)
      body.offsets += repeatElement(UInt16(read.start), count: starts[index + 1] - starts[index])
    }
    body.handlers = handlers.map { handler in
      Method.Body.Handler(
        covered: handler.covered, caught: handler.catchType == 0 ? nil : pool[handler.catchType].javaClass.id,
        target: starts[index(at: handler.target)])
    }
    decoded.fusePairs()
    linked.define(decoded, body, in: arena)
  }
}
