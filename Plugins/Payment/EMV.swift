import AppletKit

extension Instruction {
  static let getProcessingOptions: Instruction = 0xA8
  static let generateAC: Instruction = 0xAE
}

extension TLV.Tag {
  static let recordTemplate: TLV.Tag = 0x70
  static let responseTemplate: TLV.Tag = 0x77
  static let interchangeProfile: TLV.Tag = 0x82
  static let commandTemplate: TLV.Tag = 0x83
  static let fileLocator: TLV.Tag = 0x94
  static let issuerApplicationData: TLV.Tag = 0x9F10
  static let applicationCryptogram: TLV.Tag = 0x9F26
  static let cryptogramInformation: TLV.Tag = 0x9F27
  static let transactionCounter: TLV.Tag = 0x9F36
}

enum Class {
  static let iso: UInt8 = 0x00
  static let emv: UInt8 = 0x80
}

/// As P1 of GENERATE AC asks for it, and as the cryptogram information data reports it.
enum CryptogramType: UInt8 {
  /// AAC.
  case decline = 0x00
  /// TC.
  case approve = 0x40
  /// ARQC.
  case goOnline = 0x80
}

/// What CDOL1 must ask the terminal for: the two amounts, country, TVR, currency, date, type and unpredictable number.
let transactionDataLength: Int = 29
