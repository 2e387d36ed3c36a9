import TesseraISO7816

/// Reads the Debug component, which a converter writes on request.
extension ComponentReader {
  private static var staticFlag: Int { 0x08 }
  private static var finalFlag: Int { 0x10 }

  mutating func debugSymbols(isExtended: Bool) throws(TesseraError) -> Symbols {
    let strings = try list(of: u2()) { reader throws(TesseraError) in try String(javaName: reader.bytes(reader.u2())) }
    var symbols = Symbols()
    for _ in 0..<(isExtended ? try u1() : 1) {
      _ = try string(among: strings)
      for _ in 0..<(try u2()) { try readClass(into: &symbols, strings, isExtended: isExtended) }
    }
    return symbols
  }

  private mutating func readClass(into symbols: inout Symbols, _ strings: [String], isExtended: Bool)
    throws(TesseraError)
  {
    var own = Symbols.Class(name: try string(among: strings))
    _ = try u2()  // its flags
    let offset = try u2()
    _ = try u2()  // its superclass
    let sourceFile = try string(among: strings)
    let (interfaceCount, fieldCount, methodCount) = try (u1(), u2(), u2())
    _ = try bytes(2 * interfaceCount)
    for _ in 0..<fieldCount {
      let (name, type, flags, place) = try (string(among: strings), string(among: strings), u2(), u4())
      // A constant has no place, and those four bytes are its value.
      let isConstant = flags & Self.finalFlag != 0 && type.count == 1
      let field = Symbols.Field(owner: own.name, name: name, type: type)
      if flags & Self.staticFlag == 0 {
        own.fields[place] = field
      } else if !isConstant {
        symbols.staticFields[place] = field
      }
    }
    for _ in 0..<methodCount {
      let name = try "\(own.name).\(string(among: strings))"
      _ = try bytes(4)  // its type and flags
      let address = try CodeAddress(block: isExtended ? u1() : 0, offset: u2())
      symbols.methods[address] = try Symbols.Method(name: name, sourceFile: sourceFile, lines: lines(from: address))
    }
    symbols.classes[offset] = own
  }

  private mutating func lines(from address: CodeAddress) throws(TesseraError) -> [(offsets: Range<Int>, number: Int)] {
    let variableSize = 9
    let entry = try address.offset + u1()
    _ = try u2()  // the length of its code
    let (variableCount, lineCount) = try (u2(), u2())
    _ = try bytes(variableSize * variableCount)
    return try list(of: lineCount) { reader throws(TesseraError) in
      let (first, last) = try (reader.u2(), reader.u2())
      return (entry + first..<entry + max(first, last + 1), try reader.u2())
    }
  }

  private mutating func string(among strings: [String]) throws(TesseraError) -> String {
    let index = try u2()
    guard index < strings.count else { throw component.error(at: offset - 2, "there is no string \(index)") }
    return strings[index]
  }
}
