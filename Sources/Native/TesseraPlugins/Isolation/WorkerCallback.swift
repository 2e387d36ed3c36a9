internal import CTesseraLoader
import TesseraRuntime

/// The host's end of the conversation with a worker.
protocol WorkerLink: AnyObject {
  func send(_ message: WorkerMessage) throws(WorkerFailure)
  func receive() throws(WorkerFailure) -> WorkerMessage
  /// The host has spent this long on a service, which is not the plugin's time.
  func excuse(_ time: Duration)
}

/// One callback in a worker: it answers the plugin's calls of services until the callback returns.
struct WorkerCallback {
  /// What a call and its answer cost a watched card, in bytecodes, beside the service's own work.
  private static let roundTripWork: Int = 1500

  private let link: any WorkerLink
  private let trail: Trail?
  private let log: (calls: ServiceLog, lines: SourceLines)?
  /// The transient blocks that the worker has a copy of.
  private var lentBlocks: Set<TransientKind> = []

  /// The places that have run for the first time in this worker, as `messages.h` has them.
  private(set) var discoveries: [UInt8] = []

  init(_ link: any WorkerLink, trail: Trail? = nil, log: (calls: ServiceLog, lines: SourceLines)? = nil) {
    (self.link, self.trail, self.log) = (link, trail, log)
  }

  /// Returns the message with which the callback ended.
  mutating func finish(services: borrowing AppletServices) throws(WorkerFailure) -> WorkerMessage {
    var message = try link.receive()
    while message.type != tessera_message_returned {
      if message.type == tessera_message_discovered {
        discoveries = message.parts[0]
      } else {
        let start = ContinuousClock.now
        let answer = try answer(message, services)
        link.excuse(.now - start)
        try link.send(answer)
      }
      message = try link.receive()
    }
    for kind in lentBlocks {
      let (bytes, block) = (message.parts[1 + Int(kind.rawValue)], services.transientMemory(kind))
      guard bytes.count == block.count else { throw WorkerFailure("returned a transient block of the wrong size") }
      block.copyBytes(from: bytes)
    }
    return message
  }

  private mutating func answer(_ message: WorkerMessage, _ services: borrowing AppletServices) throws(WorkerFailure)
    -> WorkerMessage
  {
    let number = Int(message.numbers[0])
    guard message.type == tessera_message_call, ServiceTables.all.services.indices.contains(number),
      message.parts[0].count == Int(TESSERA_ARGUMENT_LIMIT) * MemoryLayout<UInt>.size
    else { throw .nonsense }
    let service = ServiceTables.all.services[number]
    let use = try noteUse(of: service)
    trail?.work += Self.roundTripWork
    let memory = try WorkerMemory(link, sent: message.parts[1])
    let result = withUnsafePointer(to: services) { services in
      // An array's storage is aligned for words.
      message.parts[0].withUnsafeBytes { words in
        guard let arguments = words.bindMemory(to: UInt.self).baseAddress else { return Service.Result.null }
        var call = ServiceCall(services: services, arguments: arguments, memory: memory)
        (call.trail, call.use) = (trail, use)
        return service.run(call, hasRightHandle: message.numbers[1] != 0)
      }
    }
    if let failure = memory.failure { throw failure }

    switch result {
    case .number(let value): return WorkerMessage(tessera_message_answer, [value], [memory.writes])
    case .table(let table): return WorkerMessage(tessera_message_table, [], [memory.writes, table.description])
    case .block(let kind):
      let contents = lentBlocks.insert(kind).inserted ? Array(services.transientMemory(kind)) : []
      return WorkerMessage(tessera_message_block, [kind.rawValue], [memory.writes, contents])
    }
  }

  private func noteUse(of service: Service) throws(WorkerFailure) -> ServiceUse? {
    guard let log, !log.calls.isFull else { return nil }
    let backtrace = try Backtrace(asking: link, WorkerMessage(tessera_message_backtrace), lines: log.lines)
    let use = ServiceUse(ServiceUse.Kind(service), from: backtrace)
    log.calls.add(use)
    return use
  }
}
