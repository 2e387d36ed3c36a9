import Glibc
import TesseraISO7816
import TesseraJavaTools
import TesseraPlugins
import TesseraProducts
import TesseraRuntime
import TesseraTrace

/// One verb of a script or of the control socket.
package enum Action: Sendable, CustomStringConvertible {
  case send([UInt8])
  /// Sends the commands in turn, that many times over. The reply is the last one's.
  case repeating(Int, [[UInt8]])
  case reset
  case powerOff
  case use(CardInterface)
  /// Whether the reader protects commands for the card's open secure channel, so that a script has them in the clear.
  case secureMessaging(Bool)
  case remove
  case present
  case snapshot(String)
  case restore(String)
  /// Ends the plugins' workers, and with them their globals.
  case restart
  /// Replaces CAP files, or goes on with doing so.
  case upgrade([Plugin])
  case call(AID, hook: String, arguments: [String])
  case readRecord(AID, key: [UInt8])
  case readField(AID, path: String)
  case setField(AID, path: String, value: String)
  /// Makes the card look for faults that a chip would hide, with this filling for memory that is not written.
  case watch(UInt8)
  case measureMemory
  case search([UInt8])
  case countHazards
  /// Starts the reader's stopwatch, from zero.
  case startTiming
  /// Reads that stopwatch. What it shows is the reader's ``FaultyReader/total``, and no reply.
  case total
  case inject(Fault, on: BytePattern?)
  case clearFaults
  /// Adds to the card's time, and takes none of the host's.
  case advance(Duration)
  /// The same, but it takes that long too.
  case wait(Duration)
  case echo(String)

  /// Whether it has a reply, of which something can be expected.
  package var hasReply: Bool {
    switch self {
    case .send, .repeating, .reset, .upgrade, .call, .readRecord, .readField, .measureMemory, .search, .countHazards:
      true
    default: false
    }
  }

  package var command: [UInt8]? { if case .send(let bytes) = self { bytes } else { nil } }

  /// It throws only if the action itself is wrong, or the card cannot be saved.
  package func perform(on reader: FaultyReader) throws(TesseraError) -> Reply {
    do {
      return try attempt(on: reader)
    } catch {
      guard [.powerLost, .noAnswer, .hookFailed, .upgradeFailed, .noEstimate].contains(error.code) else { throw error }
      return .missing(error.reason)
    }
  }

  /// Here, having no reply is an error too.
  package func attempt(on reader: FaultyReader) throws(TesseraError) -> Reply {
    switch self {
    case .send(let command):
      let (response, delay): (ResponseAPDU, Duration) = try reader.send(command)
      Self.sleep(delay)
      return .response(response)
    case .repeating(let count, let commands):
      let crashes = reader.card.crashes
      var reply = Reply.value(.nothing)
      for _ in 0..<count {
        for command in commands { reply = try Action.send(command).attempt(on: reader) }
        if reader.card.crashes.count != crashes.count { break }
      }
      return reply
    case .measureMemory:
      let (persistent, heap) = reader.card.memoryInUse
      return .value(HookValue(persistent + heap))
    case .search(let bytes): return .value(HookValue(reader.card.count(ofStored: bytes)))
    case .countHazards: return .value(HookValue(reader.card.hazards.count))
    case .startTiming: try reader.startStopwatch()
    case .total: _ = try reader.total
    case .watch(let filling):
      var watch = reader.card.watch ?? Watch(filling: filling)
      watch.filling = filling
      reader.card.watch = watch
    case .reset: return .value(HookValue(try reader.reset().bytes))
    case .call(let aid, let hook, let arguments): return .value(try reader.card.call(hook, on: aid, words: arguments))
    case .readRecord(let aid, let key):
      let card = reader.card.read { $0 }
      let value = card.memories[try card.registry.requireIndex(of: aid)].records[key.span]
      return value.map { .value(HookValue($0)) } ?? .missing("there is no such record")
    case .readField(let aid, let path):
      let value = try reader.card.field(path, of: aid)
      return value == .nothing ? .missing("it is null") : .value(value)
    case .setField(let aid, let path, let value): try reader.card.setField(path, of: aid, toText: value)
    case .powerOff: try reader.powerDown()
    case .use(let interface): reader.interface = interface
    case .secureMessaging(let isOn): reader.securesCommands = isOn
    case .remove: try reader.remove()
    case .present: reader.present()
    case .snapshot(let name): try reader.snapshot(name)
    case .restore(let name): try reader.restore(name)
    case .restart: reader.card.restartWorkers()
    case .upgrade(let files): try reader.card.upgrade(to: files)
    case .inject(let fault, let pattern): try reader.inject(fault, matching: pattern)
    case .clearFaults: try reader.clearFaults()
    case .advance(let time): try reader.advanceTime(by: time)
    case .wait(let time):
      try reader.advanceTime(by: time)
      Self.sleep(time)
    case .echo: break
    }
    return .value(.nothing)
  }

  /// As a script says it.
  package var description: String {
    switch self {
    case .send(let bytes): CommandHeader.spaced(bytes)
    case .repeating(let count, let commands):
      "repeat \(count) " + commands.map(CommandHeader.spaced).joined(separator: " then ")
    case .watch(let filling): "watch" + (filling == Watch.usualFilling ? "" : " " + [filling].hex)
    case .measureMemory: "memory"
    case .search(let bytes): "search \(bytes.hex)"
    case .countHazards: "hazards"
    case .startTiming: "start timing"
    case .total: "total"
    case .reset: "reset"
    case .powerOff: "power off"
    case .use(let interface): "\(interface)"
    case .secureMessaging(let isOn): "secure messaging " + (isOn ? "on" : "off")
    case .remove: "remove"
    case .present: "present"
    case .snapshot(let name): "snapshot" + (name.isEmpty ? "" : " " + name)
    case .restore(let name): "restore" + (name.isEmpty ? "" : " " + name)
    case .restart: "restart"
    case .upgrade(let files): (["upgrade"] + files.map(\.path)).joined(separator: " ")
    case .call(let aid, let hook, let arguments): (["call", "\(aid)", hook] + arguments).joined(separator: " ")
    case .readRecord(let aid, let key): "record \(aid) \(Self.word(for: key))"
    case .readField(let aid, let path): "field \(aid) \(path)"
    case .setField(let aid, let path, let value): "set field \(aid) \(path) \(value)"
    case .inject(let fault, let pattern): "\(fault)" + (pattern.map { " on \($0)" } ?? "")
    case .clearFaults: "clear faults"
    case .advance(let time): "advance \(time.wordsInLargestUnit)"
    case .wait(let time): "wait \(time.words)"
    case .echo(let text): "echo \(text)"
    }
  }

  /// A key as text, unless a script could not hold it as one word.
  private static func word(for key: [UInt8]) -> String {
    let text: String = String(decoding: key, as: UTF8.self)
    let isPlain: Bool = text.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "_-./".contains($0)) }
    return isPlain && !text.lowercased().hasPrefix("0x") ? text : "0x" + key.hex
  }

  package static func sleep(_ duration: Duration) {
    if duration > .zero { usleep(UInt32(clamping: Int(duration / .microseconds(1)))) }
  }
}

/// What came of an action.
package enum Reply: Hashable, Sendable, CustomStringConvertible {
  case response(ResponseAPDU)
  /// A hook's value, an ATR, a record or a field.
  case value(HookValue)
  /// With the reason.
  case missing(String)

  package var response: ResponseAPDU? { if case .response(let response) = self { response } else { nil } }

  /// As an expectation says it.
  package var description: String {
    switch self {
    case .response(let response) where response.isFrame: response.data.hex
    case .response(let response): (response.data.isEmpty ? "" : response.data.hex + " ") + "\(response.status)"
    case .value(let value): value.description.isEmpty ? "\"\"" : value.description
    case .missing: "none"
    }
  }
}
