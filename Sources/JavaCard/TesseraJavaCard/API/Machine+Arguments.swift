import TesseraISO7816
import TesseraRuntime

/// Part of an array of bytes that the running code may use.
struct ByteRange {
  let array: HeapObject
  let offsets: Range<Int>

  var count: Int { offsets.count }
}

/// How the API's methods get at their arguments, and at their objects' own cells.
///
/// They run in the caller's context, so an array is checked as the caller's own code would check it.
extension Machine {
  @inline(__always) mutating func range(_ reference: Reference, from offset: Int, count: Int) throws(Interruption)
    -> ByteRange
  {
    let array = try anyArray(reference)
    guard array.kind == .bytes, offset >= 0, count >= 0, offset + count <= array.length else {
      throw wrongRange(array, offset, count)
    }
    heap.effort += count / 8
    return ByteRange(array: array, offsets: offset..<offset + count)
  }

  /// The three arguments from `first`: an array, an offset and a length.
  @inline(__always) mutating func range(_ arguments: Arguments, _ first: Int) throws(Interruption) -> ByteRange {
    try range(arguments.reference(first), from: arguments[first + 1], count: arguments[first + 2])
  }

  mutating func bytes(_ arguments: Arguments, _ first: Int) throws(Interruption) -> [UInt8] {
    let source = try range(arguments, first)
    return heap.bytes(source.offsets, of: source.array)
  }

  /// The input of a digest, a cipher or a signature. Real applets pass null where they have none.
  mutating func message(_ arguments: Arguments, _ first: Int) throws(Interruption) -> [UInt8] {
    arguments.reference(first) == 0 && arguments[first + 2] == 0 ? [] : try bytes(arguments, first)
  }

  /// Puts a result in the array and at the offset that are the two arguments from `first`. Returns its length.
  mutating func output(_ bytes: [UInt8], _ arguments: Arguments, _ first: Int) throws(Interruption) -> Int {
    try write(bytes.span, to: range(arguments.reference(first), from: arguments[first + 1], count: bytes.count))
    return bytes.count
  }

  /// One write, which an abort undoes. Even outside a transaction it must fit the commit capacity.
  mutating func write(_ bytes: Span<UInt8>, to target: ByteRange) throws(Interruption) {
    try checkWritable(target.array)
    if target.array.lifetime == .persistent, bytes.count > heap.services.freeCommitCapacity {
      throw raise(.commitCapacity)
    }
    do { try heap.write(bytes, at: target.offsets.lowerBound, of: target.array) } catch { throw raise(error) }
  }

  /// No abort undoes it. It is two writes, so that the power can fail in its middle.
  mutating func writeNonAtomically(_ bytes: Span<UInt8>, to target: ByteRange) throws(Interruption) {
    try checkWritable(target.array)
    let (start, half) = (target.offsets.lowerBound, target.array.lifetime == .persistent ? bytes.count / 2 : 0)
    do throws(HeapError) {
      if half > 0 { try heap.write(bytes.extracting(first: half), at: start, of: target.array, .escapingRollback) }
      try heap.write(bytes.extracting(droppingFirst: half), at: start + half, of: target.array, .escapingRollback)
    } catch {
      throw raise(error)
    }
  }

  /// One of the cells that an object of the API keeps for itself.
  mutating func cell(_ cell: some NativeCell, of reference: Reference) throws(Interruption) -> Int {
    Int(heap.cell(at: 2 * cell.rawValue, of: try instance(reference, withCell: cell.rawValue)))
  }

  mutating func reference(_ cell: some NativeCell, of reference: Reference) throws(Interruption) -> Reference {
    Reference(truncatingIfNeeded: try self.cell(cell, of: reference))
  }

  mutating func set(
    _ cell: some NativeCell, of reference: Reference, to value: Int, _ kind: CardMemoryWrite = .undoable
  )
    throws(Interruption)
  {
    try store(value, width: 2, at: 2 * cell.rawValue, of: instance(reference, withCell: cell.rawValue), kind)
  }

  /// All of them.
  mutating func cells<Cell: NativeCell>(_ type: Cell.Type, of reference: Reference) throws(Interruption) -> [Int] {
    let count = Cell.allCases.count
    let object = try instance(reference, withCell: count - 1)
    return (0..<count).map { Int(heap.cell(at: 2 * $0, of: object)) }
  }

  /// Sets a cell and those after it, in one write.
  mutating func set(
    from first: some NativeCell, of reference: Reference, to values: [Int], _ kind: CardMemoryWrite = .undoable
  ) throws(Interruption) {
    let object = try instance(reference, withCell: first.rawValue + values.count - 1)
    let bytes = values.flatMap { UInt16(truncatingIfNeeded: $0).bigEndianBytes }
    do { try heap.write(bytes.span, at: 2 * first.rawValue, of: object, kind) } catch { throw raise(error) }
  }

  /// An object that the runtime passes to an applet, which starts with those bytes. They must fit.
  mutating func temporary(_ shape: HeapObject, holding bytes: [UInt8]) throws(Interruption) -> Reference {
    guard let object = heap.makeTemporary(shape) else { throw halt(HeapError.damaged.reason) }
    try write(bytes.span, to: ByteRange(array: object, offsets: bytes.indices))
    return object.reference
  }

  /// A transient array that the running instance owns.
  mutating func makeTransient(_ kind: HeapObject.Kind, length: Int, event: Int, traits: HeapObject.Traits = [])
    throws(Interruption) -> Reference
  {
    guard let lifetime = [HeapObject.Lifetime.clearOnReset, .clearOnDeselect].first(where: { $0.rawValue == event })
    else {
      throw raise(.illegalSystemValue, "there is no event \(event) on which to clear an array")
    }
    guard lifetime == .clearOnReset || identity.context == called.context else {
      throw raise(.illegalTransient, "only the selected applet's package can make a clear-on-deselect array")
    }
    return try make(HeapObject(kind, length: length, lifetime, traits: traits)).reference
  }

  /// An array that every context may use until the callback returns.
  mutating func makeGlobal(_ kind: HeapObject.Kind, length: Int, traits: HeapObject.Traits = []) throws(Interruption)
    -> HeapObject
  {
    guard length >= 0 else { throw raise(.negativeArraySizeException, "length \(length)") }
    let shape = HeapObject(kind, length: length, traits: traits)
    let used = heap.temporaryBytesUsed - (exchange?.pointee.buffer.size ?? 0)
    guard used + shape.size <= heap.services.freeTransientMemory,
      let array = heap.makeTemporary(shape, isEssential: false)
    else { throw raise(.noTransientSpace, "there is no room for a global \(heap.program.typeName(of: shape))") }
    return array
  }

  private mutating func instance(_ reference: Reference, withCell cell: Int) throws(Interruption) -> HeapObject {
    let object = try object(reference)
    guard object.kind == .instance, cell < object.length else { throw mistyped(object, as: "an object of the API") }
    return object
  }

  @inline(never) private mutating func wrongRange(_ array: HeapObject, _ offset: Int, _ count: Int) -> Interruption {
    guard array.kind == .bytes else { return mistyped(array, as: "an array of bytes") }
    return raise(
      .arrayIndexOutOfBoundsException, "\(count) bytes from index \(offset) of \(heap.program.typeName(of: array))")
  }
}
