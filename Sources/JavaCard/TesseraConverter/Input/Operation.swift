import TesseraCAP

/// One of the Java virtual machine's instructions that Java Card has a match for. Jumps name instructions by their index.
enum Operation {
  /// In the order of both machines' opcodes.
  enum Comparison: Int {
    case equal, notEqual, less, notLess, greater, notGreater
  }

  enum Invocation {
    case virtual, special, `static`, interface
  }

  case nop
  case null
  case constant(Int)
  case load(slot: Int, isNumber: Bool)
  case store(slot: Int, isNumber: Bool)
  case increment(slot: Int, by: Int)
  /// With the element's type. Bytes stand for booleans too, and an object for any reference.
  case loadElement(JavaType)
  case storeElement(JavaType)
  case pop(count: Int)
  /// Copies the top `count` values to beneath `under` more.
  case duplicate(count: Int, under: Int)
  case swap
  case arithmetic(Arithmetic)
  /// To a byte or a short.
  case narrow(JavaType)
  /// With one operand, the other is 0 or null.
  case branch(Comparison, operands: Int, isNumber: Bool, target: Int)
  case jump(Int)
  case choose(cases: [(key: Int, target: Int)], otherwise: Int)
  case `return`(JavaType)
  case `throw`
  case getField(Member.Reference, JavaType, isStatic: Bool)
  case putField(Member.Reference, JavaType, isStatic: Bool)
  case invoke(Invocation, Member.Reference, MethodType)
  case new(String)
  case newArray(of: JavaType)
  case arrayLength
  case checkCast(JavaType)
  case instanceOf(JavaType)
  /// What compilers insert to throw for null, as a call that Java Card lacks.
  case requireObject

  static let anyObject: JavaType = .object("java/lang/Object")

  /// The types of the field, the elements or the method that it uses, or the type that it tests for.
  var declaredTypes: [JavaType] {
    switch self {
    case .getField(_, let type, _), .putField(_, let type, _), .checkCast(let type), .instanceOf(let type): [type]
    case .loadElement(let type), .storeElement(let type), .newArray(let type): [type]
    case .invoke(_, _, let type): type.all
    default: []
    }
  }

  /// The types of the values that it takes from the stack, with the top one last. Any number counts as an int, unless it
  /// goes to a declared type. The three that only move values have none.
  var operands: [JavaType] {
    switch self {
    case .store(_, let isNumber): [isNumber ? .int : Self.anyObject]
    case .loadElement: [Self.anyObject, .short]
    case .storeElement(let element): [Self.anyObject, .short, element]
    case .arithmetic(let kind): kind == .negate ? [.int] : [.int, .int]
    case .narrow, .choose: [.int]
    case .branch(_, let count, let isNumber, _): Array(repeating: isNumber ? .int : Self.anyObject, count: count)
    case .return(let type): type == .void ? [] : [type]
    case .getField(_, _, let isStatic): isStatic ? [] : [Self.anyObject]
    case .putField(_, let type, let isStatic): isStatic ? [type] : [Self.anyObject, type]
    case .invoke(let kind, _, let type): (kind == .static ? [] : [Self.anyObject]) + type.parameters
    case .newArray: [.short]
    case .throw, .arrayLength, .checkCast, .instanceOf, .requireObject: [Self.anyObject]
    case .nop, .null, .constant, .load, .increment, .pop, .duplicate, .swap, .jump, .new: []
    }
  }

  /// The type of the value that it leaves, in the same way.
  var result: JavaType {
    switch self {
    case .null, .new, .newArray, .checkCast, .requireObject: Self.anyObject
    case .constant, .arithmetic: .int
    case .load(_, let isNumber): isNumber ? .int : Self.anyObject
    case .loadElement(let type), .narrow(let type), .getField(_, let type, _): type
    case .invoke(_, _, let type): type.result
    case .arrayLength: .short
    case .instanceOf: .boolean
    default: .void
    }
  }

  var jumps: [Int] {
    switch self {
    case .branch(_, _, _, let target), .jump(let target): [target]
    case .choose(let cases, let otherwise): [otherwise] + cases.map(\.target)
    default: []
    }
  }

  var continuesToNext: Bool {
    switch self {
    case .jump, .choose, .return, .throw: false
    default: true
    }
  }
}
