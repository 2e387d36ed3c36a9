import TesseraISO7816
import TesseraReaders

/// As P1 of GENERATE AC asks for it, and as the top two bits of the cryptogram information report it.
enum CryptogramType: UInt8 {
  case decline = 0x00
  case approve = 0x40
  case goOnline = 0x80
}

/// The data objects of one payment, from the terminal and from the card.
struct TransactionData {
  /// Those of our objects that are numbers, which grow and shrink on the left.
  private static let numericTags: Set<TLV.Tag> = [
    .amount, .otherAmount, .country, .currency, .transactionDate, .transactionType, .panSequence,
  ]

  private var values: [TLV.Tag: [UInt8]] = [:]

  /// EMV ends a transaction in which an object appears twice. So a card cannot replace the terminal's amount.
  mutating func add(_ objects: [TLV]) throws(TesseraError) {
    for object in objects where values.updateValue(object.value, forKey: object.tag) != nil {
      throw TesseraError(.protocolViolation, "data object \(object.tag) appears twice")
    }
  }

  subscript(tag: TLV.Tag) -> [UInt8]? { values[tag] }

  func require(_ tag: TLV.Tag) throws(TesseraError) -> [UInt8] {
    guard let value = values[tag] else { throw TesseraError(.protocolViolation, "the card gave no data object \(tag)") }
    return value
  }

  /// A tap may give the card's number only as the start of track 2.
  var pan: String {
    get throws(TesseraError) {
      let source: TLV.Tag = values[.pan] == nil && values[.track2] != nil ? .track2 : .pan
      return String(try require(source).hex.prefix(while: \.isNumber))
    }
  }

  var cryptogramType: CryptogramType? {
    values[.cryptogramInformation]?.first.flatMap { CryptogramType(rawValue: $0 & 0xC0) }
  }

  /// The values that a data object list asks for, padded or cut as in EMV Book 3, 5.4. One that is unknown is zeros.
  func fill(_ list: [UInt8]) throws(TesseraError) -> [UInt8] {
    var reader = ByteReader(list)
    var data: [UInt8] = []
    while !reader.isAtEnd {
      guard let tag = try? TLV.Tag(from: &reader), let length = try? Int(reader.byte()), data.count + length <= 252
      else { throw TesseraError(.protocolViolation, "data object list \(list.hex) is malformed") }
      let value = tag.isConstructed ? [] : values[tag] ?? []
      let padding = [UInt8](repeating: tag == .pan && !value.isEmpty ? 0xFF : 0, count: length)
      data += Self.numericTags.contains(tag) ? (padding + value).suffix(length) : (value + padding).prefix(length)
    }
    return data
  }
}

/// A data object as a card sent it. Signatures cover those bytes, which need not be its shortest form.
struct SentObject {
  let object: TLV
  let bytes: [UInt8]

  /// Parses a row of objects. Before, between and after them, cards may pad with 00, and older ones with FF.
  static func parse(_ bytes: [UInt8], in name: String) throws(TesseraError) -> [SentObject] {
    var objects: [SentObject] = []
    var rest = bytes[...]
    while true {
      rest = rest.drop { $0 == 0x00 || $0 == 0xFF }
      if rest.isEmpty { return objects }
      var reader = ByteReader(Array(rest))
      guard let tag = try? TLV.Tag(from: &reader), let value = try? reader.lengthPrefixedBytes() else {
        throw TesseraError(.protocolViolation, "\(name) is malformed")
      }
      let left = reader.remainder().count
      objects.append(SentObject(object: TLV(tag, value), bytes: Array(rest.dropLast(left))))
      rest = rest.suffix(left)
    }
  }
}

extension TLV {
  var sentChildren: [SentObject] { get throws(TesseraError) { try SentObject.parse(value, in: "template \(tag)") } }

  /// The first object with the last of these tags, inside ones with the others.
  func find(_ path: Tag...) -> TLV? {
    path.reduce(self) { outer, tag in (try? outer?.sentChildren)?.first { $0.object.tag == tag }?.object }
  }
}
