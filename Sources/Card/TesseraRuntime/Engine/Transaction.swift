import TesseraISO7816

/// The undo log of the open transaction. Writes go straight to the card, so reads inside it see them.
///
/// Its buffers are kept from one transaction to the next.
struct Transaction: Sendable {
  /// The edit that reverses one write. The ranges are in `bytes`.
  private struct Reversal: Sendable {
    /// Whose record was written, or nil for the card-wide memory.
    let owner: InstanceIndex?
    let key: Range<Int>
    let length: Int?
    let offset: Int
    let value: Range<Int>
  }

  private(set) var isOpen: Bool = false
  /// How much of the commit capacity is used.
  var cost: Int = 0
  /// How much persistent memory its writes have taken, or freed if it is negative.
  var growth: Int = 0
  /// Instances' states before the transaction changed them.
  var originalStates: [(index: InstanceIndex, lifeCycle: LifeCycle, isActivated: Bool)] = []
  private var reversals: [Reversal] = []
  private var bytes: [UInt8] = []
  /// The last result of `undone`. It holds until a write is made that the log cannot reverse.
  private var lastUndone: SetAside?
  private var hasSavedNextWrite: Bool = false

  mutating func open() { isOpen = true }

  mutating func close() {
    isOpen = false
    cost = 0
    growth = 0
    originalStates = []
    lastUndone = nil
    reversals.removeAll(keepingCapacity: true)
    bytes.removeAll(keepingCapacity: true)
  }

  /// Keeps the part of `old` that is lost when it is given `length`, and `count` bytes at `offset`.
  ///
  /// `old` is the record `key` of `owner`, or with no owner the card-wide memory.
  mutating func save(
    _ old: PagedBytes?, of owner: InstanceIndex?, key: Span<UInt8>, length: Int?, offset: Int, count: Int
  ) {
    hasSavedNextWrite = true
    let oldLength = old?.count ?? 0
    let kept = min(length ?? 0, oldLength)
    let start = count > 0 ? min(offset, kept) : kept
    let end = kept < oldLength ? oldLength : max(start, min(offset + count, kept))
    let keyRange = bytes.count..<bytes.count + key.count
    bytes.append(copying: key)
    if let old { bytes += old[start..<end] }
    reversals.append(
      Reversal(owner: owner, key: keyRange, length: old?.count, offset: start, value: keyRange.upperBound..<bytes.count)
    )
  }

  mutating func noteWrite() {
    if !hasSavedNextWrite { lastUndone = nil }
    hasSavedNextWrite = false
  }

  /// The card with no power, and with the transaction undone. Asking at each write does not undo the whole log each time.
  mutating func undone(_ card: CardState) -> CardState {
    var result = lastUndone?.card ?? card
    if lastUndone == nil { undo(in: &result) }
    result.surroundings = card.surroundings
    result.powerDown()
    lastUndone = SetAside(result)
    return result
  }

  func hasChanged(_ key: Span<UInt8>, of owner: InstanceIndex) -> Bool {
    reversals.contains { $0.owner == owner && bytes.span.extracting($0.key).compare(to: key) == 0 }
  }

  func undo(in card: inout CardState) {
    let saved = bytes.span
    for reversal in reversals.reversed() {
      let value = saved.extracting(reversal.value)
      if let owner = reversal.owner {
        card.editRecord(
          of: owner, saved.extracting(reversal.key), length: reversal.length, offset: reversal.offset, bytes: value)
      } else {
        card.editCardMemory(length: reversal.length ?? 0, offset: reversal.offset, bytes: value)
      }
    }
    for original in originalStates.reversed() {
      card.registry[original.index].lifeCycle = original.lifeCycle
      card.registry[original.index].isActivated = original.isActivated
    }
  }
}

extension CardEngine {
  /// Aborts the open transaction, which the trace puts down to that instance.
  mutating func rollBack(for index: InstanceIndex) {
    transaction.undo(in: &card)
    pageCache?.forgetAll()
    transaction.close()
    trace(index, .aborted)
  }
}

extension CardProfile {
  /// What each write in a transaction takes of the commit capacity, beside its bytes.
  package static var transactionOverhead: Int { 8 }
}
