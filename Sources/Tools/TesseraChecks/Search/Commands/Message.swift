import TesseraISO7816

/// A command whose parts can be changed, and which may travel in several pieces.
struct Message: Hashable {
  static let chainingBit: UInt8 = 0x10
  /// The most data in a command that is not extended.
  static let shortLimit: Int = 255

  var cla: UInt8
  var ins: UInt8
  var p1: UInt8 = 0
  var p2: UInt8 = 0
  var data: [UInt8] = []
  /// 0 for no Le.
  var ne: Int = 256
  var isExtended: Bool = false
  /// More data than this is sent as a chain, unless the command is extended.
  var pieceLength: Int = shortLimit

  var p1p2: Int {
    get { Int(p1) << 8 | Int(p2) }
    set { (p1, p2) = (UInt8(truncatingIfNeeded: newValue >> 8), UInt8(truncatingIfNeeded: newValue)) }
  }

  /// The instruction with its parameters, as one number.
  var purpose: Int { Int(ins) << 16 | p1p2 }

  /// As they travel.
  var commands: [[UInt8]] {
    guard !isExtended, data.count > pieceLength else { return [command(cla, data, ne: ne)] }
    return stride(from: 0, to: data.count, by: pieceLength).map { start in
      let piece = Array(data[start...].prefix(pieceLength))
      return start + pieceLength < data.count
        ? command(cla | Self.chainingBit, piece, ne: 0) : command(cla, piece, ne: ne)
    }
  }

  /// With each other value of P1, and of P2. Small numbers and single bits come first.
  var withEachParameter: [Message] {
    let values = (Array(0...4) + (3...7).map { 1 << $0 } + [.max] + (0...UInt8.max)).distinct
    return values.flatMap { [with(\.p1, $0), with(\.p2, $0)] }.filter { $0.p1p2 != p1p2 }
  }

  func with<Value>(_ part: WritableKeyPath<Message, Value>, _ value: Value) -> Message {
    var changed = self
    changed[keyPath: part] = value
    return changed
  }

  func with(data: [UInt8]) -> Message {
    var changed = self
    changed.data = data
    return changed
  }

  private func command(_ cla: UInt8, _ data: [UInt8], ne: Int) -> [UInt8] {
    let data = data.count > UInt16.max ? Array(data.prefix(Int(UInt16.max))) : data
    // An extended command needs one of the two lengths.
    return CommandAPDU(
      cla: cla, ins: Instruction(rawValue: ins), p1: p1, p2: p2, data: data, ne: ne,
      isExtended: isExtended && (ne > 0 || !data.isEmpty)
    ).bytes
  }
}

extension Message {
  /// Nil if the command is malformed.
  init?(_ command: [UInt8]) {
    guard let header = CommandHeader(parsing: command.span) else { return nil }
    self.init(
      cla: command[0], ins: command[1], p1: header.p1, p2: header.p2, data: Array(command[header.dataRange]),
      ne: header.ne, isExtended: header.isExtended)
  }

  /// Nil unless the commands are one whole chain.
  init?(joining commands: [[UInt8]]) {
    let pieces = commands.compactMap(Message.init)
    guard pieces.count == commands.count, let first = pieces.first, let last = pieces.last,
      !ClassByte(last.cla).isChained, (1...Self.shortLimit).contains(first.data.count),
      pieces.allSatisfy({ $0.purpose == last.purpose && $0.cla & ~Self.chainingBit == last.cla })
    else { return nil }
    self = last.with(data: pieces.flatMap(\.data))
    pieceLength = first.data.count
  }
}

extension [UInt8] {
  /// Cut to that length, or repeated until it has it.
  func resized(to length: Int) -> [UInt8] {
    guard length > count else { return Array(prefix(Swift.max(0, length))) }
    guard !isEmpty else { return Array(repeating: 1, count: length) }
    var longer = self
    while longer.count < length { longer += longer.prefix(length - longer.count) }
    return longer
  }
}
