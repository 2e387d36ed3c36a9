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
  static let lastOnlineCounter: TLV.Tag = 0x9F13
  static let pinTriesLeft: TLV.Tag = 0x9F17
  static let applicationCryptogram: TLV.Tag = 0x9F26
  static let cryptogramInformation: TLV.Tag = 0x9F27
  static let transactionCounter: TLV.Tag = 0x9F36
  static let pdol: TLV.Tag = 0x9F38
  static let logEntry: TLV.Tag = 0x9F4D
  static let logFormat: TLV.Tag = 0x9F4F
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

/// What the terminal says of a transaction. CDOL1 must ask for exactly this, and CDOL2 for the response code first.
struct TransactionData {
  /// The two amounts, country, verification results, currency, date, type and unpredictable number.
  static let objectList: [UInt8] = [
    0x9F, 0x02, 6, 0x9F, 0x03, 6, 0x9F, 0x1A, 2, 0x95, 5, 0x5F, 0x2A, 2, 0x9A, 3, 0x9C, 1, 0x9F, 0x37, 4,
  ]
  /// The PDOL asks for the terminal's transaction qualifiers first.
  static let pdol: [UInt8] = [0x9F, 0x66, 4] + objectList

  let bytes: [UInt8]

  /// Takes it from a data field in which `skipping` bytes come first.
  init(_ data: [UInt8], skipping: Int = 0) throws(StatusWord) {
    bytes = Array(data.dropFirst(skipping))
    guard bytes.count == 29 else { throw .wrongLength }
  }

  var amount: [UInt8] { Array(bytes[0..<6]) }
  var currencyDateAndType: [UInt8] { Array(bytes[19..<25]) }
}

/// What the card has checked in this transaction: the second byte of Visa's card verification results.
struct VerificationResults: OptionSet {
  let rawValue: UInt8

  static let pinFailed: VerificationResults = VerificationResults(rawValue: 0x02)
  static let pinChecked: VerificationResults = VerificationResults(rawValue: 0x04)
  static let issuerAuthenticationFailed: VerificationResults = VerificationResults(rawValue: 0x08)

  /// All four bytes. The top bits give the second cryptogram's type, where ARQC means that there was none.
  func bytes(first: CryptogramType, second: CryptogramType = .goOnline) -> [UInt8] {
    [3, second.rawValue | first.rawValue >> 2 | rawValue, 0, 0]
  }
}
