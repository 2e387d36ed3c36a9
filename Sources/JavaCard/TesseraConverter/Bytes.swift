import TesseraJavaCard

/// Builds the big-endian tables that CAP files, export files and class files are made of.
struct Bytes {
  private(set) var all: [UInt8] = []

  var count: Int { all.count }

  /// Callers check their limits first. A negative number is written in two's complement.
  mutating func u1(_ values: Int...) { all += values.map { UInt8(truncatingIfNeeded: $0) } }

  mutating func u2(_ values: Int...) { for value in values { u1(value >> 8, value) } }

  mutating func u4(_ value: Int) { u2(value >> 16, value) }

  mutating func add(_ bytes: some Sequence<UInt8>) { all += bytes }

  /// After a length of one byte.
  mutating func counted(_ bytes: [UInt8]) {
    u1(bytes.count)
    add(bytes)
  }

  /// After a length of two bytes.
  mutating func text(_ text: String) {
    let encoded = text.modifiedUTF8
    u2(encoded.count)
    add(encoded)
  }

  static func of(_ body: (inout Bytes) throws -> Void) rethrows -> [UInt8] {
    var bytes = Bytes()
    try body(&bytes)
    return bytes.all
  }
}

/// Numbers values in the order in which they first come.
struct Numbering<Value: Hashable> {
  private(set) var values: [Value] = []
  private var numbers: [Value: Int] = [:]

  mutating func number(of value: Value) -> Int {
    if let known = numbers[value] { return known }
    numbers[value] = values.count
    values.append(value)
    return values.count - 1
  }
}

/// Throws if there are more of something than the format can count.
func limit(_ count: Int, to most: Int, _ what: String, cure: String) throws(Problem) {
  guard count <= most else { throw Problem("there are \(count) \(what), and Java Card allows \(most); \(cure)") }
}
