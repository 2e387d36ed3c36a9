import AppletKit

/// All that a payment instance remembers.
enum Stored {
  static let counter: Record<UInt16> = Record("counter")
  /// The card's own key, which the issuer derives from its master key and the card number.
  static let masterKey: Record<[UInt8]> = Record("key")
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

  var recordBytes: [UInt8] { TLV(.interchangeProfile, interchangeProfile).bytes + TLV(.fileLocator, fileLocator).bytes }
}
