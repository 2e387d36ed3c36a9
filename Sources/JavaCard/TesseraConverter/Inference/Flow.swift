import TesseraCAP

/// Follows a method along all its paths, and finds what is on the stack at each instruction, and what range it can have.
struct Flow {
  struct Value: Equatable {
    /// The instruction that made it. Values that meet where paths join share a ``Flow/group(of:)``.
    var source: Int
    /// Nil for a reference.
    var range: Interval?
    /// The variable that still holds the same number, so that a comparison says something of that too.
    var slot: Int?
  }

  private enum Variable: Equatable {
    case unset
    case reference
    case number(Interval)
  }

  private struct State: Equatable {
    var stack: [Value] = []
    var variables: [Variable]
  }

  let body: MethodBody
  /// Before each instruction. Nil where no path leads.
  private var states: [State?]
  /// The range of each instruction's result.
  private(set) var results: [Interval?]
  /// A forest, whose roots stand for the groups. The one after the last instruction is any caught exception.
  private var parents: [Int]
  private var isWaiting: [Bool]
  private var firstWaiting: Int = 0

  init(_ body: MethodBody) throws(Problem) {
    let count = body.operations.count
    self.body = body
    states = Array(repeating: nil, count: count)
    results = Array(repeating: nil, count: count)
    parents = Array(0...count)
    isWaiting = Array(repeating: false, count: count)

    let given: [Variable] = body.parameters.map { $0.range.map { .number($0) } ?? .reference }
    guard given.count <= body.code.variableCount else { throw .malformed("it has fewer variables than parameters") }
    try reach(
      0, from: -1, with: State(variables: given + repeatElement(.unset, count: body.code.variableCount - given.count)))
    while let index = isWaiting[firstWaiting...].firstIndex(of: true) {
      (isWaiting[index], firstWaiting) = (false, index)
      try Problem.at(body.place(of: index)) { try step(index) }
    }
    for source in parents.indices { parents[source] = root(of: source) }
  }

  /// The indices of the instructions that can run, in order.
  var reachable: [Int] { states.indices.filter { states[$0] != nil } }

  func stack(before index: Int) -> [Value] { states[index]?.stack ?? [] }

  func operands(of index: Int) -> [Value] { stack(before: index).suffix(body.operations[index].operands.count) }

  /// All the values of a group must have the same width on the stack.
  func group(of source: Int) -> Int { parents[source] }

  private mutating func root(of source: Int) -> Int {
    var root = source
    while parents[root] != root { (root, parents[root]) = (parents[root], parents[parents[root]]) }
    return root
  }

  private mutating func step(_ index: Int) throws(Problem) {
    guard var state = states[index] else { return }
    for handler in body.handlers where handler.covered.contains(index) {
      try reach(
        handler.target, from: index, with: State(stack: [Value(source: states.count)], variables: state.variables))
    }
    let operation = body.operations[index]
    let taken = try Self.take(operation.operands.count, from: &state)
    guard taken.map({ $0.range != nil }) == operation.operands.map(\.isNumber) else {
      throw .malformed("a number and a reference are mixed up")
    }
    try move(operation, taken, &state)
    if operation.result != .void {
      let made = try result(of: index, taken, state)
      results[index] = made.range.map { results[index]?.union($0) ?? $0 }
      state.stack.append(made)
    }
    try limit(state.stack.count, to: Int(UInt8.max), "values on the stack", cure: "split the expression")

    if case .branch(let comparison, _, true, let target) = operation {
      try reach(target, from: index, with: Self.narrow(state, comparison, taken))
      return try reach(index + 1, from: index, with: Self.narrow(state, comparison.opposite, taken))
    }
    for next in operation.jumps + (operation.continuesToNext ? [index + 1] : []) {
      try reach(next, from: index, with: state)
    }
  }

  /// What an instruction does to the variables, or to the order of the stack.
  private func move(_ operation: Operation, _ taken: [Value], _ state: inout State) throws(Problem) {
    switch operation {
    case .store(let slot, _): try Self.assign(taken[0].range.map { .number($0) } ?? .reference, to: slot, &state)
    case .increment(let slot, let amount):
      try Self.assign(.number(Self.number(in: slot, state).applying(.add, Interval(amount))), to: slot, &state)
    case .pop(let count): _ = try Self.take(count, from: &state)
    case .duplicate(let count, let under):
      let moved = try Self.take(count + under, from: &state)
      state.stack += moved.suffix(count) + moved
    case .swap: state.stack += try Self.take(2, from: &state).reversed()
    default: break
    }
  }

  private func result(of index: Int, _ taken: [Value], _ state: State) throws(Problem) -> Value {
    let ranges = taken.compactMap(\.range)
    var value = Value(source: index, range: body.operations[index].result.range)
    switch body.operations[index] {
    case .constant(let number): value.range = Interval(number)
    case .load(let slot, true): (value.range, value.slot) = (try Self.number(in: slot, state), slot)
    case .load(let slot, false):
      guard slot < state.variables.count, state.variables[slot] == .reference else { throw Self.unset(slot) }
    case .arithmetic(let kind): value.range = ranges[0].applying(kind, ranges[ranges.count - 1])
    case .narrow: if value.range?.contains(ranges[0]) == true { value.range = ranges[0] }
    case .arrayLength: value.range = Interval(0, Interval.short.high)
    default: break
    }
    return value
  }

  /// Joins a path's state to what is known at an instruction, which is followed again if that changes.
  private mutating func reach(_ index: Int, from origin: Int, with state: State) throws(Problem) {
    guard index < states.count else { throw .malformed("the code runs past its end") }
    var joined = state
    if let old = states[index] {
      guard old.stack.map({ $0.range != nil }) == state.stack.map({ $0.range != nil }) else {
        throw .malformed("two paths meet with different stacks")
      }
      func join(_ one: Interval, _ other: Interval) -> Interval {
        origin >= index ? one.widened(by: other) : one.union(other)
      }
      for (position, (known, new)) in zip(old.stack, state.stack).enumerated() {
        let (one, other) = (root(of: known.source), root(of: new.source))
        parents[max(one, other)] = min(one, other)
        joined.stack[position] = Value(
          source: known.source, range: known.range.map { join($0, new.range ?? $0) },
          slot: known.slot == new.slot ? new.slot : nil)
      }
      joined.variables = zip(old.variables, state.variables).map { known, new in
        if case .number(let one) = known, case .number(let other) = new { return .number(join(one, other)) }
        return known == new ? known : .unset
      }
      guard joined != old else { return }
    }
    states[index] = joined
    (isWaiting[index], firstWaiting) = (true, min(firstWaiting, index))
  }

  /// The state on the path where a comparison holds. This is how a loop's counter is known to stay a short.
  private static func narrow(_ state: State, _ comparison: Operation.Comparison, _ taken: [Value]) -> State {
    let (left, right) = (taken[0], taken.count == 2 ? taken[1] : Value(source: 0, range: Interval(0)))
    var narrowed = state
    for (value, holds, other) in [(left, comparison, right), (right, comparison.mirrored, left)] {
      guard let slot = value.slot, let range = value.range, let bound = other.range else { continue }
      narrowed.variables[slot] = .number(range.narrowed(holds, bound))
    }
    return narrowed
  }

  private static func take(_ count: Int, from state: inout State) throws(Problem) -> [Value] {
    guard count <= state.stack.count else { throw .malformed("the stack runs empty") }
    defer { state.stack.removeLast(count) }
    return state.stack.suffix(count)
  }

  private static func number(in slot: Int, _ state: State) throws(Problem) -> Interval {
    guard slot < state.variables.count, case .number(let range) = state.variables[slot] else { throw unset(slot) }
    return range
  }

  private static func assign(_ variable: Variable, to slot: Int, _ state: inout State) throws(Problem) {
    guard slot < state.variables.count else { throw unset(slot) }
    state.variables[slot] = variable
    for position in state.stack.indices where state.stack[position].slot == slot { state.stack[position].slot = nil }
  }

  private static func unset(_ slot: Int) -> Problem { .malformed("variable \(slot) does not hold what is needed") }
}
