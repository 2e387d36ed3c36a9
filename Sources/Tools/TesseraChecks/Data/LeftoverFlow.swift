import TesseraCAP
import TesseraISO7816
import TesseraJavaCard
import TesseraRuntime

/// Follows the *leftovers* that one Java Card command reads, through the stack and through arrays, to where they matter.
///
/// A leftover is a byte of the APDU buffer that the command has not written. In a transient array it is such a byte that
/// the command reaches by reading on from bytes that it has written. State that is kept there on purpose is read otherwise.
final class LeftoverFlow: MachineObserver, @unchecked Sendable {
  /// A byte of an array.
  struct Byte: Hashable {
    /// The APDU buffer goes by ``LeftoverFlow/buffer``.
    let array: Reference
    let offset: Int
  }

  struct Use {
    enum Kind: Equatable {
      case sent(offset: Int)
      case stored
      /// It is part of a PIN, a key, a comparison that succeeds, or the input of cryptography.
      case worked
    }

    let kind: Kind
    let leftover: Byte
    let site: Site
  }

  static let buffer: Reference = 0
  /// How many instructions are followed.
  private static let stepLimit: Int = 100_000
  private static let workOfStep: Int = 15

  let followsForks: Bool = false
  /// The bytes that it has filled by a copy or by cryptography, as one does in a work array.
  var filled: Set<Byte> = []
  /// The leftovers that it has copied or sent in one go with bytes of its own.
  var mixed: Set<Byte> = []
  /// Whether any of those is not zero.
  private(set) var hasMixedData: Bool = false
  var sentCount: Int = 0
  var openCalls: [APICall] = []
  /// Where the data starts in the APDU buffer.
  let dataOffset: Int
  /// Whether it has met code that it cannot follow.
  var isLost: Bool = false
  /// The instruction that is running.
  private(set) var site: Site?
  /// For each byte that the command has written, the leftover that it was made from, if any.
  var written: [Byte: Byte?] = [:]
  private var found: [Use] = []
  /// The leftovers that it has read in transient arrays.
  private var overrun: Set<Byte> = []
  /// The same as `written`, for the cells of the stack and the variables.
  private var cells: [Int: Byte] = [:]
  private var stackEnd: Int = 0
  private var steps: Int = 0
  private var codes: [UInt8: PackageCode] = [:]

  init(_ command: [UInt8]) {
    let header = CommandHeader(parsing: command.span)
    dataOffset = header?.isExtended == true ? 7 : 5
    for offset in 0..<dataOffset + (header?.nc ?? 0) { written[Byte(array: Self.buffer, offset: offset)] = .some(nil) }
  }

  var uses: [Use] { isLost ? [] : found }
  /// What following has cost, for the meter.
  var work: Int { Self.workOfStep * (steps + written.count) }

  func place(of site: Site) -> SourcePlace? { codes[site.slot]?.source(in: site.method, at: site.offset) }

  func follow(_ heap: borrowing Heap) -> any CallbackObserver {
    for slot in heap.slots { codes[slot] = heap.code(in: slot) }
    return self
  }

  func step(_ move: Move, _ heap: borrowing Heap) {
    steps += 1
    guard steps <= Self.stepLimit,
      let bytecode = codes[move.to.slot]?.file.blocks[move.to.method.block].bytecode(at: move.to.offset)
    else {
      isLost = true
      return
    }
    (site, stackEnd) = (move.to, Int(move.stackEnd))
    let opcode = bytecode.opcode.definition.general ?? bytecode.opcode
    let (taken, given) = bytecode.cells
    let (base, variables) = (stackEnd - taken, Int(move.variablesStart))
    switch opcode {
    case .baload: cells[base] = read(Int(move.operands[1]), from: Int(move.operands[0]), count: 1, heap).first ?? nil
    case .bastore: write([cells[stackEnd - 1]], to: Int(move.operands[2]), at: Int(move.operands[1]), heap)
    default:
      if !cells.isEmpty { carry(bytecode, opcode, from: base, count: (taken, given), variables: variables) }
    }
  }

  /// Moves the marks of an instruction that touches no array of bytes.
  private func carry(
    _ bytecode: Bytecode, _ opcode: Opcode, from base: Int, count: (taken: Int, given: Int), variables: Int
  ) {
    let taken = (base..<stackEnd).map { cells[$0] }
    let (variable, first) = (variables + bytecode.numbers.first, taken.compactMap(\.self).first)
    var given = [Byte?](repeating: nil, count: count.given)
    switch opcode {
    case .sload, .iload: given = given.indices.map { cells[variable + $0] }
    case .sstore, .istore, .astore: for (index, mark) in taken.enumerated() { cells[variable + index] = mark }
    case .sreturn, .ireturn, .areturn: for (index, mark) in taken.enumerated() { cells[variables + index] = mark }
    case .dup, .dup2: given = taken + taken
    case .dup_x: given = taken.suffix(bytecode.numbers.first) + taken
    case .swap_x: given = taken.suffix(bytecode.numbers.first) + taken.prefix(bytecode.numbers.second)
    case .sadd ... .ixor, .s2b ... .i2s: given = given.map { _ in first }
    case .putstatic_a ... .putstatic_i, .putfield_a ... .putfield_i, .putfield_a_w ... .putfield_i_this:
      note(.stored, of: taken.suffix(1))
    default: break
    }
    for (index, mark) in given.enumerated() { cells[base + index] = mark }
  }

  /// The marks of the arguments of the call that is running.
  func arguments(of call: APICall) -> [Byte?] { (stackEnd - call.arguments.count..<stackEnd).map { cells[$0] } }

  func setResult(of call: APICall, from marks: [Byte?]) {
    cells[stackEnd - call.arguments.count] = marks.compactMap(\.self).first
  }

  func note(_ kind: Use.Kind, of marks: some Sequence<Byte?>) {
    guard let site, let leftover = marks.compactMap(\.self).first else { return }
    found.append(Use(kind: kind, leftover: leftover, site: site))
  }

  /// Part of an array of bytes, as the code names it. It is empty if that would throw.
  func bytes(_ reference: Int, from offset: Int, count: Int, _ heap: borrowing Heap) -> (
    all: [Byte], isPersistent: Bool
  ) {
    guard let array = heap.find(Reference(truncatingIfNeeded: reference)), array.kind == .bytes,
      let range = array.range(from: offset, count: count)
    else { return ([], false) }
    if array.isView { isLost = true }
    let name = array.isGlobal ? Self.buffer : array.reference
    return (range.offsets.map { Byte(array: name, offset: $0) }, array.lifetime == .persistent)
  }

  func read(_ reference: Int, from offset: Int, count: Int, _ heap: borrowing Heap) -> [Byte?] {
    let (all, isPersistent) = bytes(reference, from: offset, count: count, heap)
    let marks = all.map { isPersistent ? nil : read($0, isInBulk: count > 2) }
    guard marks.contains(nil), let array = heap.find(Reference(truncatingIfNeeded: reference)) else { return marks }
    for (byte, mark) in zip(all, marks) where mark == byte {
      mixed.insert(byte)
      if heap.bytes(byte.offset..<byte.offset + 1, of: array) != [0] { hasMixedData = true }
    }
    return marks
  }

  /// - Parameter isInBulk: Whether it is read with many others. A flag that is read alone may lie next to any byte.
  func read(_ byte: Byte, isInBulk: Bool) -> Byte? {
    if let mark = written[byte] { return mark }
    let before = Byte(array: byte.array, offset: byte.offset - 1)
    let followsOwn = isInBulk ? written[before] != nil : filled.contains(before)
    guard byte.array == Self.buffer || followsOwn || overrun.contains(before) else { return nil }
    overrun.insert(byte)
    return byte
  }

  @discardableResult func write(_ marks: [Byte?], to reference: Int, at offset: Int, _ heap: borrowing Heap) -> [Byte] {
    let (all, isPersistent) = bytes(reference, from: offset, count: marks.count, heap)
    guard !isPersistent else {
      note(.stored, of: marks)
      return []
    }
    for (byte, mark) in zip(all, marks) { written[byte] = .some(mark) }
    return all
  }
}
