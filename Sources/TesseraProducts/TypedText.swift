// Reading what people type and save.

extension String {
  /// Decodes a text file: UTF-8 or UTF-16, with or without a byte-order mark. Bytes that are neither become U+FFFD.
  package init(decodingFile bytes: [UInt8]) {
    let isBigEndian: Bool = bytes.starts(with: [0xFE, 0xFF]) || (bytes.count >= 2 && bytes[0] == 0 && bytes[1] != 0)
    let isLittleEndian: Bool = bytes.starts(with: [0xFF, 0xFE]) || (bytes.count >= 2 && bytes[0] != 0 && bytes[1] == 0)
    if isBigEndian || isLittleEndian {
      let units: [UInt16] = stride(from: 1, to: bytes.count, by: 2).map {
        let unit: UInt16 = UInt16(bytes[$0 - 1]) << 8 | UInt16(bytes[$0])
        return isBigEndian ? unit : unit.byteSwapped
      }
      self.init(decoding: units, as: UTF16.self)
    } else {
      self.init(decoding: bytes, as: UTF8.self)
    }
    if unicodeScalars.first == "\u{FEFF}" { unicodeScalars.removeFirst() }
  }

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
