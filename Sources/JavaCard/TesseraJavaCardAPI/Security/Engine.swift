import TesseraCrypto
import TesseraISO7816
import TesseraJavaCard
import TesseraRuntime

/// An object that one of the cryptographic factories has made: an algorithm, and what `init` gave it.
///
/// What it has computed so far is not in the heap but in the card's ``RunningStates``, which a reset clears. Without
/// `externalAccess` that state is as a clear-on-deselect array, which is where the API lets a chip keep it.
///
/// A `OneShot` is the runtime's temporary object of its class. It is open while its algorithm is not 0.
struct Engine: Receiver, CellOwner {
  enum Cell: Int, CaseIterable {
    /// These three are set by `init`. The mode is 0 before it.
    case key, mode, saltLength
    /// For a cipher or a signature, the three constants that name it. The padding's high byte is ``Engine/context``.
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

  /// What `init` is given, once it is checked.
  typealias Setup = (mode: Int, key: Key)

  let reference: Reference
  let jcre: JCRE
  private var cells: [Int]
  /// The context that has opened a `OneShot`, or has made another object without `externalAccess`. Otherwise 0.
  private let context: Int

  init(reference: Reference, jcre: JCRE) throws(Interruption) {
    self.reference = reference
    self.jcre = jcre
    cells = try jcre.cells(Cell.allCases.indices, of: reference)
    let stored = cells[Cell.padding.rawValue] >> 8 & 0xFF
    // An upgrade can move an object to another context. A OneShot is the runtime's, and has none.
    let own = try stored == 0 ? 0 : Int(jcre.object(reference).context)
    context = own == 0 ? stored : own
    cells[Cell.padding.rawValue] &= 0xFF
    guard algorithm != 0 else { throw jcre.raise(.illegalCryptoUse, "the OneShot object is closed") }
    // The firewall has checked every object but a OneShot.
    guard context == 0 || context == jcre.context else {
      throw jcre.raise(.securityException, "another context has opened the OneShot object")
    }
  }

  subscript(cell: Cell) -> Int { cells[cell.rawValue] }

  var algorithm: Int { self[.algorithm] }

  // MARK: Making

  /// A class whose objects are engines.
  static func nativeClass(_ name: String, _ methods: @autoclosure @escaping @Sendable () -> [Native]) -> NativeClass {
    NativeClass(name, methods(), cells: Cell.allCases, references: 1)
  }

  /// The `OneShot` class within another, with its `open` and the methods of the other's objects.
  static func oneShot<Outer: APIClass>(in _: Outer.Type, _ open: Native, _ methods: [Native]) -> NativeClass {
    let inherited = methods.map { $0.name == "update" ? $0.refusing(because: "a OneShot has no update") : $0 }
    return nativeClass(OneShot<Outer>.name, [open, close] + inherited)
  }

  /// What a `getInstance` returns.
  ///
  /// - Parameter name: The algorithm, and then the padding and the digest if it has them.
  static func make<Class>(_ type: NativeClass, _ name: [Int], externalAccess: Bool, cost: ObjectCost?, _ jcre: JCRE)
    throws(Interruption)
    -> Ref<Class>
  {
    guard externalAccess || jcre.isInSelectedContext else {
      throw jcre.raise(.illegalTransient, "only the selected applet's context can make one without externalAccess")
    }
    let object = try jcre.makeInstance(of: type.id, costing: cost)
    return try Ref(setUp(object, name, context: externalAccess ? 0 : jcre.context, jcre))
  }

  /// What an `open` returns.
  static func open<Class>(_ name: [Int], _ jcre: JCRE) throws(Interruption) -> Ref<OneShot<Class>> {
    guard let object = jcre.temporaryInstance(of: OneShot<Class>.id), try !isOpen(object, jcre) else {
      throw jcre.raise(.noResource, "a OneShot object of that class is open already")
    }
    return try Ref(setUp(object, name, context: jcre.context, jcre))
  }

  private static let close: Native = Native("close") { (this: Object) throws(Interruption) in
    guard try isOpen(this.reference, this.jcre) else { return }
    let engine = try Engine(reference: this.reference, jcre: this.jcre)
    try engine.reset()
    try engine.set(.key, to: Cell.allCases.map { _ in 0 })
  }

  /// For a class whose algorithms have only one constant each.
  static let getAlgorithm: Native = Native("getAlgorithm") { (this: Engine) -> Byte in Byte(this.algorithm) }

  private static func isOpen(_ oneShot: Reference, _ jcre: JCRE) throws(Interruption) -> Bool {
    try jcre.cells(Cell.allCases.indices, of: oneShot)[Cell.algorithm.rawValue] != 0
  }

  private static func setUp(_ object: Reference, _ name: [Int], context: Int, _ jcre: JCRE) throws(Interruption)
    -> Reference
  {
    let padding = name.dropFirst().first ?? 0
    let cells = name.prefix(1) + [context << 8 | padding] + name.dropFirst(2)
    try jcre.setCells(from: Cell.algorithm.rawValue, of: object, to: Array(cells), .undoable)
    // An object that is gone may have had the same reference.
    try Engine(reference: object, jcre: jcre).reset()
    return object
  }

  // MARK: Its key

  /// Checks the first two arguments of a cipher's or a signature's `init`.
  func setup(_ key: Ref<Key>, _ mode: Byte) throws(Interruption) -> Setup {
    guard (1...2).contains(mode.value) else { throw jcre.raise(.illegalCryptoValue, "there is no mode \(mode.value)") }
    return (mode.value, try Key(initialized: key.reference, jcre))
  }

  /// Does what every `init` does. It outlasts a reset, but writes only if something has changed, as chips do.
  func start(_ setup: Setup, saltLength: Int = 0) throws(Interruption) {
    let new = [Int(Int16(bitPattern: setup.key.reference)), setup.mode, saltLength]
    try reset()
    guard !cells.starts(with: new) else { return }
    guard jcre.mayLose(setup.key.reference, before: reference) else { return try set(.key, to: new, .escapingRollback) }
    // A later object would get that key's reference. So if the key goes, this is left as before any `init`.
    if self[.mode] != 0 { try set(.key, to: [0, 0, 0], .escapingRollback) }
    try set(.key, to: new, .bookkeeping)
  }

  /// The key that `init` gave it, which must still be initialized.
  func key() throws(Interruption) -> Key {
    try checkAccess()
    guard self[.mode] != 0 else { throw jcre.raise(.invalidInit, "init has not been called") }
    return try Key(initialized: Reference(truncatingIfNeeded: self[.key]), jcre)
  }

  // MARK: Its running state

  /// Refuses an object without `externalAccess` while another context is selected. Each use of its state does that.
  func checkAccess() throws(Interruption) {
    guard context == 0 || jcre.isInSelectedContext || jcre.find(reference)?.lifetime == .temporary else {
      throw jcre.raise(.securityException, "it was made without externalAccess, and its applet is not the selected one")
    }
  }

  func state(_ slot: Slot) throws(Interruption) -> [UInt8] {
    try checkAccess()
    return jcre.services.runningStates[address(slot)]
  }

  /// No abort undoes it.
  func setState(_ slot: Slot, to bytes: [UInt8]) throws(Interruption) {
    try changeState(slot, growth: bytes.count) { $0 = bytes }
  }

  /// Gives an operation a piece of input, and returns the output that is ready.
  func update(_ slot: Slot = .progress, _ operation: any SteppedOperation, with input: [UInt8]) throws(Interruption)
    -> [UInt8]
  {
    guard !input.isEmpty else { return [] }
    try jcre.spend(Effort.symmetric(input.count))
    return try changeState(slot, growth: input.count) { state throws(TesseraError) in
      try operation.update(&state, with: input)
    }
  }

  /// Gives it the last piece, and resets the object, even if that fails.
  func finish(_ operation: any SteppedOperation, with input: [UInt8]) throws(Interruption) -> [UInt8] {
    let progress = try state(.progress)
    try reset()
    try jcre.spend(Effort.symmetric(progress.count + input.count))
    return try jcre.attempt(.illegalCryptoUse) { try operation.finish(progress, with: input) }
  }

  func reset() throws(Interruption) {
    try checkAccess()
    guard jcre.services.runningStates.size > 0 else { return }
    for slot in Slot.allCases { jcre.services.runningStates[address(slot)] = [] }
  }

  private func changeState<Result>(
    _ slot: Slot, growth: Int, _ body: (inout [UInt8]) throws(TesseraError) -> Result
  ) throws(Interruption) -> Result {
    try checkAccess()
    guard jcre.services.runningStates.size + growth <= RunningStates.limit else {
      throw jcre.raise(.noResource, "the card's ciphers and digests hold \(RunningStates.limit) bytes of input already")
    }
    do { return try jcre.services.runningStates.change(address(slot), body) } catch {
      throw jcre.raise(.illegalCryptoUse, error.reason)
    }
  }

  private func address(_ slot: Slot) -> RunningStates.Address {
    RunningStates.address(ofPart: slot.rawValue, of: Int(reference), block: context)
  }
}

extension Native {
  /// The same method in a class that does not support it. It throws `ILLEGAL_USE` before it looks at anything.
  func refusing(because cause: String) -> Native {
    Native(name: name, type: type, hasObject: true) { jcre, _ throws(Interruption) in
      throw jcre.raise(.illegalCryptoUse, cause)
    }
  }
}

/// The `OneShot` class within another.
enum OneShot<Outer: APIClass>: APIClass { static var name: String { Outer.name + "$OneShot" } }

extension JCRE {
  /// - Parameter name: The constants by which the applet asked for it.
  func noSuchAlgorithm(_ name: Int...) -> Interruption {
    raise(.noSuchAlgorithm, "Tessera has no algorithm \(name.map(String.init).joined(separator: ", ")) there")
  }

  /// Runs some of the host's cryptography, whose failure becomes an exception with that reason.
  func attempt<Value>(_ reason: Reason, _ body: () throws -> Value) throws(Interruption) -> Value {
    do { return try body() } catch { throw raise(reason, "\(error)") }
  }

  /// Puts the output of a cipher, a signature, an agreement or a generator in an array, and returns its length.
  ///
  /// That is neither atomic nor part of a transaction. The API promises neither, and Oracle's simulator does both only
  /// for some, such as a digest and a checksum. An integrity-sensitive array takes only atomic writes.
  func output(_ bytes: [UInt8], to array: ByteArray, at offset: Short) throws(Interruption) -> Short {
    let target = try array.range(offset, bytes.count)
    try write(bytes.span, to: target, isAtomic: target.array.traits.contains(.sensitive))
    return bytes.count
  }

  /// The next bytes of the card's seeded stream: by default, as many as a key, a signature or a padding takes.
  func draw(_ count: Int = Curve.seedLength) throws(Interruption) -> [UInt8] {
    guard let bytes = try? services.applet.random(count) else { throw halt("the card's random stream has failed") }
    charge(Effort.random(count))
    return bytes
  }
}
