import TesseraCAP
import TesseraISO7816

/// Reads the Java virtual machine's instructions, one at a time.
struct BytecodeReader {
  /// By the operand of `newarray`, from 4.
  private static let arrayTypes: [String] = ["Z", "C", "F", "D", "B", "S", "I", "J"]
  /// The types of each run of opcodes for arrays.
  private static let elementTypes: [String] = ["I", "J", "F", "D", "Ljava/lang/Object;", "B", "C", "S"]

  let file: ClassFile
  let bytes: [UInt8]
  /// What the method returns.
  let result: JavaType
  private(set) var offset: Int = 0

  /// - Parameter target: Turns the offset of a jump's target into what the operation should hold.
  mutating func next(_ target: (Int) throws(Problem) -> Int) throws -> Operation {
    let start = offset
    let opcode = try unsigned(1)
    switch opcode {
    case 0x00: return .nop
    case 0x01: return .null
    case 0x02...0x08: return .constant(opcode - 0x03)
    case 0x10, 0x11: return .constant(try signed(opcode - 0x0F))
    case 0x12...0x14: return try constant(unsigned(opcode == 0x12 ? 1 : 2))
    case 0x15...0x19, 0x36...0x3A, 0x84: return try variable(opcode, width: 1)
    case 0xC4: return try variable(unsigned(1), width: 2)
    case 0x1A...0x2D: return .load(slot: (opcode - 0x1A) % 4, isNumber: try isNumber((opcode - 0x1A) / 4))
    case 0x3B...0x4E: return .store(slot: (opcode - 0x3B) % 4, isNumber: try isNumber((opcode - 0x3B) / 4))
    case 0x2E...0x35: return .loadElement(try JavaType(Self.elementTypes[opcode - 0x2E]))
    case 0x4F...0x56: return .storeElement(try JavaType(Self.elementTypes[opcode - 0x4F]))
    case 0x57, 0x58: return .pop(count: opcode - 0x56)
    case 0x59...0x5E: return .duplicate(count: (opcode - 0x59) / 3 + 1, under: (opcode - 0x59) % 3)
    case 0x5F: return .swap
    case 0x60...0x83:
      // Up to the shifts, each comes for four types. From there it comes for two.
      let (kind, type) =
        opcode < 0x78 ? (opcode - 0x60).quotientAndRemainder(dividingBy: 4) : ((opcode - 0x6C) / 2, opcode % 2)
      _ = try isNumber(type)
      return .arithmetic(Arithmetic(rawValue: UInt8(kind)) ?? .add)
    case 0x91: return .narrow(.byte)
    case 0x93: return .narrow(.short)
    case 0x92: throw JavaType.noChar
    case 0x09, 0x0A, 0x85, 0x88...0x8A, 0x94, 0xAD: throw JavaType.noLong
    case 0x0B...0x0F, 0x86, 0x87, 0x8B...0x90, 0x95...0x98, 0xAE, 0xAF: throw JavaType.noFloat
    case 0x99...0xA6:
      let comparison = Operation.Comparison(rawValue: (opcode - 0x99) % 6) ?? .equal
      return .branch(
        comparison, operands: opcode < 0x9F ? 1 : 2, isNumber: opcode < 0xA5, target: try target(start + signed(2)))
    case 0xC6, 0xC7:
      return .branch(
        opcode == 0xC6 ? .equal : .notEqual, operands: 1, isNumber: false, target: try target(start + signed(2)))
    case 0xA7, 0xC8: return .jump(try target(start + signed(opcode == 0xA7 ? 2 : 4)))
    case 0xAA, 0xAB: return try choice(isTable: opcode == 0xAA) { try target(start + $0) }
    case 0xAC, 0xB0, 0xB1: return .return(result)
    case 0xB2...0xB5:
      let field = try file.constants.reference(unsigned(2))
      let (type, isStatic) = (try JavaType(field.type), opcode < 0xB4)
      guard type != .void else { throw Problem.malformed("a field is void") }
      return opcode.isMultiple(of: 2)
        ? .getField(field, type, isStatic: isStatic) : .putField(field, type, isStatic: isStatic)
    case 0xB6...0xB9: return try invocation([.virtual, .special, .static, .interface][opcode - 0xB6])
    case 0xBB: return .new(try file.constants.className(unsigned(2)))
    case 0xBC:
      let position = try unsigned(1) - 4
      guard Self.arrayTypes.indices.contains(position) else { throw Problem.malformed("newarray has no such type") }
      return .newArray(of: try JavaType(Self.arrayTypes[position]))
    case 0xBD:
      let name = try file.constants.className(unsigned(2))
      guard !name.hasPrefix("[") else { throw JavaType.noDimensions }
      return .newArray(of: .object(name))
    case 0xC5: throw JavaType.noDimensions
    case 0xBE: return .arrayLength
    case 0xBF: return .throw
    case 0xC0: return .checkCast(try JavaType(className: file.constants.className(unsigned(2))))
    case 0xC1: return .instanceOf(try JavaType(className: file.constants.className(unsigned(2))))
    case 0xBA: throw Problem.lacking("lambda or method reference", cure: "write a class that implements the interface")
    case 0xC2, 0xC3: throw Problem.lacking("synchronized", cure: "leave it out, since a card has one thread")
    case 0xA8, 0xA9, 0xC9:
      throw Problem("the class is from a compiler before Java 6; compile it with javac --release 8")
    default: throw Problem.malformed("there is no opcode \(opcode)")
    }
  }

  /// Of a place in a run of opcodes for an int, a long, a float, a double and a reference.
  private func isNumber(_ position: Int) throws(Problem) -> Bool { try JavaType(Self.elementTypes[position]).isNumber }

  private mutating func variable(_ opcode: Int, width: Int) throws -> Operation {
    let slot = try unsigned(width)
    switch opcode {
    case 0x15...0x19: return .load(slot: slot, isNumber: try isNumber(opcode - 0x15))
    case 0x36...0x3A: return .store(slot: slot, isNumber: try isNumber(opcode - 0x36))
    case 0x84: return .increment(slot: slot, by: try signed(width))
    default: throw Problem.malformed("opcode \(opcode) has no wide form")
    }
  }

  private func constant(_ index: Int) throws -> Operation {
    switch try file.constants.constant(index) {
    case .integer(let value): return .constant(value)
    case .other("a String"): throw JavaType.noString
    case .other("a long"): throw JavaType.noLong
    case .other("a float"), .other("a double"): throw JavaType.noFloat
    default: throw Problem.lacking("class literal or assert", cure: "use instanceof, or throw an exception yourself")
    }
  }

  private mutating func choice(isTable: Bool, _ target: (Int) throws -> Int) throws -> Operation {
    offset = (offset + 3) / 4 * 4
    let otherwise = try target(signed(4))
    let first = try signed(4)
    let count = isTable ? try signed(4) - first + 1 : first
    var cases: [(key: Int, target: Int)] = []
    while cases.count < count { cases.append(try (isTable ? first + cases.count : signed(4), target(signed(4)))) }
    return .choose(cases: cases.filter { $0.target != otherwise }.sorted { $0.key < $1.key }, otherwise: otherwise)
  }

  private mutating func invocation(_ kind: Operation.Invocation) throws -> Operation {
    let method = try file.constants.reference(unsigned(2))
    if kind == .interface { _ = try unsigned(2) }
    let isNullCheck = method.owner == "java/util/Objects" && method.name == "requireNonNull"
    // javac 8 checks with getClass, and drops the result.
    if isNullCheck && method.type == "(Ljava/lang/Object;)Ljava/lang/Object;" { return .requireObject }
    if method.name == "getClass", method.type == "()Ljava/lang/Class;", bytes.dropFirst(offset).first == 0x57 {
      return .requireObject
    }
    return .invoke(kind, method, try MethodType(method.type))
  }

  private mutating func unsigned(_ width: Int) throws(Problem) -> Int {
    guard offset + width <= bytes.count else { throw .malformed("an instruction is cut short") }
    offset += width
    return Int(bigEndianBytes: bytes[offset - width..<offset]) ?? 0
  }

  private mutating func signed(_ width: Int) throws(Problem) -> Int {
    let spare = Int.bitWidth - 8 * width
    return (try unsigned(width) << spare) >> spare
  }
}
