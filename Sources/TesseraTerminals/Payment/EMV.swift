import TesseraISO7816

// Names from EMV Book 3.

extension Instruction {
  static let getProcessingOptions: Instruction = 0xA8
  static let generateAC: Instruction = 0xAE
}

extension TLV.Tag {
  static let pan: TLV.Tag = 0x5A
  static let recordTemplate: TLV.Tag = 0x70
  static let responseTemplate: TLV.Tag = 0x77
  static let interchangeProfile: TLV.Tag = 0x82
  static let commandTemplate: TLV.Tag = 0x83
  static let responseCode: TLV.Tag = 0x8A
  static let cdol1: TLV.Tag = 0x8C
  static let cdol2: TLV.Tag = 0x8D
  static let fileLocator: TLV.Tag = 0x94
  static let verificationResults: TLV.Tag = 0x95
  static let transactionDate: TLV.Tag = 0x9A
  static let transactionType: TLV.Tag = 0x9C
  static let currency: TLV.Tag = 0x5F2A
  static let panSequence: TLV.Tag = 0x5F34
  static let amount: TLV.Tag = 0x9F02
  static let otherAmount: TLV.Tag = 0x9F03
  static let issuerApplicationData: TLV.Tag = 0x9F10
  static let country: TLV.Tag = 0x9F1A
  static let applicationCryptogram: TLV.Tag = 0x9F26
  static let cryptogramInformation: TLV.Tag = 0x9F27
  static let transactionCounter: TLV.Tag = 0x9F36
  static let unpredictableNumber: TLV.Tag = 0x9F37
  static let pdol: TLV.Tag = 0x9F38
  static let transactionQualifiers: TLV.Tag = 0x9F66
}

/// The data objects of one payment, from the terminal and from the card.
struct TransactionData {
  private var values: [TLV.Tag: [UInt8]] = [:]

  /// EMV ends a transaction in which an object appears twice. So a card cannot replace the terminal's amount.
  mutating func add(_ objects: [TLV]) throws(TesseraError) {
    for object in objects where values.updateValue(object.value, forKey: object.tag) != nil {
      throw TesseraError(.protocolViolation, "data object \(object.tag) appears twice")
    }
  }

  mutating func add(contentsOf template: TLV) throws(TesseraError) {
    guard let objects = try? template.children else {
      throw TesseraError(.protocolViolation, "template \(template.tag) is malformed")
    }
    try add(objects)
  }

  subscript(tag: TLV.Tag) -> [UInt8]? { values[tag] }

  func require(_ tag: TLV.Tag) throws(TesseraError) -> [UInt8] {
    guard let value = values[tag] else { throw TesseraError(.protocolViolation, "the card gave no data object \(tag)") }
    return value
  }

  /// The values that a data object list asks for. One that is unknown, or of another length, is sent as zeros.
  func fill(_ list: [UInt8]) throws(TesseraError) -> [UInt8] {
    var reader: ByteReader = ByteReader(list)
    var data: [UInt8] = []
    while !reader.isAtEnd {
      guard let tag = try? TLV.Tag(from: &reader), let length = try? Int(reader.byte()), data.count + length <= 252
      else {
        throw TesseraError(.protocolViolation, "data object list \(list.hex) is malformed")
      }
      data += values[tag].flatMap { $0.count == length ? $0 : nil } ?? [UInt8](repeating: 0, count: length)
    }
    return data
  }
}

/// The last `2 * length` decimal digits of a number, two to a byte.
func packedDigits(_ number: Int, length: Int) -> [UInt8] {
  var rest: UInt = number.magnitude
  var bytes: [UInt8] = []
  for _ in 0..<length {
    bytes.insert(UInt8(rest / 10 % 10 * 16 + rest % 10), at: 0)
    rest /= 100
  }
  return bytes
}
