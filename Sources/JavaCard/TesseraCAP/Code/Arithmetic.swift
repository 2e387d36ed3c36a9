/// Java's arithmetic on ints, in the order of both machines' opcodes.
@usableFromInline package enum Arithmetic: UInt8 {
  case add, subtract, multiply, divide, remainder, negate, shiftLeft, shiftRight, shiftRightUnsigned, and, or, xor

  /// Nil for a division by zero. A negation has only `left`.
  @inlinable package func apply(_ left: Int32, _ right: Int32) -> Int32? {
    switch self {
    case .add: left &+ right
    case .subtract: left &- right
    case .multiply: left &* right
    case .divide: right == 0 ? nil : left.dividedReportingOverflow(by: right).partialValue
    case .remainder: right == 0 ? nil : left.remainderReportingOverflow(dividingBy: right).partialValue
    case .negate: 0 &- left
    case .shiftLeft: left &<< right
    case .shiftRight: left &>> right
    case .shiftRightUnsigned: Int32(bitPattern: UInt32(bitPattern: left) &>> right)
    case .and: left & right
    case .or: left | right
    case .xor: left ^ right
    }
  }
}
