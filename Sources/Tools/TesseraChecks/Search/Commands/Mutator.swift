import TesseraISO7816
import TesseraRuntime

/// Makes random changes to commands, with what the search has learned.
struct Mutator {
  /// Each short length, and those around the sizes of keys, blocks and buffers.
  static let lengths: [Int] = Array(0...40) + [48, 63, 64, 65, 127, 128, 129, 254, 255]
  private static let longLengths: [Int] = [66, 96, 97, 132, 133, 192, 256, 257, 384, 512, 1024, 2048, 4096]
  private static let edgeBytes: [UInt8] = [0, 0, 1, 2, 3, 4, 0x7F, 0x80, 0x81, 0x82, 0xFF]
  private static let edgeShorts: [Int] = [0, 1, 0xFF, 0x100, 0x3FFF, 0x7FFE, 0x7FFF, 0x8000, 0xFFFE, 0xFFFF]
  /// Secure messaging in GlobalPlatform's way and in ISO's, chaining, and a proprietary class.
  private static let classBits: [UInt8] = [0x04, 0x04, 0x0C, Message.chainingBit, 0x80]
  private static let growthLimit: Int = 4096
  private static let wordLimit: Int = 2000

  var random: SearchRandom
  /// What the code compares commands with, such as tags and OIDs.
  private var words: [[UInt8]] = []
  private var knownWords: Set<[UInt8]> = []

  init(random: SearchRandom) { self.random = random }

  mutating func learn(word: [UInt8]) {
    if !word.isEmpty, words.count < Self.wordLimit, knownWords.insert(word).inserted { words.append(word) }
  }

  /// Mostly one change, since each further one is likely to hide it.
  ///
  /// - Parameter donor: Another lead, from which parts may be taken.
  mutating func mutation(of lead: Lead, donor: Lead) -> Message {
    var message = lead.message
    var hasChanged = false
    if !lead.layouts.isEmpty, random.isOne(in: 2) {
      let layout = lead.layouts[random.isOne(in: 3) ? random.number(below: lead.layouts.count) : 0]
      (message.data, hasChanged) = (changed(layout, donor: donor), true)
    }
    while !hasChanged || random.isOne(in: 4) {
      switch random.number(below: 8) {
      case 0, 1: changeParameters(of: &message, donor: donor.message)
      case 2: changeTransport(of: &message, donor: donor.message)
      default: message.data = changed(message.data, donor: donor.message.data)
      }
      hasChanged = true
    }
    return message.with(data: Array(message.data.prefix(lead.message.data.count + Self.growthLimit)))
  }

  private mutating func changeParameters(of message: inout Message, donor: Message) {
    switch random.number(below: 8) {
    case 0, 1: message.p1 = likelyByte(near: message.p1)
    case 2, 3: message.p2 = likelyByte(near: message.p2)
    case 4: message.p1p2 = donor.p1p2
    case 5: message.p2 = donor.p2
    case 6: message.p1p2 = word().suffix(2).reduce(0) { $0 << 8 | Int($1) }
    default: message.p1p2 = random.pick(Self.edgeShorts) ?? 0
    }
  }

  private mutating func changeTransport(of message: inout Message, donor: Message) {
    switch random.number(below: 8) {
    case 0, 1: message.cla ^= random.pick(Self.classBits) ?? 0
    case 2: (message.cla, message.ins) = (donor.cla, donor.ins)
    case 3: message.ne = message.ne == 0 ? 256 : 0
    case 4: message.ne = likelyLength(near: message.ne % 256) % 257
    case 5: (message.isExtended, message.ne) = (true, random.pick([0, 1, 256, 257, 32_767, 65_536]) ?? 0)
    default:
      // Many more pieces than this would cost more than they find.
      let piece = max(1 + random.number(below: message.data.count + 1), message.data.count / 8)
      (message.isExtended, message.pieceLength) = (false, min(piece, Message.shortLimit))
    }
  }

  private mutating func changed(_ bytes: [UInt8], donor: [UInt8]) -> [UInt8] {
    // What steers a parser is mostly near the start.
    let position = random.number(below: (random.isOne(in: 2) ? min(bytes.count, 8) : bytes.count) + 1)
    let (head, tail) = (bytes[..<position], bytes[position...])
    switch random.number(below: 16) {
    case 0...4: return bytes.overwritten(at: position, with: [likelyByte(near: tail.first ?? 0)])
    case 5: return bytes.overwritten(at: position, with: UInt16(random.pick(Self.edgeShorts) ?? 0).bigEndianBytes)
    case 6: return bytes.overwritten(at: position, with: word())
    case 7: return Array(head) + word() + (random.isOne(in: 2) ? tail : [])
    case 8: return Array(head) + random.bytes(1 + random.number(below: 16)) + tail
    case 9: return Array(head + tail.dropFirst(random.isOne(in: 2) ? 1 : 1 + random.number(below: tail.count + 1)))
    case 10, 11: return bytes.resized(to: likelyLength(near: bytes.count))
    case 12: return Array(head) + repeatElement(likelyByte(near: 0), count: tail.count)
    case 13: return donor
    case 14:
      return Array(head) + donor.dropFirst(random.isOne(in: 2) ? position : random.number(below: donor.count + 1))
    default: return Array(head) + field(holding: Array(tail))
    }
  }

  private mutating func changed(_ layout: Layout, donor: Lead) -> [UInt8] {
    let index = random.number(below: layout.fields.count)
    let (whole, value) = (layout.bytes(ofField: index), layout.value(ofField: index))
    let other = donor.layouts.first ?? layout
    let otherIndex = random.number(below: other.fields.count)
    switch random.number(below: 16) {
    case 0: return layout.replacing(field: index, with: Array(repeating: whole, count: random.pick([0, 0, 2, 9]) ?? 0))
    case 1: return layout.replacing(field: index, with: [other.bytes(ofField: otherIndex)])
    case 2, 3, 4:
      let new =
        random.isOne(in: 2) ? other.bytes(ofField: otherIndex) : field(holding: random.bytes(random.number(below: 3)))
      return layout.replacing(field: index, with: random.isOne(in: 2) ? [whole, new] : [new, whole])
    case 5: return layout.with(value: other.value(ofField: otherIndex), inField: index)
    case 6: return layout.with(tag: random.isOne(in: 2) ? word() : other.tag(ofField: otherIndex), inField: index)
    case 7, 8:
      let near = layout.fields[index].number
      let number = random.isOne(in: 4) ? random.pick(Self.edgeShorts) ?? 0 : likelyLength(near: near)
      return layout.with(number: number, inField: index, width: random.pick([0, 0, 1, 2]) ?? 0)
    case 9, 10: return layout.with(value: value.resized(to: likelyLength(near: value.count)), inField: index)
    case 11: return layout.with(value: word(), inField: index)
    default: return layout.with(value: changed(value, donor: other.value(ofField: otherIndex)), inField: index)
    }
  }

  private mutating func field(holding value: [UInt8]) -> [UInt8] { Layout.field(Array(word().prefix(2)), value) }

  private mutating func word() -> [UInt8] { random.pick(words) ?? random.bytes(1) }

  private mutating func likelyByte(near old: UInt8) -> UInt8 {
    switch random.number(below: 6) {
    case 0: random.pick(Self.edgeBytes) ?? 0
    case 1: old ^ 1 << random.number(below: 8)
    case 2: old &+ UInt8(random.number(below: 9)) &- 4
    case 3: word().last ?? 0
    default: UInt8(random.number(below: 256))
    }
  }

  private mutating func likelyLength(near old: Int) -> Int {
    switch random.number(below: 8) {
    case 0, 1: max(0, old + random.number(below: 5) - 2)
    case 2: random.pick(Self.longLengths) ?? 0
    case 3: random.number(below: 256)
    default: random.pick(Self.lengths) ?? 0
    }
  }
}
