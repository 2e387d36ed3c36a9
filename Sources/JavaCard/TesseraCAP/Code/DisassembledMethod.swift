/// A method's reachable code in words. Its offsets count from the start of the Method component, as those of errors do.
///
/// The names of the stored properties are the keys of `tessera inspect --code --json`.
package struct DisassembledMethod: Encodable {
  struct Instruction: Encodable {
    let offset: Int
    let opcode: String
    /// A pool index has `#` before it, and a jump is its target's offset.
    let operands: [String]
    /// What the pool entry or the variable is called.
    let names: String?
    /// Such as `Purse.java:26`.
    let source: String?
  }

  struct Handler: Encodable {
    let start: Int
    let end: Int
    let target: Int
    /// Nil catches anything.
    let catches: String?
  }

  let name: String
  let offset: Int
  let stackCells: Int
  let argumentCells: Int
  let localCells: Int
  /// Empty if it is abstract.
  let instructions: [Instruction]
  let handlers: [Handler]

  package static func all(in file: CAPFile) -> [DisassembledMethod] {
    let names = PoolNames(file: file, symbols: Symbols(of: file.symbolSource, isExtended: file.header.isExtended))
    let pool = file.pool.map(names.name)
    return file.methods.map { DisassembledMethod($0, names, pool: pool) }
  }

  private init(_ method: CheckedMethod, _ names: PoolNames, pool: [String]) {
    let start = names.file.blocks[method.address.block].start
    let symbol = names.symbols.methods[method.address]
    name = names.name(ofMethodAt: method.address)
    offset = start + method.address.offset
    (stackCells, argumentCells, localCells) = (method.stackSize, method.argumentCount, method.localCount)
    instructions = names.file.code(of: method).map { bytecode in
      var named = bytecode.poolIndex.map { pool[$0.value] } ?? symbol?.variableName(in: bytecode)
      if bytecode.opcode == .invokeinterface, let index = bytecode.poolIndex?.value,
        case .class(let interface) = names.file.pool[index]
      {
        named = names.name(ofVirtualMethod: bytecode.numbers.second, in: interface)
      }
      return Instruction(
        offset: start + bytecode.offset, opcode: "\(bytecode.opcode)",
        operands: Self.operands(of: bytecode, blockStart: start),
        names: named, source: symbol?.place(at: bytecode.offset))
    }
    handlers = method.handlers.map {
      Handler(
        start: start + $0.covered.lowerBound, end: start + $0.covered.upperBound, target: start + $0.target,
        catches: $0.catchType == 0 ? nil : pool[$0.catchType])
    }
  }

  package var lines: [String] {
    var lines = ["\(name): offset \(offset), stack \(stackCells), arguments \(argumentCells), locals \(localCells)"]
    var source: String?
    for instruction in instructions {
      if instruction.source != source, let line = instruction.source { lines.append("  " + line) }
      source = instruction.source
      let number = "\(instruction.offset)"
      let words = ([instruction.opcode] + instruction.operands).joined(separator: " ")
      let comment = instruction.names.map { String(repeating: " ", count: max(2, 24 - words.count)) + $0 } ?? ""
      lines.append(String(repeating: " ", count: max(2, 8 - number.count)) + "\(number)  \(words)\(comment)")
    }
    return lines
      + handlers.map { "  from \($0.start) until \($0.end), catch \($0.catches ?? "anything") at \($0.target)" }
  }

  private static func operands(of bytecode: Bytecode, blockStart: Int) -> [String] {
    let definition = bytecode.opcode.definition
    let (first, second) = ("\(bytecode.numbers.first)", "\(bytecode.numbers.second)")
    let entry = bytecode.poolIndex.map { ["#\($0.value)"] } ?? []
    let jumps = bytecode.jumps.map { "\(blockStart + $0)" }
    switch definition.operands {
    case .constant, .variable(_, 0): return definition.implied == nil ? [first] : []
    case .variable, .cellCounts: return [first, second]
    case .interfaceMethod: return [first] + entry + [second]
    case .arrayType, .type: return ["\(bytecode.typeCode)"] + entry
    case .tableSwitch, .lookupSwitch:
      return zip(bytecode.keys, jumps.dropFirst()).map { "\($0):\($1)" } + ["default:\(jumps[0])"]
    case .none, .field, .fieldOfThis, .entry, .branch: return entry + jumps
    }
  }
}

extension Symbols.Method {
  /// A variable's range starts just after the instruction that gives it its first value.
  fileprivate func variableName(in bytecode: Bytecode) -> String? {
    guard case .variable = bytecode.opcode.definition.operands else { return nil }
    let own = variables.filter { $0.cell == bytecode.numbers.first }
    return (own.first { $0.offsets.contains(bytecode.offset) } ?? own.first { $0.offsets.lowerBound == bytecode.end })?
      .name
  }
}
