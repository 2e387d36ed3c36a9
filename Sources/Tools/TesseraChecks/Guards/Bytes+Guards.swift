import TesseraISO7816

/// What the checks of guards ask of commands and of their data.
extension [UInt8] {
  /// Whether it is one of those commands, in ISO's class. An odd instruction differs only in the form of its data.
  func isAny(of instructions: Instruction...) -> Bool {
    count > 1 && !ClassByte(self[0]).isProprietary && instructions.contains { $0.rawValue | 1 == self[1] | 1 }
  }

  /// Whether it has one of those instructions, in any class.
  func has(_ instructions: Instruction...) -> Bool { count > 1 && instructions.contains { $0.rawValue == self[1] } }

  var header: [UInt8] { Array(prefix(4)) }

  /// The same command with a class that asks for no secure messaging.
  var inTheClear: [UInt8] {
    guard let first, ClassByte(first).hasSecureMessaging else { return self }
    return overwritten(at: 0, with: [first & (first & 0x40 == 0 ? ~0x0C : ~0x20)])
  }

  /// The same command with one byte of its data changed. A digit stays a digit, and padding becomes one.
  func corrupted(at place: Int) -> [UInt8] {
    let byte = dataField[place]
    return with([byte == .max ? UInt8(ascii: "7") : byte ^ 1], inDataAt: place)
  }

  /// Whether a person could have typed it: text, or digits in bytes or half bytes, with any padding.
  var isTyped: Bool {
    let bytes = filter { $0 != 0 && $0 != .max }
    return bytes.allSatisfy { (UInt8(ascii: " ")...UInt8(ascii: "~")).contains($0) }
      || bytes.allSatisfy { $0 >> 4 < 10 && ($0 & 0x0F < 10 || $0 & 0x0F == 0x0F) }
  }

  /// Each run of that length that is varied enough not to turn up elsewhere by chance.
  func runs(of length: Int) -> Set<[UInt8]> {
    guard count >= length else { return [] }
    return Set((0...count - length).map { Array(self[$0..<$0 + length]) }.filter { Set($0).count >= length - 1 })
  }

  /// Where the innermost values are, if it is a list of TLVs. Otherwise all of it is one value.
  var valueRanges: [Range<Int>] {
    guard let list = try? TLV.parse(self), list.flatMap(\.bytes) == self else { return [indices] }
    var end = 0
    return list.flatMap { item -> [Range<Int>] in
      end += item.bytes.count
      let start = end - item.value.count
      let inner = item.tag.isConstructed ? item.value.valueRanges : [item.value.indices]
      return inner.map { start + $0.lowerBound..<start + $0.upperBound }
    }
  }
}

extension UInt8 {
  var isDigit: Bool { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains(self) }
}

extension Sequence {
  /// The first elements of those that have the same key, in order.
  func firsts<Key: Hashable>(_ limit: Int = 1, by key: (Element) -> Key) -> [Element] {
    var counts: [Key: Int] = [:]
    return filter { element in
      let key = key(element)
      counts[key, default: 0] += 1
      return counts[key, default: 0] <= limit
    }
  }
}

extension Instruction {
  static let manageSecurityEnvironment: Instruction = 0x22
  static let internalAuthenticate: Instruction = 0x88
  static let generateApplicationCryptogram: Instruction = 0xAE
}
