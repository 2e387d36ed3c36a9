/// Part of an object's contents, which is nearly always an array's. It always lies within them.
package struct ByteRange {
  package let array: HeapObject
  package let offsets: Range<Int>

  package var count: Int { offsets.count }
}

extension HeapObject {
  /// Nil unless its contents have those bytes.
  @inline(__always) package func range(from offset: Int, count: Int) -> ByteRange? {
    offset >= 0 && count >= 0 && offset + count <= size ? ByteRange(array: self, offsets: offset..<offset + count) : nil
  }

  /// It must have those bytes.
  package subscript(offsets: Range<Int>) -> ByteRange {
    precondition(offsets.lowerBound >= 0 && offsets.upperBound <= size)
    return ByteRange(array: self, offsets: offsets)
  }
}
