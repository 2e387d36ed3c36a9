import TesseraCAP

/// Runs the static initializers of a package. A card runs none: it is given the values that they would leave.
struct StaticInitializers {
  enum Value: Equatable {
    case number(Int32)
    case null
    /// The index of one of ``arrays``.
    case array(Int)
  }

  private static let stepLimit: Int = 5_000_000
  private static let cure: String = "do this in the applet's constructor or in install"
  private static let divisionByZero: Problem = Problem("the static initializer divides by zero")

  /// By the class that declares each.
  private(set) var values: [Member.Reference: Value] = [:]
  private(set) var arrays: [(element: JavaType, contents: [Int32])] = []
  private let files: [String: ClassFile]
  private let path: ClassPath
  private var started: Set<String> = []
  private var steps: Int = 0

  init(_ classes: [ClassFile], path: ClassPath) {
    files = Dictionary(classes.map { ($0.name, $0) }) { first, _ in first }
    self.path = path
  }

  /// As in Java, a class's initializer runs once, when the class is first needed.
  mutating func initialize(_ name: String, depth: Int = 0) throws(Problem) {
    guard started.insert(name).inserted, let file = files[name] else { return }
    try limit(depth, to: 32, "static initializers that wait for each other", cure: Self.cure)
    for field in file.fields {
      if let value = field.constant { values[field.reference] = .number(Int32(value)) }
    }
    guard let method = file.methods.first(where: { $0.name == "<clinit>" }) else { return }
    let body = try Problem.at(file.place(of: method)) { try MethodBody(method, of: file) }
    // This proves that the stack and the variables hold what each instruction takes.
    _ = try Flow(body)
    var frame = Frame(variables: Array(repeating: .null, count: body.code.variableCount), depth: depth)
    while let index = frame.next {
      frame.next = body.operations[index].continuesToNext ? index + 1 : nil
      try Problem.at(body.place(of: index)) { try run(body.operations[index], &frame) }
    }
  }

  private struct Frame {
    var variables: [Value]
    let depth: Int
    var stack: [Value] = []
    var next: Int? = 0

    mutating func take(_ count: Int) -> [Value] {
      defer { stack.removeLast(count) }
      return stack.suffix(count)
    }
  }

  private mutating func run(_ operation: Operation, _ frame: inout Frame) throws(Problem) {
    steps += 1
    try limit(steps, to: Self.stepLimit, "steps in the static initializers", cure: Self.cure)
    let taken = frame.take(operation.operands.count)
    let numbers = taken.map { if case .number(let number) = $0 { number } else { Int32(0) } }
    switch operation {
    case .nop, .return: break
    case .null: frame.stack.append(.null)
    case .constant(let value): frame.stack.append(.number(Int32(value)))
    case .load(let slot, _): frame.stack.append(frame.variables[slot])
    case .store(let slot, _): frame.variables[slot] = taken[0]
    case .increment(let slot, let amount):
      if case .number(let old) = frame.variables[slot] { frame.variables[slot] = .number(old &+ Int32(amount)) }
    case .pop(let count): _ = frame.take(count)
    case .duplicate(let count, let under):
      let moved = frame.take(count + under)
      frame.stack += moved.suffix(count) + moved
    case .swap: frame.stack += frame.take(2).reversed()
    case .arithmetic(let kind):
      guard let result = kind.apply(numbers[0], numbers[numbers.count - 1]) else { throw Self.divisionByZero }
      frame.stack.append(.number(result))
    case .narrow(let type): frame.stack.append(.number(Self.narrow(numbers[0], to: type)))
    case .branch(let comparison, let count, let isNumber, let target):
      let holds =
        isNumber
        ? comparison.holds(numbers[0], count == 2 ? numbers[1] : 0)
        : (taken[0] == (count == 2 ? taken[1] : .null)) == (comparison == .equal)
      if holds { frame.next = target }
    case .jump(let target): frame.next = target
    case .choose(let cases, let otherwise):
      steps += cases.count
      frame.next = cases.first { $0.key == numbers[0] }?.target ?? otherwise
    case .getField(let reference, let type, true):
      let field = try field(reference, depth: frame.depth)
      frame.stack.append(values[field] ?? (type.isNumber ? .number(0) : .null))
    case .putField(let reference, _, true): values[try field(reference, depth: frame.depth)] = taken[0]
    case .newArray(let element) where element.isNumber:
      guard (0...Int32(Int16.max)).contains(numbers[0]) else {
        throw Problem("an array cannot have \(numbers[0]) elements")
      }
      steps += Int(numbers[0])
      frame.stack.append(.array(arrays.count))
      arrays.append((element, Array(repeating: 0, count: Int(numbers[0]))))
    case .arrayLength: frame.stack.append(.number(Int32(arrays[try array(taken[0])].contents.count)))
    case .loadElement(let type) where type.isNumber:
      frame.stack.append(.number(arrays[try array(taken[0], at: numbers[1])].contents[Int(numbers[1])]))
    case .storeElement(let type) where type.isNumber:
      arrays[try array(taken[0], at: numbers[1])].contents[Int(numbers[1])] = Self.narrow(numbers[2], to: type)
    default:
      throw Problem(
        "in Java Card a static initializer can make only numbers and arrays of them, and calls nothing; \(Self.cure)")
    }
  }

  private mutating func field(_ reference: Member.Reference, depth: Int) throws(Problem) -> Member.Reference {
    let field = try path.field(reference, isStatic: true)
    guard path.isOwn(field.owner) else {
      throw Problem("a static initializer cannot use another package's field; \(Self.cure)")
    }
    try initialize(field.owner, depth: depth + 1)
    return field.reference
  }

  private func array(_ value: Value, at position: Int32? = nil) throws(Problem) -> Int {
    guard case .array(let index) = value else { throw Problem("the static initializer uses an array that is null") }
    if let position, !arrays[index].contents.indices.contains(Int(position)) {
      throw Problem("the static initializer uses index \(position) of an array of \(arrays[index].contents.count)")
    }
    return index
  }

  private static func narrow(_ number: Int32, to type: JavaType) -> Int32 {
    let spare = 32 - 8 * type.fieldType.width
    return (number << spare) >> spare
  }
}

extension Operation.Comparison {
  fileprivate func holds(_ left: Int32, _ right: Int32) -> Bool {
    switch self {
    case .equal: left == right
    case .less: left < right
    case .greater: left > right
    case .notEqual, .notLess, .notGreater: !opposite.holds(left, right)
    }
  }
}
