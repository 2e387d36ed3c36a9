import TesseraISO7816

/// A list that is too long for one response, and goes out a page at a time with 6310.
struct Pages: Sendable {
  /// A page still fits a short response after padding and a MAC.
  private static let length: Int = 224

  private var entries: ArraySlice<[UInt8]>

  init(_ entries: ArraySlice<[UInt8]>) throws(StatusWord) {
    guard !entries.isEmpty else { throw .referencedDataNotFound }
    self.entries = entries
  }

  /// The next page, after which `pages` is nil if there are no more.
  static func next(of pages: inout Pages?) throws(StatusWord) -> ResponseAPDU {
    guard var rest = pages.take()?.entries, var page = rest.popFirst() else { throw .conditionsNotSatisfied }
    while let entry = rest.first, page.count + entry.count <= length { page += rest.removeFirst() }
    if !rest.isEmpty { pages = try Pages(rest) }
    return ResponseAPDU(page, status: rest.isEmpty ? .success : .moreData)
  }
}
