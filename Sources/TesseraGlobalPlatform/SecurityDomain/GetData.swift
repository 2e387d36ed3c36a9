import TesseraISO7816
import TesseraRuntime

extension TLV.Tag {
  fileprivate static let issuerNumber: TLV.Tag = 0x42
  fileprivate static let cardImageNumber: TLV.Tag = 0x45
  fileprivate static let cardData: TLV.Tag = 0x66
  fileprivate static let sequenceCounter: TLV.Tag = 0xC1
  fileprivate static let productionLifeCycle: TLV.Tag = 0x9F7F

  /// The record in which a domain keeps a data object that STORE DATA gave it.
  var recordKey: String { "object/\(self)" }
}

extension DomainCommand {
  /// The GlobalPlatform class gets the whole data object, and the ISO class its value.
  func getData(_ host: borrowing BuiltInHost) throws(StatusWord) -> ResponseAPDU {
    let tag: TLV.Tag = TLV.Tag(rawValue: UInt32(apdu.p1) << 8 | UInt32(apdu.p2))
    let key: [UInt8] = Array(tag.recordKey.utf8)
    let value: [UInt8]
    switch (tag, try? host.services.record(key.span)) {
    case (.keyInformation, _): value = KeyStore(host.domain.records).information.value
    case (.sequenceCounter, _):
      value = KeyStore(host.domain.records).authenticationCount.bigEndianBytes.suffix(3)
    case (_, let stored?): value = stored.all
    case (.issuerNumber, _): value = [0, 0, 0, 0]
    case (.cardImageNumber, _): value = host.services.uid
    case (.cardData, _): value = Self.recognitionData.bytes
    case (.productionLifeCycle, _): value = Self.productionLifeCycle(uid: host.services.uid)
    default: throw .referencedDataNotFound
    }
    return ResponseAPDU(ClassByte(apdu.cla).isProprietary ? TLV(tag, value).bytes : value)
  }

  /// GlobalPlatform 2.3.1, H.2: its object identifier, with the specification's version and the secure channel's.
  private static var recognitionData: TLV {
    let (template, managementType, identificationScheme, secureChannel): (TLV.Tag, TLV.Tag, TLV.Tag, TLV.Tag) = (
      0x73, 0x60, 0x63, 0x64
    )
    func identifier(_ arcs: [UInt8]) -> TLV { TLV(0x06, [0x2A, 0x86, 0x48, 0x86, 0xFC, 0x6B] + arcs) }
    return TLV(
      template,
      children: [
        identifier([1]), TLV(managementType, children: [identifier([2, 2, 3, 1])]),
        TLV(identificationScheme, children: [identifier([3])]),
        TLV(secureChannel, children: [identifier([4] + DomainSession.protocolAndOptions)]),
      ])
  }

  /// CPLC has 42 bytes. This chip has no maker, so only its serial number and batch are filled, from the UID.
  private static func productionLifeCycle(uid: [UInt8]) -> [UInt8] {
    [UInt8](repeating: 0, count: 12) + (uid.suffix(6) + [0, 0]).prefix(6) + repeatElement(0, count: 24)
  }
}
