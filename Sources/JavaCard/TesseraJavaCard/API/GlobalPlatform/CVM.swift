import TesseraCrypto
import TesseraISO7816
import TesseraRuntime

/// `org.globalplatform.CVM`: the card's global PIN. Changing it takes the CVM Management privilege.
enum CVMMethod: String, NativeMethod {
  case isActive, isSubmitted, isVerified, isBlocked, getTriesRemaining
  case verify, resetState
  case update, setTryLimit, blockState, resetAndUnblockState

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    let pin = GlobalPIN(machine)
    machine.heap.effort += 500
    switch self {
    case .isActive: return pin.isActive.cell
    case .isSubmitted: return (pin.submission != nil).cell
    case .isVerified: return (pin.submission == .right).cell
    case .isBlocked: return (pin.isActive && pin.tries == 0).cell
    case .getTriesRemaining: return Int(pin.tries)
    case .verify: return try pin.verify(GlobalPIN.value(arguments, &machine), &machine) ? 0 : -1
    case .resetState:
      guard pin.isActive, pin.tries > 0 else { return 0 }
      GlobalPIN.note(nil, machine)
      return 1
    case .update, .setTryLimit, .blockState, .resetAndUnblockState:
      guard machine.has(.cvmManagement, "manage the global PIN") else { return 0 }
      return try manage(pin, arguments, &machine).cell
    }
  }

  private func manage(_ pin: GlobalPIN, _ arguments: Arguments, _ machine: inout Machine) throws(Interruption) -> Bool {
    var changed = pin
    switch self {
    case .update:
      guard let value = try GlobalPIN.value(arguments, &machine) else { return false }
      changed.value = value
    case .setTryLimit:
      guard arguments.byte(1) > 0 else { return false }
      changed.tryLimit = UInt8(arguments.byte(1))
    default: guard pin.isActive else { return false }
    }
    changed.tries = self == .blockState ? 0 : changed.tryLimit
    try changed.save(&machine)
    return true
  }
}

/// The global PIN belongs to the card and not to the heap, so it is two records of the card manager.
private struct GlobalPIN {
  /// What the last `verify` since a reset came to.
  enum Submission: UInt8 {
    case wrong, right
  }

  /// The raw values are `CVM`'s `FORMAT` constants.
  private enum Format: UInt8 {
    case ascii = 1
    case bcd, hex
  }

  /// The try limit, and then the value.
  private static let valueKey: [UInt8] = Array("global-pin".utf8)
  private static let triesKey: [UInt8] = Array("global-pin-tries".utf8)
  private static let submissionAddress: RunningStates.Address = RunningStates.Address(
    object: Int(PermanentObject.globalPIN), slot: 0)

  var tryLimit: UInt8
  /// The format, and then the PIN. One that came as BCD is kept as ASCII.
  var value: [UInt8]
  var tries: UInt8
  let submission: Submission?

  init(_ machine: borrowing Machine) {
    let manager = machine.heap.services.registry.cardManager ?? machine.heap.services.index
    let (valueKey, triesKey) = (Self.valueKey, Self.triesKey)
    let record = machine.heap.services.record(valueKey.span, of: manager) ?? []
    tryLimit = record.first ?? 0
    value = Array(record.dropFirst())
    tries = machine.heap.services.record(triesKey.span, of: manager)?.first ?? 0
    submission = machine.heap.services.runningStates[Self.submissionAddress].first.flatMap(Submission.init)
  }

  var isActive: Bool { tryLimit > 0 && !value.isEmpty }

  /// The PIN that the arguments give, as it would be kept. Nil if it is empty or not in its format.
  static func value(_ arguments: Arguments, _ machine: inout Machine) throws(Interruption) -> [UInt8]? {
    let bytes = try machine.bytes(arguments, 1)
    guard !bytes.isEmpty, let format = Format(rawValue: UInt8(truncatingIfNeeded: arguments[4])) else { return nil }
    guard format == .bcd else { return [format.rawValue] + bytes }
    // An odd number of digits ends in F.
    let digits = bytes.hex.utf8.dropLast(bytes.hex.hasSuffix("F") ? 1 : 0)
    return digits.allSatisfy { $0 <= UInt8(ascii: "9") } ? [Format.ascii.rawValue] + digits : nil
  }

  /// The try is taken before the comparison, and neither an abort nor a loss of power gives it back.
  func verify(_ offered: [UInt8]?, _ machine: inout Machine) throws(Interruption) -> Bool {
    guard isActive, tries > 0 else { return false }
    Self.note(.wrong, machine)
    try Self.write([tries - 1], to: Self.triesKey, .escapeRollback, &machine)
    guard let offered, constantTimeEqual(offered, value) else { return false }
    try Self.write([tryLimit], to: Self.triesKey, .escapeRollback, &machine)
    Self.note(.right, machine)
    return true
  }

  /// It is one write.
  func save(_ machine: inout Machine) throws(Interruption) {
    Self.note(nil, machine)
    machine.heap.services.beginCompoundWrite()
    defer { machine.heap.services.endCompoundWrite("change the global PIN") }
    try Self.write([tryLimit] + value, to: Self.valueKey, .truncate, &machine)
    try Self.write([tries], to: Self.triesKey, [], &machine)
  }

  static func note(_ submission: Submission?, _ machine: borrowing Machine) {
    machine.heap.services.runningStates[submissionAddress] = submission.map { [$0.rawValue] } ?? []
  }

  private static func write(_ bytes: [UInt8], to key: [UInt8], _ options: WriteOptions, _ machine: inout Machine)
    throws(Interruption)
  {
    let manager = machine.heap.services.services(
      of: machine.heap.services.registry.cardManager ?? machine.heap.services.index)
    do { try manager.writeRecord(key.span, at: 0, bytes.span, options: options) } catch {
      throw machine.raise(
        error == .commitCapacity ? .commitCapacity : .noSpace("the card has no room for its global PIN"))
    }
  }
}
