import AppletKit

/// The data groups are those of EMV's Card Personalization Specification, in the clear.
extension Payment {
  private enum Group {
    /// The short file identifier, then the record number.
    static let records: ClosedRange<UInt16> = 0x0101...0x0AFF
    static let masterKey: UInt16 = 0x8000
    static let pinBlock: UInt16 = 0x8010
    static let fciProprietary: UInt16 = 0x9102
    static let processingOptions: UInt16 = 0x9104
    static let counter: UInt16 = 0x9F36
  }

  func install(_ installation: Installation) throws {
    var reader: ByteReader = ByteReader(installation.parameters)
    guard let style = try? Style(from: &reader), reader.isAtEnd else {
      throw card.refusal(.wrongData, "the parameters are the cryptogram version, 12 or 0A, then 01 for the PDOL style")
    }
    try card.write(style, to: Stored.style)
  }

  func personalize(_ command: Command) throws -> Response {
    let group: DataGroup = try DataGroup(bytes: command.data)
    var reader: ByteReader = ByteReader(group.value)
    switch group.identifier {
    case Group.records:
      let place: [UInt8] = group.identifier.bigEndianBytes
      try card.write(template(.recordTemplate, in: group).bytes, to: Stored.record(file: place[0], number: place[1]))
    case Group.masterKey: try card.write(value(of: group, length: 16), to: Stored.masterKey)
    case Group.pinBlock: try Stored.pin.set(value(of: group, length: 8), on: card)
    case Group.fciProprietary: try card.write(template(.fciProprietary, in: group).value, to: Stored.fciProprietary)
    case Group.processingOptions:
      guard let options = try? ProcessingOptions(from: &reader) else {
        throw card.refusal(.wrongData, "the processing options are 82 with two bytes, then 94 with four for each entry")
      }
      try card.write(options, to: Stored.processingOptions)
    case Group.counter:
      try raiseCounter(to: UInt16(bigEndianBytes: value(of: group, length: 2)) ?? 0)
    default:
      throw card.refusal(.referencedDataNotFound, "there is no data group \(group.identifier.bigEndianBytes.hex)")
    }
    return .success
  }

  private func raiseCounter(to counter: UInt16) throws(StatusWord) {
    let present: UInt16 = try card.read(Stored.counter) ?? 0
    guard counter >= present else {
      throw card.refusal(.conditionsNotSatisfied, "the transaction counter cannot go back")
    }
    try card.write(counter, to: Stored.counter)
  }

  private func value(of group: DataGroup, length: Int) throws(StatusWord) -> [UInt8] {
    guard group.value.count == length else {
      throw card.refusal(.wrongLength, "the value must have \(length) bytes, not \(group.value.count)")
    }
    return group.value
  }

  private func template(_ tag: TLV.Tag, in group: DataGroup) throws(StatusWord) -> TLV {
    guard let object = try? TLV(bytes: group.value), object.tag == tag, (try? object.children) != nil else {
      throw card.refusal(.wrongData, "the value must be one well-formed template with tag \(tag)")
    }
    return object
  }
}
