import TesseraISO7816

/// Finds the frames in a stream, whether they arrive split or several at once.
package protocol Framing {
  /// The frames that `bytes` complete.
  mutating func frames(completedBy bytes: some Sequence<UInt8>) throws(TesseraError) -> [[UInt8]]
  func frame(_ payload: [UInt8]) -> [UInt8]
}

/// Lines. One that is too long is kept only to a byte past the limit, and blank ones are dropped.
package struct LineFraming: Framing {
  private let limit: Int
  private var line: [UInt8] = []

  package init(limit: Int) { self.limit = limit }

  package mutating func frames(completedBy bytes: some Sequence<UInt8>) -> [[UInt8]] {
    var lines: [[UInt8]] = []
    for byte in bytes {
      if byte == 0x0A { lines.append(exchange(&line, with: [])) } else if line.count <= limit { line.append(byte) }
    }
    return lines.filter { $0.contains { !" \t\r".utf8.contains($0) } }
  }

  package func frame(_ payload: [UInt8]) -> [UInt8] { payload + [0x0A] }
}

/// Frames that start with their length.
package struct LengthFraming: Framing {
  /// The longest command, and a byte before it.
  package static let lengthLimit: Int = 65_549

  private let lengthWidth: Int
  private var unread: [UInt8] = []

  package init(lengthWidth: Int) { self.lengthWidth = lengthWidth }

  package mutating func frames(completedBy bytes: some Sequence<UInt8>) throws(TesseraError) -> [[UInt8]] {
    unread += bytes
    var (rest, frames): (ArraySlice<UInt8>, [[UInt8]]) = (unread[...], [])
    while rest.count >= lengthWidth, let length = Int(bigEndianBytes: rest.prefix(lengthWidth)) {
      guard length <= Self.lengthLimit else {
        throw .invalid(.overLimit, "a frame of \(length) bytes is too long")
      }
      guard rest.count >= lengthWidth + length else { break }
      frames.append(Array(rest.dropFirst(lengthWidth).prefix(length)))
      rest = rest.dropFirst(lengthWidth + length)
    }
    if !frames.isEmpty { unread = Array(rest) }
    return frames
  }

  package func frame(_ payload: [UInt8]) -> [UInt8] { payload.count.bigEndianBytes.suffix(lengthWidth) + payload }
}
