import AppletKit

/// The steps of a transaction that change what the card remembers.
extension Payment {
  var cryptograms: Cryptograms {
    get throws(StatusWord) {
      try Cryptograms(
        stored(Stored.style).version, masterKey: stored(Stored.masterKey), counter: stored(Stored.counter), card: card)
    }
  }

  /// The counter is stored before any cryptogram can use it, so a power cut never repeats one.
  func startTransaction() throws(StatusWord) {
    guard case .selected = clearOnDeselect.stage else { throw .conditionsNotSatisfied }
    let counter: UInt16 = try card.read(Stored.counter) ?? 0
    guard counter < .max else { throw card.refusal(.conditionsNotSatisfied, "the transaction counter is used up") }
    guard card.broker?.consumeToken() != false else {
      throw card.refusal(.conditionsNotSatisfied, "in a phone, each payment needs the user's authorization")
    }
    try card.write(counter + 1, to: Stored.counter)
    clearOnDeselect.stage = .started
  }

  func firstCryptogram(_ type: CryptogramType, _ data: TransactionData) throws(StatusWord) -> [TLV] {
    let (cryptogram, objects): ([UInt8], [TLV]) = try sign(
      data, type, results: clearOnDeselect.results.bytes(first: type))
    try log(data, type, replacingNewest: false)
    clearOnDeselect.stage =
      type == .goOnline ? .awaitingIssuer(arqc: UInt64(bigEndianBytes: cryptogram) ?? 0) : .finished
    // A tap ends here: no terminal holds a phone in its field while it asks the issuer.
    try card.broker?.raiseEvent(objects.prefix(2).flatMap(\.bytes))
    return objects
  }

  func secondCryptogram(_ type: CryptogramType, _ data: TransactionData) throws(StatusWord) -> [TLV] {
    let objects: [TLV] = try sign(data, type, results: clearOnDeselect.results.bytes(first: .goOnline, second: type))
      .objects
    try card.transaction {
      try log(data, type, replacingNewest: true)
      if type == .approve { try card.write(stored(Stored.counter), to: Stored.lastOnlineCounter) }
    }
    clearOnDeselect.stage = .finished
    return objects
  }

  func stored<Value>(_ record: Record<Value>) throws(StatusWord) -> Value {
    guard let value = try card.read(record) else {
      throw card.refusal(.conditionsNotSatisfied, "the instance is not personalized: it has no \(record.key)")
    }
    return value
  }

  private func sign(_ data: TransactionData, _ type: CryptogramType, results: [UInt8]) throws(StatusWord)
    -> (cryptogram: [UInt8], objects: [TLV])
  {
    let (cryptograms, counter): (Cryptograms, UInt16) = try (cryptograms, stored(Stored.counter))
    let profile: [UInt8] = try stored(Stored.processingOptions).interchangeProfile
    let cryptogram: [UInt8] = try cryptograms.cryptogram(data, profile: profile, results: results)
    card.log("cryptogram for transaction \(counter)")
    let objects: [TLV] = [
      TLV(.cryptogramInformation, [type.rawValue]), TLV(.transactionCounter, counter.bigEndianBytes),
      TLV(.applicationCryptogram, cryptogram), TLV(.issuerApplicationData, cryptograms.issuerApplicationData(results)),
    ]
    return (cryptogram, objects)
  }

  private func log(_ data: TransactionData, _ type: CryptogramType, replacingNewest: Bool) throws(StatusWord) {
    let log: TransactionLog = try card.read(Stored.log) ?? TransactionLog()
    try card.write(
      log.adding(data, counter: stored(Stored.counter), type: type, replacingNewest: replacingNewest), to: Stored.log)
  }
}
