import TesseraCrypto
import TesseraISO7816
import TesseraReaders
import TesseraSupport

/// A door's reader. It opens for a PIV badge whose card authentication key, on P-256, its issuer has certified.
public struct Door: Sendable {
  /// The PIV AID without its version, as readers select it.
  private static let piv: AID = "A00000030800001000"
  private static let cardAuthenticationCertificate: [UInt8] = [0x5F, 0xC1, 0x01]
  private static let (p256, cardAuthenticationKey): (UInt8, UInt8) = (0x11, 0x9E)

  private let issuer: Certificate
  private let random: TerminalRandom

  /// A door that trusts one issuer. With a seed, its challenges repeat from run to run.
  ///
  /// - Parameters:
  ///   - trustedIssuer: The issuer's certificate, in PEM or DER. With none, it is that of the sample badge.
  ///   - seed: The seed of its challenges.
  public init(trustedIssuer: [UInt8]? = nil, seed: UInt64? = nil) throws(TesseraError) {
    let bytes: [UInt8] = trustedIssuer ?? PackageResources.issuer_pem
    let derSequence: UInt8 = 0x30
    issuer = try TesseraError.at("the door's trusted issuer") {
      try bytes.first == derSequence ? Certificate(der: bytes) : Certificate(pem: bytes)
    }
    random = TerminalRandom(seed: seed, name: "door")
  }

  /// Checks the badge's certificate, then its signature of a fresh challenge. Returns the name in the certificate.
  @discardableResult
  public func open(for card: some CardConnection) async throws -> String {
    _ = try await card.require(.select(Self.piv), "SELECT")
    let certificate: Certificate = try await trustedCertificate(of: card)
    let challenge: [UInt8] = random.next(32)
    let request: TLV = TLV(.dynamicAuthentication, children: [TLV(.response, []), TLV(.challenge, challenge)])
    let command: CommandAPDU = try CommandAPDU(
      ins: .generalAuthenticate, p1: Self.p256, p2: Self.cardAuthenticationKey, data: request.bytes, ne: 256)
    let answer: TLV = try await card.requireObject(command, "GENERAL AUTHENTICATE", .dynamicAuthentication).object
    guard let signature = answer[.response]?.value, try certificate.isValidSignature(signature, of: challenge) else {
      throw TesseraError(.declined, "the door stays shut: the badge does not hold the key of its certificate")
    }
    return certificate.commonName ?? ""
  }

  private func trustedCertificate(of card: some CardConnection) async throws -> Certificate {
    let tagList: [UInt8] = TLV(.tagList, Self.cardAuthenticationCertificate).bytes
    let command: CommandAPDU = try CommandAPDU(ins: .getDataObject, p1: 0x3F, p2: 0xFF, data: tagList, ne: 256)
    let container: TLV = try await card.requireObject(command, "GET DATA", .dataObject).object
    do throws(TesseraError) {
      let certificate: Certificate = try Certificate(der: container[.certificate]?.value ?? [])
      try certificate.verify(issuedBy: issuer)
      return certificate
    } catch {
      throw TesseraError(.declined, "the door stays shut: it does not trust the badge's certificate: \(error.reason)")
    }
  }
}

extension Instruction {
  fileprivate static let getDataObject: Instruction = 0xCB
}

extension TLV.Tag {
  fileprivate static let dataObject: TLV.Tag = 0x53
  fileprivate static let certificate: TLV.Tag = 0x70
  fileprivate static let dynamicAuthentication: TLV.Tag = 0x7C
  fileprivate static let challenge: TLV.Tag = 0x81
  fileprivate static let response: TLV.Tag = 0x82
}
