// Bulk copies from borrowed bytes, which the standard library does not offer yet.

extension Array where Element == UInt8 {
  @inlinable package init(copying span: Span<UInt8>) {
    self = span.withUnsafeBufferPointer { Array($0) }
  }

  @inlinable package mutating func append(copying span: Span<UInt8>) {
    span.withUnsafeBufferPointer { append(contentsOf: $0) }
  }

  @inlinable package mutating func overwrite(from offset: Int, with span: Span<UInt8>) {
    span.withUnsafeBufferPointer { replaceSubrange(offset..<offset + $0.count, with: $0) }
  }
}
