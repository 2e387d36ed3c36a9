extension FixedWidthInteger {
  /// The number's bytes, most significant first.
  @inlinable public var bigEndianBytes: [UInt8] {
    (1...Self.bitWidth / 8).map { UInt8(truncatingIfNeeded: self &>> (Self.bitWidth - 8 * $0)) }
  }

  /// The number that `bytes` spell, most significant first, or nil if they are more than the type holds.
  @inlinable public init?(bigEndianBytes bytes: some Collection<UInt8>) {
    guard bytes.count <= Self.bitWidth / 8 else { return nil }
    self = bytes.reduce(0) { $0 << 8 | Self(truncatingIfNeeded: $1) }
  }
}
