import TesseraCAP
import TesseraISO7816

/// Decodes one method, and proves that its stack neither runs empty nor overflows.
///
/// A file does not say what an abstract method or a method of its own interfaces returns, and a subroutine may leave
/// anything. After such an instruction the depth is not known, so what follows is checked as it runs.
struct MethodDecoder {
  private let method: CheckedMethod
  private let block: CodeBlock
  private let pool: [LinkedEntry]
  private var steps: [Step] = []
  /// The index of each step, by its offset from the method's header.
  private var indices: [Int] = []

  init(_ method: CheckedMethod, of file: CAPFile, pool: [LinkedEntry], _ api: API) throws(TesseraError) {
    self.method = method
    self.pool = pool
    block = file.blocks[method.address.block]
    for bytecode in file.code(of: method) {
      indices += repeatElement(steps.count, count: bytecode.end - method.address.offset - indices.count)
      do { steps.append(try Step(bytecode, pool: pool, api)) } catch {
        throw block.error(at: bytecode.offset, error.reason)
      }
    }
  }

  /// The check of the file has shown that an instruction starts at every offset that control can reach.
  private func index(at offset: Int) -> Int { indices[offset - method.address.offset] }

  private func successors(of index: Int) -> [Int] {
    let bytecode = steps[index].bytecode
    return bytecode.jumps.map(self.index) + (bytecode.opcode.definition.continues ? [index + 1] : [])
  }

  /// Follows the depth wherever it is known, and returns which instructions can be reached with one that is not.
  private func unprovedInstructions() throws(TesseraError) -> [Bool] {
    var depths = [Int?](repeating: nil, count: steps.count)
    var waiting = [(index: 0, depth: 0)] + method.handlers.map { (index: index(at: $0.target), depth: 1) }
    var unknown: [Int] = []
    while let (index, depth) = waiting.popLast() {
      let step = steps[index]
      func error(_ cause: String) -> TesseraError { block.error(at: step.bytecode.offset, cause) }
      if let earlier = depths[index] {
        guard earlier == depth else {
          throw error("the stack has \(earlier) cells by one path, and \(depth) by another")
        }
        continue
      }
      depths[index] = depth
      guard step.takes <= depth else { throw error("it takes \(step.takes) cells, and the stack has \(depth)") }
      let after = depth - step.takes + max(0, step.gives)
      guard max(depth, after) <= method.stackSize else {
        throw error("the stack grows to \(max(depth, after)) cells, and the method has \(method.stackSize)")
      }
      if step.gives == Method.unknownResult {
        unknown.append(index + 1)
      } else if step.instruction.operation == .jsr {
        waiting.append((self.index(at: step.bytecode.jumps[0]), after))
        unknown.append(index + 1)
      } else {
        waiting += successors(of: index).map { ($0, after) }
      }
    }

    var isUnproved = [Bool](repeating: false, count: steps.count)
    while let index = unknown.popLast() {
      guard !isUnproved[index] else { continue }
      isUnproved[index] = true
      unknown += successors(of: index)
    }
    return isUnproved
  }

  /// Gives `linked` its code.
  func define(_ linked: Method, in arena: Arena) throws(TesseraError) {
    let isUnproved = try unprovedInstructions()
    // Where each instruction starts, with the check that comes before it. One more marks the end.
    var starts = [0]
    for isChecked in isUnproved { starts.append(starts[starts.count - 1] + (isChecked ? 2 : 1)) }

    var decoded: [Instruction] = []
    var body = Method.Body()
    for (index, step) in steps.enumerated() {
      var instruction = step.instruction
      let jumps = step.bytecode.jumps.map { starts[self.index(at: $0)] - starts[index + 1] }
      if instruction.operation == .slookupswitch || instruction.operation == .ilookupswitch {
        instruction = instruction.aimed(at: arena.place(SwitchTable(keys: step.bytecode.keys, jumps: jumps)))
      } else if let jump = jumps.first {
        instruction.value = Int32(jump)
      }
      if instruction.operation == .jsr {
        instruction.index = UInt16(body.returnPoints.count)
        body.returnPoints.append(starts[index + 1])
      }
      if isUnproved[index] {
        decoded.append(Instruction(.checkStack, index: step.takes, value: max(0, step.gives)))
      }
      decoded.append(instruction)
      body.offsets += repeatElement(UInt16(step.bytecode.offset), count: starts[index + 1] - starts[index])
    }
    body.handlers = method.handlers.map { handler in
      Method.Body.Handler(
        covered: handler.covered, caught: handler.catchType == 0 ? nil : pool[handler.catchType].javaClass?.id,
        target: starts[index(at: handler.target)])
    }
    decoded.fusePairs()
    linked.define(decoded, body, in: arena)
  }
}
