import TesseraISO7816

/// Frames that start with their length, as they arrive from a stream: split, or several at once.
package struct Framing {
  /// The longest command, and a byte before it.
  package static let lengthLimit: Int = 65_549

  private let lengthWidth: Int
  private var unread: [UInt8] = []

  package init(lengthWidth: Int) { self.lengthWidth = lengthWidth }

  /// The frames that `bytes` complete.
  package mutating func frames(completedBy bytes: some Sequence<UInt8>) throws(TesseraError) -> [[UInt8]] {
    unread += bytes
    var (rest, frames): (ArraySlice<UInt8>, [[UInt8]]) = (unread[...], [])
    while rest.count >= lengthWidth, let length = Int(bigEndianBytes: rest.prefix(lengthWidth)) {
      guard length <= Self.lengthLimit else {
        throw TesseraError(.invalidInput, "a frame of \(length) bytes is too long")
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
