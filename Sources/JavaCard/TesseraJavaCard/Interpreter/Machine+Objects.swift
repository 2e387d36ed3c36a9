import TesseraCAP
import TesseraRuntime

/// The instructions that use fields and elements, make objects, and test types.
extension Machine {
  // MARK: Fields

  @inline(__always) mutating func getField(
    _ instruction: UnsafePointer<Instruction>, of reference: Reference, _ start: OperandStack
  ) throws(Interruption) -> OperandStack {
    var stack = start
    let (type, cell) = (instruction.pointee.fieldType, Int(instruction.pointee.index))
    let object = try ownInstance(reference, withCells: cell + type.cells)
    stack.push(heap.cell(at: 2 * cell, of: object))
    if type == .int { stack.push(heap.cell(at: 2 * cell + 2, of: object)) }
    return stack
  }

  /// - Parameter reference: Nil if the object is on the stack, under the value.
  @inline(never) mutating func putField(
    _ instruction: UnsafePointer<Instruction>, of reference: Reference?, _ start: OperandStack
  ) throws(Interruption) -> OperandStack {
    var stack = start
    let (type, cell) = (instruction.pointee.fieldType, Int(instruction.pointee.index))
    let value = try popStorable(type, from: &stack)
    noteWriter(before: instruction + 1)
    let object = try ownInstance(reference ?? stack.popReference(), withCells: cell + type.cells)
    try store(value, width: 2 * type.cells, at: 2 * cell, of: object)
    return stack
  }

  @inline(never) mutating func getStatic(_ instruction: UnsafePointer<Instruction>, _ start: OperandStack)
    throws(Interruption) -> OperandStack
  {
    var stack = start
    let (type, offset) = (instruction.pointee.fieldType, Int(instruction.pointee.index))
    let statics = try statics(for: instruction.pointee)
    // Static fields are not aligned, so they are read a byte at a time.
    var value = Int(Int8(bitPattern: heap.byte(at: offset, of: statics)))
    for index in 1..<type.width { value = value << 8 | Int(heap.byte(at: offset + index, of: statics)) }
    if type == .int { stack.push(Int32(value)) } else { stack.push(Int16(value)) }
    return stack
  }

  @inline(never) mutating func putStatic(_ instruction: UnsafePointer<Instruction>, _ start: OperandStack)
    throws(Interruption) -> OperandStack
  {
    var stack = start
    let type = instruction.pointee.fieldType
    let value = try popStorable(type, from: &stack)
    noteWriter(before: instruction + 1)
    try store(value, width: type.width, at: Int(instruction.pointee.index), of: statics(for: instruction.pointee))
    return stack
  }

  @inline(__always) private mutating func statics(for instruction: Instruction) throws(Interruption) -> HeapObject {
    guard let reference = heap.program[UInt8(truncatingIfNeeded: instruction.value)]?.statics,
      let statics = heap.find(reference), statics.kind == .statics
    else { throw halt(HeapError.damaged.reason) }
    return statics
  }

  private mutating func popStorable(_ type: FieldType, from stack: inout OperandStack) throws(Interruption) -> Int {
    switch type {
    case .reference: Int(try storable(stack.popReference()))
    case .byte: Int(Int8(truncatingIfNeeded: stack.pop()))
    case .short: Int(stack.pop())
    case .int: Int(stack.popInt())
    }
  }

  /// Writes the low `width` bytes of a number, atomically. The offset is in bytes, and has been checked.
  @inline(__always) mutating func store(
    _ value: Int, width: Int, at offset: Int, of object: HeapObject, _ kind: CardMemoryWrite = .undoable
  ) throws(Interruption) {
    guard object.lifetime != .persistent, !object.traits.contains(.readOnly) else {
      return try storeChecked(value, width: width, at: offset, of: object.reference, kind)
    }
    let target = heap.ram(of: object) + offset
    for index in 0..<width { target[index] = UInt8(truncatingIfNeeded: value &>> (8 &* (width &- 1 &- index))) }
  }

  @inline(never) private mutating func storeChecked(
    _ value: Int, width: Int, at offset: Int, of reference: Reference, _ kind: CardMemoryWrite
  ) throws(Interruption) {
    let object = try object(reference)
    try checkWritable(object)
    do { try heap.write(value, width: width, at: offset, of: object, kind) } catch { throw raise(error) }
  }

  // MARK: Elements

  /// A `baload` that is wrong, or may be a hazard.
  @inline(never) mutating func loadUnusualByte(_ instruction: UnsafePointer<Instruction>, _ start: OperandStack)
    throws(Interruption) -> OperandStack
  {
    frame.next = instruction + 1
    var stack = start
    let position = Int(stack.pop())
    let array = try array(stack.popReference(), of: .bytes, at: position, isLoad: true)
    try watch(reading: array[position..<position + 1])
    stack.push(Int16(Int8(bitPattern: heap.byte(at: position, of: array))))
    return stack
  }

  /// A `bastore` that is wrong, may be a hazard, or goes to a view that is write-only.
  @inline(never) mutating func storeUnusualByte(_ instruction: UnsafePointer<Instruction>, _ start: OperandStack)
    throws(Interruption) -> OperandStack
  {
    frame.next = instruction + 1
    noteWriter(before: instruction + 1)
    var stack = start
    let (byte, position) = (Int(stack.pop()), Int(stack.pop()))
    let array = try array(stack.popReference(), of: .bytes, at: position)
    try checkWritable(array)
    let bytes: InlineArray = [UInt8(truncatingIfNeeded: byte)]
    try watch(writing: bytes.span, to: array[position..<position + 1])
    try store(byte, width: 1, at: position, of: array)
    return stack
  }

  @inline(never) mutating func loadIntElement(_ start: OperandStack) throws(Interruption) -> OperandStack {
    var stack = start
    let position = Int(stack.pop())
    let array = try array(stack.popReference(), of: .ints, at: position, isLoad: true)
    stack.push(heap.cell(at: 4 * position, of: array))
    stack.push(heap.cell(at: 4 * position + 2, of: array))
    return stack
  }

  @inline(never) mutating func storeIntElement(_ instruction: UnsafePointer<Instruction>, _ start: OperandStack)
    throws(Interruption) -> OperandStack
  {
    noteWriter(before: instruction + 1)
    var stack = start
    let (value, position) = (Int(stack.popInt()), Int(stack.pop()))
    try store(value, width: 4, at: 4 * position, of: array(stack.popReference(), of: .ints, at: position))
    return stack
  }

  @inline(never) mutating func storeReferenceElement(_ instruction: UnsafePointer<Instruction>, _ start: OperandStack)
    throws(Interruption) -> OperandStack
  {
    noteWriter(before: instruction + 1)
    var stack = start
    let (reference, position) = (stack.popReference(), Int(stack.pop()))
    let array = try array(stack.popReference(), of: .references, at: position)
    let value = try storable(reference)
    if value != 0, case let element = try object(value), !element.fits(.instance, array.type.id) {
      let (name, arrayName) = (heap.program.typeName(of: element), heap.program.typeName(of: array))
      throw raise(.arrayStoreException, "a \(name) does not fit a \(arrayName)")
    }
    try store(Int(value), width: 2, at: 2 * position, of: array)
    return stack
  }

  // MARK: Making objects

  /// Makes an object that the running instance owns.
  @inline(never) mutating func make(_ shape: HeapObject) throws(Interruption) -> HeapObject {
    guard shape.length >= 0 else { throw raise(.negativeArraySizeException, "length \(shape.length)") }
    var owned = shape
    owned.context = identity.context
    owned.owner = identity.owner
    if exchange != nil, let writer = heap.writer { heap.services.warnOfAllocation(at: heap.program.place(writer)) }
    do { owned = try heap.allocate(owned) } catch { throw raise(error) }
    for case let observer as any AllocationObserver in observation?.observers ?? [] {
      observer.made(owned, at: heap.program.source(of: heap.writer))
    }
    return owned
  }

  /// The instructions that make an instance or an array.
  @inline(never) mutating func makeObject(_ instruction: UnsafePointer<Instruction>, length: Int) throws(Interruption)
    -> Reference
  {
    let (kind, type) = (instruction.pointee.kind, instruction.pointee.javaClass)
    noteWriter(before: instruction + 1)
    return try make(kind == .instance ? HeapObject(instanceOf: type) : HeapObject(kind, of: type, length: length))
      .reference
  }

  // MARK: Types

  @inline(never) mutating func checkCast(_ reference: Reference, _ instruction: Instruction) throws(Interruption) {
    guard heap.current(reference) != 0, try !isInstance(reference, instruction) else { return }
    let name = heap.program.typeName(of: try object(reference))
    let wanted = heap.program.typeName(of: HeapObject(instruction.kind, of: instruction.javaClass, length: 0))
    throw raise(.classCastException, "a \(name) is no \(wanted.hasSuffix("[0]") ? wanted.dropLast(2) + "]" : wanted)")
  }

  @inline(never) mutating func isInstance(_ reference: Reference, _ instruction: Instruction) throws(Interruption)
    -> Bool
  {
    guard heap.current(reference) != 0 else { return false }
    let object = try object(reference)
    let type = instruction.javaClass
    let isShared =
      type.kind == .shareableInterface && instruction.kind == .instance && object.fits(.instance, .shareable)
    guard isShared || mayUse(object) else { throw refusal("test the type of", object) }
    return object.fits(instruction.kind, type.id)
  }
}

extension Instruction {
  /// Of the object that it makes or tests for.
  fileprivate var kind: HeapObject.Kind { HeapObject.Kind(rawValue: count) ?? .instance }
}
