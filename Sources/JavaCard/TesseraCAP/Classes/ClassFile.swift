import TesseraISO7816
import TesseraSupport

/// A Java class file, as far as Java Card needs it. It has the properties of its ``declaration`` too.
@dynamicMemberLookup package struct ClassFile: Sendable {
  package enum Constant: Sendable {
    case text(String)
    case integer(Int)
    /// The index of its name.
    case className(Int)
    /// The indices of a class and a name with its type, or of a name and a type.
    case pair(Int, Int)
    /// What Java Card lacks, such as "a String".
    case other(String)
  }

  /// A field or a method that code names.
  package struct Reference: Hashable, Sendable {
    package let owner: String
    package let name: String
    package let type: String
  }

  /// A method's body. Its positions are offsets in `bytes`.
  package struct Code: Sendable {
    package let variableCount: Int
    package let bytes: [UInt8]
    package var handlers: [(start: Int, end: Int, target: Int, caught: String?)] = []
    package var lines: [(start: Int, number: Int)] = []
    package var variables: [(start: Int, length: Int, name: String, type: String, slot: Int)] = []
  }

  private static let magic: [UInt8] = [0xCA, 0xFE, 0xBA, 0xBE]
  /// The size of each kind of constant that is only skipped, and what it stands for.
  private static let others: [UInt8: (size: Int, name: String)] = [
    4: (4, "a float"), 5: (8, "a long"), 6: (8, "a double"), 8: (2, "a String"), 15: (3, "a method handle"),
    16: (2, "a method type"), 17: (4, "a dynamic constant"), 18: (4, "a lambda"), 19: (2, "a module"),
    20: (2, "a module"),
  ]

  /// 52 is Java 8.
  package private(set) var version: Int = 0
  package private(set) var declaration: ClassDeclaration = ClassDeclaration(name: "", access: [])
  private var constants: [Constant?] = [nil]

  package init(_ bytes: [UInt8]) throws(TesseraError) {
    guard bytes.starts(with: Self.magic) else {
      let type = FileType(startingWith: bytes)
      throw .invalid(.malformedBytes, "it is not a class file" + (type.map { ": " + $0.explanation } ?? ""))
    }
    var reader = ByteReader(Array(bytes.dropFirst(Self.magic.count)))
    do { try read(&reader) } catch {
      throw error as? TesseraError ?? .invalid(.malformedBytes, "the class file is cut short")
    }
  }

  package subscript<Value>(dynamicMember path: KeyPath<ClassDeclaration, Value>) -> Value { declaration[keyPath: path] }

  package func constant(_ index: Int) throws(TesseraError) -> Constant {
    guard index < constants.count, let constant = constants[index] else { throw Self.wrong(index) }
    return constant
  }

  package func className(_ index: Int) throws(TesseraError) -> String {
    guard case .className(let name) = try constant(index) else { throw Self.wrong(index) }
    return try text(name)
  }

  package func reference(_ index: Int) throws(TesseraError) -> Reference {
    guard case .pair(let owner, let member) = try constant(index), case .pair(let name, let type) = try constant(member)
    else { throw Self.wrong(index) }
    return try Reference(owner: className(owner), name: text(name), type: text(type))
  }

  private func text(_ index: Int) throws(TesseraError) -> String {
    guard case .text(let text) = try constant(index) else { throw Self.wrong(index) }
    return text
  }

  private static func wrong(_ index: Int) -> TesseraError {
    .invalid(.malformedBytes, "the class file's constant \(index) is missing, or of the wrong kind")
  }

  private mutating func read(_ reader: inout ByteReader) throws {
    _ = try reader.u2()  // its minor version
    version = try reader.u2()
    try readConstants(&reader)
    let access = Access(rawValue: try reader.u2())
    declaration = ClassDeclaration(name: try className(reader.u2()), access: access)
    let superclass = try reader.u2()
    declaration.ancestors = superclass == 0 ? [] : [try className(superclass)]
    declaration.interfaces = try reader.list { try className($0.u2()) }
    declaration.fields = try reader.list(member)
    declaration.methods = try reader.list(member)
    for (name, var body) in try attributes(&reader) where name == "SourceFile" {
      declaration.sourceFile = try text(body.u2())
    }
  }

  private mutating func readConstants(_ reader: inout ByteReader) throws {
    let count = try reader.u2()
    while constants.count < count {
      switch try reader.byte() {
      case 1: constants.append(.text(String(modifiedUTF8: try reader.bytes(reader.u2()))))
      case 3: constants.append(.integer(Int(try reader.integer(Int32.self))))
      case 7: constants.append(.className(try reader.u2()))
      case 9...12: constants.append(try .pair(reader.u2(), reader.u2()))
      case let tag:
        guard let (size, name) = Self.others[tag] else { throw Self.wrong(constants.count) }
        _ = try reader.bytes(size)
        // A long and a double take two places.
        constants += size == 8 ? [.other(name), nil] : [.other(name)]
      }
    }
  }

  private func attributes(_ reader: inout ByteReader) throws -> [(name: String, body: ByteReader)] {
    try reader.list { try (text($0.u2()), ByteReader($0.bytes(Int($0.integer(UInt32.self))))) }
  }

  private func member(_ reader: inout ByteReader) throws -> Member {
    let access = Access(rawValue: try reader.u2())
    var member = try Member(name: text(reader.u2()), type: text(reader.u2()), access: access, owner: declaration.name)
    for (name, var body) in try attributes(&reader) {
      if name == "ConstantValue", member.isStatic {
        member.constant = if case .integer(let value) = try constant(body.u2()) { value } else { 0 }
      }
      if name == "Code" { member.code = try code(&body) }
    }
    return member
  }

  private func code(_ reader: inout ByteReader) throws -> Code {
    _ = try reader.u2()  // the depth of its stack
    var code = try Code(variableCount: reader.u2(), bytes: reader.bytes(Int(reader.integer(UInt32.self))))
    code.handlers = try reader.list {
      let (start, end, target, caught) = try ($0.u2(), $0.u2(), $0.u2(), $0.u2())
      return (start, end, target, caught == 0 ? nil : try className(caught))
    }
    for (name, var body) in try attributes(&reader) {
      if name == "LineNumberTable" { code.lines += try body.list { try ($0.u2(), $0.u2()) } }
      if name == "LocalVariableTable" {
        code.variables += try body.list { try ($0.u2(), $0.u2(), text($0.u2()), text($0.u2()), $0.u2()) }
      }
    }
    return code
  }
}

/// What class files and export files are made of.
extension ByteReader {
  mutating func u2() throws(StatusWord) -> Int { Int(try integer(UInt16.self)) }

  /// Elements after their count, which has two bytes unless it is given.
  mutating func list<Element>(count: Int? = nil, _ element: (inout ByteReader) throws -> Element) throws
    -> [Element]
  {
    var elements: [Element] = []
    for _ in 0..<(try count ?? u2()) { elements.append(try element(&self)) }
    return elements
  }
}
