import TesseraISO7816
import TesseraRuntime

/// The command that `process` is handling, and how far the applet has got with it and with the reply.
struct Exchange {
  /// The raw values are those of the `APDU` class.
  enum State: Int {
    case initial
    case partlyReceived
    case received
    case outgoing
    case lengthKnown
    case partlySent
    case sent
  }

  /// The buffer of a short command holds the whole of any. That of an extended one is as long as an array can be.
  static var shortBufferSize: Int { 261 }
  fileprivate static let apduShape: HeapObject = HeapObject(instanceOf: API.shared[.apdu])
  fileprivate static let bufferShape: HeapObject = HeapObject(.bytes, length: shortBufferSize)

  /// The reader's bytes, which outlast the callback.
  let command: UnsafeBufferPointer<UInt8>
  let header: CommandHeader
  /// Whether the applet implements `ExtendedLength`.
  let allowsExtendedLength: Bool
  let apdu: Reference
  let buffer: HeapObject

  var state: State = .initial
  var receivedCount: Int = 0
  var outgoingLength: Int = 0
  var sentCount: Int = 0

  var dataOffset: Int { header.isExtended ? 7 : 5 }
}

/// Receiving and sending. The card's dispatcher deals with Le, `61xx` and `6Cxx` afterwards.
extension Machine {
  /// Makes the `APDU` object and its buffer for a command, and returns the object.
  @inline(__always) mutating func beginExchange(
    _ command: UnsafeBufferPointer<UInt8>, _ header: CommandHeader, allowsExtendedLength: Bool
  ) throws(Interruption) -> Reference {
    let size = header.isExtended ? Int(Int16.max) : Exchange.shortBufferSize
    var bufferShape = Exchange.bufferShape
    bufferShape.length = size
    guard let apdu = heap.makeTemporary(Exchange.apduShape),
      let buffer = heap.makeTemporary(bufferShape), let start = command.baseAddress
    else { throw halt(HeapError.damaged.reason) }
    // The data is there from the start, since real applets read it without receiving it.
    heap.ram(of: buffer).update(
      from: start, count: min(size, header.nc > 0 ? header.dataRange.upperBound : command.count))
    let begun = Exchange(
      command: command, header: header, allowsExtendedLength: allowsExtendedLength,
      apdu: apdu.reference, buffer: buffer)
    heap.workspace.exchange.initialize(to: begun)
    exchange = heap.workspace.exchange
    return apdu.reference
  }

  var usesT0: Bool { heap.services.usesT0 && activity.channel?.interface != .contactless }

  /// The longest block of data that the reader sends at once.
  var inBlockSize: Int { usesT0 ? 1 : 254 }

  /// Throws unless the exchange is in one of those states.
  @inline(__always) mutating func require(_ states: ClosedRange<Int>, of exchange: Exchange) throws(Interruption) {
    guard !states.contains(exchange.state.rawValue) else { return }
    throw raise(.illegalAPDUUse, "it cannot be called in the state \(exchange.state)")
  }

  /// Puts as much more of the data as fits at `offset` in the buffer, and returns how much that was.
  @inline(__always) mutating func receive(at offset: Int, _ exchange: inout Exchange) throws(Interruption) -> Int {
    let rest = exchange.header.nc - exchange.receivedCount
    let room = exchange.buffer.length - offset
    guard offset >= 0, room >= rest || room >= inBlockSize else {
      throw raise(
        .bufferBounds, "a block does not fit at offset \(offset) of a buffer of \(exchange.buffer.length) bytes")
    }
    let count = min(rest, room)
    if let start = exchange.command.baseAddress, count > 0 {
      (heap.ram(of: exchange.buffer) + offset).update(
        from: start + exchange.dataOffset + exchange.receivedCount, count: count)
    }
    exchange.receivedCount += count
    exchange.state = count == rest ? .received : .partlyReceived
    return count
  }

  /// What `setOutgoing` gives. T=0 does not carry the Le of a command that has data.
  func expectedLength(of exchange: Exchange) -> Int {
    let header = exchange.header
    if usesT0, header.nc > 0 || header.ne == 0 { return 256 }
    // A card that answers a command with no Le treats it as one that asks for everything.
    return header.ne == 0 && !heap.services.applet.profile.isLeStrict ? 256 : min(header.ne, Int(Int16.max))
  }

  @inline(__always) mutating func declare(length: Int, _ exchange: inout Exchange) throws(Interruption) {
    guard length >= 0, length <= 256 || exchange.allowsExtendedLength else {
      throw raise(.badLength, "a reply cannot have \(length) bytes" + (length > 0 ? " without ExtendedLength" : ""))
    }
    exchange.outgoingLength = length
    exchange.state = .lengthKnown
  }

  @inline(__always) mutating func bufferRange(from offset: Int, count: Int, _ exchange: Exchange) throws(Interruption)
    -> ByteRange
  {
    guard offset >= 0, count >= 0, offset + count <= exchange.buffer.length else {
      throw raise(.bufferBounds, "\(count) bytes from offset \(offset) of a buffer of \(exchange.buffer.length)")
    }
    return ByteRange(array: exchange.buffer, offsets: offset..<offset + count)
  }

  @inline(__always) mutating func send(_ source: ByteRange, _ exchange: inout Exchange) throws(Interruption) {
    guard exchange.sentCount + source.count <= exchange.outgoingLength else {
      throw raise(.illegalAPDUUse, "that is more than the \(exchange.outgoingLength) bytes that were declared")
    }
    heap.read(source.offsets, of: source.array, into: heap.workspace.reply + exchange.sentCount)
    exchange.sentCount += source.count
    exchange.state = exchange.sentCount == exchange.outgoingLength ? .sent : .partlySent
  }
}
