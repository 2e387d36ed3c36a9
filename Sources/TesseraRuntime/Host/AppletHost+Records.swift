import TesseraISO7816

/// The running instance's records.
extension AppletHost {
  /// The raw values are the ABI's.
  package struct WriteOptions: OptionSet, Sendable {
    package let rawValue: UInt32

    package init(rawValue: UInt32) { self.rawValue = rawValue }

    package static var truncate: WriteOptions { WriteOptions(rawValue: 0x1) }
    package static var escapeRollback: WriteOptions { WriteOptions(rawValue: 0x2) }
  }

  package mutating func record(_ key: Span<UInt8>) throws(ServiceError) -> [UInt8] {
    guard try length(ofRecord: key) != nil, let value = card.memories[current].records[key] else { throw .notFound }
    return value
  }

  package mutating func readRecord(_ key: Span<UInt8>, at offset: UInt32, capacity: UInt32) throws(ServiceError)
    -> ArraySlice<UInt8>
  {
    let value: [UInt8] = try record(key)
    guard offset <= value.count else {
      throw fail(.misuse, "read: offset \(offset) is past the end of a record of \(value.count) bytes")
    }
    return value[Int(offset)...].prefix(Int(capacity))
  }

  package func recordKey(after key: Span<UInt8>) throws(ServiceError) -> [UInt8] {
    guard let next = card.memories[current].records.key(after: key) else { throw .notFound }
    return next
  }

  package mutating func writeRecord(_ key: Span<UInt8>, at offset: Int, _ bytes: Span<UInt8>, options: WriteOptions)
    throws(ServiceError)
  {
    guard options.isSubset(of: [.truncate, .escapeRollback]) else {
      throw fail(.unsupported, "write: unknown flags \(options.rawValue.bigEndianBytes.hex)")
    }
    let oldLength: Int = try length(ofRecord: key) ?? 0
    guard offset <= oldLength else {
      throw fail(.misuse, "write: offset \(offset) is past the end of \(quoted(key)), which has \(oldLength) bytes")
    }
    let escapes: Bool = options.contains(.escapeRollback)
    guard !escapes || !transaction.hasChanged(key) else {
      throw fail(.misuse, "write: \(quoted(key)) cannot escape rollback, because the open transaction has changed it")
    }
    let end: Int = offset + bytes.count
    try edit(
      key, length: options.contains(.truncate) ? end : max(end, oldLength), offset: offset, bytes: bytes,
      escapes: escapes,
      .wrote(key: Array(copying: key), offset: offset, bytes: Array(copying: bytes), escapesRollback: escapes))
  }

  package mutating func resizeRecord(_ key: Span<UInt8>, to length: Int) throws(ServiceError) {
    try edit(key, length: length, offset: 0, bytes: Span(), .resized(key: Array(copying: key), length: length))
  }

  package mutating func deleteRecord(_ key: Span<UInt8>) throws(ServiceError) {
    guard try length(ofRecord: key) != nil else { throw .notFound }
    try edit(key, length: nil, offset: 0, bytes: Span(), .deletedRecord(key: Array(copying: key)))
  }

  /// Nil if there is no such record.
  private mutating func length(ofRecord key: Span<UInt8>) throws(ServiceError) -> Int? {
    guard Records.keyLengths.contains(key.count) else { throw fail(.misuse, "a record's key must have 1 to 64 bytes") }
    return card.memories[current].records[key]?.count
  }

  private mutating func edit(
    _ key: Span<UInt8>, length: Int?, offset: Int, bytes: Span<UInt8>, escapes: Bool = false,
    _ event: @autoclosure () -> InstanceEvent
  ) throws(ServiceError) {
    let oldLength: Int? = try self.length(ofRecord: key)
    let growth: Int = Records.footprint(key: key, length: length) - Records.footprint(key: key, length: oldLength)
    // What the open transaction has freed is not for a write that outlasts it: an abort needs that room back.
    if growth > 0 { try checkRoom(for: growth + (escapes ? max(0, -transaction.growth) : 0), key: key) }
    if transaction.isOpen, !escapes {
      try reserveCommitCapacity(max(bytes.count, (length ?? 0) - (oldLength ?? 0)))
      transaction.growth += growth
      transaction.save(
        card.memories[current].records[key], key: key, length: length, offset: offset, count: bytes.count)
    }
    let aid: AID = aid
    write(.record(aid, key: Array(copying: key))) { host in
      host.card.editRecord(of: host.current, key, length: length, offset: offset, bytes: bytes)
      host.trace(host.current, event())
    }
  }

  private mutating func checkRoom(for growth: Int, key: Span<UInt8>) throws(ServiceError) {
    let free: Int = card.profile.persistentMemory - card.persistentMemoryUsed
    guard growth <= free else {
      throw fail(.noSpace, "\(quoted(key)) needs \(growth) more bytes, and the card has \(max(free, 0)) free")
    }
    if let quota = card.registry[current].installation.memoryQuota,
      card.memories[current].records.footprint + growth > quota
    {
      throw fail(.noSpace, "\(quoted(key)) needs \(growth) more bytes, which the instance's quota of \(quota) lacks")
    }
  }

  private func quoted(_ key: Span<UInt8>) -> String { "\"\(String(decoding: Array(copying: key), as: UTF8.self))\"" }
}
