import TesseraISO7816
import TesseraRuntime

/// What one instance has in persistent memory: Java Card's heap, or a plugin's records.
struct StoredBytes: Equatable {
  /// One byte of that.
  struct Address: Hashable {
    /// Nil for the heap.
    let record: [UInt8]?
    let offset: Int
  }

  private let heap: PagedBytes
  let records: Records
  let lifeCycle: LifeCycle?

  init(of aid: AID, on card: CardState) {
    heap = card.cardMemory
    records = card.records(of: aid)
    lifeCycle = card.registry.index(of: aid).map { card.registry[$0].lifeCycle }
  }

  subscript(address: Address) -> UInt8? {
    guard let bytes = address.record.map({ records.contents(of: $0.span) }) ?? heap, address.offset < bytes.count else {
      return nil
    }
    return bytes[page: address.offset / PagedBytes.pageSize][address.offset % PagedBytes.pageSize]
  }

  /// Where the two differ, in order. A byte that only one of them has counts too.
  func differences(from other: StoredBytes) -> [Address] {
    var addresses = Self.offsets(atWhich: heap, differsFrom: other.heap).map { Address(record: nil, offset: $0) }
    for key in (records.all + other.records.all).map(\.key).distinct {
      let (own, others) = (records.contents(of: key.span), other.records.contents(of: key.span))
      addresses += Self.offsets(atWhich: own ?? PagedBytes(), differsFrom: others ?? PagedBytes()).map {
        Address(record: key, offset: $0)
      }
    }
    return addresses
  }

  private static func offsets(atWhich one: PagedBytes, differsFrom other: PagedBytes) -> [Int] {
    (0..<max(one.pageCount, other.pageCount)).flatMap { number -> [Int] in
      let (own, others) = (
        number < one.pageCount ? one[page: number] : [], number < other.pageCount ? other[page: number] : []
      )
      guard own != others else { return [] }
      return (0..<max(own.count, others.count)).filter { $0 >= min(own.count, others.count) || own[$0] != others[$0] }
        .map { number * PagedBytes.pageSize + $0 }
    }
  }
}
