import TesseraCrypto
import TesseraISO7816
import TesseraRuntime

/// A row of STORE DATA commands, for an application or for the domain itself.
///
/// Data groups may share a block or span several. An applet gets each whole, in a command of its own, as from a product.
struct StoreDataSequence: Sendable {
  /// Set by INSTALL for personalization.
  var target: AID?
  private var nextBlock: UInt8 = 0
  private var delivered: UInt8 = 0
  /// The start of a data group whose rest is in the next block.
  private var partial: [UInt8] = []

  init(target: AID? = nil) { self.target = target }

  /// A block out of order changes nothing. Any other failure ends the sequence, as the last block does.
  mutating func take(_ block: CommandAPDU, key: BlockCipher, host: borrowing BuiltInHost) throws(StatusWord)
    -> ResponseAPDU
  {
    guard block.p2 == nextBlock else { throw host.services.refusal(.wrongP1P2, "block \(nextBlock) comes next") }
    var sequence: StoreDataSequence = exchange(&self, with: StoreDataSequence())
    let answer: [UInt8] = try sequence.deliver(block, key: key, host: host)
    sequence.nextBlock &+= 1
    if block.p1 & StoreDataBits.last == 0 { self = sequence }
    return ResponseAPDU(block.p1 & StoreDataBits.responseAllowed == 0 ? [] : answer)
  }

  private mutating func deliver(_ block: CommandAPDU, key: BlockCipher, host: borrowing BuiltInHost) throws(StatusWord)
    -> [UInt8]
  {
    guard block.p1 & StoreDataBits.format == StoreDataBits.dataGroups else {
      guard partial.isEmpty else { throw .wrongLength }
      if target == nil { try Self.keep(TLV.parse(block.data), host) }
      return try forward(block.data, p1: block.p1, host)
    }
    var reader: ByteReader = ByteReader(partial + block.data)
    var groups: [DataGroup] = []
    var ahead: ByteReader = reader
    while let group = try? DataGroup(from: &ahead) {
      groups.append(group)
      reader = ahead
    }
    partial = reader.remainder()
    guard partial.isEmpty || block.p1 & StoreDataBits.last == 0 else {
      throw host.services.refusal(.wrongLength, "the last block ends inside a data group")
    }

    var answer: [UInt8] = []
    for (position, group) in groups.enumerated() {
      let isEncrypted: Bool = block.p1 & StoreDataBits.encrypted == StoreDataBits.encrypted
      let clear: DataGroup = try host.services.attempt { () throws(TesseraError) in
        guard isEncrypted else { return group }
        return try DataGroup(identifier: group.identifier, value: key.decrypt(group.value, iv: key.zeroBlock))
      }
      if target == nil { try Self.keep(clear, host) }
      let dropped: UInt8 =
        (isEncrypted ? StoreDataBits.encrypted : 0) | (position < groups.count - 1 ? StoreDataBits.last : 0)
      answer += try forward(clear.bytes, p1: block.p1 & ~dropped, host)
    }
    return answer
  }

  private mutating func forward(_ data: [UInt8], p1: UInt8, _ host: borrowing BuiltInHost) throws(StatusWord) -> [UInt8]
  {
    guard let target else { return [] }
    let number: UInt8 = delivered
    delivered &+= 1
    return try host.services.attempt { () throws(TesseraError) in
      try host.rights.personalize(
        target, p1: p1, p2: number, data: data, on: host.services.channel ?? Channel(basicOf: .contact))
    }
  }

  /// A domain keeps what it is given. GET DATA returns data objects, which may come in the group 0070.
  private static func keep(_ group: DataGroup, _ host: borrowing BuiltInHost) throws(StatusWord) {
    let dataObjects: UInt16 = 0x0070
    guard group.identifier != dataObjects else { return try keep(TLV.parse(group.value), host) }
    try host.services.store(group.value, as: "group/\(group.identifier.bigEndianBytes.hex)")
  }

  private static func keep(_ objects: [TLV], _ host: borrowing BuiltInHost) throws(StatusWord) {
    for object in objects { try host.services.store(object.value, as: object.tag.recordKey) }
  }
}
