/// Where the recently read pages of the card-wide memory lie, so that a virtual machine can read them through pointers.
///
/// The engine alone keeps it true: it forgets a page whenever that may move. Only the thread that holds the card's lock
/// uses it, and it lasts as long as the card.
@usableFromInline package struct PageCache: @unchecked Sendable {
  /// Frees a card's cache.
  final class Owner: Sendable {
    let cache: PageCache = PageCache()

    deinit { cache.entries.deallocate() }
  }

  /// A power of two.
  @inlinable static var size: Int { 32 }
  /// What is read beyond the memory's last full page.
  nonisolated(unsafe) private static let zeroPage: UnsafePointer<UInt8> = {
    let page = UnsafeMutablePointer<UInt8>.allocate(capacity: PagedBytes.pageSize)
    page.initialize(repeating: 0, count: PagedBytes.pageSize)
    return UnsafePointer(page)
  }()

  /// Each page is in the entry that the low bits of its number give.
  @usableFromInline let entries: UnsafeMutablePointer<(page: Int, start: UnsafePointer<UInt8>)> = .allocate(
    capacity: size)

  private init() { forgetAll() }

  /// Nil unless ``MachineServices/load(page:)`` has been asked for it since it last moved.
  @inlinable package subscript(page: Int) -> UnsafePointer<UInt8>? {
    let entry = entries[page & (Self.size - 1)]
    return entry.page == page ? entry.start : nil
  }

  func load(page: Int, of memory: borrowing PagedBytes) -> UnsafePointer<UInt8> {
    let isFull = page >= 0 && (page + 1) * PagedBytes.pageSize <= memory.count
    let start = (isFull ? memory[page: page].withUnsafeBufferPointer { $0.baseAddress } : nil) ?? Self.zeroPage
    entries[page & (Self.size - 1)] = (page, start)
    return start
  }

  /// A page that a fork shares is copied by a write, and so moves.
  func forget(bytes offsets: Range<Int>) {
    guard !offsets.isEmpty else { return }
    for page in offsets.lowerBound / PagedBytes.pageSize...(offsets.upperBound - 1) / PagedBytes.pageSize {
      entries[page & (Self.size - 1)].page = -1
    }
  }

  func forgetAll() { entries.initialize(repeating: (-1, Self.zeroPage), count: Self.size) }
}
