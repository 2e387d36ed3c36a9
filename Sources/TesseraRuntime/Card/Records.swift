import TesseraISO7816

/// One instance's persistent byte strings, in the order of their keys. Finding and overwriting one allocates nothing.
package struct Records: Equatable, Sendable {
  package struct Record: Equatable, Sendable {
    package let key: [UInt8]
    package fileprivate(set) var value: [UInt8]
  }

  package static let keyLengths: ClosedRange<Int> = 1...64

  package private(set) var all: [Record] = []
  /// The persistent memory that they take.
  package private(set) var footprint: Int = 0

  /// The persistent memory that one record takes, or 0 for one that does not exist.
  static func footprint(key: Span<UInt8>, length: Int?) -> Int {
    guard let length else { return 0 }
    return 8 + key.count + length
  }

  package subscript(key: Span<UInt8>) -> [UInt8]? {
    let (position, isFound): (Int, Bool) = search(key)
    return isFound ? all[position].value : nil
  }

  func key(after key: Span<UInt8>) -> [UInt8]? {
    let (position, isFound): (Int, Bool) = search(key)
    return all.dropFirst(isFound ? position + 1 : position).first?.key
  }

  /// Every change has this form: give the record a length, or none to delete it, then put `bytes` at `offset`.
  mutating func edit(_ key: Span<UInt8>, length: Int?, offset: Int, bytes: Span<UInt8>) {
    let (position, isFound): (Int, Bool) = search(key)
    let oldLength: Int? = isFound ? all[position].value.count : nil
    footprint += Self.footprint(key: key, length: length) - Self.footprint(key: key, length: oldLength)
    guard let length else {
      if isFound { all.remove(at: position) }
      return
    }
    if !isFound { all.insert(Record(key: Array(copying: key), value: []), at: position) }
    let growth: Int = length - (oldLength ?? 0)
    if growth > 0 { all[position].value.append(contentsOf: repeatElement(0, count: growth)) }
    if growth < 0 { all[position].value.removeLast(-growth) }
    all[position].value.overwrite(from: offset, with: bytes)
  }

  /// Where the key is, or would go.
  private func search(_ key: Span<UInt8>) -> (position: Int, isFound: Bool) {
    var low: Int = 0
    var high: Int = all.count
    while low < high {
      let middle: Int = (low + high) / 2
      let candidate: [UInt8] = all[middle].key
      let order: Int = candidate.span.compare(to: key)
      if order == 0 { return (middle, true) }
      if order < 0 { low = middle + 1 } else { high = middle }
    }
    return (low, false)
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
