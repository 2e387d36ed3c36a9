import TesseraISO7816

extension PaymentTerminal {
  /// A way in which a terminal checks a card by itself, from EMV Book 2.
  public struct OfflineAuthentication: Hashable, Sendable, CustomStringConvertible {
    /// Its abbreviation.
    public let description: String

    /// The issuer has signed the card's records.
    public static let sda: OfflineAuthentication = OfflineAuthentication(description: "SDA")
    /// The card signs a challenge.
    public static let dda: OfflineAuthentication = OfflineAuthentication(description: "DDA")
    /// The card signs its cryptogram.
    public static let cda: OfflineAuthentication = OfflineAuthentication(description: "CDA")
    /// The card signs a tap, in its answer to GET PROCESSING OPTIONS.
    public static let fDDA: OfflineAuthentication = OfflineAuthentication(description: "fDDA")
  }

  /// The public RSA key of a payment system's certification authority.
  public struct Authority: Hashable, Sendable {
    let provider: [UInt8]
    let index: UInt8
    let modulus: [UInt8]
    let exponent: [UInt8]

    /// A key for the applications whose AIDs start with `provider`, and which give `index` in tag 8F.
    public init(provider: [UInt8], index: UInt8, modulus: [UInt8], exponent: [UInt8] = [3]) {
      self.provider = provider
      self.index = index
      self.modulus = modulus
      self.exponent = exponent
    }

    /// The CA of the sample `payment-contactless`. Its private key is published, so it proves nothing outside tests.
    public static let test: Authority = Authority(
      provider: [0xA0, 0x00, 0x00, 0x00, 0x03], index: 0xE7,
      modulus: [
        0xBC9C_DDC0_D3C1_098C, 0x44E9_9829_A6F9_0727, 0x32E5_EFD7_9A39_1422, 0x66D7_6056_5B0B_E0F8,
        0x2B70_F00F_85E0_825E, 0x0535_F4BA_4E21_5640, 0xEC08_612C_86FC_A6CE, 0x4B83_82AA_F50D_A72E,
        0x66D1_C1F2_CCDF_4660, 0xA433_BFB2_B1BB_BCF3, 0xDFB2_B4C4_4CE6_956C, 0x3230_08B0_05A0_BF61,
        0xB5AB_A41E_1B2A_BCF6, 0x9D4A_1233_559F_AFD4, 0xD749_7559_33C5_31D2, 0x73D8_AA81_4144_506B,
        0x87CA_6DD9_4B9C_9767, 0x6AEE_A864_0CC4_AAE9, 0x2070_1770_D571_8C75, 0xFAE2_E068_E827_7692,
        0x4598_5F1E_B470_ECB8, 0x16F7_FF59_7591_AFAD,
      ].flatMap(\UInt64.bigEndianBytes))
  }
}
