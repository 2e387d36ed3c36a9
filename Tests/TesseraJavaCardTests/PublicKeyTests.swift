import Tessera
import TestSupport
import Testing

/// RSA and curves, through `javacard.security` and `javacardx.crypto`.
@Suite struct PublicKeyTests {
  private static let digests = [
    "sha1": [17, 10, 21], "md5": [0, 11, 22], "ripemd160": [0, 13, 23], "sha224": [37, 39, 43], "sha256": [33, 40, 44],
    "sha384": [34, 41, 45], "sha512": [38, 42, 46],
  ]
  private static let pair = "KeyPair.genKeyPair(p); public = KeyPair.getPublic(p); private = KeyPair.getPrivate(p)"

  /// Gives P-256 to a key, part by part.
  private static func p256(_ key: String) -> String {
    """
    ECKey.setFieldFP(\(key), [FFFFFFFF00000001000000000000000000000000FFFFFFFFFFFFFFFFFFFFFFFF]); \
    ECKey.setA(\(key), [FFFFFFFF00000001000000000000000000000000FFFFFFFFFFFFFFFFFFFFFFFC]); \
    ECKey.setB(\(key), [5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B]); \
    ECKey.setG(\(key), [\(generator)]); \
    ECKey.setR(\(key), [00FFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551])
    """
  }

  private static let generator =
    "046B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C2964FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5"

  private func publicKeyInfo(algorithm: String, key: [UInt8]) throws -> [UInt8] {
    TLV(0x30, children: [TLV(0x30, try bytes(algorithm)), TLV(0x03, [0] + key)]).bytes
  }

  /// Runs the openssl command with these files, and returns what it prints.
  private func openssl(_ arguments: String, files: [String: [UInt8]]) throws -> String {
    let scratch = try Scratch()
    for (name, contents) in files { try scratch.write(name, contents) }
    return try withExtendedLifetime(scratch) {
      try require(["sh", "-ec", "openssl " + arguments], in: scratch.path)
    }
  }

  /// Each signs "abc" with the pair that `making` makes, and verifies it. Returns the public key, and the signatures.
  private func sign(with algorithms: [Int], making: String, reading: String) throws -> ([UInt8], [[UInt8]]) {
    let lines = algorithms.map {
      """
      s = Signature.getInstance(\($0), 0); Signature.init(s, private, 1); Signature.update(s, [61]); Signature.sign(s, [6263], out)
      Signature.init(s, public, 2); Signature.verify(s, [616263], last) -> 0001
      Signature.verify(s, [616264], last) -> 0000
      """
    }
    let results = try Calls.run(
      "p = new \(making); \(Self.pair); \(reading)(public, out)\n" + lines.joined(separator: "\n"))
    return try (bytes(results[0]), algorithms.indices.map { try bytes(results[1 + 3 * $0]) })
  }

  @Test(arguments: [(1, ""), (2, "-sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:digest")])
  func openSSLVerifiesEachRSASignature(column: Int, options: String) throws {
    let digests = Self.digests.sorted { $0.key < $1.key }
    let (modulus, signatures) = try sign(
      with: digests.map { $0.value[column] }, making: "KeyPair(\(column), 1280)", reading: "RSAPublicKey.getModulus")
    let numbers = TLV(0x30, children: [TLV(0x02, [0] + modulus), TLV(0x02, [1, 0, 1])])
    let key = try publicKeyInfo(algorithm: "06092A864886F70D010101 0500", key: numbers.bytes)
    for (digest, signature) in zip(digests, signatures) {
      let files = ["key": key, "signature": signature, "message": Array("abc".utf8)]
      #expect(
        try openssl("dgst -\(digest.key) \(options) -verify key -signature signature message", files: files)
          == "Verified OK\n")
    }
  }

  @Test(arguments: [
    (160, "06052B81040008"), (256, "06082A8648CE3D030107"), (384, "06052B81040022"), (521, "06052B81040023"),
  ])
  func openSSLVerifiesEachECDSASignature(bits: Int, curve: String) throws {
    let digests = Self.digests.filter { $0.value[0] != 0 }.sorted { $0.key < $1.key }
    let (point, signatures) = try sign(
      with: digests.map { $0.value[0] }, making: "KeyPair(5, \(bits))", reading: "ECPublicKey.getW")
    let key = try publicKeyInfo(algorithm: "06072A8648CE3D0201" + curve, key: point)
    for (digest, signature) in zip(digests, signatures) {
      let files = ["key": key, "signature": signature, "message": Array("abc".utf8)]
      #expect(
        try openssl("dgst -\(digest.key) -verify key -signature signature message", files: files) == "Verified OK\n")
    }
  }

  @Test func aCRTKeyDecryptsWhatOpenSSLEncrypted() throws {
    let scratch = try Scratch()
    let script = """
      openssl genrsa -out key 1024; openssl rsa -in key -traditional -outform DER -out der; printf abc > message
      run='openssl pkeyutl -inkey key -in message'; oaep='-encrypt -pkeyopt rsa_padding_mode:oaep'
      $run -encrypt -out 7; $run $oaep -out 9; $run $oaep -pkeyopt rsa_oaep_md:sha256 -out 14; $run -sign -out signed
      """
    try require(["sh", "-ec", script], in: scratch.path)
    func file(_ name: String) throws -> String { try contents(of: "\(scratch.path)/\(name)").hex }
    let n = try TLV(bytes: bytes(file("der"))).children.map(\.value.hex)
    let setters = zip(["P", "Q", "DP1", "DQ1", "PQ"], n[4...]).map { "RSAPrivateCrtKey.set\($0)(k, [\($1)])" }
    let decryptions = try ["7", "9", "14"].map {
      "c = Cipher.getInstance(7, \($0), 0); Cipher.init(c, k, 1); Cipher.doFinal(c, [\(try file($0))], out) -> 616263\n"
        + "Cipher.init(c, public, 2); Cipher.doFinal(c, [C0DE], out)\nCipher.init(c, k, 1); Cipher.doFinal(c, last, out) -> C0DE"
    }
    try Calls.run(
      """
      k = KeyBuilder.buildKey(6, 1024, 0); \(setters.dropLast().joined(separator: "; ")); Key.isInitialized(k) -> 0000
      \(setters[4]); Key.isInitialized(k) -> 0001
      public = KeyBuilder.buildKey(4, 1024, 0); RSAPublicKey.setModulus(public, [\(n[1])]); RSAPublicKey.setExponent(public, [010001])
      \(decryptions.joined(separator: "\n"))
      Cipher.doFinal(c, [\(file("7"))], out) -> ILLEGAL_USE
      c = Cipher.getInstance(10, 0); Cipher.init(c, k, 2); Cipher.doFinal(c, [616263], out) -> \(file("signed"))
      Cipher.init(c, public, 1); Cipher.doFinal(c, last, out) -> 616263
      Cipher.init(c, public, 2); Cipher.doFinal(c, [\(String(repeating: "00", count: 118))], out) -> ILLEGAL_USE
      RSAPublicKey.setModulus(public, [01\(n[1].suffix(256))]) -> ILLEGAL_VALUE
      """)
  }

  /// Applets square numbers this way. The modulus is even.
  @Test func rsaWithNoPaddingIsAnyModularExponentiation() throws {
    let (zeros, ones) = (String(repeating: "00", count: 62), String(repeating: "FF", count: 63))
    try Calls.run(
      """
      k = KeyBuilder.buildKey(4, 512, 0); RSAPublicKey.setModulus(k, [\(ones)FE]); RSAPublicKey.setExponent(k, [02])
      c = Cipher.getInstance(12, 0); Cipher.init(c, k, 2); Cipher.doFinal(c, [\(zeros)00FF], out) -> \(zeros)FE01
      Cipher.doFinal(c, [\(ones)FE], out) -> ILLEGAL_USE
      Cipher.doFinal(c, [FF], out) -> ILLEGAL_USE
      """)
  }

  /// The signatures are Bouncy Castle's, with the trailer BC that EMV has. The key has room for 42 bytes of the message.
  @Test(arguments: [
    (10, "0F95554AEF70BD97", "BFEFEC5BAE122F78"),
    (41, "DB176D285A8E5C23", "B2E07D55BB116B0E"),
    (42, "11C0CA16E36BB9EB", "6535A0378B275052"),
    (50, "27355E1AAF256E74", "ADEB22110446EBFE"),
  ])
  func iso9796CarriesTheStartOfItsMessage(length: Int, withSHA1: String, withRIPEMD: String) throws {
    let modulus =
      "E4D1415D4AB3FF2D5823385295A419B2C1B53D5A5995E11DC51718E6C20C6CB4AA151C9D2022A64121A94C9CDA3AA8ABCB8B6B41448C8295DB4380C48D2AF4D1"
    let exponent =
      "A6EDADF4E461CA208773324CB5548156F290491117D80AE20FFDD8B1C8110E5FA132C23DE73D2D3A9F38932AA362EDB7E7D27125A469AA0441EECE6ECC0A6E2D"
    let message = (0..<length).map(UInt8.init).hex
    try Calls.run(
      """
      k = KeyBuilder.buildKey(5, 512, 0); RSAPrivateKey.setModulus(k, [\(modulus)]); RSAPrivateKey.setExponent(k, [\(exponent)])
      public = KeyBuilder.buildKey(4, 512, 0); RSAPublicKey.setModulus(public, [\(modulus)]); RSAPublicKey.setExponent(public, [010001])
      s = Signature.getInstance(12, 0); Signature.init(s, k, 1); Signature.sign(s, [\(message)], out) -> \(withRIPEMD)
      Signature.init(s, public, 2); Signature.verify(s, [\(message)], last) -> 0001
      s = Signature.getInstance(30, 0); Signature.init(s, k, 1); Signature.sign(s, [00], out) -> ILLEGAL_USE
      SignatureMessageRecovery.sign(s, [\(message)], out, counts) -> \(withSHA1)
      Signature.init(s, public, 2); SignatureMessageRecovery.beginVerify(s, out, 64) -> \(message.prefix(84))
      SignatureMessageRecovery.verify(s, [\(message.dropFirst(84))]) -> 0001
      SignatureMessageRecovery.verify(s, []) -> ILLEGAL_USE
      """)
  }

  /// RFC 5903, 8.1. The SHA-1 of X is from Python, and 2G + G is the 3G of NIST's examples.
  @Test func eachKindOfAgreementGivesItsPartOfThePoint() throws {
    let x = "D12DFB5289C8D4F81208B70270398C342296970A0BCCB74C736FC7554494BF63"
    let peer = "[04\(x)56FBF3CA366CC23E8157854C13C58D6AAC23F046ADA30F8353E74F33039872AB]"
    let shared = "D6840F6B42F6EDAFD13116E0E12565202FEF8E9ECE7DCE03812464D04B9442DE"
    func agree(_ algorithm: Int, _ point: String) -> String {
      "a = KeyAgreement.getInstance(\(algorithm), 0); KeyAgreement.init(a, k); KeyAgreement.generateSecret(a, \(point), out)"
    }
    try Calls.run(
      """
      k = KeyBuilder.buildKey(12, 256, 0); ECPrivateKey.setS(k, [C88F01F510D9AC3F70A292DAA2316DE544E9AAB8AFE84049C62A9C57862D1433])
      \(agree(3, peer)) -> UNINITIALIZED_KEY
      \(Self.p256("k")); \(agree(3, peer)) -> \(shared)
      \(agree(3, "[03\(x)]")) -> \(shared)
      \(agree(6, peer)) -> 04\(shared)522BDE0AF0D8585B8DEF9C183B5AE38F50235206A8674ECB5D98EDB20EB153A2
      \(agree(1, peer)) -> F18D89BE1F0206D14F29F942842BE1C516670180
      \(agree(4, peer)) -> UNINITIALIZED_KEY
      ECKey.setK(k, 1); \(agree(4, peer)) -> \(shared)
      \(agree(3, "[04\(x)\(x)]")) -> ILLEGAL_VALUE
      \(agree(8, peer)) -> ILLEGAL_VALUE
      ECPrivateKey.setS(k, [02]); \(agree(5, "[\(Self.generator)]")) -> 045ECBE4D1A6330A44C8F7EF951D4BF165E6C6B721EFADA985FB41661BC6E7FD6C
      ECKey.setG(k, \(peer)); ECPrivateKey.setS(k, [01]); \(agree(6, "[\(Self.generator)]")) -> \(Self.generator)
      ECKey.setB(k, [07]); \(agree(3, peer)) -> ILLEGAL_VALUE
      Key.clearKey(k); ECKey.getA(k, out) -> UNINITIALIZED_KEY
      """)
  }

  /// RFC 6979, A.2.5: the signature of "sample".
  @Test func keysShareACurveAndVerifyAPlainSignature() throws {
    let point =
      "0460FED4BA255A9D31C961EB74C6356D68C049B8923B61FA6CE669622E60F29FB67903FE1008B8BC99A41AE9E95628BC64F2F1B20C2D7E9F5177A3C294D4462299"
    let signature =
      "[EFD48B2AACB6A8FD1140DD9CD45E81D69D2C877B56AAF991C34D0EA84EAF3716F7CB1C942D657C41D436C7A1B6E29F65F3E900DBB9AFF4064DC4AB2F843ACDA8]"
    let hash = "[AF2BDBE1AA9B6EC1E2ADE1D694F41FC71A831D0268E9891562113D8A62ADD1BF]"
    try Calls.run(
      """
      curve = KeyBuilder.buildKey(17, 0, 256, 0); public = KeyBuilder.buildKeyWithSharedDomain(7, 1, curve, 0)
      ECPublicKey.setW(public, [\(point)]); Key.isInitialized(public) -> 0000
      \(Self.p256("curve")); s = Signature.getInstance(4, 9, 0, 0); Signature.init(s, public, 1) -> ILLEGAL_VALUE
      Signature.init(s, public, 2); Signature.verify(s, [\("sample".utf8.hex)], \(signature)) -> 0001
      Signature.verifyPreComputedHash(s, \(hash), \(signature)) -> 0001
      Signature.verifyPreComputedHash(s, [00], \(signature)) -> ILLEGAL_USE
      Signature.verifyPreComputedHash(s, \(hash), [00]) -> 0000
      ECPublicKey.setW(public, [0400]) -> ILLEGAL_VALUE
      ECPublicKey.setW(public, [\(point.dropLast(2))00]); Signature.init(s, public, 2) -> ILLEGAL_VALUE
      reset
      ECKey.getG(public, out) -> \(Self.generator)
      ECPublicKey.getW(public, out) -> UNINITIALIZED_KEY
      other = KeyBuilder.buildKey(12, 384, 0); p = new KeyPair(public, other) -> ILLEGAL_VALUE
      ECKey.copyDomainParametersFrom(other, curve) -> ILLEGAL_VALUE
      private = KeyBuilder.buildKey(12, 256, 0); p = new KeyPair(public, private); \(Self.pair); ECKey.getB(private, out) -> 5AC635D8
      Signature.init(s, private, 1); Signature.signPreComputedHash(s, \(hash), out)
      Signature.init(s, public, 2); Signature.verify(s, [\("sample".utf8.hex)], last) -> 0001
      """)
  }

  /// From RFC 8032 and RFC 7748.
  @Test func xecKeysSignAndAgreeOnTheirNamedCurves() throws {
    func key(_ name: Int, _ encoding: String) -> String {
      "n = NamedParameterSpec.getInstance(\(name)); k = KeyBuilder.buildXECKey(n, -32768, 0); XECKey.setEncoded(k, [\(encoding)])"
    }
    let sign = "s = Signature.getInstance(0, 13, 0, 0); Signature.init(s, k, 1); Signature.sign(s, [], out)"
    let agree = "a = KeyAgreement.getInstance(8, 0); KeyAgreement.init(a, k); KeyAgreement.generateSecret(a, "
    try Calls.run(
      """
      \(key(257, "9D61B19DEFFD5A60BA844AF492EC2CC44449C5697B326919703BAC031CAE7F60")); \(sign) -> E5564300C360AC729086E2CC806E828A
      public = KeyBuilder.buildXECKey(n, 0, 0); XECKey.setEncoded(public, [D75A980182B10AB7D54BFED3C964073A0EE172F3DAA62325AF021A68F707511A])
      Signature.init(s, public, 2); Signature.verify(s, [], last) -> 0001
      XECKey.getEncoded(public, #00) -> 0028
      XECKey.setEncoded(public, [00]) -> ILLEGAL_VALUE
      \(key(514, "6C82A562CB808D10D632BE89C8513EBF6C929F34DDFA8C9F63C9960EF6E348A3528C8A3FCC2F044E39A3FC5B94492F8F032E7549A20098F95B")); \(sign) -> 533A37F6BBE457251F023C0D88F976AE
      \(key(259, "A546E36BF0527C9D3B16154B82465EDD62144C0AC1FC5A18506A2244BA449AC4")); \(sign) -> ILLEGAL_VALUE
      \(agree)[E6DB6867583030DB3594C1A424B15F7C726624EC26B3353B10A903A6D0AB1C4C], out) -> C3DA55379DE9C6908E94EA4DF28D084F
      \(key(516, "3D262FDDF9EC8E88495266FEA19A34D28882ACEF045104D0D1AAE121700A779C984C24F8CDD78FBFF44943EBA368F54B29259A4F1C600AD3"))
      \(agree)[06FCE640FA3487BFDA5F6CF2D5263F8AAD88334CBD07437F020F08F9814DC031DDBDC38C19C6DA2583FA5429DB94ADA18AA7A7FB4EF8A086], out) -> CE3E4FF95A60DC66
      \(key(4099, "01")); public = KeyBuilder.buildXECKey(n, 0, 0); XECKey.getEncodingLength(public) -> 0041
      a = KeyAgreement.getInstance(6, 0); KeyAgreement.init(a, k); KeyAgreement.generateSecret(a, [\(Self.generator)], out) -> \(Self.generator)
      JCSystem.requestObjectDeletion()
      reset
      NamedParameterSpec.getName(n) -> 1003
      """)
  }
}
