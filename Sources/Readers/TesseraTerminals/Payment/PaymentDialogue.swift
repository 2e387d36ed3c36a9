import TesseraISO7816
import TesseraReaders

/// The commands of one payment, from EMV Book 3, and what has been said in them.
struct PaymentDialogue<Card: CardConnection> {
  private static var emvClass: UInt8 { 0x80 }
  /// Files above this are not EMV's own, and their records are signed whole.
  private static var lastEMVFile: UInt8 { 10 }

  private let card: Card
  private(set) var data: TransactionData
  /// The records that offline authentication covers.
  private(set) var staticData: [UInt8] = []
  /// All that the terminal has sent for the card's PDOL and CDOLs.
  private var listedData: [UInt8] = []

  init(card: Card, data: TransactionData) {
    self.card = card
    self.data = data
  }

  /// Selects the application, starts its transaction, and reads its records.
  mutating func start(_ application: AID, qualifiers: [UInt8]?) async throws {
    if let qualifiers { try data.add([TLV(.transactionQualifiers, qualifiers)]) }
    let fci = try await card.requireObject(.select(application), "SELECT", .fci).object
    listedData = try data.fill(fci.find(.fciProprietary, .pdol)?.value ?? [])
    let command = try CommandAPDU(
      cla: Self.emvClass, ins: .getProcessingOptions, data: TLV(.commandTemplate, listedData).bytes, ne: 256)
    try data.add(
      await ask(command, "GET PROCESSING OPTIONS", plain: [(.interchangeProfile, 2)], .fileLocator).map(\.object))
    // A tap that goes online needs no records.
    try await readRecords(data[.applicationCryptogram] == nil ? data.require(.fileLocator) : data[.fileLocator] ?? [])
  }

  /// Every method but CDA, which comes with the cryptogram.
  func authenticate(with verifier: OfflineVerifier?) async throws {
    guard let verifier else { return }
    switch verifier.method {
    case .sda: try verifier.checkStaticSignature()
    case .fDDA: try verifier.checkTapSignature()
    case .dda:
      let challenge = try data.fill(data[.ddol] ?? TLV.Tag.unpredictableNumber.bytes + [4])
      var answer = TransactionData()
      try answer.add(
        await ask(
          CommandAPDU(ins: .signChallenge, data: challenge, ne: 256), "INTERNAL AUTHENTICATE", plain: [],
          .signedDynamicData
        ).map(\.object))
      try verifier.checkDynamicSignature(answer.require(.signedDynamicData), over: challenge)
    default: break
    }
  }

  /// Returns `data` with the card's answer.
  mutating func generateAC(_ type: CryptogramType, _ list: TLV.Tag, _ verifier: OfflineVerifier?) async throws
    -> TransactionData
  {
    let asksForSignature: UInt8 = verifier?.method == .cda ? 0x10 : 0
    let command = try CommandAPDU(
      cla: Self.emvClass, ins: .generateAC, p1: type.rawValue | asksForSignature, data: data.fill(data.require(list)),
      ne: 256)
    listedData += command.data
    let answer = try await ask(
      command, "GENERATE AC",
      plain: [(.cryptogramInformation, 1), (.transactionCounter, 2), (.applicationCryptogram, 8)],
      .issuerApplicationData)
    var answered = data
    try answered.add(answer.map(\.object))
    guard let verifier, verifier.method == .cda, answered.cryptogramType != .decline else { return answered }
    let transcript = listedData + answer.filter { $0.object.tag != .signedDynamicData }.flatMap(\.bytes)
    try answered.add([TLV(.applicationCryptogram, verifier.cryptogram(signedIn: answered, covering: transcript))])
    return answered
  }

  /// Gives the card the issuer's approval, and the proof of it: in CDOL2 if that asks for it, and else in a command.
  mutating func passOn(_ proof: [UInt8]) async throws {
    let unproven = try data.fill(data[.cdol2] ?? [])
    try data.add([TLV(.issuerAuthenticationData, proof)])
    if try data.fill(data[.cdol2] ?? []) == unproven {
      _ = try await card.require(CommandAPDU(ins: .externalAuthenticate, data: proof), "EXTERNAL AUTHENTICATE")
    }
    try data.add([TLV(.responseCode, Issuer.approval)])
  }

  /// Takes either format of answer. Format 1 has no tags: the values of `plain`, and then that of `last`.
  private func ask(_ command: CommandAPDU, _ name: String, plain: [(TLV.Tag, Int)], _ last: TLV.Tag) async throws
    -> [SentObject]
  {
    let answer = try await card.requireObject(command, name, .responseTemplate, .plainResponse).object
    guard answer.tag == .plainResponse else { return try answer.sentChildren }
    var reader = ByteReader(answer.value)
    guard let objects = try? plain.map({ TLV($0, try reader.bytes($1)) }) else {
      throw TesseraError(.protocolViolation, "the answer to \(name) is too short")
    }
    return (objects + [TLV(last, reader.remainder())]).map { SentObject(object: $0, bytes: $0.bytes) }
  }

  /// Each entry of the locator is a file, its first and last record, and how many of those are signed.
  private mutating func readRecords(_ fileLocator: [UInt8]) async throws {
    var reader = ByteReader(fileLocator)
    while !reader.isAtEnd {
      guard let entry = try? reader.bytes(4), entry[1] > 0, entry[1] <= entry[2] else {
        throw TesseraError(.protocolViolation, "file locator \(fileLocator.hex) is malformed")
      }
      let (file, first, signedCount) = (entry[0] >> 3, entry[1], entry[3])
      for number in first...entry[2] {
        let record = try await card.requireObject(.readRecord(number, in: file), "READ RECORD", .recordTemplate)
        try data.add(record.object.sentChildren.map(\.object))
        if number - first < signedCount { staticData += file <= Self.lastEMVFile ? record.object.value : record.bytes }
      }
    }
  }
}
