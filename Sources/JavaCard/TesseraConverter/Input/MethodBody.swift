import TesseraCAP

/// A method of a class file, with its bytecode decoded. What Java Card has no instruction for is refused here.
struct MethodBody {
  struct Handler {
    /// Indices of instructions.
    let covered: Range<Int>
    let target: Int
    let caught: String?
  }

  let file: ClassFile
  let member: Member
  let code: ClassFile.Code
  let type: MethodType
  private(set) var operations: [Operation] = []
  /// For each instruction, its source line.
  private(set) var lines: [Int?] = []
  private(set) var handlers: [Handler] = []
  /// The index of the instruction at each offset, and of the end.
  private(set) var indices: [Int: Int] = [:]

  init(_ member: Member, of file: ClassFile) throws(Problem) {
    guard let code = member.code, (1...Int(UInt16.max)).contains(code.bytes.count) else {
      throw .malformed("\(member.name) has no code")
    }
    try limit(code.variableCount, to: Int(UInt8.max), "variables in \(member.name)", cure: "split the method")
    try limit(
      code.handlers.count, to: Int(UInt8.max), "exception handlers in \(member.name)", cure: "catch in fewer places")
    self.file = file
    self.member = member
    self.code = code
    type = try MethodType(member.type)
    // The first pass finds where the instructions are, and the second gives jumps their indices.
    try decode { $0 }
    let indices = indices
    func index(at offset: Int) throws(Problem) -> Int {
      guard let index = indices[offset] else { throw .malformed("no instruction starts at offset \(offset)") }
      return index
    }
    try decode(index)
    for handler in code.handlers {
      let (start, end) = try (index(at: handler.start), index(at: handler.end))
      handlers.append(
        Handler(covered: start..<max(start, end), target: try index(at: handler.target), caught: handler.caught))
    }
  }

  /// The variables that it starts with, `this` among them.
  var parameters: [JavaType] { (member.access.contains(.static) ? [] : [.object(file.name)]) + type.parameters }

  func place(of index: Int) -> String { file.place(of: member, line: lines[index]) }

  private mutating func decode(_ target: (Int) throws(Problem) -> Int) throws(Problem) {
    (operations, lines) = ([], [])
    let starts = Dictionary(code.lines.map { ($0.start, $0.number) }) { $1 }
    var reader = BytecodeReader(file: file, bytes: code.bytes, result: type.result)
    while reader.offset < code.bytes.count {
      let line = starts[reader.offset] ?? lines.last ?? nil
      indices[reader.offset] = operations.count
      lines.append(line)
      operations.append(try Problem.at(file.place(of: member, line: line)) { try reader.next(target) })
    }
    indices[code.bytes.count] = operations.count
  }
}
