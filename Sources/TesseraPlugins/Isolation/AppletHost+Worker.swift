internal import CTesseraLoader
import TesseraISO7816
import TesseraRuntime

/// A worker's calls of services. They reach the running instance alone, and get the checks that any call gets.
extension AppletHost {
  /// The answer, if the message needs one.
  mutating func answer(_ message: WorkerMessage) throws(WorkerFailure) -> WorkerMessage? {
    switch message.type {
    case tessera_message_log: log(message.text)
    case tessera_message_explain: explain(message.text)
    case tessera_message_misused: _ = fail(.misuse, message.text)
    default:
      let outcome: (number: Int, bytes: [UInt8])?
      do { outcome = try serve(message) } catch {
        return WorkerMessage(tessera_message_answer, [UInt32(error.rawValue)])
      }
      guard let outcome else { throw WorkerFailure("sent a message that makes no sense") }
      return WorkerMessage(tessera_message_answer, [0, UInt32(clamping: outcome.number)], [outcome.bytes])
    }
    return nil
  }

  mutating func takeTransientMemory(from message: WorkerMessage) throws(WorkerFailure) {
    for part in 1...2 where !message.parts[part].isEmpty {
      let bytes: [UInt8] = message.parts[part]
      let block: UnsafeMutableRawBufferPointer = transientBlock(part == 1 ? .clearOnDeselect : .clearOnReset)
      guard bytes.count == block.count else { throw WorkerFailure("returned a transient block of the wrong size") }
      block.copyBytes(from: bytes)
    }
  }

  /// Nil if the message is no service.
  private mutating func serve(_ message: WorkerMessage) throws(ServiceError) -> (number: Int, bytes: [UInt8])? {
    let (numbers, first, second): (InlineArray<3, UInt32>, [UInt8], [UInt8]) = (
      message.numbers, message.parts[0], message.parts[1]
    )
    // In-process, a key ends at a zero byte, so no record has one.
    let key: [UInt8] = Array(first.prefix(Records.keyLengths.upperBound + 1).prefix { $0 != 0 })
    switch message.type {
    case tessera_message_length: return (try record(key.span).count, [])
    case tessera_message_read: return (0, Array(try readRecord(key.span, at: numbers[0], capacity: numbers[1])))
    case tessera_message_write:
      try writeRecord(key.span, at: Int(numbers[0]), second.span, options: WriteOptions(rawValue: numbers[1]))
    case tessera_message_resize: try resizeRecord(key.span, to: Int(numbers[0]))
    case tessera_message_delete: try deleteRecord(key.span)
    case tessera_message_next: return (0, try recordKey(after: key.span))
    case tessera_message_begin: try begin()
    case tessera_message_commit: try commit()
    case tessera_message_abort: try abort()
    case tessera_message_transient: return (0, Array(transientBlock(try transientKind(numbers[0]))))
    case tessera_message_random: return (0, try random(Int(numbers[0])))
    case tessera_message_crypto:
      let request: CryptoRequest = CryptoRequest(
        operation: numbers[0], algorithm: numbers[1], key: first, input: second, parameter: message.parts[2])
      return (0, try request.run(on: &self, capacity: numbers[2]))
    case tessera_message_aid: return (0, aid.bytes)
    case tessera_message_uid: return (0, card.uid)
    case tessera_message_state: return (Int(card.registry[current].lifeCycle.rawValue), [])
    case tessera_message_transition: try setOwnLifeCycle(numbers[0])
    case tessera_message_offered: return (isOffered(extension: message.text) ? 1 : 0, [])
    case tessera_message_invoke where message.text == BrokerExtension.name:
      try callBroker(numbers[0], input: second + message.parts[2])
    case tessera_message_invoke:
      return (0, try callExtension(message.text, function: numbers[0], input: second + message.parts[2]))
    default: return nil
    }
    return (0, [])
  }

  private mutating func transientBlock(_ kind: TransientKind) -> UnsafeMutableRawBufferPointer {
    let module: Module = card.registry[current].module
    return UnsafeMutableRawBufferPointer(
      start: transientMemory(kind),
      count: kind == .clearOnDeselect ? module.clearOnDeselectSize : module.clearOnResetSize)
  }
}
