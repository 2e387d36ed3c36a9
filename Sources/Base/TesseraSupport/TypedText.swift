// Reading what people type and save.

extension String {
  /// The candidate of which this is most likely a misspelling, if any is close.
  package func nearest(among candidates: [String]) -> String? {
    let word = Array(lowercased().utf8.prefix(64))
    func distance(to candidate: String) -> Int {
      // A wrong letter is one of each.
      let edits = Array(candidate.lowercased().utf8.prefix(64)).difference(from: word)
      return Swift.max(edits.insertions.count, edits.removals.count)
    }
    return candidates.filter { distance(to: $0) <= Swift.max(2, word.count / 3) }.min {
      distance(to: $0) < distance(to: $1)
    }
  }
}

extension UInt64 {
  /// In decimal, or with `0x`.
  package init?(typed word: some StringProtocol) {
    let isHex = word.lowercased().hasPrefix("0x")
    self.init(word.dropFirst(isHex ? 2 : 0), radix: isHex ? 16 : 10)
  }
}
