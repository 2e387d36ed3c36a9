import TesseraSupport

/// The one buffer in which a card's response data is written. A card keeps it, so a command allocates nothing.
@usableFromInline package struct ReplyBuffer: ~Copyable, @unchecked Sendable {
  /// The memory, and what is known of what it holds.
  private struct Block: @unchecked Sendable {
    let start: UnsafeMutablePointer<UInt8>
    /// The longest that its reply has been since it was cleared.
    var used: Int = 0
    /// The code that last had it in hand.
    var lastWriter: UnsafeRawPointer?
  }

  @inlinable package static var capacity: Int { 65_536 }
  /// Applets work in the buffer before they know their reply's length, so this much is cleared in any case.
  private static var scratchLength: Int { 256 }
  /// Clearing a whole block takes longer than making a card, so a few outlive their cards.
  private static let spares: Lock<[Block]> = Lock([])
  private static var spareLimit: Int { 8 }

  private var block: Block
  /// More than the capacity after an overflow.
  package var count: Int = 0 {
    didSet { block.used = max(block.used, count) }
  }

  package init() { block = Self.spares.withLock { $0.popLast() } ?? Block(start: .allocate(capacity: Self.capacity)) }

  deinit {
    let block = block
    Self.spares.withLock { spares in
      if spares.count < Self.spareLimit { spares.append(block) } else { block.start.deallocate() }
    }
  }

  var hasOverflowed: Bool { count > Self.capacity }

  package var span: Span<UInt8> {
    @_lifetime(borrow self) get {
      _overrideLifetime(Span(_unsafeStart: block.start, count: hasOverflowed ? 0 : count), borrowing: self)
    }
  }

  mutating func removeAll() { count = 0 }

  /// The memory, for C code to fill in place before `count` is set. It holds no earlier reply, and nothing at all that
  /// other code wrote. A worker clears its own buffer by the same rule.
  ///
  /// - Parameter writer: An address that stands for that code for as long as the process lives.
  package mutating func clearedStorage(for writer: UnsafeRawPointer) -> UnsafeMutablePointer<UInt8> {
    let length = writer == block.lastWriter ? min(max(block.used, Self.scratchLength), Self.capacity) : Self.capacity
    block.start.initialize(repeating: 0, count: length)
    block.used = 0
    block.lastWriter = writer
    return block.start
  }

  package mutating func replace(with bytes: Span<UInt8>) {
    count = bytes.count
    guard !hasOverflowed else { return }
    let target = UnsafeMutableBufferPointer(start: block.start, count: count)
    bytes.withUnsafeBufferPointer { _ = target.initialize(fromContentsOf: $0) }
  }
}
