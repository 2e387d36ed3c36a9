import TesseraISO7816

/// The raw values are the ABI's.
package struct WriteOptions: OptionSet, Sendable {
  package let rawValue: UInt32

  package init(rawValue: UInt32) { self.rawValue = rawValue }

  package static var truncate: WriteOptions { WriteOptions(rawValue: 0x1) }
  package static var escapeRollback: WriteOptions { WriteOptions(rawValue: 0x2) }
}

/// The instance's records.
extension AppletServices {
  package func record(_ key: Span<UInt8>) throws(ServiceError) -> PagedBytes {
    guard let contents = try contents(ofRecord: key) else { throw .notFound }
    return contents
  }

  package func readRecord(_ key: Span<UInt8>, at offset: Int, capacity: Int) throws(ServiceError) -> ArraySlice<UInt8> {
    let contents = try record(key)
    guard offset <= contents.count else {
      throw fail(.misuse, "read: offset \(offset) is past the end of a record of \(contents.count) bytes")
    }
    return contents[offset..<min(contents.count, offset + capacity)]
  }

  package func recordKey(after key: Span<UInt8>) throws(ServiceError) -> [UInt8] {
    guard let next = engine.card.memories[index].records.key(after: key) else { throw .notFound }
    return next
  }

  package func writeRecord(_ key: Span<UInt8>, at offset: Int, _ bytes: Span<UInt8>, options: WriteOptions)
    throws(ServiceError)
  {
    let plan = try planWrite(key, at: offset, count: bytes.count, options: options)
    try edit(
      key, plan, offset: offset, bytes: bytes,
      .wrote(key: Array(copying: key), offset: offset, bytes: Array(copying: bytes), escapesRollback: plan.escapes))
  }

  /// Throws what a write of `count` bytes would throw for its place or its size, without needing the bytes.
  package func checkWrite(_ key: Span<UInt8>, at offset: Int, count: Int, options: WriteOptions) throws(ServiceError) {
    _ = try planWrite(key, at: offset, count: count, options: options)
  }

  package func resizeRecord(_ key: Span<UInt8>, to length: Int) throws(ServiceError) {
    let plan = try plan(key, from: contents(ofRecord: key)?.count, to: length)
    try edit(key, plan, offset: 0, bytes: Span(), .resized(key: Array(copying: key), length: length))
  }

  package func deleteRecord(_ key: Span<UInt8>) throws(ServiceError) {
    let plan = try plan(key, from: record(key).count, to: nil)
    try edit(key, plan, offset: 0, bytes: Span(), .deletedRecord(key: Array(copying: key)))
  }

  /// A change to a record for which the card has room. A length is nil for a record that does not exist.
  private struct Plan {
    let oldLength: Int?
    let length: Int?
    /// Of the persistent memory that is used.
    let growth: Int
    /// Whether it stays if the open transaction aborts.
    let escapes: Bool
  }

  private func contents(ofRecord key: Span<UInt8>) throws(ServiceError) -> PagedBytes? {
    guard Records.keyLengths.contains(key.count) else { throw fail(.misuse, "a record's key must have 1 to 64 bytes") }
    return engine.card.memories[index].records.contents(of: key)
  }

  private func planWrite(_ key: Span<UInt8>, at offset: Int, count: Int, options: WriteOptions) throws(ServiceError)
    -> Plan
  {
    guard options.isSubset(of: [.truncate, .escapeRollback]) else {
      throw fail(.unsupported, "write: unknown flags \(options.rawValue.bigEndianBytes.hex)")
    }
    let oldLength = try contents(ofRecord: key)?.count
    let oldEnd = oldLength ?? 0
    guard offset <= oldEnd else {
      throw fail(.misuse, "write: offset \(offset) is past the end of \(quoted(key)), which has \(oldEnd) bytes")
    }
    let escapes = options.contains(.escapeRollback)
    guard !escapes || !engine.transaction.hasChanged(key, of: index) else {
      throw fail(.misuse, "write: \(quoted(key)) cannot escape rollback, because the open transaction has changed it")
    }
    let end = offset + count
    return try plan(key, from: oldLength, to: options.contains(.truncate) ? end : max(end, oldEnd), escapes: escapes)
  }

  private func plan(_ key: Span<UInt8>, from oldLength: Int?, to length: Int?, escapes: Bool = false)
    throws(ServiceError) -> Plan
  {
    let growth = Records.footprint(key: key, length: length) - Records.footprint(key: key, length: oldLength)
    // What the open transaction has freed is not for a write that outlasts it: an abort needs that room back.
    if growth > 0 { try checkRoom(for: growth + (escapes ? max(0, -engine.transaction.growth) : 0), key: key) }
    return Plan(oldLength: oldLength, length: length, growth: growth, escapes: escapes)
  }

  private func edit(
    _ key: Span<UInt8>, _ plan: Plan, offset: Int, bytes: Span<UInt8>, _ event: @autoclosure () -> InstanceEvent
  ) throws(ServiceError) {
    if isInTransaction, !plan.escapes {
      try reserveCommitCapacity(max(bytes.count, (plan.length ?? 0) - (plan.oldLength ?? 0)))
      engine.transaction.growth += plan.growth
      let old = engine.card.memories[index].records.contents(of: key)
      engine.transaction.save(old, of: index, key: key, length: plan.length, offset: offset, count: bytes.count)
    }
    engine.writeRecord(of: index, key, length: plan.length, offset: offset, bytes: bytes, event())
  }

  private func checkRoom(for growth: Int, key: Span<UInt8>) throws(ServiceError) {
    try checkFreeMemory(growth, for: quoted(key))
    if let quota = engine.card.registry[index].installation.memoryQuota,
      engine.card.memories[index].records.footprint + growth > quota
    {
      throw fail(.noSpace, "\(quoted(key)) needs \(growth) more bytes, which the instance's quota of \(quota) lacks")
    }
  }

  private func quoted(_ key: Span<UInt8>) -> String { "\"\(String(decoding: Array(copying: key), as: UTF8.self))\"" }
}
