import TesseraCrypto
import TesseraISO7816
import TesseraRuntime

/// An object that one of the cryptographic factories has made: an algorithm, and what `init` gave it.
///
/// What it has computed so far is not in the heap but in the card's ``RunningStates``, which a reset clears. A `OneShot`
/// is the runtime's temporary object of its class. It is open while its algorithm is not 0.
struct Engine {
  enum Cell: Int, NativeCell {
    /// These three are set by `init`. The mode is 0 before it.
    case key, mode, saltLength
    /// For a cipher or a signature, the three constants that name it.
    case algorithm, padding, digest
  }

  /// The parts of its running state. Each is empty after a reset.
  enum Slot: Int, CaseIterable {
    case progress
    /// An IV or a nonce.
    case start
    case associatedData
    /// The lengths that CCM was promised.
    case lengths
    /// A tag that waits to be fetched, or a signature whose message is still to come.
    case result
  }

  let reference: Reference
  private let cells: [Int]

  init(_ reference: Reference, _ machine: inout Machine) throws(Interruption) {
    self.reference = reference
    cells = try machine.cells(Cell.self, of: reference)
    guard algorithm != 0 else { throw machine.raise(.illegalCryptoUse, "the OneShot object is closed") }
  }

  subscript(cell: Cell) -> Int { cells[cell.rawValue] }

  var algorithm: Int { self[.algorithm] }

  // MARK: Making

  /// What a `getInstance` returns.
  ///
  /// - Parameter name: The algorithm, and then the padding and the digest if it has them.
  static func make(_ type: ClassID, _ name: [Int], _ machine: inout Machine) throws(Interruption) -> Int {
    try setUp(machine.make(HeapObject(instanceOf: API.shared[type])).reference, name, &machine)
  }

  /// What the running `open` returns.
  static func open(_ name: [Int], _ machine: inout Machine) throws(Interruption) -> Int {
    guard let object = machine.runningNative?.apiClass.flatMap({ machine.temporaryInstance(of: $0) })?.reference,
      try machine.cell(Cell.algorithm, of: object) == 0
    else { throw machine.raise(.noResource, "a OneShot object of that class is open already") }
    return try setUp(object, name, &machine)
  }

  static func close(_ reference: Reference, _ machine: inout Machine) throws(Interruption) {
    try machine.set(from: Cell.key, of: reference, to: Cell.allCases.map { _ in 0 })
    forget(reference, machine)
  }

  private static func setUp(_ object: Reference, _ name: [Int], _ machine: inout Machine) throws(Interruption) -> Int {
    try machine.set(from: Cell.algorithm, of: object, to: name)
    // An object that is gone may have had the same reference.
    forget(object, machine)
    return Int(object)
  }

  // MARK: Its key

  /// Does what every `init` does. It outlasts a reset, but writes only if something has changed, as chips do.
  func start(with key: Key, mode: Int, saltLength: Int = 0, _ machine: inout Machine) throws(Interruption) {
    let new = [Int(Int16(bitPattern: key.reference)), mode, saltLength]
    if !cells.starts(with: new) { try machine.set(from: Cell.key, of: reference, to: new, .escapingRollback) }
    reset(machine)
  }

  /// The key that `init` gave it, which must still be initialized.
  func key(_ machine: inout Machine) throws(Interruption) -> Key {
    guard self[.mode] != 0 else { throw machine.raise(.invalidInit, "init has not been called") }
    return try Key(initialized: Reference(truncatingIfNeeded: self[.key]), &machine)
  }

  // MARK: Its running state

  func state(_ slot: Slot, _ machine: borrowing Machine) -> [UInt8] {
    machine.heap.services.runningStates[Self.address(slot, of: reference)]
  }

  /// No abort undoes it.
  func setState(_ slot: Slot, to bytes: [UInt8], _ machine: inout Machine) throws(Interruption) {
    try changeState(slot, growth: bytes.count, &machine) { $0 = bytes }
  }

  /// Gives an operation a piece of input, and returns the output that is ready.
  func update(
    _ slot: Slot = .progress, _ operation: any SteppedOperation, with input: [UInt8], _ machine: inout Machine
  )
    throws(Interruption) -> [UInt8]
  {
    guard reference >= Heap.firstLasting else { throw machine.raise(.illegalCryptoUse, "a OneShot has no update") }
    guard !input.isEmpty else { return [] }
    try machine.spend(Effort.symmetric(input.count))
    return try changeState(slot, growth: input.count, &machine) { state throws(TesseraError) in
      try operation.update(&state, with: input)
    }
  }

  /// Gives it the last piece, and resets the object, even if that fails.
  func finish(_ operation: any SteppedOperation, with input: [UInt8], _ machine: inout Machine) throws(Interruption)
    -> [UInt8]
  {
    let progress = state(.progress, machine)
    reset(machine)
    try machine.spend(Effort.symmetric(progress.count + input.count))
    return try machine.attempt(.illegalCryptoUse) { () throws(TesseraError) in
      try operation.finish(progress, with: input)
    }
  }

  func reset(_ machine: borrowing Machine) { Self.forget(reference, machine) }

  private func changeState<Result>(
    _ slot: Slot, growth: Int, _ machine: inout Machine, _ body: (inout [UInt8]) throws(TesseraError) -> Result
  ) throws(Interruption) -> Result {
    guard machine.heap.services.runningStates.size + growth <= RunningStates.limit else {
      throw machine.raise(
        .noResource, "the card's ciphers and digests hold \(RunningStates.limit) bytes of input already")
    }
    do { return try machine.heap.services.runningStates.change(Self.address(slot, of: reference), body) } catch {
      throw machine.raise(.illegalCryptoUse, error.reason)
    }
  }

  private static func forget(_ reference: Reference, _ machine: borrowing Machine) {
    guard machine.heap.services.runningStates.size > 0 else { return }
    for slot in Slot.allCases { machine.heap.services.runningStates[address(slot, of: reference)] = [] }
  }

  private static func address(_ slot: Slot, of reference: Reference) -> RunningStates.Address {
    RunningStates.Address(object: Int(reference), slot: slot.rawValue)
  }
}

/// What cryptography costs of the budget of instructions: roughly its time on the host, so that a loop of it ends.
enum Effort {
  static var curve: Int { 50_000 }

  static func symmetric(_ byteCount: Int) -> Int { 500 + 2 * byteCount }

  static func rsa(_ key: RSAKey) -> Int { 2000 + key.length * key.length * key.parts[1].count / 100 }

  static func rsaGeneration(bits: Int) -> Int { 2 * bits * bits }
}

extension Machine {
  /// - Parameter name: The constants by which the applet asked for it.
  mutating func noSuchAlgorithm(_ name: Int...) -> Interruption {
    raise(.noSuchAlgorithm, "Tessera has no algorithm \(name.map(String.init).joined(separator: ", ")) there")
  }

  /// Runs some of the host's cryptography, whose failure becomes an exception with that reason.
  mutating func attempt<Value>(_ reason: Reason, _ body: () throws(TesseraError) -> Value) throws(Interruption) -> Value
  {
    do { return try body() } catch { throw raise(reason, error.reason) }
  }

  /// The next bytes of the card's seeded stream: by default, as many as a key, a signature or a padding takes.
  mutating func draw(_ count: Int = Curve.seedLength) throws(Interruption) -> [UInt8] {
    guard let bytes = try? heap.services.applet.random(count) else { throw halt("the card's random stream has failed") }
    heap.effort += 500 + 16 * count
    return bytes
  }
}
