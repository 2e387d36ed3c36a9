import TesseraRuntime

/// `CardException`, `CardRuntimeException` and their subclasses, which all carry a reason.
enum ExceptionMethod: String, NativeMethod {
  private enum Cell: Int, NativeCell { case reason }

  case construct = "<init>(S)V"
  case throwIt, getReason, setReason

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    switch self {
    case .construct: try machine.set(Cell.reason, of: arguments.this, to: arguments[1])
    case .throwIt:
      throw machine.raise(machine.runningNative?.apiClass ?? .cardRuntimeException, nil, reason: arguments[0])
    case .getReason: return try machine.cell(Cell.reason, of: arguments.this)
    case .setReason: try machine.set(Cell.reason, of: arguments.this, to: arguments[1], .escapingRollback)
    }
    return 0
  }
}
