/// An instruction as the interpreter runs it. The 185 of a file come down to these, with their operands resolved.
struct Instruction {
  /// Each comment says what the operands are.
  enum Operation: UInt8 {
    case nop
    /// `value`.
    case push, pushInt
    /// The variable is `index`, and an increment is `value`.
    case load, loadInt, store, storeInt, increment, incrementInt
    /// `count` cells are dropped, copied to the depth `index`, or exchanged with the `index` cells under them.
    case pop, duplicate, exchange
    case duplicateTop
    case add, subtract, multiply, divide, remainder, negate, shiftLeft, shiftRight, shiftRightUnsigned, and, or, xor
    /// `count` is the raw value of the operation that it is the int form of.
    case intArithmetic
    case shortToByte, shortToInt, intToByte, intToShort, compareInts

    /// These jump by `value` instructions, from the next.
    case ifZero, ifNotZero, ifNegative, ifNotNegative, ifPositive, ifNotPositive, ifNull, ifNotNull, ifSame, ifNotSame
    case ifEqual, ifNotEqual, ifLess, ifNotLess, ifGreater, ifNotGreater, jump
    /// It jumps too, and `index` is the return address.
    case callSubroutine
    /// The variable is `index`.
    case leaveSubroutine
    /// The target is a ``SwitchTable``.
    case switchOnShort, switchOnInt
    /// `count` cells.
    case `return`
    case `throw`

    case loadByteElement, loadShortElement, loadReferenceElement, loadIntElement
    case storeByteElement, storeShortElement, storeReferenceElement, storeIntElement
    case arrayLength
    /// `count` is a ``ValueType``, and `index` the cell.
    case getField, getOwnField, putField, putOwnField
    /// `count` is a ``ValueType``, `index` the offset in the image, and `value` the package's slot.
    case getStatic, putStatic
    /// The target is the class, and `count` a ``HeapObject/Kind``.
    case new, newArray, checkCast, instanceOf

    /// The target is the method. The special call is on an object.
    case callStatic, callSpecial
    /// The target is the class, and `index` the token. It passes `count` cells, and gets `value` back.
    case callVirtual, callInterface

    /// Not in any file. The next instruction takes `index` cells and gives `value`, and the stack's depth there could
    /// not be proved.
    case checkStack
    /// Nor are these, each of which does the work of two. The first variable is `index`, and the rest is `value`.
    case loadTwo, loadAndPush, storeAndLoad, addVariable, addConstant, andConstant

    /// How many of a file's instructions it does the work of.
    var instructionCount: Int { rawValue >= Self.loadTwo.rawValue ? 2 : 1 }
    var isConditionalJump: Bool { (Self.ifZero.rawValue...Self.ifNotGreater.rawValue).contains(rawValue) }
  }

  var operation: Operation
  var count: UInt8
  var index: UInt16
  var value: Int32
  /// A ``JavaClass``, a ``Method`` or the address of a ``SwitchTable``, each of which is one pointer.
  private var target: UnsafeRawPointer?

  init(_ operation: Operation, count: Int = 0, index: Int = 0, value: Int = 0) {
    self.operation = operation
    self.count = UInt8(count)
    self.index = UInt16(index)
    self.value = Int32(value)
  }

  func aimed<Target>(at target: Target) -> Instruction {
    var aimed = self
    aimed.target = unsafeBitCast(target, to: UnsafeRawPointer.self)
    return aimed
  }

  @inline(__always) var javaClass: JavaClass { unsafeBitCast(target, to: JavaClass.self) }
  @inline(__always) var method: Method { unsafeBitCast(target, to: Method.self) }
  @inline(__always) var table: UnsafePointer<SwitchTable> { unsafeBitCast(target, to: UnsafePointer<SwitchTable>.self) }
  @inline(__always) var valueType: ValueType { unsafeBitCast(count, to: ValueType.self) }
}

/// What a field holds. Each run of four opcodes is in this order.
enum ValueType: UInt8 {
  case reference
  /// Or a boolean.
  case byte
  case short
  case int

  var cells: Int { self == .int ? 2 : 1 }

  /// Its bytes in the static image.
  var width: Int { self == .byte ? 1 : 2 * cells }
}

/// Where a switch jumps for each key, counted in instructions from the next.
struct SwitchTable {
  /// In order.
  let keys: [Int]
  /// The default comes first.
  let jumps: [Int]

  func jump(for key: Int) -> Int {
    var range = keys.indices
    while !range.isEmpty {
      let middle = (range.lowerBound + range.upperBound) / 2
      if keys[middle] == key { return jumps[1 + middle] }
      range = keys[middle] < key ? middle + 1..<range.upperBound : range.lowerBound..<middle
    }
    return jumps[0]
  }
}
