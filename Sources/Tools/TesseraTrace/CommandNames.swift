import TesseraISO7816

/// The names of commands, from ISO 7816-4, GlobalPlatform, EMV, PIV and DESFire.
package enum CommandNames {
  package static func name(of command: [UInt8]) -> String {
    guard let header = CommandHeader(parsing: command.span) else { return "malformed command" }
    let data: ArraySlice<UInt8> = command[header.dataRange]
    let code: UInt8 = header.ins.rawValue
    if header.isAppletSelection {
      let name = data.count <= 32 ? data.hex : "\(data.prefix(16).hex)... (\(data.count) bytes)"
      let target = data.isEmpty ? "the card manager" : (data.elementsEqual("2PAY.SYS.DDF01".utf8) ? "PPSE" : name)
      return "SELECT \(header.asksForNextOccurrence ? "next " : "")\(target)"
    }
    let name: String? =
      isDESFire(header) ? desfire[code] : (header.cla.isProprietary ? proprietary[code] ?? iso[code] : iso[code])
    let isPiece: Bool = header.cla.isChained && !header.cla.isProprietary
    return (name ?? "instruction \([code].hex)") + (isPiece ? " (more follows)" : "")
  }

  static func isDESFire(_ header: CommandHeader) -> Bool {
    header.cla.base == wrappedClass && header.p1 == 0 && header.p2 == 0
  }

  /// Whether the command's data, and its response's, are known to be BER-TLV. Other bytes can parse as it by chance.
  static func carriesTLV(_ header: CommandHeader) -> (command: Bool, response: Bool) {
    guard !isDESFire(header), !header.cla.hasSecureMessaging else { return (false, false) }
    let code: UInt8 = header.ins.rawValue
    let both: Bool = [0x47, 0x87, 0xA8, 0xCB, 0xDB, 0xE4, 0xF2].contains(code)
    return (both && !header.cla.isChained, both || [0xA4, 0xAE, 0xB2, 0xCA].contains(code))
  }

  private static let iso: [UInt8: String] = [
    0x20: "VERIFY", 0x22: "MANAGE SECURITY ENVIRONMENT", 0x24: "CHANGE REFERENCE DATA",
    0x2A: "PERFORM SECURITY OPERATION",
    0x2C: "RESET RETRY COUNTER", 0x47: "GENERATE KEY PAIR", 0x70: "MANAGE CHANNEL", 0x82: "EXTERNAL AUTHENTICATE",
    0x84: "GET CHALLENGE", 0x86: "GENERAL AUTHENTICATE", 0x87: "GENERAL AUTHENTICATE", 0x88: "INTERNAL AUTHENTICATE",
    0xA4: "SELECT", 0xB0: "READ BINARY", 0xB2: "READ RECORD", 0xC0: "GET RESPONSE", 0xC2: "ENVELOPE", 0xCA: "GET DATA",
    0xCB: "GET DATA", 0xD6: "UPDATE BINARY", 0xDA: "PUT DATA", 0xDB: "PUT DATA", 0xDC: "UPDATE RECORD",
    0xE2: "APPEND RECORD",
  ]

  private static let proprietary: [UInt8: String] = [
    0x50: "INITIALIZE UPDATE", 0xA8: "GET PROCESSING OPTIONS", 0xAE: "GENERATE AC", 0xD8: "PUT KEY", 0xE2: "STORE DATA",
    0xE4: "DELETE", 0xE6: "INSTALL", 0xE8: "LOAD", 0xF0: "SET STATUS", 0xF2: "GET STATUS",
  ]

  static let wrappedClass: UInt8 = 0x90

  static let desfire: [UInt8: String] = [
    0x0A: "Authenticate", 0x1A: "AuthenticateISO", 0x1C: "LimitedCredit", 0x54: "ChangeKeySettings",
    0x5C: "SetConfiguration", 0x5F: "ChangeFileSettings", 0x61: "GetISOFileIDs", 0x6D: "GetDFNames",
    0xC1: "CreateLinearRecordFile", 0xCB: "CreateBackupDataFile", 0xEB: "ClearRecordFile",
    0x0C: "Credit", 0x3B: "WriteRecord", 0x3D: "WriteData", 0x45: "GetKeySettings", 0x51: "GetCardUID",
    0x5A: "SelectApplication", 0x60: "GetVersion", 0x64: "GetKeyVersion", 0x6A: "GetApplicationIDs", 0x6C: "GetValue",
    0x6E: "GetFreeMemory", 0x6F: "GetFileIDs", 0xA7: "AbortTransaction", 0xAA: "AuthenticateAES",
    0xAF: "AdditionalFrame",
    0xBB: "ReadRecords", 0xBD: "ReadData", 0xC0: "CreateCyclicRecordFile", 0xC4: "ChangeKey", 0xC7: "CommitTransaction",
    0xCA: "CreateApplication", 0xCC: "CreateValueFile", 0xCD: "CreateStdDataFile", 0xDA: "DeleteApplication",
    0xDC: "Debit", 0xDF: "DeleteFile", 0xF5: "GetFileSettings", 0xFC: "FormatPICC",
  ]
}
