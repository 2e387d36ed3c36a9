import TesseraCrypto
import TesseraISO7816

/// Checks a card's certificates and signatures, as in EMV Book 2, sections 5 and 6.
struct OfflineVerifier {
  typealias Method = PaymentTerminal.OfflineAuthentication

  /// The first byte of what a signature carries.
  private enum Format: UInt8 {
    case issuerCertificate = 0x02
    case staticData = 0x03
    case cardCertificate = 0x04
    case dynamicData = 0x05
    case onlineTap = 0x95
  }

  /// With their bits in the interchange profile, best first.
  private static let contactMethods: [(method: Method, bit: UInt8)] = [(.cda, 0x01), (.dda, 0x20), (.sda, 0x40)]

  let method: Method
  private let data: TransactionData
  private let staticData: [UInt8]
  private let authority: PaymentTerminal.Authority

  /// Nil if the card offers nothing that the terminal can check. That throws if a method is required.
  init?(
    _ data: TransactionData, staticData: [UInt8], application: AID, authorities: [PaymentTerminal.Authority],
    requiring required: Method?
  ) throws(TesseraError) {
    let profile = data[.interchangeProfile] ?? []
    var offered = Self.contactMethods.filter { (profile.first ?? 0) & $0.bit != 0 }.map(\.method)
    if data[.applicationCryptogram] != nil { offered = data[.signedDynamicData] == nil ? [] : [.fDDA] }
    guard let method = offered.first(where: { $0 == required ?? $0 }) else {
      guard let required else { return nil }
      throw TesseraError(.declined, "the card does not offer \(required)")
    }
    guard
      let authority = authorities.first(where: {
        application.bytes.starts(with: $0.provider) && data[.authorityIndex] == [$0.index]
      })
    else {
      guard required != nil else { return nil }
      throw TesseraError(
        .declined, "the terminal has no CA key for \(application) with index \(data[.authorityIndex]?.hex ?? "none")")
    }
    self.method = method
    self.data = data
    self.authority = authority
    // EMV allows only the interchange profile in the list of further signed tags.
    self.staticData = staticData + (data[.staticTagList] == nil ? [] : profile)
    guard data[.staticTagList].map({ $0 == TLV.Tag.interchangeProfile.bytes }) != false else {
      throw failure("the list in 9F4A names more than the interchange profile")
    }
  }

  func checkStaticSignature() throws(TesseraError) {
    _ = try open(
      data.require(.signedStaticData), .staticData, with: issuerKey(), covering: staticData, "the signed static data")
  }

  /// Returns the card's own data from the signature.
  @discardableResult func checkDynamicSignature(
    _ signature: [UInt8], over terminalData: [UInt8], isOnlineTap: Bool = false
  )
    throws(TesseraError) -> [UInt8]
  {
    let carried = try open(
      signature, isOnlineTap ? .onlineTap : .dynamicData, with: cardKey(), covering: terminalData,
      "the card's signature")
    // The hash indicator and a length come first.
    return Array(carried.dropFirst(2).prefix(Int(carried.dropFirst().first ?? 0)))
  }

  /// Version 1 of fDDA, from EMV Book C-3, annex C.
  func checkTapSignature() throws(TesseraError) {
    let covered = try [.unpredictableNumber, .amount, .currency, .cardAuthenticationData].map(data.require)
    try checkDynamicSignature(
      data.require(.signedDynamicData), over: Array(covered.joined()), isOnlineTap: data.cryptogramType == .goOnline)
  }

  /// CDA's signature carries a number, the cryptogram with its information, and a hash of the transaction.
  func cryptogram(signedIn answer: TransactionData, covering transcript: [UInt8]) throws(TesseraError) -> [UInt8] {
    let own = try checkDynamicSignature(answer.require(.signedDynamicData), over: data.require(.unpredictableNumber))
    let rest = own.dropFirst(1 + Int(own.first ?? 0))
    let hash = try HashFunction.sha1.hash(transcript)
    guard Array(rest.prefix(1)) == answer[.cryptogramInformation], rest.dropFirst(9).starts(with: hash) else {
      throw failure("the card signed another transaction than the terminal's")
    }
    return Array(rest.dropFirst().prefix(8))
  }

  private func issuerKey() throws(TesseraError) -> RSAKey {
    try certifiedKey(.issuerCertificate, by: RSAKey(parts: [authority.modulus, authority.exponent]))
  }

  private func cardKey() throws(TesseraError) -> RSAKey { try certifiedKey(.cardCertificate, by: issuerKey()) }

  /// A certificate has its holder, expiry, serial number, algorithms and lengths, and then the start of the modulus.
  private func certifiedKey(_ format: Format, by signer: RSAKey) throws(TesseraError) -> RSAKey {
    let isIssuer = format == .issuerCertificate
    let name = isIssuer ? "the issuer's certificate" : "the card's certificate"
    let remainder = data[isIssuer ? .issuerKeyRemainder : .cardKeyRemainder] ?? []
    let exponent = try data.require(isIssuer ? .issuerExponent : .cardExponent)
    var reader = ByteReader(
      try open(
        data.require(isIssuer ? .issuerCertificate : .cardCertificate), format, with: signer,
        covering: remainder + exponent + (isIssuer ? [] : staticData), name))
    guard let holder = try? reader.bytes(isIssuer ? 4 : 10).hex.prefix(while: \.isNumber),
      let expiry = try? reader.bytes(2),
      (try? reader.bytes(5)) != nil, let lengths = try? reader.bytes(2)
    else { throw failure("\(name) is too short") }
    let pan = try data.pan
    guard isIssuer ? holder.count >= 3 && pan.hasPrefix(holder) : pan == holder else {
      throw failure("\(name) is for another card number")
    }
    let yearAndMonth = try data.require(.transactionDate).prefix(2)
    guard !expiry.reversed().lexicographicallyPrecedes(yearAndMonth) else { throw failure("\(name) has expired") }
    let modulus = Array((reader.remainder() + remainder).prefix(Int(lengths[0])))
    guard modulus.count == lengths[0], let key = try? RSAKey(parts: [modulus, exponent]) else {
      throw failure("\(name) holds no whole key")
    }
    return key
  }

  /// Verifies a signature, and returns what it carries after its format.
  private func open(_ signature: [UInt8], _ format: Format, with key: RSAKey, covering rest: [UInt8], _ name: String)
    throws(TesseraError) -> [UInt8]
  {
    guard let carried = key.recover(from: signature, hash: .sha1), carried.first == format.rawValue,
      try key.verifyWithRecovery(signature, of: carried + rest, hash: .sha1)
    else { throw failure("\(name) does not verify") }
    return Array(carried.dropFirst())
  }

  private func failure(_ cause: String) -> TesseraError { TesseraError(.declined, "\(method) failed: \(cause)") }
}
