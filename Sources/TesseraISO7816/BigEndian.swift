extension FixedWidthInteger {
  /// The number's bytes, most significant first.
  public var bigEndianBytes: [UInt8] {
    stride(from: Self.bitWidth - 8, through: 0, by: -8).map { UInt8(truncatingIfNeeded: self >> $0) }
  }

  /// The number that `bytes` spell, most significant first, or nil if they are more than the type holds.
  public init?(bigEndianBytes bytes: some Collection<UInt8>) {
    guard bytes.count <= Self.bitWidth / 8 else { return nil }
    self = bytes.reduce(0) { $0 << 8 | Self(truncatingIfNeeded: $1) }
  }
}
