/// A BER-TLV data object.
///
/// Parsing goes one level at a time, so deep nesting in outside data costs no stack. Malformed data throws `6A80`.
/// As ISO 7816-4 and EMV allow, bytes of `00` before, between and after objects are padding.
public struct TLV: Hashable, Sendable {
  /// A tag of one to four bytes. An applet names its own tags in an extension.
  public struct Tag: RawRepresentable, Hashable, Sendable, CustomStringConvertible, ExpressibleByIntegerLiteral {
    /// The tag's bytes as a number, such as `0x9F36`.
    public let rawValue: UInt32

    /// A tag from its number.
    public init(rawValue: UInt32) { self.rawValue = rawValue }

    /// A tag written as a number.
    public init(integerLiteral value: UInt32) { rawValue = value }

    /// Reads a tag alone, as in a data object list.
    public init(from reader: inout ByteReader) throws(StatusWord) {
      var value: UInt32 = UInt32(try reader.byte())
      var hasMore: Bool = value & 0x1F == 0x1F
      while hasMore {
        guard value <= 0xFF_FFFF else { throw .wrongData }
        value = value << 8 | UInt32(try reader.byte())
        hasMore = value & 0x80 != 0
      }
      rawValue = value
    }

    /// The tag as it travels.
    public var bytes: [UInt8] { rawValue.shortestBytes }

    /// Whether the tag says that its value is made of data objects.
    public var isConstructed: Bool { bytes[0] & 0x20 != 0 }

    /// The bytes in hex.
    public var description: String { bytes.hex }

    /// `4F`.
    public static let aid: Tag = 0x4F
    /// `50`.
    public static let applicationLabel: Tag = 0x50
    /// `5C`.
    public static let tagList: Tag = 0x5C
    /// `61`.
    public static let applicationTemplate: Tag = 0x61
    /// `6F`: file control information, the answer to SELECT.
    public static let fci: Tag = 0x6F
    /// `84`: the AID, in an FCI.
    public static let dfName: Tag = 0x84
    /// `87`, in an EMV FCI or directory entry.
    public static let applicationPriority: Tag = 0x87
    /// `A5`.
    public static let fciProprietary: Tag = 0xA5
    /// `BF0C`.
    public static let fciDiscretionary: Tag = 0xBF0C
  }

  /// The tag.
  public var tag: Tag
  /// The value, unparsed.
  public var value: [UInt8]

  /// An object with these bytes as its value.
  public init(_ tag: Tag, _ value: [UInt8]) {
    self.tag = tag
    self.value = value
  }

  /// An object that holds others.
  public init(_ tag: Tag, children: [TLV]) {
    self.init(tag, children.flatMap(\.bytes))
  }

  /// Parses bytes that hold exactly one object.
  public init(bytes: [UInt8]) throws(StatusWord) {
    var reader: ByteReader = ByteReader(bytes)
    reader.skipZeros()
    try self.init(from: &reader)
    guard reader.isAtEnd else { throw .wrongData }
  }

  /// Reads an object, and the padding after it.
  private init(from reader: inout ByteReader) throws(StatusWord) {
    do throws(StatusWord) {
      tag = try Tag(from: &reader)
      value = try reader.lengthPrefixedBytes()
    } catch {
      throw .wrongData
    }
    reader.skipZeros()
  }

  /// Parses a row of objects.
  public static func parse(_ bytes: [UInt8]) throws(StatusWord) -> [TLV] {
    var reader: ByteReader = ByteReader(bytes)
    var objects: [TLV] = []
    reader.skipZeros()
    while !reader.isAtEnd { objects.append(try TLV(from: &reader)) }
    return objects
  }

  /// The objects in the value.
  public var children: [TLV] {
    get throws(StatusWord) { try TLV.parse(value) }
  }

  /// The first object in the value with this tag. Nil if there is none, or if the value is not a row of objects.
  public subscript(tag: Tag) -> TLV? {
    (try? children)?.first { $0.tag == tag }
  }

  /// The object as it travels, with its length in the shortest form.
  public var bytes: [UInt8] {
    let length: [UInt8] = value.count.shortestBytes
    return tag.bytes + (value.count < 0x80 ? [] : [0x80 | UInt8(length.count)]) + length + value
  }
}

extension FixedWidthInteger {
  /// The big-endian bytes without leading zeros, and at least one.
  fileprivate var shortestBytes: [UInt8] { self == 0 ? [0] : Array(bigEndianBytes.drop { $0 == 0 }) }
}

extension TLV: CustomStringConvertible {
  /// The tag and the value, in hex.
  public var description: String { "\(tag) \(value.hex)" }
}
