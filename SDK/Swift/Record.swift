/// The name and type of a persistent value. Read and write it through ``Card``.
public struct Record<Value: RecordValue>: Sendable {
  /// Its key: 1 to 64 bytes of UTF-8.
  public let key: String

  /// Names a record. Nothing is stored until it is written.
  public init(_ key: String) { self.key = key }
}

/// A value with an explicit encoding. Saved cards hold these bytes, so change one only with the module's data version.
public protocol RecordValue: SendableMetatype {
  /// Reads the value. It must consume all the bytes.
  init(from reader: inout ByteReader) throws(StatusWord)
  /// The value's bytes.
  var recordBytes: [UInt8] { get }
}

extension RecordValue where Self: FixedWidthInteger {
  /// Big-endian, in the type's full width.
  public init(from reader: inout ByteReader) throws(StatusWord) { self = try reader.integer() }
  /// Big-endian, in the type's full width.
  public var recordBytes: [UInt8] { bigEndianBytes }
}

// Int and UInt are left out: their width depends on the machine.
extension UInt8: RecordValue {}
extension UInt16: RecordValue {}
extension UInt32: RecordValue {}
extension UInt64: RecordValue {}
extension Int8: RecordValue {}
extension Int16: RecordValue {}
extension Int32: RecordValue {}
extension Int64: RecordValue {}

extension Bool: RecordValue {
  /// One byte: 00 or 01.
  public init(from reader: inout ByteReader) throws(StatusWord) {
    let byte: UInt8 = try reader.byte()
    guard byte <= 1 else { throw .wrongData }
    self = byte == 1
  }

  /// One byte: 00 or 01.
  public var recordBytes: [UInt8] { [self ? 1 : 0] }
}

extension Array: RecordValue where Element == UInt8 {
  /// All the bytes that are left.
  public init(from reader: inout ByteReader) { self = reader.remainder() }
  /// The bytes themselves.
  public var recordBytes: [UInt8] { self }
}

extension String: RecordValue {
  /// All the bytes that are left, as UTF-8.
  public init(from reader: inout ByteReader) throws(StatusWord) {
    guard let text = String(validating: reader.remainder(), as: UTF8.self) else { throw .wrongData }
    self = text
  }

  /// UTF-8.
  public var recordBytes: [UInt8] { [UInt8](utf8) }
}

extension RecordValue where Self: RawRepresentable, RawValue: RecordValue {
  /// The raw value's encoding.
  public init(from reader: inout ByteReader) throws(StatusWord) {
    guard let value = Self(rawValue: try RawValue(from: &reader)) else { throw .wrongData }
    self = value
  }

  /// The raw value's encoding.
  public var recordBytes: [UInt8] { rawValue.recordBytes }
}

extension Card {
  /// The record's value, or nil if it has none. Bytes that are not a `Value` throw `6F00`.
  public func read<Value>(_ record: Record<Value>) throws(StatusWord) -> Value? {
    guard let bytes = try readBytes(record.key) else { return nil }
    var reader: ByteReader = ByteReader(bytes)
    guard let value = try? Value(from: &reader), reader.isAtEnd else {
      throw refusal(.unknownFault, "the \(bytes.count) bytes of record \"\(record.key)\" are not a \(Value.self)")
    }
    return value
  }

  /// Replaces the record's value, atomically. A full card throws `6A84`.
  ///
  /// With `escapingRollback`, the write stays even if the open transaction aborts, as a retry counter's must.
  public func write<Value>(_ value: Value, to record: Record<Value>, escapingRollback: Bool = false) throws(StatusWord)
  {
    try writeBytes(value.recordBytes, to: record.key, at: 0, truncating: true, escapingRollback: escapingRollback)
  }

  /// Overwrites part of a record of bytes, atomically, and grows it if need be. `offset` is at most its length.
  public func write(_ bytes: [UInt8], to record: Record<[UInt8]>, at offset: Int) throws(StatusWord) {
    try writeBytes(bytes, to: record.key, at: offset, truncating: false, escapingRollback: false)
  }
}
