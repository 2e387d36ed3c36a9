import AppletKit

/// An EMV-style payment application with Visa CVN 18 cryptograms.
struct Payment: Applet {
  static let module: ModuleDescriptor = ModuleDescriptor(
    name: "payment", aid: "F07E55E7A00101", instanceAID: "A0000000031010")

  /// One selection is good for one transaction.
  struct ClearOnDeselect: TransientState {
    enum Stage { case selected, started, finished }
    var stage: Stage = .selected
  }

  let card: Card

  func process(_ command: Command) throws(StatusWord) -> Response {
    switch (command.baseClass, command.ins) {
    case (Class.iso, .select): try select(command)
    case (Class.emv, .getProcessingOptions): try getProcessingOptions(command)
    case (Class.iso, .readRecord): try readRecord(command)
    case (Class.emv, .generateAC): try generateAC(command)
    case (Class.iso, _), (Class.emv, _): throw .instructionNotSupported
    default: throw .classNotSupported
    }
  }

  private func select(_ command: Command) throws(StatusWord) -> Response {
    guard command.isSelecting else { throw .notFound }
    let details: [UInt8] = try card.read(Stored.fciProprietary) ?? TLV(.fciProprietary, []).bytes
    return Response(TLV(.fci, TLV(.dfName, card.instanceAID).bytes + details))
  }

  /// Starts a transaction. The counter is stored before any cryptogram can use it, so a power cut never repeats one.
  private func getProcessingOptions(_ command: Command) throws(StatusWord) -> Response {
    guard command.p1p2 == 0 else { throw .wrongP1P2 }
    guard command.data == TLV(.commandTemplate, []).bytes else { throw .wrongLength }
    guard clearOnDeselect.stage == .selected else { throw .conditionsNotSatisfied }
    let options: ProcessingOptions = try personalized(Stored.processingOptions)
    let counter: UInt16 = try card.read(Stored.counter) ?? 0
    guard counter < .max else { throw card.refusal(.conditionsNotSatisfied, "the transaction counter is used up") }
    guard card.broker?.consumeToken() != false else {
      throw card.refusal(.conditionsNotSatisfied, "in a phone, each payment needs the user's authorization")
    }
    try card.write(counter + 1, to: Stored.counter)
    clearOnDeselect.stage = .started
    return Response(TLV(.responseTemplate, options.recordBytes))
  }

  private func readRecord(_ command: Command) throws(StatusWord) -> Response {
    let p1IsRecordNumber: UInt8 = 0b100
    guard command.p1 != 0, command.p2 & 0b111 == p1IsRecordNumber else { throw .wrongP1P2 }
    guard let record = try card.read(Stored.record(file: command.p2 >> 3, number: command.p1)) else {
      throw .recordNotFound
    }
    return Response(record)
  }

  private func generateAC(_ command: Command) throws(StatusWord) -> Response {
    guard let type = CryptogramType(rawValue: command.p1), command.p2 == 0 else { throw .wrongP1P2 }
    guard command.data.count == transactionDataLength else { throw .wrongLength }
    guard clearOnDeselect.stage == .started else { throw .conditionsNotSatisfied }
    let counter: UInt16 = try personalized(Stored.counter)
    let issuerData: [UInt8] = CVN18.issuerApplicationData(for: type)
    let profile: [UInt8] = try personalized(Stored.processingOptions).interchangeProfile
    let cryptogram: [UInt8] = try CVN18(masterKey: personalized(Stored.masterKey), counter: counter, card: card)
      .cryptogram(over: command.data + profile + counter.bigEndianBytes + issuerData)
    clearOnDeselect.stage = .finished
    card.log("cryptogram for transaction \(counter)")
    let outcome: [TLV] = [
      TLV(.cryptogramInformation, [type.rawValue]), TLV(.transactionCounter, counter.bigEndianBytes),
    ]
    try card.broker?.raiseEvent(outcome.flatMap(\.bytes))
    let proof: [TLV] = [TLV(.applicationCryptogram, cryptogram), TLV(.issuerApplicationData, issuerData)]
    return Response(TLV(.responseTemplate, children: outcome + proof))
  }

  private func personalized<Value>(_ record: Record<Value>) throws(StatusWord) -> Value {
    guard let value = try card.read(record) else {
      throw card.refusal(.conditionsNotSatisfied, "the instance is not personalized: it has no \(record.key)")
    }
    return value
  }
}
