import TesseraISO7816
import TesseraRuntime

extension TLV.Tag {
  fileprivate static let systemParameters: TLV.Tag = 0xEF
  fileprivate static let volatileQuota: TLV.Tag = 0xC7
  fileprivate static let persistentQuota: TLV.Tag = 0xC8
  // The rest are from Amendment C.
  fileprivate static let contactlessParameters: TLV.Tag = 0xA0
  fileprivate static let initialActivation: TLV.Tag = 0x81
  fileprivate static let userInteractionParameters: TLV.Tag = 0xA1
  fileprivate static let applicationFamily: TLV.Tag = 0x87
  fileprivate static let discretionaryData: TLV.Tag = 0xA6
}

extension Installation {
  /// Takes the settings in INSTALL's parameters. Those that it does not know are ignored.
  mutating func apply(_ objects: [TLV]) throws(StatusWord) {
    guard let own = objects.first(where: { $0.tag == .appletParameters }) else { throw .wrongData }
    parameters = own.value
    let system: TLV = objects.first { $0.tag == .systemParameters } ?? TLV(.systemParameters, [])
    for object in try system.children {
      switch object.tag {
      case .volatileQuota:
        let quota: Int = try number(object)
        guard module.transientSize <= quota else { throw .notEnoughMemory }
      case .persistentQuota: memoryQuota = try number(object)
      case .implicitSelection: defaultOn += try channels(object)
      case .contactlessParameters: isActivated = object[.initialActivation]?.value != [0]
      case .userInteractionParameters where object[.applicationFamily]?.value == [Self.financialFamily]:
        let entry: TLV =
          object[.discretionaryData]?[.fciDiscretionary]?[.applicationTemplate] ?? TLV(.applicationTemplate, [])
        directoryEntry = try entry.children.filter { $0.tag != .aid }
      default: break
      }
    }
  }

  private static let financialFamily: UInt8 = 0x20

  private func number(_ object: TLV) throws(StatusWord) -> Int {
    guard let number = UInt32(bigEndianBytes: object.value) else { throw .wrongData }
    return Int(number)
  }

  /// Bit 80 is the contactless interface, bit 40 the contact one, and the low five bits the channel.
  private func channels(_ object: TLV) throws(StatusWord) -> [Channel] {
    guard object.value.count == 1, let byte = object.value.first else { throw .wrongData }
    return CardInterface.allCases.filter { byte & ($0 == .contact ? 0x40 : 0x80) != 0 }.map {
      Channel(Int(byte & 0x1F), on: $0)
    }
  }
}
