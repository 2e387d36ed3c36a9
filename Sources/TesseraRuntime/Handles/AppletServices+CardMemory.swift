import TesseraISO7816

/// The card-wide memory: one persistent byte string that belongs to no instance, for a virtual machine's heap.
///
/// Its writes are counted, torn, rolled back and saved as those to records are. The C ABI has no way to it.
extension AppletServices {
  package var cardMemoryLength: Int { engine.card.cardMemory.count }

  package func readCardMemory(_ range: Range<Int>) throws(ServiceError) -> ArraySlice<UInt8> {
    try checkCardMemory(range)
    return engine.card.cardMemory[range]
  }

  /// Overwrites bytes that exist, atomically.
  ///
  /// - Parameter escapesRollback: Whether the write stays if the open transaction aborts. Bytes that the transaction
  ///   has written too go back all the same.
  package func writeCardMemory(_ bytes: Span<UInt8>, at offset: Int, escapesRollback: Bool = false) throws(ServiceError)
  {
    try checkCardMemory(offset..<offset + bytes.count)
    try editCardMemory(
      length: cardMemoryLength, offset: offset, bytes: bytes, escapes: escapesRollback,
      .wroteCardMemory(offset: offset, bytes: Array(copying: bytes), escapesRollback: escapesRollback))
  }

  /// Sets its length, atomically. New bytes are zero, and each takes a byte of the card's persistent memory.
  package func resizeCardMemory(to length: Int) throws(ServiceError) {
    guard length >= 0 else { throw fail(.misuse, "the card-wide memory cannot have \(length) bytes") }
    if length > cardMemoryLength { try checkFreeMemory(length - cardMemoryLength, for: "the card-wide memory") }
    try editCardMemory(length: length, offset: 0, bytes: Span(), escapes: false, .resizedCardMemory(length: length))
  }

  private func checkCardMemory(_ range: Range<Int>) throws(ServiceError) {
    guard range.lowerBound >= 0, range.upperBound <= cardMemoryLength else {
      throw fail(.misuse, "bytes \(range) are outside the card-wide memory, which has \(cardMemoryLength)")
    }
  }

  private func editCardMemory(
    length: Int, offset: Int, bytes: Span<UInt8>, escapes: Bool, _ event: @autoclosure () -> InstanceEvent
  ) throws(ServiceError) {
    let oldLength = cardMemoryLength
    if isInTransaction, !escapes {
      // New bytes cost nothing, since an abort only has to cut them off.
      try reserveCommitCapacity(max(bytes.count, oldLength - length))
      engine.transaction.growth += length - oldLength
      let old = engine.card.cardMemory
      engine.transaction.save(old, of: nil, key: Span(), length: length, offset: offset, count: bytes.count)
    }
    let touched = length == oldLength ? offset..<offset + bytes.count : min(length, oldLength)..<max(length, oldLength)
    engine.write(.cardMemory(touched)) { [index] engine in
      engine.card.editCardMemory(length: length, offset: offset, bytes: bytes)
      engine.trace(index, event())
    }
  }
}
