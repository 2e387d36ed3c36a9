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
  /// Takes the applet's own parameters and the settings beside them.
  mutating func apply(_ objects: [TLV], services: borrowing AppletServices) throws(StatusWord) {
    guard let position = objects.firstIndex(where: { $0.tag == .appletParameters }) else { throw .wrongData }
    var others = objects
    parameters = others.remove(at: position).value
    if isDomain, !parameters.isEmpty {
      services.noteIgnored("a domain's own parameters (C9); every domain has SCP03, and takes extradition")
    }
    try applySettings(others, services: services)
  }

  /// Takes the settings in INSTALL's parameters. Those that it does not know are noted in the trace.
  mutating func applySettings(_ objects: [TLV], services: borrowing AppletServices) throws(StatusWord) {
    var ignored = objects.filter { $0.tag != .systemParameters }
    var settings: [TLV] = []
    for object in objects where object.tag == .systemParameters { settings += try object.children }
    for object in settings {
      switch object.tag {
      case .volatileQuota:
        let quota: Int = try number(object)
        guard module.transientSize <= quota else { throw .notEnoughMemory }
      case .persistentQuota: memoryQuota = try number(object)
      case .implicitSelection:
        let channels = try channels(object)
        if channels.isEmpty { ignored.append(object) }
        defaultOn += channels.filter { !defaultOn.contains($0) }
      case .contactlessParameters:
        if let activation = object[.initialActivation] { isActivated = activation.value != [0] }
        ignored += ((try? object.children) ?? [object]).filter { $0.tag != .initialActivation }
      case .userInteractionParameters where object[.applicationFamily]?.value == [Self.financialFamily]:
        let entry: TLV =
          object[.discretionaryData]?[.fciDiscretionary]?[.applicationTemplate] ?? TLV(.applicationTemplate, [])
        directoryEntry = try entry.children.filter { $0.tag != .aid }
        ignored += try object.children.filter { $0.tag != .applicationFamily && $0.tag != .discretionaryData }
      default: ignored.append(object)
      }
    }
    services.noteIgnored(ignored, of: "the install parameters")
  }

  private static let financialFamily: UInt8 = 0x20

  private func number(_ object: TLV) throws(StatusWord) -> Int {
    guard let number = UInt32(bigEndianBytes: object.value) else { throw .wrongData }
    return Int(number)
  }

  private func channels(_ object: TLV) throws(StatusWord) -> [Channel] {
    guard object.value.count == 1, let byte = object.value.first else { throw .wrongData }
    return CardInterface.allCases.map { Channel(Int(byte & 0x1F), on: $0) }.filter {
      $0.implicitSelectionByte & ~byte == 0
    }
  }
}

extension Channel {
  /// The value of tag CF: a bit for the interface, and in the low five bits the number.
  var implicitSelectionByte: UInt8 { (interface == .contact ? 0x40 : 0x80) | UInt8(number) }
}
