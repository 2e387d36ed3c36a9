import CTesseraABI
import Tessera
import TestSupport
import Testing

/// The extension with options and pieces. `Tests/Interop/test_vectors.py` runs the published files of vectors through it.
@Suite struct CryptoOptionsTests {
  private static let plugin = Result {
    try Plugin(path: Fixtures.shared("crypto"))
  }
  private let key = "0123456789ABCDEFFEDCBA9876543210"
  private let card = SecureElement(seed: 7)

  init() throws {
    try card.install(Self.plugin.get())
    try card.transmit(.select("F00000000C01"))
  }

  /// The output in hex, or the status word. `numbers` are the operation, algorithm, padding, hash and length.
  private func run(
    _ numbers: [Int32], key: String = "", _ input: String = "", _ parameter: String = "", context: String = "",
    step: UInt8 = 0, room: UInt8 = 0, on other: SecureElement? = nil
  ) throws -> String {
    let head = (numbers + [0, 0, 0]).prefix(5).flatMap { UInt16($0).bigEndianBytes }
    let fields = try zip([0x81, 0x82, 0x83, 0x84], [key, input, parameter, context]).flatMap {
      try TLV($0, bytes($1)).bytes
    }
    let response = try (other ?? card).transmit(
      CommandAPDU(ins: 0x30, p1: step, p2: room, data: head + fields, ne: 65_536))
    return response.status == .success ? response.data.hex : response.description
  }

  /// From annex B of ISO 9797-1, and the example of Basic Access Control in ICAO 9303, part 11.
  @Test func iso9797MACsAreTheStandardsOwn() throws {
    let (whole, short) = ("Now is the time for all ".utf8.hex, "Now is the time for it".utf8.hex)
    let single = String(key.prefix(16))
    #expect(
      try run([TESSERA_MAC, TESSERA_DES_CBC_MAC, TESSERA_PAD_ISO9797_M1], key: single, whole) == "70A30640CC76DD8B")
    #expect(
      try run([TESSERA_MAC, TESSERA_DES_CBC_MAC, TESSERA_PAD_ISO9797_M2], key: single, short) == "A924C72136149211")
    #expect(
      try run([TESSERA_MAC, TESSERA_DES_RETAIL_MAC, TESSERA_PAD_ISO9797_M1], key: key, whole) == "A1C72E74EA3FA9B6")
    #expect(
      try run(
        [TESSERA_MAC, TESSERA_DES_RETAIL_MAC, TESSERA_PAD_ISO9797_M2], key: "7962D9ECE03D1ACD4C76089DCE131543",
        "72C29C2371CC9BDB65B779B8E8D37B29ECC154AA56A8799FAE2F498F76ED92F2") == "5F1448EEA8AD90A7")
  }

  @Test(arguments: [
    [TESSERA_DIGEST, TESSERA_SHA384], [TESSERA_MAC, TESSERA_HMAC_SHA3_256], [TESSERA_ENCRYPT, TESSERA_AES_GCM],
    [TESSERA_ENCRYPT, TESSERA_AES_CBC, TESSERA_PAD_ISO9797_M1], [TESSERA_ENCRYPT, TESSERA_AES_CBC, TESSERA_PAD_PKCS7],
    [TESSERA_MAC, TESSERA_AES_CBC_MAC, TESSERA_PAD_ISO9797_M1], [TESSERA_ENCRYPT, TESSERA_AES_CTR],
  ])
  func piecesWithAForkBetweenGiveWhatTheWholeGives(numbers: [Int32]) throws {
    var random = SeededGenerator(seed: 1)
    for lengths in [[16, 0], [0, 0], [1, 15, 17, 200, 31, 3]] {
      let pieces = lengths.map { random.bytes($0).hex }
      var (card, output) = (try card.fork(), "")
      for (number, piece) in pieces.enumerated() {
        output += try run(numbers, key: key, piece, key, step: number == pieces.count - 1 ? 2 : 1, on: card)
        card = try card.fork()
      }
      #expect(try output == run(numbers, key: key, pieces.joined(), key))
    }
  }

  /// They were worked out in Python by the methods in docs/cryptography.md, and must never change.
  @Test func aSeedFixesKeysAndPaddings() throws {
    #expect(
      try run([TESSERA_GENERATE, TESSERA_ED25519]) == "A7CF5329E1C14B61ED1449AB366CAD2B153FF9655DAD173A80F9A62E7A962687"
    )
    #expect(try run([TESSERA_GENERATE, TESSERA_P521]).suffix(32) == "D3253072FA3F64ADEAAF8B99D03A89FD")
    // With the exponent 1, the block is in the clear.
    let clear = "0040" + String(repeating: "FF", count: 64) + "000101"
    #expect(
      try run([TESSERA_ENCRYPT, TESSERA_RSA_PARTS, TESSERA_PAD_PKCS1], key: clear, "AA").prefix(32)
        == "000256A2E89BA223A54FAA3765212723")
    #expect(
      try run([TESSERA_ENCRYPT, TESSERA_RSA_PARTS, TESSERA_PAD_OAEP, TESSERA_SHA1], key: clear, "AA").prefix(32)
        == "00259452B85149DCC5D296B4A23072C2")
    #expect(
      try run([TESSERA_SIGN, TESSERA_RSA_PARTS, TESSERA_PAD_PSS, TESSERA_MD5], key: clear, key).suffix(32)
        == "8062E42A6E47D3C6A9FEDB5F5E6D47BC")
  }

  /// 4^13 mod 497 is 445, and 3^5 mod 100 is 43.
  @Test func partsDoAnyModularExponentiation() throws {
    #expect(try run([TESSERA_ENCRYPT, TESSERA_RSA_PARTS], key: "0002 01F1 0001 0D", "0004") == "01BD")
    #expect(try run([TESSERA_DECRYPT, TESSERA_RSA_PARTS], key: "0001 64 0001 05", "03") == "2B")
  }

  @Test func whatHasNoUseOrNoSenseIsRefusedWithItsCause() throws {
    let trace = Trace(of: card)
    let cases: [(answer: String, words: String)] = try [
      (run([TESSERA_DIGEST, TESSERA_SHA256, TESSERA_PAD_PKCS7]), "no use for the option padding"),
      (run([TESSERA_GENERATE, TESSERA_P256], context: "00"), "no use for the option context"),
      (run([TESSERA_ENCRYPT, TESSERA_AES_GCM], key: key), "a GCM nonce has 1 to 128 bytes, not 0"),
      (run([TESSERA_ENCRYPT, TESSERA_AES_CCM, 0, 0, 5], key: key, "", "00112233445566"), "not 5"),
      (run([TESSERA_DECRYPT, TESSERA_AES_GCM], key: key, "00", "00"), "the GCM tag is wrong"),
      (run([TESSERA_DECRYPT, TESSERA_AES_CBC, TESSERA_PAD_PKCS7], key: key, key), "does not end in its padding"),
      (run([TESSERA_DECRYPT, TESSERA_AES_CBC, TESSERA_PAD_ISO9797_M2], key: key), "does not end in its padding"),
      (run([TESSERA_DERIVE, TESSERA_HMAC_SHA1, 0, 0, 5101]), "HKDF gives 1 to 5100 bytes"),
      (run([TESSERA_ENCRYPT, TESSERA_RSA_PARTS], key: "0002 01"), "part 1 is shorter"),
      (run([TESSERA_ENCRYPT, TESSERA_RSA_PARTS], key: "0001 00 0001 01", "00"), "not below the modulus"),
      (run([TESSERA_ENCRYPT, TESSERA_RSA_PARTS, TESSERA_PAD_OAEP], key: "0001 64 0001 05"), "needs a hash"),
      (
        run([TESSERA_SIGN, TESSERA_RSA_PARTS, TESSERA_PAD_PSS, TESSERA_MD5], key: "0001 00 0001 05", key), "do not fit"
      ),
      (
        run([TESSERA_GENERATE, TESSERA_CURVE], context: "0010" + key + "000101 000101 000101 000103"),
        "field is a prime"
      ),
    ]
    let faults = trace.description.split(separator: "\n").filter { $0.contains("crypto: ") }
    try #require(faults.count == cases.count)
    for (fault, expected) in zip(faults, cases) {
      #expect(expected.answer == "6A80" && fault.contains(expected.words), "\(fault)")
    }
  }

  @Test func aStateThatIsDamagedOrTooLargeIsRefusedAndLeftAsItWas() throws {
    let sha3 = [TESSERA_DIGEST, TESSERA_SHA3_256]
    #expect(try run(sha3, "6162", step: 1, room: 2) == "" && run(sha3, "63", step: 1, room: 2) == "6F00")
    #expect(try run(sha3, "63", step: 2).hasPrefix("3A985DA74FE225B2"))
    let half = String(repeating: "00", count: Int(TESSERA_CRYPTO_KEPT_MAX) / 2)
    #expect(try [half, half, "00"].map { try run(sha3, $0, step: 1) } == ["", "", "6A80"])
    #expect(try run([TESSERA_SIGN, TESSERA_P256], step: 1) == "6A81")
    for length in [1, 9, 41, 199] {
      try card.transmit(CommandAPDU(ins: 0xDA, data: [UInt8](repeating: 0xFF, count: length)))
      #expect(try run([TESSERA_DIGEST, TESSERA_SHA256], step: 2) == "6A80")
      #expect(try run([TESSERA_MAC, TESSERA_AES_CMAC], key: key, step: 2) == "6A80")
    }
  }
}
