import TesseraCAP
import TesseraRuntime

/// The interpreter's loop. What is rare or long is in other files, so that its variables can stay in registers.
extension Machine {
  /// How many instructions run between two looks at the budget.
  private static var slice: Int { 1000 }

  /// Runs the top frame until it returns, and gives the stack with its result. Either way that frame is gone afterwards.
  mutating func run() throws(Interruption) -> OperandStack {
    let base = depth
    var stack = frame.emptyStack
    while true {
      do { return try interpret(base: base, stack) } catch { stack = try unwind(error, toDepth: base) }
    }
  }

  @inline(never) private mutating func interpret(base: Int, _ start: OperandStack) throws(Interruption) -> OperandStack
  {
    var stack = start
    var next = frame.next
    var variables = frame.variables
    var fuel = 0
    defer { heap.effort -= fuel }

    do throws(Interruption) {
      while true {
        let instruction = next
        next += 1
        if _slowPath(fuel <= 0) { fuel += try refuel(for: instruction, stack) }
        fuel &-= 1
        var index: Int { Int(instruction.pointee.index) }
        var count: Int { Int(instruction.pointee.count) }
        var value: Int32 { instruction.pointee.value }
        var target: UnsafePointer<Instruction> { instruction + 1 + Int(value) }

        switch instruction.pointee.operation {
        case .nop: break
        case .sspush: stack.push(Int16(truncatingIfNeeded: value))
        case .iipush: stack.push(value)
        case .sload: stack.push(variables[index])
        case .iload: stack.push(Int32(high: variables[index], low: variables[index + 1]))
        case .sstore: variables[index] = stack.pop()
        case .istore:
          variables[index + 1] = stack.pop()
          variables[index] = stack.pop()
        case .sinc: variables[index] &+= Int16(truncatingIfNeeded: value)
        case .iinc:
          var variable = OperandStack(top: variables + index + 2)
          variable.push(variable.popInt() &+ value)
        case .pop: stack.drop(count)
        case .dup: stack.push(stack[0])
        case .dup_x: stack = stack.duplicating(count, under: index)
        case .swap_x: stack.exchange(count, with: index)

        case .sadd: stack.combine(&+)
        case .ssub: stack.combine(&-)
        case .smul: stack.combine(&*)
        case .sand: stack.combine(&)
        case .sor: stack.combine(|)
        case .sxor: stack.combine(^)
        case .sneg: stack[0] = 0 &- stack[0]
        // A short is widened first, and the count has five bits.
        case .sshl: stack.combine { Int16(truncatingIfNeeded: Int32($0) &<< Int32($1)) }
        case .sshr: stack.combine { Int16(truncatingIfNeeded: Int32($0) &>> Int32($1)) }
        case .sushr: stack.combine { Int16(truncatingIfNeeded: UInt32(truncatingIfNeeded: $0) &>> $1) }
        case .sdiv, .srem:
          let (right, left) = (Int32(stack.pop()), Int32(stack[0]))
          stack[0] = Int16(truncatingIfNeeded: try compute(instruction.pointee.count, left, right))
        case .intArithmetic: stack = try computeOnInts(instruction.pointee.count, stack)
        case .s2b: stack[0] = Int16(Int8(truncatingIfNeeded: stack[0]))
        case .s2i: stack.push(Int32(stack.pop()))
        case .i2b: stack.push(Int16(Int8(truncatingIfNeeded: stack.popInt())))
        case .i2s: stack.push(Int16(truncatingIfNeeded: stack.popInt()))
        case .icmp:
          let (right, left) = (Int(stack.popInt()), Int(stack.popInt()))
          stack.push(Int16((left - right).signum()))

        case .ifeq: if stack.pop() == 0 { next = target }
        case .ifne: if stack.pop() != 0 { next = target }
        case .iflt: if stack.pop() < 0 { next = target }
        case .ifge: if stack.pop() >= 0 { next = target }
        case .ifgt: if stack.pop() > 0 { next = target }
        case .ifle: if stack.pop() <= 0 { next = target }
        case .ifnull: if heap.current(stack.popReference()) == 0 { next = target }
        case .ifnonnull: if heap.current(stack.popReference()) != 0 { next = target }
        case .if_acmpeq: if heap.current(stack.popReference()) == heap.current(stack.popReference()) { next = target }
        case .if_acmpne: if heap.current(stack.popReference()) != heap.current(stack.popReference()) { next = target }
        case .if_scmpeq: if stack.compare(==) { next = target }
        case .if_scmpne: if stack.compare(!=) { next = target }
        case .if_scmplt: if stack.compare(<) { next = target }
        case .if_scmpge: if stack.compare(>=) { next = target }
        case .if_scmpgt: if stack.compare(>) { next = target }
        case .if_scmple: if stack.compare(<=) { next = target }
        case .goto: next = target
        case .jsr:
          stack.push(instruction.pointee.index)
          next = target
        case .ret: next = try returnPoint(Int(UInt16(bitPattern: variables[index])))
        case .slookupswitch: next += instruction.pointee.table.pointee.jump(for: Int(stack.pop()))
        case .ilookupswitch: next += instruction.pointee.table.pointee.jump(for: Int(stack.popInt()))
        case .athrow: throw try rethrow(stack.popReference())

        case .baload:
          let position = Int(stack[0])
          guard let array = plainArray(Reference(bitPattern: stack[1]), of: .bytes, at: position) else {
            stack = try loadUnusualByte(instruction, stack)
            continue
          }
          stack.drop(2)
          stack.push(Int16(Int8(bitPattern: heap.byte(at: position, of: array))))
        case .saload, .aaload:
          let position = Int(stack.pop())
          let kind: HeapObject.Kind = instruction.pointee.operation == .saload ? .shorts : .references
          let array = try array(stack.popReference(), of: kind, at: position, isLoad: true)
          stack.push(heap.cell(at: 2 * position, of: array))
        case .bastore:
          let (byte, position) = (Int(stack[0]), Int(stack[1]))
          guard let array = plainArray(Reference(bitPattern: stack[2]), of: .bytes, at: position) else {
            stack = try storeUnusualByte(instruction, stack)
            continue
          }
          stack.drop(3)
          if array.lifetime == .persistent { noteWriter(before: next) }
          try store(byte, width: 1, at: position, of: array)
        case .sastore:
          let (short, position) = (Int(stack.pop()), Int(stack.pop()))
          let array = try array(stack.popReference(), of: .shorts, at: position)
          if array.lifetime == .persistent { noteWriter(before: next) }
          try store(short, width: 2, at: 2 * position, of: array)
        case .iaload: stack = try loadIntElement(stack)
        case .iastore: stack = try storeIntElement(instruction, stack)
        case .aastore: stack = try storeReferenceElement(instruction, stack)
        case .arraylength:
          let array = try anyArray(stack.popReference())
          stack.push(Int16(truncatingIfNeeded: array.length))
          if _slowPath(array.traits.contains(.watched)) { noteLengthAsked(of: array.reference) }

        case .getfield: stack = try getField(instruction, of: stack.popReference(), stack)
        case .getfield_this: stack = try getField(instruction, of: Reference(bitPattern: variables[0]), stack)
        case .putfield: stack = try putField(instruction, of: nil, stack)
        case .putfield_this: stack = try putField(instruction, of: Reference(bitPattern: variables[0]), stack)
        case .getstatic: stack = try getStatic(instruction, stack)
        case .putstatic: stack = try putStatic(instruction, stack)
        case .new: stack.push(try makeObject(instruction, length: 0))
        case .newarray: stack.push(try makeObject(instruction, length: Int(stack.pop())))
        case .checkcast: try checkCast(Reference(bitPattern: stack[0]), instruction.pointee)
        case .instanceof: stack[0] = try isInstance(Reference(bitPattern: stack[0]), instruction.pointee) ? 1 : 0

        case .invokestatic, .invokespecial, .invokevirtual, .invokeinterface:
          frame.next = next
          if let after = try invoke(instruction, stack) {
            stack = after
          } else {
            (next, variables, stack) = (frame.next, frame.variables, frame.emptyStack)
          }
        case .return:
          for cell in 0..<count { variables[cell] = stack[count - 1 - cell] }
          stack = OperandStack(top: variables + count)
          depth -= 1
          if depth < base { return stack }
          (next, variables, identity) = (frame.next, frame.variables, frame.identity)

        case .checkStack: try checkStack(stack, takes: index, gives: Int(value))

        case .loadTwo:
          stack.push(variables[index])
          stack.push(variables[Int(value)])
          (next, fuel) = (next + 1, fuel &- 1)
        case .loadAndPush:
          stack.push(variables[index])
          stack.push(Int16(truncatingIfNeeded: value))
          (next, fuel) = (next + 1, fuel &- 1)
        case .storeAndLoad:
          variables[index] = stack[0]
          stack[0] = variables[Int(value)]
          (next, fuel) = (next + 1, fuel &- 1)
        case .addVariable:
          stack[0] &+= variables[index]
          (next, fuel) = (next + 1, fuel &- 1)
        case .addConstant:
          stack[0] &+= Int16(truncatingIfNeeded: value)
          (next, fuel) = (next + 1, fuel &- 1)
        case .andConstant:
          stack[0] &= Int16(truncatingIfNeeded: value)
          (next, fuel) = (next + 1, fuel &- 1)
        }
      }
    } catch {
      frame.next = next
      throw error
    }
  }

  /// Takes from the budget before slow work, which so never starts once that is used up.
  mutating func spend(_ effort: Int) throws(Interruption) {
    let budget = min(heap.services.instructionBudget, observation?.effortLimit ?? .max)
    heap.effort += effort
    guard heap.effort < budget else { throw halt("it has used up the budget of \(budget) instructions") }
  }

  /// For an observer it gives fuel for one step or one block only. So the loop itself needs no test for one.
  @inline(never) private mutating func refuel(for instruction: UnsafePointer<Instruction>, _ stack: OperandStack)
    throws(Interruption) -> Int
  {
    try spend(0)
    var fuel = min(Self.slice, heap.services.instructionBudget - heap.effort)
    if let observation, observation.followsSteps {
      observation.step(instruction, in: frame, stack, depth: depth, heap)
      fuel = instruction.pointee.operation.instructionCount
    } else if let observation, observation.followsBranches {
      fuel = min(fuel, observation.enterBlock(at: instruction, of: frame.method, stack))
    }
    heap.effort += fuel
    return fuel
  }

  @inline(__always) private mutating func checkStack(_ stack: OperandStack, takes: Int, gives: Int) throws(Interruption)
  {
    let depth = stack.top - frame.emptyStack.top
    guard takes <= depth else { throw halt("it takes \(takes) cells, and the stack has \(depth)") }
    guard max(depth, depth - takes + gives) <= frame.method.stackSize else {
      throw halt("the stack grows beyond the method's \(frame.method.stackSize) cells")
    }
    // A check is none of the applet's instructions.
    heap.effort -= 1
  }

  @inline(never) private mutating func returnPoint(_ address: Int) throws(Interruption) -> UnsafePointer<Instruction> {
    let method = frame.method
    guard address < method.body.returnPoints.count, let entry = method.entry else {
      throw halt("ret has no return address")
    }
    return entry + method.body.returnPoints[address]
  }

  @inline(never) private mutating func computeOnInts(_ number: UInt8, _ start: OperandStack) throws(Interruption)
    -> OperandStack
  {
    var stack = start
    let right = stack.popInt()
    stack.push(try compute(number, number == Arithmetic.negate.rawValue ? right : stack.popInt(), right))
    return stack
  }

  private mutating func compute(_ number: UInt8, _ left: Int32, _ right: Int32) throws(Interruption) -> Int32 {
    if let result = Arithmetic(rawValue: number)?.apply(left, right) { return result }
    throw raise(.arithmeticException, "division by zero")
  }
}
