import TesseraCrypto
import TesseraRuntime

/// `javacard.framework.OwnerPIN`, its builder, and the two further kinds of PIN that the builder makes.
enum PINMethod: String, NativeMethod {
  case construct = "<init>(BB)V"
  case buildOwnerPIN
  case check, update, reset, resetAndUnblock, getTriesRemaining, isValidated, getValidatedFlag, setValidatedFlag
  case getTryLimit, setTryLimit, setTriesRemaining, decrementTriesRemaining

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    let pin = PIN(reference: arguments.this)
    switch self {
    case .construct: try pin.setUp(tryLimit: arguments.byte(1), maximumLength: arguments.byte(2), &machine)
    case .buildOwnerPIN:
      let types: [Int: ClassID] = [1: .ownerPIN, 2: .adjustablePIN, 3: .predecrementPIN]
      guard let type = types[arguments[2]] else {
        throw machine.raise(.illegalSystemUse, "there is no PIN of type \(arguments[2])")
      }
      let made = PIN(reference: try machine.make(HeapObject(instanceOf: API.shared[type])).reference)
      try made.setUp(tryLimit: arguments.byte(0), maximumLength: arguments.byte(1), &machine)
      return Int(made.reference)
    case .check: return try pin.check(arguments, &machine).cell
    case .update: try pin.update(arguments, &machine)
    case .reset: if try pin.isValidated(&machine) { try pin.setTries(to: nil, &machine) }
    case .resetAndUnblock: try pin.setTries(to: nil, &machine)
    case .getTriesRemaining: return try machine.cell(PIN.Cell.triesRemaining, of: pin.reference)
    case .isValidated: return try pin.isValidated(&machine).cell
    case .getValidatedFlag: return try pin.flag(.validated, &machine).cell
    case .setValidatedFlag: try pin.set(.validated, to: arguments[1] != 0, &machine)
    case .getTryLimit: return try machine.cell(PIN.Cell.tryLimit, of: pin.reference)
    case .setTryLimit:
      guard arguments.byte(1) >= 1 else { throw machine.raise(.illegalPINValue, "a PIN needs at least one try") }
      try machine.set(PIN.Cell.tryLimit, of: pin.reference, to: arguments.byte(1))
      try pin.setTries(to: nil, &machine)
    case .setTriesRemaining:
      guard arguments[1] >= 0, try arguments[1] <= machine.cell(PIN.Cell.tryLimit, of: pin.reference) else {
        throw machine.raise(.illegalPINValue, "\(arguments[1]) tries are not within the limit")
      }
      try pin.setTries(to: arguments[1], &machine)
    case .decrementTriesRemaining:
      try pin.setValidated(false, &machine)
      try pin.set(.hasPaid, to: pin.takeTry(&machine), &machine)
      return try machine.cell(PIN.Cell.triesRemaining, of: pin.reference)
    }
    return 0
  }
}

/// One PIN object.
struct PIN {
  enum Cell: Int, NativeCell {
    /// A persistent array with the PIN's length and then its bytes, and a clear-on-reset one with the flags.
    case value, flags
    case tryLimit, triesRemaining
  }

  fileprivate enum Flag: Int {
    case validated
    /// Whether `decrementTriesRemaining` has taken a try for the next `check`.
    case hasPaid
  }

  /// The tokens of the two methods with which a subclass of `OwnerPIN` can keep the validated flag itself.
  private static let flagTokens: (get: Int, set: Int) = (3, 7)

  let reference: Reference

  fileprivate func setUp(tryLimit: Int, maximumLength: Int, _ machine: inout Machine) throws(Interruption) {
    guard tryLimit >= 1, maximumLength >= 1 else {
      throw machine.raise(.illegalPINValue, "a PIN needs at least one try, and room for one byte")
    }
    let value = try machine.make(HeapObject(.bytes, length: 1 + maximumLength))
    // Until the first update, it is as long as it can be, and all zeros.
    try machine.store(maximumLength, width: 1, at: 0, of: value)
    try machine.set(Cell.value, of: reference, to: Int(value.reference))
    try machine.set(
      Cell.flags, of: reference, to: Int(machine.make(HeapObject(.booleans, length: 2, .clearOnReset)).reference))
    try machine.set(Cell.tryLimit, of: reference, to: tryLimit)
    try machine.set(Cell.triesRemaining, of: reference, to: tryLimit)
  }

  /// The try is taken before the comparison, and neither an abort nor a loss of power gives it back.
  fileprivate func check(_ arguments: Arguments, _ machine: inout Machine) throws(Interruption) -> Bool {
    let hasPaid = try flag(.hasPaid, &machine)
    try set(.hasPaid, to: false, &machine)
    try setValidated(false, &machine)
    if try machine.object(reference).type.id != .predecrementPIN {
      guard try takeTry(&machine) else { return false }
    } else if !hasPaid {
      guard try machine.cell(Cell.triesRemaining, of: reference) > 0 else { return false }
      throw machine.raise(.illegalPINState, "decrementTriesRemaining must come first")
    }
    let offered = try machine.bytes(arguments, 1)
    let array = try machine.anyArray(machine.reference(Cell.value, of: reference))
    let stored = machine.heap.bytes(0..<array.size, of: array)
    guard constantTimeEqual(offered, Array(stored.dropFirst().prefix(Int(stored.first ?? 0)))) else { return false }
    try writeTries(machine.cell(Cell.tryLimit, of: reference), .escapingRollback, &machine)
    try setValidated(true, &machine)
    return true
  }

  fileprivate func update(_ arguments: Arguments, _ machine: inout Machine) throws(Interruption) {
    let array = try machine.anyArray(machine.reference(Cell.value, of: reference))
    guard arguments[3] < array.length else {
      throw machine.raise(.illegalPINValue, "the PIN has room for \(array.length - 1) bytes, not \(arguments[3])")
    }
    let counted = try [UInt8(truncatingIfNeeded: arguments[3])] + machine.bytes(arguments, 1)
    try machine.write(counted.span, to: machine.range(array.reference, from: 0, count: counted.count))
    try setTries(to: nil, &machine)
  }

  /// Sets the tries, by default to their limit, and clears the flags. An abort undoes the first.
  fileprivate func setTries(to count: Int?, _ machine: inout Machine) throws(Interruption) {
    let tries = if let count { count } else { try machine.cell(Cell.tryLimit, of: reference) }
    try writeTries(tries, .undoable, &machine)
    try set(.hasPaid, to: false, &machine)
    try setValidated(false, &machine)
  }

  /// Returns false if the PIN is blocked.
  fileprivate func takeTry(_ machine: inout Machine) throws(Interruption) -> Bool {
    let tries = try machine.cell(Cell.triesRemaining, of: reference)
    if tries > 0 { try writeTries(tries - 1, .escapingRollback, &machine) }
    return tries > 0
  }

  /// Only the cell's low byte is written. A trace shows a single byte that escapes rollback, since it is no secret.
  private func writeTries(_ count: Int, _ kind: CardMemoryWrite, _ machine: inout Machine) throws(Interruption) {
    let object = try machine.ownInstance(reference, withCells: Cell.allCases.count)
    try machine.store(count, width: 1, at: 2 * Cell.triesRemaining.rawValue + 1, of: object, kind)
  }

  fileprivate func isValidated(_ machine: inout Machine) throws(Interruption) -> Bool {
    let object = try machine.object(reference)
    guard object.type.id.slot != 0 else { return try flag(.validated, &machine) }
    return try machine.call(Self.flagTokens.get, of: .ownerPIN, on: object) != 0
  }

  fileprivate func setValidated(_ value: Bool, _ machine: inout Machine) throws(Interruption) {
    let object = try machine.object(reference)
    guard object.type.id.slot != 0 else { return try set(.validated, to: value, &machine) }
    let argument: InlineArray = [Int16(value.cell)]
    _ = try machine.call(Self.flagTokens.set, of: .ownerPIN, on: object, argument.span)
  }

  fileprivate func flag(_ flag: Flag, _ machine: inout Machine) throws(Interruption) -> Bool {
    let flags = try machine.array(machine.reference(Cell.flags, of: reference), of: .bytes, at: flag.rawValue)
    return machine.heap.byte(at: flag.rawValue, of: flags) != 0
  }

  fileprivate func set(_ flag: Flag, to value: Bool, _ machine: inout Machine) throws(Interruption) {
    let flags = try machine.array(machine.reference(Cell.flags, of: reference), of: .bytes, at: flag.rawValue)
    try machine.store(value.cell, width: 1, at: flag.rawValue, of: flags)
  }
}
