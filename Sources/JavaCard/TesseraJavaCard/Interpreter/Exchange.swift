import TesseraISO7816

/// The command that `process` is handling, and how far the applet has got with it and with the reply.
package struct Exchange {
  /// The raw values are those of the `APDU` class.
  package enum State: Int {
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
  package let command: UnsafeBufferPointer<UInt8>
  package let header: CommandHeader
  /// Whether the applet implements `ExtendedLength`.
  package let allowsExtendedLength: Bool
  package let apdu: Reference
  package let buffer: HeapObject

  package var state: State = .initial
  package internal(set) var receivedCount: Int = 0
  package var outgoingLength: Int = 0
  package internal(set) var sentCount: Int = 0

  package var dataOffset: Int { header.isExtended ? 7 : 5 }
}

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
}
