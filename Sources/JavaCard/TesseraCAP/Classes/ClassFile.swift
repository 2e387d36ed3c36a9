import TesseraISO7816
import TesseraSupport

/// A Java class file, as far as Java Card needs it. It has the properties of its ``declaration`` too.
@dynamicMemberLookup package struct ClassFile: Sendable {
  /// A method's body. Its positions are offsets in `bytes`.
  package struct Code: Sendable {
    package let variableCount: Int
    package let bytes: [UInt8]
    package var handlers: [(start: Int, end: Int, target: Int, caught: String?)] = []
    package var lines: [(start: Int, number: Int)] = []
    package var variables: [(start: Int, length: Int, name: String, type: String, slot: Int)] = []
  }

  package static let magic: [UInt8] = [0xCA, 0xFE, 0xBA, 0xBE]

  /// 52 is Java 8.
  package private(set) var version: Int = 0
  package private(set) var declaration: ClassDeclaration = ClassDeclaration(name: "", access: [])
  package private(set) var constants: ConstantTable = ConstantTable(.classFile)

  package init(_ bytes: [UInt8]) throws(TesseraError) {
    guard bytes.starts(with: Self.magic) else {
      throw .invalid(.malformedBytes, FileType.refusal(of: bytes, as: "a class file"))
    }
    var reader = ByteReader(Array(bytes.dropFirst(Self.magic.count)))
    do { try read(&reader) } catch {
      throw error as? TesseraError ?? .invalid(.malformedBytes, "the class file is cut short")
    }
  }

  package subscript<Value>(dynamicMember path: KeyPath<ClassDeclaration, Value>) -> Value { declaration[keyPath: path] }

  /// The same class, in which those of its members are no longer private.
  package func removingPrivate(from members: Set<Member.Reference>) -> ClassFile {
    func open(_ member: Member) -> Member {
      var member = member
      if members.contains(member.reference) { member.access.remove(.private) }
      return member
    }
    var copy = self
    (copy.declaration.fields, copy.declaration.methods) = (declaration.fields.map(open), declaration.methods.map(open))
    return copy
  }

  private mutating func read(_ reader: inout ByteReader) throws {
    _ = try reader.u2()  // its minor version
    version = try reader.u2()
    constants = try ConstantTable(.classFile, from: &reader)
    let access = Access(rawValue: try reader.u2())
    declaration = ClassDeclaration(name: try constants.className(reader.u2()), access: access)
    let superclass = try reader.u2()
    declaration.ancestors = superclass == 0 ? [] : [try constants.className(superclass)]
    declaration.interfaces = try reader.list { try constants.className($0.u2()) }
    declaration.fields = try reader.list(member)
    declaration.methods = try reader.list(member)
    for (name, var body) in try attributes(&reader) where name == "SourceFile" {
      declaration.sourceFile = try constants.text(body.u2())
    }
  }

  private func attributes(_ reader: inout ByteReader) throws -> [(name: String, body: ByteReader)] {
    try reader.list { try (constants.text($0.u2()), ByteReader($0.bytes(Int($0.integer(UInt32.self))))) }
  }

  private func member(_ reader: inout ByteReader) throws -> Member {
    let access = Access(rawValue: try reader.u2())
    var member = try Member(
      name: constants.text(reader.u2()), type: constants.text(reader.u2()), access: access, owner: declaration.name)
    for (name, var body) in try attributes(&reader) {
      if name == "ConstantValue", member.isStatic {
        member.constant = if case .integer(let value) = try constants.constant(body.u2()) { value } else { 0 }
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
      return (start, end, target, caught == 0 ? nil : try constants.className(caught))
    }
    for (name, var body) in try attributes(&reader) {
      if name == "LineNumberTable" { code.lines += try body.list { try ($0.u2(), $0.u2()) } }
      if name == "LocalVariableTable" {
        code.variables += try body.list {
          try ($0.u2(), $0.u2(), constants.text($0.u2()), constants.text($0.u2()), $0.u2())
        }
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
