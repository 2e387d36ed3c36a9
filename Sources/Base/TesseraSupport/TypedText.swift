// Reading what people type and save.

extension String {
  /// The candidate of which this is most likely a misspelling, if any is close.
  package func nearest(among candidates: [String]) -> String? {
    let word: [UInt8] = Array(lowercased().utf8.prefix(64))
    return candidates.map { (name: $0, distance: editDistance(word, Array($0.lowercased().utf8.prefix(64)))) }
      .filter { $0.distance <= Swift.max(2, word.count / 3) }
      .min { $0.distance < $1.distance }?.name
  }
}

/// Levenshtein's.
private func editDistance(_ one: [UInt8], _ other: [UInt8]) -> Int {
  var previous: [Int] = Array(0...other.count)
  for (row, letter) in one.enumerated() {
    var current: [Int] = [row + 1]
    for column in other.indices {
      current.append(
        min(previous[column] + (letter == other[column] ? 0 : 1), previous[column + 1] + 1, current[column] + 1))
    }
    previous = current
  }
  return previous[other.count]
}

extension UInt64 {
  /// In decimal, or with `0x`.
  package init?(typed word: some StringProtocol) {
    self.init(
      word.lowercased().hasPrefix("0x") ? word.dropFirst(2) : word[...],
      radix: word.lowercased().hasPrefix("0x") ? 16 : 10)
  }
}
