import TesseraISO7816

/// A byte string in small pages, each of which is copied on write.
///
/// So a write after a fork or a snapshot copies only the pages that it touches, and an image saves only those.
package struct PagedBytes: Equatable, Sendable {
  /// Every page but the last has this many bytes. Card images store pages of this size.
  package static var pageSize: Int { 512 }

  private static let zeroPage: [UInt8] = [UInt8](repeating: 0, count: pageSize)

  /// The first page stands apart, because most records have no other and then need only one allocation.
  private var firstPage: [UInt8] = []
  private var laterPages: [[UInt8]] = []
  package private(set) var count: Int = 0

  package init() {}

  package init(_ bytes: [UInt8]) {
    resize(to: bytes.count)
    write(bytes.span, at: 0)
  }

  /// An empty string has one page, which is empty.
  package var pageCount: Int { 1 + laterPages.count }

  package private(set) subscript(page number: Int) -> [UInt8] {
    _read { if number == 0 { yield firstPage } else { yield laterPages[number - 1] } }
    _modify { if number == 0 { yield &firstPage } else { yield &laterPages[number - 1] } }
  }

  package var all: [UInt8] { laterPages.isEmpty ? firstPage : Array(self[0..<count]) }

  /// Whether the two share their storage, which shows at once that they are equal.
  @inline(__always) func isIdentical(to other: borrowing PagedBytes) -> Bool {
    count == other.count && firstPage.span.isIdentical(to: other.firstPage.span)
      && laterPages.span.isIdentical(to: other.laterPages.span)
  }

  /// The range must lie within the string.
  package subscript(range: Range<Int>) -> ArraySlice<UInt8> {
    if range.upperBound <= Self.pageSize { return firstPage[range] }
    var bytes: ArraySlice<UInt8> = []
    bytes.reserveCapacity(range.count)
    while bytes.count < range.count {
      let (page, start) = (range.lowerBound + bytes.count).quotientAndRemainder(dividingBy: Self.pageSize)
      bytes += self[page: page][start...].prefix(range.count - bytes.count)
    }
    return bytes
  }

  /// New bytes are zero.
  package mutating func resize(to length: Int) {
    guard length != count else { return }
    let lastPage = max(0, length - 1) / Self.pageSize
    if lastPage >= pageCount {
      resize(page: pageCount - 1, to: Self.pageSize)
      laterPages += repeatElement(Self.zeroPage, count: lastPage - laterPages.count)
    } else if lastPage < laterPages.count {
      laterPages.removeSubrange(lastPage...)
    }
    resize(page: lastPage, to: length - lastPage * Self.pageSize)
    count = length
  }

  /// The bytes must fit within the string.
  package mutating func write(_ bytes: Span<UInt8>, at offset: Int) {
    var done = 0
    while done < bytes.count {
      let (page, start) = (offset + done).quotientAndRemainder(dividingBy: Self.pageSize)
      let length = min(bytes.count - done, Self.pageSize - start)
      self[page: page].overwrite(from: start, with: bytes.extracting(done..<done + length))
      done += length
    }
  }

  /// Adds a page that was saved. Returns false if it cannot be the next: every page but the last is full.
  package mutating func append(page bytes: [UInt8], number: Int) -> Bool {
    guard bytes.count <= Self.pageSize, count.isMultiple(of: Self.pageSize), count / Self.pageSize == number,
      number == 0 || !bytes.isEmpty
    else { return false }
    if number == 0 { firstPage = bytes } else { laterPages.append(bytes) }
    count += bytes.count
    return true
  }

  private mutating func resize(page number: Int, to length: Int) {
    let growth = length - self[page: number].count
    if growth > 0 { self[page: number] += repeatElement(0, count: growth) }
    if growth < 0 { self[page: number].removeLast(-growth) }
  }
}
