/// Part of an object's contents, which is nearly always an array's. It always lies within them.
package struct ByteRange {
  package let array: HeapObject
  package let offsets: Range<Int>

  package var count: Int { offsets.count }
}

extension HeapObject {
  /// Those bytes of its contents, which it must have.
  @inline(__always) package subscript(offsets: Range<Int>) -> ByteRange {
    precondition(has(offsets.count, at: offsets.lowerBound))
    return ByteRange(array: self, offsets: offsets)
  }

  /// Whether its contents have that many bytes from that offset.
  @inline(__always) package func has(_ count: Int, at offset: Int) -> Bool {
    offset >= 0 && count >= 0 && offset + count <= size
  }
}
