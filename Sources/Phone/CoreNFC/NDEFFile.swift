internal import TesseraISO7816
internal import TesseraLinks

/// The NDEF file of an NFC Forum Type 4 tag, in mapping version 2. The file holds a length of two bytes, and then the message.
struct NDEFFile: Sendable {
  typealias Send = @Sendable ([UInt8]) async throws -> ResponseAPDU

  private static let containerFile: [UInt8] = [0xE1, 0x03]
  private static let containerSize: Int = 15
  private static let lengthSize: Int = 2
  /// P1 and P2 hold an offset in 15 bits.
  private static let largestSize: Int = 0x7FFF

  /// The longest message that fits.
  let capacity: Int
  let isWritable: Bool
  private let readLimit: Int
  private let writeLimit: Int
  private let send: Send

  /// Selects the file. Nil if the tag has none that anyone may read.
  init?(_ send: @escaping Send) async throws {
    func select(_ file: [UInt8]) async throws -> Bool {
      try await send(CommandAPDU(ins: .select, p2: 0x0C, data: file).bytes).status == .success
    }
    guard try await !send(CommandAPDU.select(.ndef).bytes).status.isError, try await select(Self.containerFile) else {
      return nil
    }
    let container = try await send(CommandAPDU(ins: .readBinary, ne: Self.containerSize).bytes).data
    func number(at offset: Int) -> Int { Int(container[offset]) << 8 | Int(container[offset + 1]) }
    // Its own length, the version, the two limits, and then a TLV: the file, its size, and who may read and write it.
    let (fileControl, isFree): ([UInt8], UInt8) = ([0x04, 0x06], 0x00)
    guard container.count == Self.containerSize, container[7...].starts(with: fileControl), container[13] == isFree,
      number(at: 3) > 0, number(at: 5) > 0, number(at: 11) >= Self.lengthSize,
      try await select(Array(container[9..<11]))
    else { return nil }
    readLimit = min(number(at: 3), 256)
    writeLimit = min(number(at: 5), 255)
    capacity = min(number(at: 11), Self.largestSize) - Self.lengthSize
    isWritable = container[14] == isFree
    self.send = send
  }

  func read() async throws -> [UInt8] {
    let length = Int(bigEndianBytes: try await read(0..<Self.lengthSize)) ?? 0
    guard length > 0 else { throw ReaderFailure.zeroLengthMessage }
    guard length <= capacity else { throw ReaderFailure.tagResponseError }
    return try await read(Self.lengthSize..<Self.lengthSize + length)
  }

  /// The length is zero while the message is written, so that a tag which is torn away is empty and not garbled.
  func write(_ message: [UInt8]) async throws {
    guard isWritable else { throw ReaderFailure.tagNotWritable }
    guard message.count <= capacity else { throw ReaderFailure.tagSizeTooSmall }
    try await write([0, 0], at: 0)
    try await write(message, at: Self.lengthSize)
    try await write(UInt16(message.count).bigEndianBytes, at: 0)
  }

  /// Few tags let their container be changed, and the rest refuse this.
  func lock() async throws {
    guard isWritable else { return }
    let (writeAccess, nobody): (Int, UInt8) = (14, 0xFF)
    guard try await send(CommandAPDU(ins: .select, p2: 0x0C, data: Self.containerFile).bytes).status == .success else {
      throw ReaderFailure.tagUpdateFailure
    }
    try await write([nobody], at: writeAccess)
  }

  private func read(_ range: Range<Int>) async throws -> [UInt8] {
    var bytes: [UInt8] = []
    while bytes.count < range.count {
      let offset = UInt16(range.lowerBound + bytes.count).bigEndianBytes
      let reply = try await send(
        CommandAPDU(ins: .readBinary, p1: offset[0], p2: offset[1], ne: min(readLimit, range.count - bytes.count)).bytes
      )
      guard reply.status == .success, !reply.data.isEmpty else { throw ReaderFailure.tagResponseError }
      bytes += reply.data
    }
    return Array(bytes.prefix(range.count))
  }

  private func write(_ bytes: [UInt8], at start: Int) async throws {
    for done in stride(from: 0, to: bytes.count, by: writeLimit) {
      let offset = UInt16(start + done).bigEndianBytes
      let command = try CommandAPDU(
        ins: .updateBinary, p1: offset[0], p2: offset[1], data: Array(bytes[done...].prefix(writeLimit)))
      guard try await send(command.bytes).status == .success else { throw ReaderFailure.tagUpdateFailure }
    }
  }
}
