import TesseraISO7816

/// An entry of the constant pool of a class file or an export file.
package enum Constant: Hashable, Sendable {
  case text(String)
  case integer(Int)
  /// The index of its name.
  case className(Int)
  /// The indices of a class and a name with its type, or of a name and a type.
  case pair(Int, Int)
  /// Only export files have it. `name` is an index.
  case package(isLibrary: Bool, name: Int, CAPFile.Package)
  /// What Java Card lacks, such as "a String".
  case other(String)
}

/// The constant pool of a class file or an export file, as it is read or as it is built.
package struct ConstantTable: Sendable {
  /// A class file counts from 1, and an export file from 0.
  package enum Kind: String, Sendable {
    case classFile = "class file"
    case exportFile = "export file"
  }

  /// The size of each kind of constant that is only skipped, and what it stands for.
  private static let others: [UInt8: (size: Int, name: String)] = [
    4: (4, "a float"), 5: (8, "a long"), 6: (8, "a double"), 8: (2, "a String"), 15: (3, "a method handle"),
    16: (2, "a method type"), 17: (4, "a dynamic constant"), 18: (4, "a lambda"), 19: (2, "a module"),
    20: (2, "a module"),
  ]

  private let kind: Kind
  private var constants: [Constant?]
  private var indices: [Constant: Int] = [:]

  package init(_ kind: Kind) {
    self.kind = kind
    constants = kind == .classFile ? [nil] : []
  }

  // MARK: Reading

  init(_ kind: Kind, from reader: inout ByteReader) throws {
    self.init(kind)
    let count = try reader.u2()
    while constants.count < count {
      switch try reader.byte() {
      case 1: constants.append(.text(String(modifiedUTF8: try reader.bytes(reader.u2()))))
      case 3: constants.append(.integer(Int(try reader.integer(Int32.self))))
      case 7: constants.append(.className(try reader.u2()))
      case 9...12: constants.append(try .pair(reader.u2(), reader.u2()))
      case 13:
        let (flags, name, minor, major) = try (reader.byte(), reader.u2(), reader.byte(), reader.byte())
        let version = CAPFile.Version(major: Int(major), minor: Int(minor))
        let aid = try AID(bytes: reader.bytes(Int(reader.byte())))
        constants.append(.package(isLibrary: flags & 1 != 0, name: name, CAPFile.Package(version: version, aid: aid)))
      case let tag:
        guard let (size, name) = Self.others[tag] else { throw wrong(constants.count) }
        try reader.skip(size)
        // A long and a double take two places.
        constants += size == 8 ? [.other(name), nil] : [.other(name)]
      }
    }
  }

  package func constant(_ index: Int) throws(TesseraError) -> Constant {
    guard index < constants.count, let constant = constants[index] else { throw wrong(index) }
    return constant
  }

  func text(_ index: Int) throws(TesseraError) -> String {
    guard case .text(let text) = try constant(index) else { throw wrong(index) }
    return text
  }

  package func className(_ index: Int) throws(TesseraError) -> String {
    guard case .className(let name) = try constant(index) else { throw wrong(index) }
    return try text(name)
  }

  package func reference(_ index: Int) throws(TesseraError) -> Member.Reference {
    guard case .pair(let owner, let member) = try constant(index), case .pair(let name, let type) = try constant(member)
    else { throw wrong(index) }
    return try Member.Reference(owner: className(owner), name: text(name), type: text(type))
  }

  /// The fields and methods that it names.
  package var references: [Member.Reference] {
    constants.indices.compactMap { index in
      guard case .pair(let owner, _)? = constants[index], case .className? = try? constant(owner) else { return nil }
      return try? reference(index)
    }
  }

  func wrong(_ index: Int) -> TesseraError {
    .invalid(.malformedBytes, "the \(kind.rawValue)'s constant \(index) is missing, or of the wrong kind")
  }

  // MARK: Building

  /// Adds it, unless the table has it already.
  package mutating func index(of constant: Constant) -> Int {
    if let known = indices[constant] { return known }
    indices[constant] = constants.count
    constants.append(constant)
    return constants.count - 1
  }

  package mutating func index(ofText text: String) -> Int { index(of: .text(text)) }
  package mutating func index(ofClass name: String) -> Int { index(of: .className(index(ofText: name))) }

  /// With their count.
  package var bytes: [UInt8] {
    Bytes.of { table in
      table.u2(constants.count)
      for case let constant? in constants {
        switch constant {
        case .text(let text): table.add([1] + Bytes.of { $0.text(text) })
        case .integer(let value): table.add([3] + Bytes.of { $0.u4(value) })
        case .className(let name): table.u1(7, name >> 8, name)
        case .package(let isLibrary, let name, let identity):
          table.u1(13, isLibrary ? 1 : 0, name >> 8, name)
          table.add(identity)
        case .pair, .other: preconditionFailure("no file that Tessera writes has \(constant)")
        }
      }
    }
  }
}
