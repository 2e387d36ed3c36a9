/// Joins the commonest pairs of instructions, so that the interpreter goes round its loop once for both.
///
/// The first of a pair becomes an instruction that does the work of both and skips the second. The second stays as it
/// is, since a jump may lead to it. No pair can throw, so stack traces and handlers are not affected.
extension [Instruction] {
  mutating func fusePairs() {
    for position in indices.dropLast() {
      let (first, second) = (self[position], self[position + 1])
      let operand = Int(first.operation == .sload ? first.index : 0)
      switch (first.operation, second.operation) {
      case (.sload, .sload) where !startsPair(position + 1):
        self[position] = Instruction(.loadTwo, index: operand, value: Int(second.index))
      case (.sload, .sadd): self[position] = Instruction(.addVariable, index: operand)
      case (.sspush, .sadd): self[position] = Instruction(.addConstant, value: Int(first.value))
      case (.sspush, .sand): self[position] = Instruction(.andConstant, value: Int(first.value))
      case (.sstore, .sload):
        self[position] = Instruction(.storeAndLoad, index: Int(first.index), value: Int(second.index))
      case (.sload, .sspush) where !startsPair(position + 1):
        self[position] = Instruction(.loadAndPush, index: operand, value: Int(second.value))
      default: break
      }
    }
  }

  /// Whether the instruction there is better joined to the arithmetic after it.
  private func startsPair(_ position: Int) -> Bool {
    guard position + 1 < count else { return false }
    let next = self[position + 1].operation
    return next == .sadd || (next == .sand && self[position].operation == .sspush)
  }
}
