import TesseraISO7816

/// What a class file and the Descriptor component both know of a field or a method. It has no names.
struct MemberShape: Hashable {
  /// Public, private, protected and static, which have the same bits in both.
  let access: Int
  /// As in a class file, but with a bare `L` for any class, and with no parentheses.
  let type: String

  init(flags: Int, type: String) {
    access = flags & 0x0F
    self.type = type
  }

  var isStatic: Bool { access & 0x08 != 0 }
}

/// A class as the Descriptor component has it.
struct DescribedClass {
  let offset: Int
  let isInterface: Bool
  /// Each with its token, or if it is static with its offset in the image.
  let fields: [(shape: MemberShape, place: Int)]
  let methods: [(shape: MemberShape, address: CodeAddress, isAbstract: Bool)]
}

extension ComponentReader {
  /// The letters of the types that the nibbles stand for.
  private static var typeLetters: [String] {
    ["?", "V", "Z", "B", "S", "I", "L", "?", "?", "?", "[Z", "[B", "[S", "[I", "[L", "?"]
  }

  mutating func describedClasses(isExtended: Bool) throws(TesseraError) -> [DescribedClass] {
    // The types follow the classes, so one pass finds them and the next uses them.
    var types = self
    _ = try types.classes(isExtended: isExtended) { _ in "" }
    let table = try types.bytes(types.size - types.offset)
    return try classes(isExtended: isExtended) { Self.type(at: $0, in: table) }
  }

  private mutating func classes(isExtended: Bool, type: (Int) -> String) throws(TesseraError) -> [DescribedClass] {
    var classes: [DescribedClass] = []
    for _ in 0..<(isExtended ? try u1() : 1) {
      for _ in 0..<(try u1()) { classes.append(try describedClass(isExtended: isExtended, type: type)) }
    }
    return classes
  }

  private mutating func describedClass(isExtended: Bool, type: (Int) -> String) throws(TesseraError) -> DescribedClass {
    let (interfaceFlag, abstractFlag) = (0x40, 0x40)
    let (_, flags, offset) = try (u1(), u1(), u2())
    let (interfaceCount, fieldCount, methodCount) = try (u1(), u2(), u2())
    _ = try bytes(2 * interfaceCount)
    let fields = try list(of: fieldCount) { reader throws(TesseraError) in
      let (token, flags, _, imageOffset) = try (reader.u1(), reader.u1(), reader.u1(), reader.u2())
      let shape = MemberShape(flags: flags, type: type(try reader.u2()))
      return (shape: shape, place: shape.isStatic ? imageOffset : token)
    }
    let methods = try list(of: methodCount) { reader throws(TesseraError) in
      let (_, flags) = try (reader.u1(), reader.u1())
      let address = try CodeAddress(block: isExtended ? reader.u1() : 0, offset: reader.u2())
      let shape = MemberShape(flags: flags, type: type(try reader.u2()))
      _ = try reader.bytes(6)  // the length of its code, and its handlers
      return (shape: shape, address: address, isAbstract: flags & abstractFlag != 0)
    }
    return DescribedClass(offset: offset, isInterface: flags & interfaceFlag != 0, fields: fields, methods: methods)
  }

  private static func type(at offset: Int, in table: [UInt8]) -> String {
    let letters = typeLetters
    guard offset & 0x8000 == 0 else { return letters[offset & 0x0F] }
    guard offset < table.count else { return "?" }
    let count = Int(table[offset])
    var nibbles = table[(offset + 1)...].prefix(count).flatMap { [Int($0 >> 4), Int($0 & 0x0F)] }.prefix(count)
    var type = ""
    while let nibble = nibbles.popFirst() {
      type += letters[nibble]
      if type.hasSuffix("L") { nibbles = nibbles.dropFirst(4) }
    }
    return type
  }
}
