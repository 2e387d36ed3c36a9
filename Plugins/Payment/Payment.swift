import AppletKit

/// An EMV-style payment application with Visa's cryptograms.
struct Payment: Applet {
  static let module: ModuleDescriptor = ModuleDescriptor(
    name: "payment", aid: "F07E55E7A00101", instanceAID: "A0000000031010")

  static let hooks: [Hook] = [
    Hook("counter") { card in try card.read(Stored.counter) ?? 0 },
    Hook("set_counter") { (card: Card, counter: UInt16) in try card.write(counter, to: Stored.counter) },
  ]

  /// One selection is good for one transaction.
  struct ClearOnDeselect: TransientState {
    enum Stage {
      case selected
      case started
      case awaitingIssuer(arqc: UInt64)
      case issuerAnswered(approves: Bool)
      case finished
    }

    var stage: Stage = .selected
    var results: VerificationResults = []
  }

  let card: Card

  func process(_ command: Command) throws(StatusWord) -> Response {
    switch (command.baseClass, command.ins) {
    case (Class.iso, .select): try select(command)
    case (Class.emv, .getProcessingOptions): try getProcessingOptions(command)
    case (Class.iso, .readRecord): try readRecord(command)
    case (Class.emv, .getData): try getData(command)
    case (Class.iso, .verify): try verify(command)
    case (Class.emv, .generateAC): try generateAC(command)
    case (Class.iso, .externalAuthenticate): try authenticateIssuer(command)
    case (Class.iso, _), (Class.emv, _): throw .instructionNotSupported
    default: throw .classNotSupported
    }
  }

  /// Once the counter has run out, the application is blocked.
  private func select(_ command: Command) throws(StatusWord) -> Response {
    guard command.isSelecting else { throw .notFound }
    var details: [TLV] = try TLV.parse(card.read(Stored.fciProprietary) ?? [])
    if try stored(Stored.style).usesPDOL { details.append(TLV(.pdol, TransactionData.pdol)) }
    details.append(TLV(.fciDiscretionary, children: [TLV(.logEntry, [TransactionLog.file, TransactionLog.capacity])]))
    let fci: TLV = TLV(.fci, children: [TLV(.dfName, card.instanceAID), TLV(.fciProprietary, children: details)])
    return Response(fci, status: try card.read(Stored.counter) == .max ? .selectedFileDeactivated : .success)
  }

  /// In the PDOL style, the terminal's data comes with this command, and the cryptogram with its response.
  private func getProcessingOptions(_ command: Command) throws(StatusWord) -> Response {
    guard command.p1p2 == 0 else { throw .wrongP1P2 }
    guard let template = try? TLV(bytes: command.data), template.tag == .commandTemplate else { throw .wrongLength }
    let data: TransactionData? = try stored(Stored.style).usesPDOL ? TransactionData(template.value, skipping: 4) : nil
    guard data != nil || template.value.isEmpty else { throw .wrongLength }
    let options: ProcessingOptions = try stored(Stored.processingOptions)
    try startTransaction()
    guard let data else { return Response(TLV(.responseTemplate, children: options.objects)) }
    return Response(TLV(.responseTemplate, children: try options.objects + firstCryptogram(.goOnline, data)))
  }

  private func readRecord(_ command: Command) throws(StatusWord) -> Response {
    let (file, p1IsRecordNumber): (UInt8, UInt8) = (command.p2 >> 3, 0b100)
    guard command.p1 != 0, command.p2 & 0b111 == p1IsRecordNumber else { throw .wrongP1P2 }
    let record: [UInt8]? =
      file == TransactionLog.file
      ? try card.read(Stored.log)?.entries.dropFirst(Int(command.p1) - 1).first
      : try card.read(Stored.record(file: file, number: command.p1))
    guard let record else { throw .recordNotFound }
    return Response(record)
  }

  private func getData(_ command: Command) throws(StatusWord) -> Response {
    let tag: TLV.Tag = TLV.Tag(rawValue: UInt32(command.p1p2))
    let value: [UInt8] =
      switch tag {
      case .transactionCounter: try (card.read(Stored.counter) ?? 0).bigEndianBytes
      case .lastOnlineCounter: try (card.read(Stored.lastOnlineCounter) ?? 0).bigEndianBytes
      case .pinTriesLeft: [UInt8(try Stored.pin.triesLeft(on: card))]
      case .logFormat: TransactionLog.format
      default: throw .referencedDataNotFound
      }
    return Response(TLV(tag, value))
  }

  /// The plaintext offline PIN, which must come before the first cryptogram.
  private func verify(_ command: Command) throws(StatusWord) -> Response {
    let plaintextPIN: UInt16 = 0x0080
    guard command.p1p2 == plaintextPIN else { throw .wrongP1P2 }
    guard command.data.count == 8 else { throw .wrongLength }
    switch clearOnDeselect.stage {
    case .selected, .started: clearOnDeselect.results.formUnion([.pinChecked, .pinFailed])
    default: throw .conditionsNotSatisfied
    }
    try Stored.pin.verify(command.data, on: card)
    clearOnDeselect.results.remove(.pinFailed)
    return .success
  }

  /// The second one approves only what an authenticated issuer has approved.
  private func generateAC(_ command: Command) throws(StatusWord) -> Response {
    guard let asked = CryptogramType(rawValue: command.p1), command.p2 == 0 else { throw .wrongP1P2 }
    let objects: [TLV] =
      switch clearOnDeselect.stage {
      case .selected, .finished: throw .conditionsNotSatisfied
      case .started: try firstCryptogram(asked, TransactionData(command.data))
      case _ where asked == .goOnline: throw .conditionsNotSatisfied
      case .issuerAnswered(approves: true): try secondCryptogram(asked, TransactionData(command.data, skipping: 2))
      case .issuerAnswered, .awaitingIssuer: try secondCryptogram(.decline, TransactionData(command.data, skipping: 2))
      }
    return Response(TLV(.responseTemplate, children: objects))
  }

  /// The issuer has one try in each transaction.
  private func authenticateIssuer(_ command: Command) throws(StatusWord) -> Response {
    guard command.p1p2 == 0 else { throw .wrongP1P2 }
    guard case .awaitingIssuer(let arqc) = clearOnDeselect.stage else { throw .conditionsNotSatisfied }
    let approves: Bool? = try cryptograms.issuerApproves(command.data, answering: arqc.bigEndianBytes)
    clearOnDeselect.stage = .issuerAnswered(approves: approves == true)
    guard approves == nil else { return .success }
    clearOnDeselect.results.insert(.issuerAuthenticationFailed)
    throw .authenticationFailed
  }
}
