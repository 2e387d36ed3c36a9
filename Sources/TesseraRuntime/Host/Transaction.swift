import TesseraISO7816

/// The undo log of the open transaction. Writes go straight to the records, so reads inside it see them.
///
/// Its buffers are kept from one transaction to the next.
struct Transaction: Sendable {
  /// The edit that reverses one write. The ranges are in `bytes`.
  private struct Reversal: Sendable {
    let key: Range<Int>
    let length: Int?
    let offset: Int
    let value: Range<Int>
  }

  /// What a write costs of the commit capacity, beyond its length.
  static var writeOverhead: Int { 8 }

  private(set) var isOpen: Bool = false
  /// How much of the commit capacity is used.
  var cost: Int = 0
  /// How much persistent memory its writes have taken, or freed if it is negative.
  var growth: Int = 0
  /// The instance's state before the transaction first changed it.
  var originalState: (lifeCycle: LifeCycle, isActivated: Bool)?
  private var reversals: [Reversal] = []
  private var bytes: [UInt8] = []

  mutating func open() { isOpen = true }

  mutating func close() {
    isOpen = false
    cost = 0
    growth = 0
    originalState = nil
    reversals.removeAll(keepingCapacity: true)
    bytes.removeAll(keepingCapacity: true)
  }

  /// Keeps the part of `old` that is lost when it is given `length`, and `count` bytes at `offset`.
  mutating func save(_ old: [UInt8]?, key: Span<UInt8>, length: Int?, offset: Int, count: Int) {
    let value: [UInt8] = old ?? []
    let kept: Int = min(length ?? 0, value.count)
    let start: Int = count > 0 ? min(offset, kept) : kept
    let end: Int = kept < value.count ? value.count : max(start, min(offset + count, kept))
    let keyRange: Range<Int> = bytes.count..<bytes.count + key.count
    bytes.append(copying: key)
    bytes.append(copying: value.span.extracting(start..<end))
    reversals.append(
      Reversal(key: keyRange, length: old?.count, offset: start, value: keyRange.upperBound..<bytes.count))
  }

  func hasChanged(_ key: Span<UInt8>) -> Bool {
    for reversal in reversals where bytes.span.extracting(reversal.key).compare(to: key) == 0 { return true }
    return false
  }

  func undo(in card: inout CardState, for index: InstanceIndex) {
    let saved: Span<UInt8> = bytes.span
    for reversal in reversals.reversed() {
      card.editRecord(
        of: index, saved.extracting(reversal.key), length: reversal.length, offset: reversal.offset,
        bytes: saved.extracting(reversal.value))
    }
    guard let originalState else { return }
    card.registry[index].lifeCycle = originalState.lifeCycle
    card.registry[index].isActivated = originalState.isActivated
  }
}

extension AppletHost {
  package mutating func begin() throws(ServiceError) {
    guard !transaction.isOpen else { throw fail(.misuse, "begin: a transaction is already open, and they do not nest") }
    transaction.open()
    trace(current, .began)
  }

  package mutating func commit() throws(ServiceError) {
    guard transaction.isOpen else { throw fail(.misuse, "commit: no transaction is open") }
    write(nil) { host in
      host.transaction.close()
      host.trace(host.current, .committed)
    }
  }

  package mutating func abort() throws(ServiceError) {
    guard transaction.isOpen else { throw fail(.misuse, "abort: no transaction is open") }
    rollBack()
  }

  mutating func rollBack() {
    transaction.undo(in: &card, for: current)
    transaction.close()
    trace(current, .aborted)
  }

  /// Takes room in the open transaction for a write of `length` bytes.
  mutating func reserveCommitCapacity(_ length: Int) throws(ServiceError) {
    let cost: Int = transaction.cost + Transaction.writeOverhead + length
    guard cost <= card.profile.commitCapacity else {
      throw fail(
        .commitCapacity, "the transaction needs \(cost) bytes, and the card holds \(card.profile.commitCapacity)")
    }
    transaction.cost = cost
  }
}
