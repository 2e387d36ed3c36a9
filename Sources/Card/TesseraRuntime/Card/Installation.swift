import TesseraISO7816

/// All that is fixed about an instance when it is installed.
package struct Installation: Sendable {
  package var module: Module
  package var aid: AID
  /// The applet's own install parameters.
  package var parameters: [UInt8] = []
  package var privileges: Privileges = []
  /// The channels on which it is selected with no command.
  package var defaultOn: [Channel] = []
  /// What the PPSE lists for it beside its AID. Only payment applications have this.
  package var directoryEntry: [TLV]?
  /// The most persistent memory that its records may take.
  package var memoryQuota: Int?
  /// The names of the extensions that it is offered.
  package var extensions: [String] = []
  /// Whether it starts SELECTABLE rather than INSTALLED.
  package var isSelectable: Bool = true
  /// Whether it starts activated, if its module allows the contactless interface.
  package var isActivated: Bool = true
  /// The security domain that it belongs to, if that is not the card manager.
  package var domain: AID?
  /// What its installer keeps with it, such as a phone's account of a credential. No applet sees it.
  package var label: [UInt8] = []

  package init(module: Module, aid: AID? = nil) {
    self.module = module
    self.aid = aid ?? module.defaultInstanceAID
  }

  package var isDomain: Bool { privileges.contains(.securityDomain) }

  /// `defaultOn`, with channel 0 of both interfaces for the Card Reset privilege.
  package var claimedChannels: [Channel] {
    defaultOn + (privileges.contains(.cardReset) ? CardInterface.allCases.map { Channel(basicOf: $0) } : [])
  }
}

/// GlobalPlatform's three privilege bytes. Those that are named here have an effect, and the rest are kept.
package struct Privileges: OptionSet, Sendable {
  package let rawValue: UInt32

  package init(rawValue: UInt32) { self.rawValue = rawValue }

  /// The one at that position, counting from the first byte's top bit. Nil if there is none.
  package init?(position: Int) {
    guard (0..<24).contains(position) else { return nil }
    rawValue = 0x80_0000 >> position
  }

  package var bytes: [UInt8] { rawValue.bigEndianBytes.suffix(3) }

  package static var securityDomain: Privileges { Privileges(rawValue: 0x80_0000) }
  package static var cardReset: Privileges { Privileges(rawValue: 0x04_0000) }
  package static var finalApplication: Privileges { Privileges(rawValue: 0x00_0200) }

  // Only Java Card applets can use these.
  package static var cardLock: Privileges { Privileges(rawValue: 0x10_0000) }
  package static var cardTerminate: Privileges { Privileges(rawValue: 0x08_0000) }
  package static var cvmManagement: Privileges { Privileges(rawValue: 0x02_0000) }
  package static var globalLock: Privileges { Privileges(rawValue: 0x00_0800) }
  package static var globalRegistry: Privileges { Privileges(rawValue: 0x00_0400) }
}
