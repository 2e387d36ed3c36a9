/// A piece of personalization data as STORE DATA carries it: a two-byte identifier (DGI), a length and a value.
public struct DataGroup: Hashable, Sendable {
  /// The DGI.
  public let identifier: UInt16
  /// The value.
  public let value: [UInt8]

  /// The longest value that fits in one command, beside the identifier and the length.
  package static let maximumLength: Int = 65_530

  /// Checks that the group fits in one command.
  public init(identifier: UInt16, value: [UInt8]) throws(TesseraError) {
    guard value.count <= Self.maximumLength else {
      throw .invalid(.overLimit, "a data group holds at most \(Self.maximumLength) bytes, not \(value.count)")
    }
    self.identifier = identifier
    self.value = value
  }

  /// Parses bytes that hold exactly one group, or throws `6700`.
  public init(bytes: [UInt8]) throws(StatusWord) {
    var reader: ByteReader = ByteReader(bytes)
    try self.init(from: &reader)
    guard reader.isAtEnd else { throw .wrongLength }
  }

  package init(from reader: inout ByteReader) throws(StatusWord) {
    identifier = try reader.integer()
    let first: UInt8 = try reader.byte()
    value = try reader.bytes(first == 0xFF ? Int(try reader.integer(UInt16.self)) : Int(first))
  }

  /// The group as it travels.
  public var bytes: [UInt8] {
    let length: [UInt8] = value.count < 0xFF ? [UInt8(value.count)] : [0xFF] + UInt16(value.count).bigEndianBytes
    return identifier.bigEndianBytes + length + value
  }
}

extension DataGroup: CustomStringConvertible {
  /// The identifier and the value, in hex.
  public var description: String { "\(identifier.bigEndianBytes.hex) \(value.hex)" }
}
