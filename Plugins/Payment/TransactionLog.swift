import AppletKit

/// The last ten transactions, newest first. They are one record, so that adding one is a single atomic write.
struct TransactionLog: RecordValue {
  static let file: UInt8 = 11
  static let capacity: UInt8 = 10
  /// Amount, currency, date, type, counter and cryptogram information.
  static let format: [UInt8] = [0x9F, 0x02, 6, 0x5F, 0x2A, 2, 0x9A, 3, 0x9C, 1, 0x9F, 0x36, 2, 0x9F, 0x27, 1]
  private static let entryLength: Int = 15

  private(set) var entries: [[UInt8]] = []

  init() {}

  init(from reader: inout ByteReader) throws(StatusWord) {
    while !reader.isAtEnd { entries.append(try reader.bytes(Self.entryLength)) }
  }

  var recordBytes: [UInt8] { Array(entries.joined()) }

  /// A transaction's second cryptogram replaces the entry of its first.
  func adding(_ data: TransactionData, counter: UInt16, type: CryptogramType, replacingNewest: Bool) -> TransactionLog {
    let entry: [UInt8] = data.amount + data.currencyDateAndType + counter.bigEndianBytes + [type.rawValue]
    var log: TransactionLog = self
    log.entries = [entry] + entries.dropFirst(replacingNewest ? 1 : 0).prefix(Int(Self.capacity) - 1)
    return log
  }
}
