/// The one buffer in which a card's response data is written. It is allocated once, so a command allocates nothing.
@usableFromInline package struct ReplyBuffer: ~Copyable, @unchecked Sendable {
  @inlinable package static var capacity: Int { 65_536 }

  /// For the C boundary, which fills it in place and then sets `count`.
  package let storage: UnsafeMutablePointer<UInt8> = .allocate(capacity: Self.capacity)
  /// More than the capacity after an overflow.
  package var count: Int = 0

  package init() {}

  deinit { storage.deallocate() }

  var hasOverflowed: Bool { count > Self.capacity }

  package var span: Span<UInt8> {
    @_lifetime(borrow self) get {
      _overrideLifetime(Span(_unsafeStart: storage, count: hasOverflowed ? 0 : count), borrowing: self)
    }
  }

  mutating func removeAll() { count = 0 }

  package mutating func replace(with bytes: Span<UInt8>) {
    count = bytes.count
    guard !hasOverflowed else { return }
    let target: UnsafeMutableBufferPointer<UInt8> = UnsafeMutableBufferPointer(start: storage, count: count)
    bytes.withUnsafeBufferPointer { _ = target.initialize(fromContentsOf: $0) }
  }
}
