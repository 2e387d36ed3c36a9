import Foundation
internal import TesseraISO7816

/// A row of NDEF records.
open class NFCNDEFMessage: NSObject {
  /// The bits of a record's first byte, above its type name format.
  private enum Flag {
    static let begins: UInt8 = 0x80
    static let ends: UInt8 = 0x40
    static let continues: UInt8 = 0x20
    static let isShort: UInt8 = 0x10
    static let hasIdentifier: UInt8 = 0x08
  }

  /// Its records. The chunks of a payload are joined into one.
  open var records: [NFCNDEFPayload]

  /// A message of these records.
  public init(records: [NFCNDEFPayload]) { self.records = records }

  /// Parses a message as a tag holds it. Nil if it is malformed.
  public convenience init?(data: Data) {
    guard let records = try? Self.records(in: [UInt8](data)) else { return nil }
    self.init(records: records)
  }

  /// How many bytes it takes on a tag.
  open var length: Int { bytes?.count ?? 0 }

  /// Nil if a record's type or identifier is too long to be written.
  var bytes: [UInt8]? {
    let chunks = records.flatMap(\.chunks)
    var bytes: [UInt8] = []
    for (index, (record, continues)) in chunks.enumerated() {
      guard let typeLength = UInt8(exactly: record.type.count),
        let identifierLength = UInt8(exactly: record.identifier.count),
        let payloadLength = UInt32(exactly: record.payload.count)
      else { return nil }
      let isShort = payloadLength <= UInt8.max
      let flags = [
        (index == 0, Flag.begins), (index == chunks.count - 1, Flag.ends), (continues, Flag.continues),
        (isShort, Flag.isShort),
        (identifierLength > 0, Flag.hasIdentifier),
      ]
      bytes += [flags.reduce(record.typeNameFormat.rawValue) { $1.0 ? $0 | $1.1 : $0 }, typeLength]
      bytes += payloadLength.bigEndianBytes.suffix(isShort ? 1 : 4)
      bytes += identifierLength > 0 ? [identifierLength] : []
      bytes += record.type + record.identifier + record.payload
    }
    return bytes
  }

  private static func records(in bytes: [UInt8]) throws(StatusWord) -> [NFCNDEFPayload] {
    var reader = ByteReader(bytes)
    var records: [NFCNDEFPayload] = []
    var previous: UInt8 = 0
    while previous & Flag.ends == 0 {
      let header = try reader.byte()
      let typeLength = Int(try reader.byte())
      let payloadLength = header & Flag.isShort != 0 ? Int(try reader.byte()) : Int(try reader.integer(UInt32.self))
      let identifierLength = header & Flag.hasIdentifier != 0 ? Int(try reader.byte()) : 0
      let (type, identifier, payload) = try (
        reader.bytes(typeLength), reader.bytes(identifierLength), reader.bytes(payloadLength)
      )
      // A reader takes the reserved format as unknown.
      let format = NFCTypeNameFormat(rawValue: header & 0x07) ?? .unknown
      guard (header & Flag.begins != 0) == records.isEmpty, (format == .unchanged) == (previous & Flag.continues != 0)
      else { throw .wrongData }
      if format == .unchanged {
        records.last?.payload += payload
      } else {
        records.append(
          NFCNDEFPayload(format: format, type: Data(type), identifier: Data(identifier), payload: Data(payload)))
      }
      previous = header
    }
    guard reader.isAtEnd, previous & Flag.continues == 0 else { throw .wrongData }
    return records
  }
}
