import AppletKit

/// All that a payment instance remembers.
enum Stored {
  static let style: Record<Style> = Record("style")
  static let counter: Record<UInt16> = Record("counter")
  static let lastOnlineCounter: Record<UInt16> = Record("online")
  static let log: Record<TransactionLog> = Record("log")
  /// The card's own key, which the issuer derives from its master key and the card number.
  static let masterKey: Record<[UInt8]> = Record("key")
  /// The data objects that the FCI's proprietary template starts with.
  static let fciProprietary: Record<[UInt8]> = Record("fci")
  static let processingOptions: Record<ProcessingOptions> = Record("options")
  static let pin: PIN = PIN("pin", tries: 3)

  static func record(file: UInt8, number: UInt8) -> Record<[UInt8]> { Record("record/\([file, number].hex)") }
}

/// The answer to GET PROCESSING OPTIONS, stored as its two data objects.
struct ProcessingOptions: RecordValue {
  let interchangeProfile: [UInt8]
  let fileLocator: [UInt8]

  init(from reader: inout ByteReader) throws(StatusWord) {
    let objects: [TLV] = try TLV.parse(reader.remainder())
    guard objects.map(\.tag) == [.interchangeProfile, .fileLocator] else { throw .wrongData }
    (interchangeProfile, fileLocator) = (objects[0].value, objects[1].value)
    guard interchangeProfile.count == 2, fileLocator.count.isMultiple(of: 4) else { throw .wrongData }
  }

  var objects: [TLV] { [TLV(.interchangeProfile, interchangeProfile), TLV(.fileLocator, fileLocator)] }
  var recordBytes: [UInt8] { objects.flatMap(\.bytes) }
}

/// The product's options, as its install parameters give them: the cryptogram version, then 01 for the PDOL style.
struct Style: RecordValue {
  let version: CryptogramVersion
  let usesPDOL: Bool

  /// Bytes that are left out mean CVN 18, and no PDOL.
  init(from reader: inout ByteReader) throws(StatusWord) {
    guard let version = reader.isAtEnd ? .cvn18 : CryptogramVersion(rawValue: try reader.byte()) else {
      throw .wrongData
    }
    self.version = version
    usesPDOL = reader.isAtEnd ? false : try Bool(from: &reader)
  }

  var recordBytes: [UInt8] { [version.rawValue] + usesPDOL.recordBytes }
}
