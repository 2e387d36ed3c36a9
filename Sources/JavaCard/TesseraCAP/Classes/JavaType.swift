/// A type that Java Card has.
package indirect enum JavaType: Hashable, Sendable {
  case void, boolean, byte, short, int
  case object(String)
  case array(JavaType)

  /// From a class file's descriptor, such as `[B`.
  package init(_ descriptor: String) throws(Problem) {
    var rest = descriptor.utf8[...]
    try self.init(from: &rest)
    guard rest.isEmpty else { throw .malformed("\(descriptor) is no type") }
  }

  /// From what an instruction names: a class, or an array's descriptor.
  package init(className: String) throws(Problem) {
    self = className.hasPrefix("[") ? try JavaType(className) : .object(className)
  }

  fileprivate init(from text: inout Substring.UTF8View) throws(Problem) {
    switch text.popFirst().map(Unicode.Scalar.init) {
    case "V": self = .void
    case "Z": self = .boolean
    case "B": self = .byte
    case "S": self = .short
    case "I": self = .int
    case "C": throw Self.noChar
    case "J": throw Self.noLong
    case "F", "D": throw Self.noFloat
    case "[":
      guard text.first != UInt8(ascii: "[") else { throw Self.noDimensions }
      guard text.first != UInt8(ascii: "V") else { throw .malformed("there is an array of void") }
      self = .array(try JavaType(from: &text))
    case "L":
      guard let end = text.firstIndex(of: UInt8(ascii: ";")) else { fallthrough }
      self = .object(String(decoding: text[..<end], as: UTF8.self))
      text = text[end...].dropFirst()
    default: throw .malformed("a type is misspelled")
    }
  }

  /// Of a field's descriptor, or of a method's.
  package static func all(in descriptor: String) throws(Problem) -> [JavaType] {
    try descriptor.hasPrefix("(") ? MethodType(descriptor).all : [JavaType(descriptor)]
  }

  package static let noChar: Problem = .lacking("char", cure: "use a byte or a short")
  package static let noLong: Problem = .lacking(
    "long", cure: "keep the number in an array of bytes, or in several shorts")
  package static let noFloat: Problem = .lacking("float or double", cure: "use whole numbers of a smaller unit")
  package static let noDimensions: Problem = .lacking(
    "array of two dimensions", cure: "use one long array, or an Object[] of arrays")
  package static let noString: Problem = .lacking("String", cure: "use an array of bytes, such as { 'O', 'K' }")

  package var isNumber: Bool { fieldType != .reference }

  package var usesInt: Bool { self == .int || self == .array(.int) }

  /// On the stack, and in an object.
  package var cells: Int { self == .void ? 0 : (self == .int ? 2 : 1) }

  /// As instructions for fields and elements tell types apart.
  package var fieldType: FieldType {
    switch self {
    case .boolean, .byte: .byte
    case .short: .short
    case .int: .int
    default: .reference
    }
  }

  /// Its number in the Descriptor component. A static array has its element's.
  package var nibble: Int {
    switch self {
    case .void: 1
    case .boolean: 2
    case .byte: 3
    case .short: 4
    case .int: 5
    case .object: 6
    case .array(let element): 8 + element.nibble
    }
  }

  /// Of a class or an array.
  package var typeCode: TypeCode { TypeCode(rawValue: nibble) ?? .class }

  /// The class that it names, or whose array it is.
  package var className: String? {
    if case .array(let element) = self { return element.className }
    return if case .object(let name) = self { name } else { nil }
  }
}

/// A method's parameters, without `this`, and its result.
package struct MethodType: Hashable {
  package private(set) var parameters: [JavaType] = []
  package private(set) var result: JavaType = .void

  package init(_ descriptor: String) throws(Problem) {
    var rest = descriptor.utf8[...]
    guard rest.popFirst() == UInt8(ascii: "(") else { throw .malformed("\(descriptor) is no method's type") }
    while rest.first != UInt8(ascii: ")") { parameters.append(try JavaType(from: &rest)) }
    guard !parameters.contains(.void), parameters.count <= UInt8.max else {
      throw .malformed("\(descriptor) is no method's type")
    }
    result = try JavaType(String(decoding: rest.dropFirst(), as: UTF8.self))
  }

  package var all: [JavaType] { parameters + [result] }
  package var parameterCells: Int { parameters.reduce(0) { $0 + $1.cells } }

  /// What the parameters and the result take, without the cost of making their types.
  package static func cells(ofValid descriptor: String) -> (parameters: Int, result: Int) {
    var (parameters, cells, isInName, isElement) = (0, 0, false, false)
    for byte in descriptor.utf8.dropFirst() {
      switch Unicode.Scalar(byte) {
      case let scalar where isInName: isInName = scalar != ";"
      case "[": isElement = true
      case ")": (parameters, cells) = (cells, 0)
      case "V": break
      case let scalar:
        cells += scalar == "I" && !isElement ? 2 : 1
        (isInName, isElement) = (scalar == "L", false)
      }
    }
    return (parameters, cells)
  }
}
