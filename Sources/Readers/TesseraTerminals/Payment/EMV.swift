import TesseraISO7816

// Names from EMV Book 3.

extension Instruction {
  static let getProcessingOptions: Instruction = 0xA8
  static let generateAC: Instruction = 0xAE
  static let signChallenge: Instruction = 0x88
}

extension TLV.Tag {
  static let track2: TLV.Tag = 0x57
  static let pan: TLV.Tag = 0x5A
  static let recordTemplate: TLV.Tag = 0x70
  static let responseTemplate: TLV.Tag = 0x77
  static let plainResponse: TLV.Tag = 0x80
  static let interchangeProfile: TLV.Tag = 0x82
  static let commandTemplate: TLV.Tag = 0x83
  static let directoryFile: TLV.Tag = 0x88
  static let responseCode: TLV.Tag = 0x8A
  static let cdol1: TLV.Tag = 0x8C
  static let cdol2: TLV.Tag = 0x8D
  static let authorityIndex: TLV.Tag = 0x8F
  static let issuerCertificate: TLV.Tag = 0x90
  static let issuerKeyRemainder: TLV.Tag = 0x92
  static let issuerAuthenticationData: TLV.Tag = 0x91
  static let signedStaticData: TLV.Tag = 0x93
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
  static let issuerExponent: TLV.Tag = 0x9F32
  static let transactionCounter: TLV.Tag = 0x9F36
  static let unpredictableNumber: TLV.Tag = 0x9F37
  static let pdol: TLV.Tag = 0x9F38
  static let cardCertificate: TLV.Tag = 0x9F46
  static let cardExponent: TLV.Tag = 0x9F47
  static let cardKeyRemainder: TLV.Tag = 0x9F48
  static let ddol: TLV.Tag = 0x9F49
  static let staticTagList: TLV.Tag = 0x9F4A
  static let signedDynamicData: TLV.Tag = 0x9F4B
  static let transactionQualifiers: TLV.Tag = 0x9F66
  static let cardAuthenticationData: TLV.Tag = 0x9F69
}

/// The last `2 * length` digits, two to a byte, with zeros before them if there are too few.
func packedDigits(_ digits: String, length: Int) throws(TesseraError) -> [UInt8] {
  try [UInt8](hex: (String(repeating: "0", count: 2 * length) + digits).suffix(2 * length))
}
