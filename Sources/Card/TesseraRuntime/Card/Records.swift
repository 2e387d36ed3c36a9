import TesseraISO7816
import TesseraSupport

/// One instance's persistent byte strings, in the order of their keys. Finding and overwriting one allocates nothing.
///
/// They lie in small pages, so that the first write after a fork copies one page and not every record.
package struct Records: Equatable, Sendable {
  /// One that another card shares is never changed.
  package final class Record: Equatable, @unchecked Sendable {
    package let key: [UInt8]
    @exclusivity(unchecked) package fileprivate(set) var contents: PagedBytes

    fileprivate init(key: [UInt8], contents: PagedBytes) {
      self.key = key
      self.contents = contents
    }

    package var value: [UInt8] { contents.all }

    package static func == (one: Record, other: Record) -> Bool {
      one.key == other.key && one.contents == other.contents
    }
  }

  /// Where a key is, or would go. That may be just past the end of a page.
  private typealias Place = (page: Int, slot: Int, isFound: Bool)

  package static let keyLengths: ClosedRange<Int> = 1...64
  private static let pageLimit: Int = 20

  /// None is empty.
  private var pages: [[Record]] = []
  /// The persistent memory that they take.
  package private(set) var footprint: Int = 0

  package var all: [Record] { pages.flatMap { $0 } }

  package static func == (one: Records, other: Records) -> Bool { one.all == other.all }

  /// The persistent memory that one record takes, or 0 for one that does not exist.
  static func footprint(key: Span<UInt8>, length: Int?) -> Int {
    guard let length else { return 0 }
    return 8 + key.count + length
  }

  package init() {}

  package subscript(key: Span<UInt8>) -> [UInt8]? { contents(of: key)?.all }

  /// The record with that name, for code that keeps its own.
  package subscript(name: String) -> [UInt8]? { self[name.utf8Span.span] }

  package func contents(of key: Span<UInt8>) -> PagedBytes? {
    let place = search(key)
    return place.isFound ? pages[place.page][place.slot].contents : nil
  }

  func key(after key: Span<UInt8>) -> [UInt8]? {
    let place: Place = search(key)
    return pages[place.page...].prefix(2).joined().dropFirst(place.isFound ? place.slot + 1 : place.slot).first?.key
  }

  /// Every change has this form: give the record a length, or none to delete it, then put `bytes` at `offset`.
  mutating func edit(_ key: Span<UInt8>, length: Int?, offset: Int, bytes: Span<UInt8>) {
    let (page, slot, isFound): Place = search(key)
    let oldLength: Int? = isFound ? pages[page][slot].contents.count : nil
    footprint += Self.footprint(key: key, length: length) - Self.footprint(key: key, length: oldLength)
    guard let length else {
      guard isFound else { return }
      if pages[page].count == 1 { pages.remove(at: page) } else { pages[page].remove(at: slot) }
      return
    }
    if pages.isEmpty { pages = [[]] }
    if !isFound { pages[page].insert(Record(key: Array(copying: key), contents: PagedBytes()), at: slot) }
    if !isKnownUniquelyReferenced(&pages[page][slot]) {
      pages[page][slot] = Record(key: pages[page][slot].key, contents: pages[page][slot].contents)
    }
    let record: Record = pages[page][slot]
    record.contents.resize(to: length)
    record.contents.write(bytes, at: offset)
    guard pages[page].count > Self.pageLimit else { return }
    // Records that come in order leave full pages behind them.
    let split: Int = page == pages.count - 1 && slot == Self.pageLimit ? slot : Self.pageLimit / 2
    pages.insert(Array(pages[page][split...]), at: page + 1)
    pages[page].removeSubrange(split...)
  }

  private func search(_ key: Span<UInt8>) -> Place {
    guard !pages.isEmpty else { return (0, 0, false) }
    func order(of other: [UInt8]) -> Int { other.span.compare(to: key) }
    // The last page that does not start after the key, or else the first.
    let page = (1..<pages.count).partitionPoint { order(of: pages[$0][0].key) <= 0 } - 1
    let records = pages[page]
    let slot = records.indices.partitionPoint { order(of: records[$0].key) < 0 }
    return (page, slot, slot < records.count && order(of: records[slot].key) == 0)
  }
}

extension Span where Element == UInt8 {
  /// Negative, zero or positive, as these bytes sort before, with or after `other`.
  func compare(to other: Span<UInt8>) -> Int {
    for index in 0..<Swift.min(count, other.count) where self[index] != other[index] {
      return Int(self[index]) - Int(other[index])
    }
    return count - other.count
  }
}
