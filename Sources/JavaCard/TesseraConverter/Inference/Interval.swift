import TesseraCAP

/// The values that one of Java's ints can have at some point in a method.
struct Interval: Hashable {
  static let byte: Interval = Interval(Int(Int8.min), Int(Int8.max))
  static let short: Interval = Interval(Int(Int16.min), Int(Int16.max))
  static let int: Interval = Interval(Int(Int32.min), Int(Int32.max))

  /// What a bound that keeps moving in a loop is set to next.
  private static let floors: [Int] = [0, -1, byte.low, short.low, int.low]
  private static let ceilings: [Int] = [byte.high, Int(UInt8.max), short.high, int.high]

  let low: Int
  let high: Int

  /// Past an int's ends, Java wraps round, and the value could be any.
  init(_ low: Int, _ high: Int) {
    let fits = low >= Int32.min && high <= Int32.max
    self.low = fits ? low : Int(Int32.min)
    self.high = fits ? high : Int(Int32.max)
  }

  init(_ value: Int) { self.init(value, value) }

  private init(spanning values: [Int]) { self.init(values.min() ?? 0, values.max() ?? 0) }

  /// Whether sixteen bits hold all of it.
  var isShort: Bool { Self.short.contains(self) }
  /// Such as the status word 0x9000.
  var isUnsignedShortConstant: Bool { low == high && (0x8000...0xFFFF).contains(low) }

  func contains(_ other: Interval) -> Bool { low <= other.low && other.high <= high }

  func union(_ other: Interval) -> Interval { Interval(min(low, other.low), max(high, other.high)) }

  /// A union that can grow only a few times, so that following a loop comes to an end.
  func widened(by other: Interval) -> Interval {
    Interval(
      other.low < low ? Self.floors.first { $0 <= other.low } ?? other.low : low,
      other.high > high ? Self.ceilings.first { $0 >= other.high } ?? other.high : high)
  }

  /// What is left of it where the comparison with `other` holds.
  func narrowed(_ comparison: Operation.Comparison, _ other: Interval) -> Interval {
    let (least, most) =
      switch comparison {
      case .equal: (other.low, other.high)
      case .notEqual: (low, high)
      case .less: (low, other.high - 1)
      case .notGreater: (low, other.high)
      case .greater: (other.low + 1, high)
      case .notLess: (other.low, high)
      }
    // Code that can never run is converted all the same.
    return max(low, least) <= min(high, most) ? Interval(max(low, least), min(high, most)) : self
  }

  /// It may hold more values than can really come, and never fewer.
  func applying(_ kind: Arithmetic, _ other: Interval) -> Interval {
    switch kind {
    case .add: return Interval(low + other.low, high + other.high)
    case .subtract: return Interval(low - other.high, high - other.low)
    case .negate: return Interval(-high, -low)
    case .multiply: return corners(other, *)
    case .divide:
      guard other.low <= 0, other.high >= 0 else { return corners(other, /) }
      return Interval(spanning: [low, high, 0] + (other.low < 0 ? [-low, -high] : []))
    case .remainder:
      let most = max(abs(other.low), abs(other.high), 1) - 1
      return Interval(max(-most, min(low, 0)), min(most, max(high, 0)))
    case .shiftLeft, .shiftRight, .shiftRightUnsigned:
      let counts = Interval(0, 31).contains(other) ? other : Interval(0, 31)
      if kind == .shiftLeft { return corners(counts, <<) }
      guard kind == .shiftRightUnsigned, low < 0 else { return corners(counts, >>) }
      return Interval(0, Int(UInt32.max) >> counts.low)
    case .and where low >= 0 || other.low >= 0:
      return Interval(0, [self, other].filter { $0.low >= 0 }.map(\.high).min() ?? 0)
    case .and, .or, .xor:
      // No result has more bits than the longer operand.
      let bits =
        [low, high, other.low, other.high].map { Int.bitWidth - ($0 < 0 ? ~$0 : $0).leadingZeroBitCount }.max() ?? 0
      return Interval(low < 0 || other.low < 0 ? -(1 << bits) : 0, 1 << bits - 1)
    }
  }

  private func corners(_ other: Interval, _ combine: (Int, Int) -> Int) -> Interval {
    Interval(spanning: [low, high].flatMap { [combine($0, other.low), combine($0, other.high)] })
  }
}

extension Operation.Comparison {
  /// What holds where it does not. The cases come in such pairs.
  var opposite: Self { Self(rawValue: rawValue ^ 1) ?? self }

  /// The same, with its operands exchanged.
  var mirrored: Self {
    switch self {
    case .less: .greater
    case .greater: .less
    case .notLess: .notGreater
    case .notGreater: .notLess
    case .equal, .notEqual: self
    }
  }
}

extension JavaType {
  /// Nil unless it is a number or a boolean.
  var range: Interval? {
    switch fieldType {
    case .byte: .byte
    case .short: .short
    case .int: .int
    case .reference: nil
    }
  }
}
