import TesseraISO7816

/// Builds the big-endian tables that CAP files, export files and class files are made of.
package struct Bytes {
  package private(set) var all: [UInt8] = []

  package init() {}

  package var count: Int { all.count }

  /// Callers check their limits first. A negative number is written in two's complement.
  package mutating func u1(_ values: Int...) { all += values.map { UInt8(truncatingIfNeeded: $0) } }

  package mutating func u2(_ values: Int...) { for value in values { u1(value >> 8, value) } }

  package mutating func u4(_ value: Int) { u2(value >> 16, value) }

  package mutating func add(_ bytes: some Sequence<UInt8>) { all += bytes }

  /// After a length of one byte.
  package mutating func counted(_ bytes: [UInt8]) {
    u1(bytes.count)
    add(bytes)
  }

  /// After a length of two bytes.
  package mutating func text(_ text: String) {
    let encoded = text.modifiedUTF8
    u2(encoded.count)
    add(encoded)
  }

  package mutating func add(_ identity: CAPFile.Package) {
    u1(identity.version.minor, identity.version.major)
    counted(identity.aid.bytes)
  }

  package static func of(_ body: (inout Bytes) throws -> Void) rethrows -> [UInt8] {
    var bytes = Bytes()
    try body(&bytes)
    return bytes.all
  }
}
