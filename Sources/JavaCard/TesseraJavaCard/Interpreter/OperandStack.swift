/// The top of a frame's stack. Nothing here checks its depth: ``MethodDecoder`` has proved that, or added checks.
///
/// An int takes two cells, with its high half in the first.
struct OperandStack {
  /// The first free cell. To go below it, use ``base(ofTop:)``, and never pointer arithmetic.
  private(set) var top: UnsafeMutablePointer<Int16>

  /// The lowest of the top `count` cells.
  ///
  /// Swift 6.3's optimizer takes cells at a negative constant offset from a pointer for one another, and drops stores to
  /// them. So this subtracts from the address as a number, which it does not analyze.
  @inline(__always) func base(ofTop count: Int) -> UnsafeMutablePointer<Int16> {
    UnsafeMutablePointer(bitPattern: Int(bitPattern: top) &- count &* MemoryLayout<Int16>.stride).unsafelyUnwrapped
  }

  /// 0 is the top cell.
  subscript(depth: Int) -> Int16 {
    @inline(__always) get { base(ofTop: depth &+ 1).pointee }
    @inline(__always) nonmutating set { base(ofTop: depth &+ 1).pointee = newValue }
  }

  @inline(__always) mutating func drop(_ count: Int) { top = base(ofTop: count) }

  @inline(__always) mutating func push(_ cell: Int16) {
    top.pointee = cell
    top += 1
  }

  @inline(__always) mutating func push(_ reference: Reference) { push(Int16(bitPattern: reference)) }

  @inline(__always) mutating func push(_ number: Int32) {
    push(Int16(truncatingIfNeeded: number >> 16))
    push(Int16(truncatingIfNeeded: number))
  }

  @inline(__always) mutating func pop() -> Int16 {
    drop(1)
    return top.pointee
  }

  @inline(__always) mutating func popReference() -> Reference { Reference(bitPattern: pop()) }

  @inline(__always) mutating func popInt() -> Int32 {
    drop(2)
    return Int32(high: top[0], low: top[1])
  }

  /// Replaces the top two cells with what `operation` makes of them.
  @inline(__always) mutating func combine(_ operation: (Int16, Int16) -> Int16) {
    drop(1)
    self[0] = operation(self[0], top.pointee)
  }

  /// Takes two cells, and says whether `test` holds of them.
  @inline(__always) mutating func compare(_ test: (Int16, Int16) -> Bool) -> Bool {
    drop(2)
    return test(top[0], top[1])
  }

  /// Copies the top `count` cells to beneath the top `depth`.
  func duplicating(_ count: Int, under depth: Int) -> OperandStack {
    let lowest = base(ofTop: depth)
    (lowest + count).update(from: lowest, count: depth)
    lowest.update(from: top, count: count)
    return OperandStack(top: top + count)
  }

  /// Exchanges the top `upper` cells with the `lower` under them.
  func exchange(_ upper: Int, with lower: Int) {
    var cells = UnsafeMutableBufferPointer(start: base(ofTop: upper + lower), count: upper + lower)
    cells[..<lower].reverse()
    cells[lower...].reverse()
    cells.reverse()
  }
}

extension Int32 {
  @inline(__always) init(high: Int16, low: Int16) { self = Int32(high) << 16 | Int32(UInt16(bitPattern: low)) }
}
