import Foundation
import Tessera
import TesseraCrypto
import TestSupport
import Testing

@Suite struct BadgeTests {
  let aid: AID = "A000000308000010000100"
  let card: SecureElement
  let select = "00A40400 09 A00000030800001000 00"
  let hash = "AF2BDBE1AA9B6EC1E2ADE1D694F41FC71A831D0268E9891562113D8A62ADD1BF"

  init() throws { card = try .holding(.badge) }

  @Test func thePINGuardsKey9AAndALoginSurvivesOnlyReselection() throws {
    let sign = "0087119A 26 7C24 8200 8120 \(hash) 00"
    try card.expect(
      """
      \(select)                    -> 61114F0600001000010079074F05A000000308 9000
      \(sign)                      -> 6982
      00200080                     -> 63C3
      00200080 08 313131313131FFFF -> 63C2
      00200080 03 313233           -> 6A80
      00200080 00                  -> 63C2
      00200080 08 313233343536FFFF -> 9000
      \(select)                    -> <19> 9000
      00200080                     -> 9000
      \(sign)                      -> 7C.*9000
      00A40400 00                  -> <18> 9000
      \(select)                    -> <19> 9000
      00200080                     -> 63C3
      00200080 08 313233343536FFFF -> 9000
      00200080 08 313131313131FFFF -> 63C2
      \(sign)                      -> 6982
      00200080 08 313131313131FFFF -> 63C1
      00200080 08 313131313131FFFF -> 63C0
      00200080 08 313233343536FFFF -> 6983
      """)
  }

  @Test func malformedRequestsAreRefused() throws {
    try card.expect(
      """
      \(select)                  -> <19> 9000
      00CB3FFF 05 5C035FC10C 00  -> 6A82
      00CB3FFF 05 5C035FC105 08  -> 5382<6> 6100
      00CB3FFF 02 5C00 00        -> 6A80
      00CB0000 05 5C035FC105 00  -> 6A86
      00200081                   -> 6A88
      0087119E 04 7C028200 00    -> 6A80
      0087079E 26 7C2482008120 \(hash) 00 -> 6A86
      80CB3FFF 05 5C035FC105 00  -> 6E00
      """)
  }

  @Test(arguments: [("9A", "5FC105"), ("9E", "5FC101")]) func theOpenSSLCommandVerifiesItsCertificatesAndSignatures(
    key: String, tag: String
  ) async throws {
    let (reader, scratch) = (Reader(card, interface: .contact), try Scratch())
    try card.expect("\(select) -> <19> 9000\n00200080 08 313233343536FFFF -> 9000")
    let object = try await TLV(bytes: reader.exchange(CommandAPDU(bytes: bytes("00CB3FFF055C03\(tag)00"))).data)
    let answer = try TLV(bytes: card.transmit(hex: "008711\(key) 26 7C2482008120 \(hash) 00").data)
    try scratch.write("card.der", #require(object[0x70]).value)
    try scratch.write("signature", #require(answer[0x82]).value)
    try scratch.write("message", "sample")
    try require(
      ["openssl", "verify", "-CAfile", Paths.repository + "/Plugins/Badge/issuer.pem", "card.der"], in: scratch.path)
    try scratch.write(
      "key.pem",
      require(["openssl", "x509", "-in", "card.der", "-inform", "DER", "-pubkey", "-noout"], in: scratch.path))
    #expect(
      try require(
        ["openssl", "dgst", "-sha256", "-verify", "key.pem", "-signature", "signature", "message"], in: scratch.path)
        == "Verified OK\n")
  }

  @Test func theDoorOpensForItsIssuersBadgeWithNoPIN() async throws {
    #expect(try await Door().open(for: Reader(card)) == "Sample Badge 0001")
  }

  @Test func theDoorStaysShutForAnotherIssuerOfTheSameName() async throws {
    let subject = "/O=Tessera test values/CN=Sample Badge Issuer"
    let other = try require([
      "openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "group:P-256", "-noenc", "-keyout", "key", "-subj",
      subject,
    ])
    let error = try await failure { try await Door(trustedIssuer: Array(other.utf8)).open(for: Reader(card)) }
    #expect(error.code == .declined && error.reason.contains("does not trust"))
    #expect(try failure { try Door(trustedIssuer: []) }.code == .invalidInput)
  }

  @Test func theDoorStaysShutForAChangedCertificateAndForACopiedOne() async throws {
    #expect(
      try await failure { try await Door().open(for: Tampering(card, flipping: 200, inResponseTo: 0xCB)) }.reason
        .contains("does not trust"))
    try card.personalize(aid, with: [DataGroup(identifier: 0x819E, value: [0x11] + Array(1...32))])
    #expect(try await failure { try await Door().open(for: Reader(card)) }.reason.contains("does not hold the key"))
  }

  /// Logs in by encrypting the card's challenge, and returns the status word.
  @discardableResult func logInAsAdmin(key: [UInt8] = Array(1...8)) throws -> StatusWord {
    try card.transmit(hex: select)
    let challenge = try #require(TLV(bytes: card.transmit(hex: "0087039B047C02810000").data)[0x81]).value
    return try card.transmit(hex: "0087039B0C7C0A8208" + BlockCipher(des: key).encrypt(challenge).hex).status
  }

  @Test func managementNeedsTheAdminKeyAndAFreshChallenge() throws {
    let put = "00DB3FFF 08 5C035FC10C 5301AA"
    #expect(try logInAsAdmin(key: Array(9...16)) == .securityStatusNotSatisfied)
    try card.expect("\(put) -> 6982\n0047009D 05 AC03800111 00 -> 6982\n0087039B 0C 7C0A8208 0000000000000000 -> 6985")
    #expect(try logInAsAdmin() == .success)
    try card.expect(
      """
      \(put) -> 9000
      00CB3FFF 05 5C035FC10C 00 -> 5301AA 9000
      00DB3FFF 07 5C035FC10C 5300 -> 9000
      00CB3FFF 05 5C035FC10C 00 -> 6A82
      00DB3FFF 03 5301AA -> 6A80
      0047009B 05 AC03800111 00 -> 6A86
      0047009D 05 AC03800106 00 -> 6A80
      00A40400 00 -> <18> 9000
      \(select) -> <19> 9000
      \(put) -> 6982
      """)
  }

  @Test func eachKeyHasItsOwnPINRule() throws {
    try logInAsAdmin()
    let (verify, request) = ("00200080 08 313233343536FFFF -> 9000", "26 7C2482008120 \(hash) 00")
    try card.expect(
      """
      0047009C 05 AC03800111 00 -> 7F4943 8641 04<64> 9000
      0047009D 05 AC03800114 00 -> 7F4963 8661 04<96> 9000
      0087149D \(request) -> 6982
      0087119E \(request) -> .+9000
      \(verify)
      0087119C \(request) -> .+9000
      0087119C \(request) -> 6982
      \(verify)
      0087149D \(request) -> .+9000
      0087119C \(request) -> 6982
      0087119D \(request) -> 6A86
      0020FF80 -> 9000
      0087149D \(request) -> 6982
      """)
  }

  @Test func secretsAreChangedAndUnblockedAndABadNewValueSpendsNoTry() throws {
    let (pin, new, puk) = ("313233343536FFFF", "3939393939393939", "3132333435363738")
    try card.expect(
      """
      \(select) -> <19> 9000
      00240080 10 \(new) 3132FFFFFFFFFFFF -> 6A80
      00240080 10 \(new) \(pin) -> 63C2
      00240080 10 \(pin) \(new) -> 9000
      00200080 08 \(pin) -> 63C2
      00200080 08 \(pin) -> 63C1
      00200080 08 \(pin) -> 63C0
      00200080 -> 6983
      00240081 10 \(puk) \(new) -> 9000
      002C0080 10 \(puk) \(pin) -> 63C2
      002C0080 10 \(new) \(pin) -> 9000
      00200080 -> 63C3
      00200080 08 \(pin) -> 9000
      """)
  }

  @Test func aTornPINChangeRefundsNoTryAndLeavesTheOldPINOrTheNew() async throws {
    var states: [String?] = []
    try await tear(card) {
      try $0.transmit(hex: select)
      try $0.transmit(hex: "0024008010 313233343536FFFF 3939393939393939")
    } check: { card, _ in
      states.append(card.records(of: aid)["pin"].map { String($0.prefix(4)) })
    }
    #expect(states == ["0331", "0231", "0231", "0331", "0331", "0339"])
  }

  @Test func withoutContactOnlyTheDoorsPartIsOpen() throws {
    try card.expect(
      """
      contactless
      \(select) -> <19> 9000
      00CB3FFF 03 5C017E 00     -> 7E124F0BA0000003080000100001005F2F024000 9000
      00CB3FFF 05 5C035FC102 00 -> 533B <59> 9000
      00CB3FFF 05 5C035FC107 00 -> 6982
      00CB3FFF 05 5C035FC105 00 -> 6982
      00200080 08 313233343536FFFF -> 6A81
      0087039B 04 7C028100 00   -> 6A81
      0087119A 26 7C2482008120 \(hash) 00 -> 6982
      00DB3FFF 08 5C035FC10C 5301AA -> 6A81
      """)
  }

  @Test(.needsTestData) func theObjectsOfAFederalTestCardGoInAndComeBackUnchanged() async throws {
    try logInAsAdmin()
    try card.transmit(hex: "00200080 08 313233343536FFFF")
    let files = [
      "5FC102": "chuid.bin", "5FC107": "ccc.bin", "5FC106": "security-object.bin", "5FC109": "printed-information.bin",
      "5FC105": "piv-auth.crt", "5FC101": "card-auth.crt", "7E": "discovery.bin",
    ]
    for (tag, file) in files {
      var contents = try [UInt8](testData("piv/" + file))
      if file.hasSuffix(".crt") {
        let lines = String(decoding: contents, as: UTF8.self).split(whereSeparator: \.isNewline).filter {
          !$0.hasPrefix("-")
        }
        contents = try TLV(0x70, [UInt8](#require(Data(base64Encoded: lines.joined())))).bytes + [0x71, 1, 0, 0xFE, 0]
      }
      let (list, object) = (try TLV(.tagList, bytes(tag)).bytes, tag == "7E" ? contents : TLV(0x53, contents).bytes)
      var rest = ((tag == "7E" ? [] : list) + object)[...]
      while !rest.isEmpty {
        let piece = try CommandAPDU(
          cla: rest.count > 255 ? 0x10 : 0, ins: 0xDB, p1: 0x3F, p2: 0xFF, data: Array(rest.prefix(255)))
        #expect(try card.transmit(piece) == .success)
        rest = rest.dropFirst(255)
      }
      let read = try CommandAPDU(ins: 0xCB, p1: 0x3F, p2: 0xFF, data: list, ne: 256)
      #expect(try await Reader(card, interface: .contact).exchange(read) == ResponseAPDU(object))
    }
    try card.expect("0020FF80 -> 9000\n00CB3FFF 05 5C035FC109 00 -> 6982")
  }
}
