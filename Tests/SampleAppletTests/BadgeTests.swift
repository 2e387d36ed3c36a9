import Foundation
import Tessera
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
}
