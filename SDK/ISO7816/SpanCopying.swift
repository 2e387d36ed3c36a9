// Bulk copies from borrowed bytes, which the standard library does not offer yet.

extension Array where Element == UInt8 {
  @inlinable package init(copying span: Span<UInt8>) {
    self = span.withUnsafeBufferPointer { Array($0) }
  }

  @inlinable package mutating func append(copying span: Span<UInt8>) {
    span.withUnsafeBufferPointer { append(contentsOf: $0) }
  }

  /// Replaces all the bytes, in the same storage if that is the array's own and has the room.
  @inlinable @inline(__always) package mutating func assign(_ span: Span<UInt8>) {
    guard count == span.count else {
      removeAll(keepingCapacity: true)
      return append(copying: span)
    }
    if !isEmpty { withUnsafeMutableBytes { target in span.withUnsafeBytes { target.copyMemory(from: $0) } } }
  }

  @inlinable package mutating func overwrite(from offset: Int, with span: Span<UInt8>) {
    span.withUnsafeBufferPointer { replaceSubrange(offset..<offset + $0.count, with: $0) }
  }
}
