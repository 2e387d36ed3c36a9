import TesseraCrypto
import TesseraISO7816
import TestSupport
import Testing

@Suite struct SymmetricTests {
  private let message =
    "6BC1BEE22E409F96E93D7E117393172A AE2D8A571E03AC9C9EB76FAC45AF8E51 30C81C46A35CE411E5FBC1191A0A52EF"

  @Test func aesInCBCMatchesSP80038A() throws {
    let (cipher, iv) = (try BlockCipher(aes: bytes("2B7E151628AED2A6ABF7158809CF4F3C")), [UInt8](0...15))
    let expected = try bytes(
      "7649ABAC8119B246CEE98E9B12E9197D 5086CB9B507219EE95DB113A917678B2 73BED6B8E3C1743B7116E69E22229516")
    #expect(
      try cipher.encrypt(bytes(message), iv: iv) == expected && cipher.decrypt(expected, iv: iv) == bytes(message))
  }

  @Test(arguments: [
    (0, "BB1D6929E95937287FA37D129B756746"), (16, "070A16B46B4D4144F79BDD9DD04A287C"),
    (40, "DFA66747DE9AE63030CA32611497C827"),
  ])
  func cmacMatchesRFC4493(length: Int, mac: String) throws {
    let cipher = try BlockCipher(aes: bytes("2B7E151628AED2A6ABF7158809CF4F3C"))
    let prefix = Array(try bytes(message).prefix(length))
    #expect(try cipher.cmac(prefix).hex == mac && cipher.cmac(prefix, iv: cipher.zeroBlock).hex == mac)
  }

  @Test func singleDESMatchesFIPS81() throws {
    #expect(try BlockCipher(des: bytes("0123456789ABCDEF")).encrypt(Array("Now is t".utf8)).hex == "3FA40E8A984D4815")
  }

  @Test func hashesMatchFIPS180AndHMACMatchesRFC4231() throws {
    let abc = Array("abc".utf8)
    #expect(try HashFunction.sha1.hash(abc).hex == "A9993E364706816ABA3E25717850C26C9CD0D89D")
    #expect(try HashFunction.sha256.hash(abc).hex == "BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD")
    #expect(
      try HashFunction.sha256.hmac(Array("what do ya want for nothing?".utf8), key: Array("Jefe".utf8)).hex
        == "5BDCC146BF60754E6A042426089575C75A003F089D2739839DEC58B964EC3843")
  }

  /// The expected bytes are from Python's hashlib, by the method in docs/cryptography.md.
  @Test func theSeededStreamIsTheSameHoweverItIsCut() throws {
    var stream = RandomStream(seed: 1, epoch: 2, name: Array("name".utf8))
    let drawn = [5, 0, 30, 5].flatMap { stream.next($0) }
    #expect(
      drawn.hex == "24A77B1012A5AD6D139421B4297803924F8221F30765C0D1A79C01114DF07FD4678BAEB5E6399034"
        && stream.position == 40)
  }

  @Test func lengthsThatACipherCannotTakeAreMalformedBytes() throws {
    let cipher = try BlockCipher(aes: [UInt8](1...16))
    let errors = try [
      failure { try BlockCipher(aes: [1]) }, failure { try BlockCipher(des: [UInt8](1...9)) },
      failure { try cipher.encrypt([1]) }, failure { try cipher.cmac([], iv: [1]) },
    ]
    #expect(errors.allSatisfy { $0.code == .invalidInput && $0.detail == .malformedBytes })
  }
}
