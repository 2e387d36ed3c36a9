import TesseraISO7816

/// One of a file's instructions, decoded, with what it does to the stack. Its jumps are still offsets in the file.
struct Step {
  private typealias Operation = Instruction.Operation

  /// In the order of the opcodes from 41, where each has its short form and then its int form.
  private static let arithmetic: [Operation] = [
    .add, .subtract, .multiply, .divide, .remainder, .negate, .shiftLeft, .shiftRight, .shiftRightUnsigned, .and, .or,
    .xor,
  ]
  /// In the order of the opcodes from 60, and from 98.
  private static let branches: [Operation] = [
    .ifZero, .ifNotZero, .ifNegative, .ifNotNegative, .ifPositive, .ifNotPositive, .ifNull, .ifNotNull, .ifSame,
    .ifNotSame, .ifEqual, .ifNotEqual, .ifLess, .ifNotLess, .ifGreater, .ifNotGreater, .jump,
  ]

  let instruction: Instruction
  /// The cells that it takes from the stack.
  let takes: Int
  /// The cells that it leaves there, or ``Method/unknownResult``.
  let gives: Int

  init(_ instruction: Instruction, takes: Int = 0, gives: Int = 0) {
    self.instruction = instruction
    self.takes = takes
    self.gives = gives
  }

  init(_ read: InstructionReader, pool: [LinkedEntry]) throws(TesseraError) {
    let opcode = Int(read.opcode)
    let first = read.numbers.first ?? 0
    let last = read.numbers.last ?? 0
    switch opcode {
    case 0x00: self.init(Instruction(.nop))
    case 0x01: self.init(Instruction(.push), gives: 1)
    case 0x02...0x08: self.init(Instruction(.push, value: opcode - 0x03), gives: 1)
    case 0x09...0x0F: self.init(Instruction(.pushInt, value: opcode - 0x0A), gives: 2)
    case 0x10, 0x11: self.init(Instruction(.push, value: first), gives: 1)
    case 0x12...0x14: self.init(Instruction(.pushInt, value: first), gives: 2)
    case 0x15, 0x16, 0x18...0x1F: self.init(Instruction(.load, index: first), gives: 1)
    case 0x17, 0x20...0x23: self.init(Instruction(.loadInt, index: first), gives: 2)
    case 0x24: self.init(Instruction(.loadReferenceElement), takes: 2, gives: 1)
    case 0x25: self.init(Instruction(.loadByteElement), takes: 2, gives: 1)
    case 0x26: self.init(Instruction(.loadShortElement), takes: 2, gives: 1)
    case 0x27: self.init(Instruction(.loadIntElement), takes: 2, gives: 2)
    case 0x28, 0x29, 0x2B...0x32: self.init(Instruction(.store, index: first), takes: 1)
    case 0x2A, 0x33...0x36: self.init(Instruction(.storeInt, index: first), takes: 2)
    case 0x37: self.init(Instruction(.storeReferenceElement), takes: 3)
    case 0x38: self.init(Instruction(.storeByteElement), takes: 3)
    case 0x39: self.init(Instruction(.storeShortElement), takes: 3)
    case 0x3A: self.init(Instruction(.storeIntElement), takes: 4)
    case 0x3B, 0x3C: self.init(Instruction(.pop, count: opcode - 0x3A), takes: opcode - 0x3A)
    case 0x3D: self.init(Instruction(.duplicateTop), takes: 1, gives: 2)
    case 0x3E: self.init(Instruction(.duplicate, count: 2, index: 2), takes: 2, gives: 4)
    case 0x3F:
      // A depth of 0 means the top, which comes to the same as just under the cells themselves.
      let depth = max(first, last)
      self.init(Instruction(.duplicate, count: first, index: depth), takes: depth, gives: depth + first)
    case 0x40: self.init(Instruction(.exchange, count: first, index: last), takes: first + last, gives: first + last)
    case 0x41...0x58: self.init(Self.arithmetic[(opcode - 0x41) / 2], onInts: opcode.isMultiple(of: 2))
    case 0x59, 0x96: self.init(Instruction(.increment, index: first, value: last))
    case 0x5A, 0x97: self.init(Instruction(.incrementInt, index: first, value: last))
    case 0x5B: self.init(Instruction(.shortToByte), takes: 1, gives: 1)
    case 0x5C: self.init(Instruction(.shortToInt), takes: 1, gives: 2)
    case 0x5D: self.init(Instruction(.intToByte), takes: 2, gives: 1)
    case 0x5E: self.init(Instruction(.intToShort), takes: 2, gives: 1)
    case 0x5F: self.init(Instruction(.compareInts), takes: 4, gives: 1)
    case 0x60...0x70: self.init(branch: opcode - 0x60)
    case 0x98...0xA8: self.init(branch: opcode - 0x98)
    case 0x71: self.init(Instruction(.callSubroutine), gives: 1)
    case 0x72: self.init(Instruction(.leaveSubroutine, index: first))
    case 0x73, 0x75: self.init(Instruction(.switchOnShort), takes: 1)
    case 0x74, 0x76: self.init(Instruction(.switchOnInt), takes: 2)
    case 0x77...0x7A: self.init(Instruction(.return, count: read.returnedCells ?? 0), takes: read.returnedCells ?? 0)
    case 0x7B...0x7E: try self.init(.getStatic, opcode - 0x7B, pool[first], read)
    case 0x7F...0x82: try self.init(.putStatic, opcode - 0x7F, pool[first], read)
    case 0x83...0x86: try self.init(.getField, opcode - 0x83, pool[first], read)
    case 0x87...0x8A: try self.init(.putField, opcode - 0x87, pool[first], read)
    case 0xA9...0xAC: try self.init(.getField, opcode - 0xA9, pool[first], read)
    case 0xAD...0xB0: try self.init(.getOwnField, opcode - 0xAD, pool[first], read)
    case 0xB1...0xB4: try self.init(.putField, opcode - 0xB1, pool[first], read)
    case 0xB5...0xB8: try self.init(.putOwnField, opcode - 0xB5, pool[first], read)
    case 0x8B...0x8D: try self.init(calling: pool[first], isStatic: opcode == 0x8D, read)
    case 0x8E: try self.init(callingInterface: pool[read.numbers[1]].javaClass, token: last, cells: first, read)
    case 0x8F: try self.init(new: pool[first].javaClass, read)
    case 0x90: self.init(Self.typed(.newArray, first, nil), takes: 1, gives: 1)
    case 0x91: self.init(Self.typed(.newArray, InstructionReader.classArrayType, pool[first]), takes: 1, gives: 1)
    case 0x92: self.init(Instruction(.arrayLength), takes: 1, gives: 1)
    case 0x93: self.init(Instruction(.throw), takes: 1)
    default:
      let entry = read.numbers.count > 1 ? pool[last] : nil
      self.init(Self.typed(opcode == 0x94 ? .checkCast : .instanceOf, first, entry), takes: 1, gives: 1)
    }
  }

  private init(_ operation: Operation, onInts: Bool) {
    let operands = operation == .negate ? 1 : 2
    guard onInts else {
      self.init(Instruction(operation), takes: operands, gives: 1)
      return
    }
    self.init(Instruction(.intArithmetic, count: Int(operation.rawValue)), takes: 2 * operands, gives: 2)
  }

  /// Eight of them test one value, eight compare two, and the last always jumps.
  private init(branch number: Int) {
    let operation = Self.branches[number]
    self.init(Instruction(operation), takes: operation == .jump ? 0 : 1 + number / 8)
  }

  private init(_ operation: Operation, _ typeNumber: Int, _ entry: LinkedEntry, _ read: InstructionReader)
    throws(TesseraError)
  {
    let type = ValueType(rawValue: UInt8(typeNumber)) ?? .short
    guard case .field(let field) = entry, field.holds(type) else {
      throw read.error("the field that it names cannot hold a value of type \(type)")
    }
    let instruction = Instruction(operation, count: typeNumber, index: field.place, value: Int(field.staticSlot ?? 0))
    switch operation {
    case .getField: self.init(instruction, takes: 1, gives: type.cells)
    case .putField: self.init(instruction, takes: 1 + type.cells)
    case .getOwnField, .getStatic: self.init(instruction, gives: type.cells)
    default: self.init(instruction, takes: type.cells)
    }
  }

  private init(calling entry: LinkedEntry, isStatic: Bool, _ read: InstructionReader) throws(TesseraError) {
    switch entry {
    case .virtualMethod(let named, let token, let method):
      let call = Instruction(.callVirtual, count: method.argumentCount, index: token, value: method.resultCount)
      self.init(call.aimed(at: named), takes: method.argumentCount, gives: method.resultCount)
    case .method(let method, let needsObject):
      guard needsObject != isStatic else {
        throw read.error(isStatic ? "invokestatic names a constructor" : "invokespecial names a static method")
      }
      let call = Instruction(isStatic ? .callStatic : .callSpecial).aimed(at: method)
      self.init(call, takes: method.argumentCount, gives: method.resultCount)
    default: throw read.error("it names no method")
    }
    guard isStatic || takes > 0 else { throw read.error("the method that it calls has no cell for its object") }
  }

  private init(callingInterface interface: JavaClass, token: Int, cells: Int, _ read: InstructionReader)
    throws(TesseraError)
  {
    guard interface.isInterface else { throw read.error("invokeinterface names a class") }
    var gives = Method.unknownResult
    // Only the API's interfaces say what their methods are.
    if interface.id.slot == 0 {
      guard let method = interface.method(token, of: interface), method.argumentCount == cells else {
        throw read.error("\(API.shared.name(of: interface.id)) has no method \(token) that takes \(cells) cells")
      }
      gives = method.resultCount
    }
    let call = Instruction(.callInterface, count: cells, index: token, value: gives)
    self.init(call.aimed(at: interface), takes: cells, gives: gives)
  }

  private init(new type: JavaClass, _ read: InstructionReader) throws(TesseraError) {
    guard type.kind == .concrete else { throw read.error("new names an interface or an abstract class") }
    self.init(Instruction(.new).aimed(at: type), gives: 1)
  }

  /// An instruction that names a type as `checkcast` does.
  private static func typed(_ operation: Operation, _ type: Int, _ entry: LinkedEntry?) -> Instruction {
    // The kinds of array are in the order of their type numbers.
    let kind = type == InstructionReader.classType ? 0 : 1 + type - InstructionReader.primitiveArrayTypes.lowerBound
    return Instruction(operation, count: kind).aimed(at: entry?.javaClass ?? API.shared[.object])
  }
}
