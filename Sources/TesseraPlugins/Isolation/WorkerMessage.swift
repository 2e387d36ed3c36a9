internal import CTesseraLoader

/// One message between a host and its worker; `messages.h` says what its numbers and parts are.
struct WorkerMessage {
  private static let headerLength: Int = MemoryLayout<tessera_message>.size

  let type: tessera_message_type
  /// Always three of each.
  let numbers: [UInt32]
  let parts: [[UInt8]]

  init(_ type: tessera_message_type, _ numbers: [UInt32] = [], _ parts: [[UInt8]] = []) {
    self.type = type
    self.numbers = Array((numbers + [0, 0, 0]).prefix(3))
    self.parts = Array((parts + [[], [], []]).prefix(3))
  }

  /// Takes the first message out of `bytes`, or nothing if it is not all there yet.
  init?(taking bytes: inout [UInt8]) throws(WorkerFailure) {
    guard bytes.count >= Self.headerLength else { return nil }
    let header: tessera_message = bytes.withUnsafeBytes { $0.loadUnaligned(as: tessera_message.self) }
    let lengths: [Int] = [header.lengths.0, header.lengths.1, header.lengths.2].map(Int.init)
    let total: Int = lengths.reduce(0, +)
    guard total <= TESSERA_MESSAGE_LIMIT else {
      throw WorkerFailure("sent a message of \(total) bytes, which is too long")
    }
    guard bytes.count >= Self.headerLength + total else { return nil }
    var rest: ArraySlice<UInt8> = bytes.dropFirst(Self.headerLength)
    let parts: [[UInt8]] = lengths.map { length in
      defer { rest = rest.dropFirst(length) }
      return Array(rest.prefix(length))
    }
    bytes = Array(rest)
    self.init(
      tessera_message_type(rawValue: header.type), [header.numbers.0, header.numbers.1, header.numbers.2], parts)
  }

  var bytes: [UInt8] {
    let lengths: [UInt32] = parts.map { UInt32(clamping: $0.count) }
    let header: tessera_message = tessera_message(
      type: type.rawValue, numbers: (numbers[0], numbers[1], numbers[2]), lengths: (lengths[0], lengths[1], lengths[2]))
    return rawBytes(of: header) + parts[0] + parts[1] + parts[2]
  }

  /// The first part as text, of at most the length that a service takes.
  var text: String { String(decoding: parts[0].prefix(HostTable.textLimit), as: UTF8.self) }
}

func rawBytes<Value>(of value: Value) -> [UInt8] { withUnsafeBytes(of: value) { Array($0) } }

/// Why a worker is of no more use, as the rest of a sentence that starts with "the plugin".
struct WorkerFailure: Error {
  let cause: String

  init(_ cause: String) { self.cause = cause }
}
