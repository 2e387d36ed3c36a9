import TesseraJavaCard
import TesseraRuntime

// What a chip must have for each of the API's algorithms. The factories ask, so an applet meets `NO_SUCH_ALGORITHM`.

extension JCRE {
  func require(_ needed: @autoclosure () -> [ChipAlgorithm]) throws(Interruption) {
    if let refusal = services.applet.profile.refusal(of: needed()) { throw raise(.noSuchAlgorithm, refusal) }
  }

  /// For an algorithm that takes a key of any size, the chip must have one of the sizes.
  func anySize(of sizes: [ChipAlgorithm]) -> ChipAlgorithm {
    sizes.first { services.applet.profile.refusal(of: [$0]) == nil } ?? sizes[0]
  }

  var anyRSA: ChipAlgorithm { anySize(of: [.rsa2048, .rsa3072, .rsa4096]) }
  var anyPrimeCurve: ChipAlgorithm { anySize(of: [.ec256, .ec384, .ec521]) }
  var anyRawKeyCurve: ChipAlgorithm { anySize(of: [.curve25519, .curve448]) }

  func require(_ cipher: CipherAlgorithm) throws(Interruption) {
    let needed: [ChipAlgorithm] =
      switch cipher.kind {
      case .aesCBC, .aesECB: [.aes]
      case .aesCTR: [.aes, .ctr]
      case .aesGCM: [.aes, .gcm]
      case .aesCCM: [.aes, .ccm]
      case .desCBC, .desECB: [.des]
      case .rsa: [anyRSA] + (cipher.padding.oaepHash.map { [.oaep, ChipAlgorithm($0)] } ?? [])
      }
    try require(needed)
  }

  func require(_ signature: SignatureAlgorithm) throws(Interruption) {
    let needed: [ChipAlgorithm] =
      switch signature.kind {
      case .desMAC4, .desMAC8: [.des]
      case .aesMAC: [.aes]
      case .aesCMAC: [.aes, .cmac]
      case .hmac: [.hmac]
      case .rsa: [anyRSA] + (signature.padding == .pss ? [.pss] : [])
      case .ecdsa, .ecdsaPlain: [anyPrimeCurve]
      case .edDSA: [anyRawKeyCurve]
      case .ed25519: [.curve25519]
      case .ed448: [.curve448]
      }
    try require(needed + (signature.hash.map { [ChipAlgorithm($0)] } ?? []))
  }

  /// - Parameter curve: The constant of a named curve, or 0.
  func require(_ key: KeyKind, bits: Int, curve: Int) throws(Interruption) {
    if case .raw? = NamedParameterSpec.all.first(where: { $0.constant == curve })?.curve {
      return try require([bits <= 256 ? .curve25519 : .curve448])
    }
    switch key {
    case .des: try require([.des])
    case .aes: try require([.aes])
    case .hmac: try require([.hmac])
    case .rsaPublic, .rsaPrivate, .rsaCRT: try require([ChipAlgorithm(rsaBits: bits)])
    case .ecPublic, .ecPrivate, .ecParameters, .xecPublic, .xecPrivate: try require([ChipAlgorithm(curveBits: bits)])
    case .binaryPublic, .binaryPrivate: break
    }
  }
}
