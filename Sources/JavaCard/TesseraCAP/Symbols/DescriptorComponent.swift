import TesseraISO7816

/// Reads the Descriptor component. It has no names, so a descriptor has a bare `L` for any class, and no parentheses.
extension ComponentReader {
  /// The letters of the types that the nibbles stand for.
  private static var typeLetters: [String] {
    ["?", "V", "Z", "B", "S", "I", "L", "?", "?", "?", "[Z", "[B", "[S", "[I", "[L", "?"]
  }

  /// By their offsets in the Class component.
  mutating func describedClasses(isExtended: Bool) throws(TesseraError) -> [Int: ClassDeclaration] {
    // The types follow the classes, so one pass finds them and the next uses them.
    var types = self
    _ = try types.classes(isExtended: isExtended) { _ in "" }
    let table = try types.bytes(types.size - types.offset)
    return try classes(isExtended: isExtended) { Self.type(at: $0, in: table) }
  }

  private mutating func classes(isExtended: Bool, type: (Int) -> String) throws(TesseraError) -> [Int: ClassDeclaration]
  {
    let interfaceFlag = 0x40
    var classes: [Int: ClassDeclaration] = [:]
    for _ in 0..<(isExtended ? try u1() : 1) {
      for _ in 0..<(try u1()) {
        let (token, flags, offset) = try (u1(), u1(), u2())
        let (interfaceCount, fieldCount, methodCount) = try (u1(), u2(), u2())
        _ = try bytes(2 * interfaceCount)
        var own = ClassDeclaration(name: "", access: flags & interfaceFlag == 0 ? [] : .interface, token: token)
        for _ in 0..<fieldCount { own.fields.append(try describedField(type)) }
        for _ in 0..<methodCount { own.methods.append(try describedMethod(isExtended: isExtended, type)) }
        classes[offset] = own
      }
    }
    return classes
  }

  private mutating func describedField(_ type: (Int) -> String) throws(TesseraError) -> Member {
    let (token, flags, _, imageOffset) = try (u1(), u1(), u1(), u2())
    var field = Member(name: "", type: type(try u2()), access: Self.access(flags), owner: "", token: token)
    if field.isStatic { field.imageOffset = imageOffset }
    return field
  }

  private mutating func describedMethod(isExtended: Bool, _ type: (Int) -> String) throws(TesseraError) -> Member {
    let (token, flags) = try (u1(), u1())
    let address = try CodeAddress(block: isExtended ? u1() : 0, offset: u2())
    var method = Member(name: "", type: type(try u2()), access: Self.access(flags), owner: "", token: token)
    method.address = address
    _ = try bytes(6)  // the length of its code, and its handlers
    return method
  }

  /// A member's flags are those of a class file, but for the one of an abstract method.
  private static func access(_ flags: Int) -> Access {
    let abstractFlag = 0x40
    return Access(rawValue: flags).intersection([.public, .private, .protected, .static, .final])
      .union(flags & abstractFlag == 0 ? [] : .abstract)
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
