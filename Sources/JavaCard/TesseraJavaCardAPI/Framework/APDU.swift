import TesseraISO7816
import TesseraJavaCard
import TesseraRuntime

/// Receiving and sending. The card's dispatcher deals with Le, `61xx` and `6Cxx` afterwards.
struct APDU: APIClass, Receiver {
  /// The raw values are the `STATE` constants.
  enum State: Int {
    case initial, partlyReceived, received, outgoing, lengthKnown, partlySent, sent
  }

  static let name: String = "javacard.framework.APDU"
  private static var contactlessTypeA: UInt8 { 0x80 }
  /// In the order of the `LC_ENCODING` constants.
  private static var channelEncodings: [CardProfile.ChannelEncoding] { [.none, .type4, .type16] }

  static var methods: [Native] {
    staticMethods + virtualMethods
      + APDUUtil.questions.map { name, answer in
        Native(name) { (this: APDU) -> Bool in answer(this.exchange.header.cla) }
      }
  }

  private static let staticMethods: [Native] = [
    Native("getInBlockSize") { (jcre: JCRE) -> Short in jcre.inBlockSize },
    Native("getOutBlockSize") { (jcre: JCRE) -> Short in jcre.outBlockSize },
    Native("getProtocol") { (jcre: JCRE) -> Byte in
      Byte(bits: (jcre.originChannel?.interface == .contactless ? contactlessTypeA : 0) | (jcre.usesT0 ? 0 : 1))
    },
    Native("getCLAChannel") { (jcre: JCRE) -> Byte in Byte(jcre.originChannel?.number ?? 0) },
    Native("waitExtension") { (jcre: JCRE) throws(Interruption) in
      guard jcre.exchange?.pointee.transfer == .setOutgoingNoChaining else { return }
      throw jcre.raise(.illegalAPDUUse, "it cannot be called after setOutgoingNoChaining")
    },
    Native("getCurrentAPDU") { (jcre: JCRE) throws(Interruption) -> Ref<APDU> in try Ref(current(jcre).exchange.apdu) },
    Native("getCurrentAPDUBuffer") { (jcre: JCRE) throws(Interruption) -> ByteArray in try current(jcre).buffer },
  ]

  private static let virtualMethods: [Native] = [
    Native("getBuffer") { (this: APDU) -> ByteArray in this.buffer },
    Native("getNAD") { (this: Object) -> Byte in 0 },
    Native("getLogicalChannelEncoding") { (this: Object) -> Byte in
      Byte(channelEncodings.firstIndex(of: this.jcre.services.channelEncoding) ?? 0)
    },
    Native("getCurrentState") { (this: APDU) -> Byte in Byte(this.exchange.state) },
    Native("getIncomingLength") { (this: APDU) throws(Interruption) -> Short in
      try this.require(.partlyReceived, through: .received)
      return this.exchange.header.nc
    },
    Native("getOffsetCdata") { (this: APDU) throws(Interruption) -> Short in
      try this.require(.partlyReceived, through: .received)
      return this.exchange.dataOffset
    },

    Native("setIncomingAndReceive") { (this: APDU) throws(Interruption) -> Short in
      try this.require(.initial, through: .initial)
      if this.exchange.header.nc == 0 { try this.checkReceivingNothing() }
      return try this.receive(at: this.exchange.dataOffset)
    },
    Native("receiveBytes") { (this: APDU, bOff: Short) throws(Interruption) -> Short in
      try this.require(.partlyReceived, through: .received)
      this.exchange.hasLooped = true
      return try this.receive(at: bOff)
    },

    Native("setOutgoing") { (this: APDU) throws(Interruption) -> Short in try this.begin(.setOutgoing) },
    Native("setOutgoingNoChaining") { (this: APDU) throws(Interruption) -> Short in
      try this.begin(.setOutgoingNoChaining)
    },
    Native("setOutgoingLength") { (this: APDU, len: Short) throws(Interruption) in
      try this.require(.outgoing, through: .outgoing)
      try this.declare(length: len)
    },
    Native("sendBytes") { (this: APDU, bOff: Short, len: Short) throws(Interruption) in
      try this.requireDeclaredLength()
      try this.send(this.bufferRange(bOff, len))
    },
    Native("sendBytesLong") { (this: APDU, outData: ByteArray, bOff: Short, len: Short) throws(Interruption) in
      try this.requireDeclaredLength()
      try this.send(outData.range(bOff, len))
    },
    Native("setOutgoingAndSend") { (this: APDU, bOff: Short, len: Short) throws(Interruption) in
      _ = try this.begin(.setOutgoingAndSend)
      try this.declare(length: len)
      try this.send(this.bufferRange(bOff, len))
    },
  ]

  private let address: UnsafeMutablePointer<Exchange>
  private let jcre: JCRE

  /// There is only one, so any reference will do.
  init(reference: Reference = 0, jcre: JCRE) throws(Interruption) {
    guard let address = jcre.exchange else {
      throw jcre.raise(.securityException, "there is an APDU only while the applet's process runs")
    }
    self.address = address
    self.jcre = jcre
  }

  private static func current(_ jcre: JCRE) throws(Interruption) -> APDU {
    let apdu = try APDU(jcre: jcre)
    guard jcre.isInSelectedContext else {
      throw jcre.raise(.securityException, "only the selected applet's package can ask for the APDU")
    }
    return apdu
  }

  var exchange: Exchange {
    unsafeAddress { UnsafePointer(address) }
    nonmutating unsafeMutableAddress { address }
  }

  var state: State {
    get { State(rawValue: exchange.state) ?? .initial }
    nonmutating set { exchange.state = newValue.rawValue }
  }

  private var buffer: ByteArray { ByteArray(exchange.buffer.reference, jcre) }

  func bufferRange(_ offset: Short, _ count: Short) throws(Interruption) -> ByteRange {
    guard let range = exchange.buffer.range(from: offset, count: count) else {
      if offset >= 0, count >= 0 { jcre.noteOverrun(of: exchange.buffer, to: offset + count) }
      throw jcre.raise(.bufferBounds, "\(count) bytes from offset \(offset) of a buffer of \(exchange.buffer.length)")
    }
    return range
  }

  /// Puts as much more of the data as fits at `offset` in the buffer, and returns how much that was.
  func receive(at offset: Short) throws(Interruption) -> Short {
    let rest = exchange.header.nc - exchange.receivedCount
    let room = exchange.buffer.length - offset
    // A chip takes no block that is longer than its buffer behind the header.
    let needed = rest == 0 ? 0 : min(jcre.inBlockSize, exchange.buffer.length - exchange.dataOffset)
    guard offset >= 0, room >= needed else {
      if offset >= 0 { jcre.noteOverrun(of: exchange.buffer, to: offset + needed) }
      throw jcre.raise(
        .bufferBounds, "a block does not fit at offset \(offset) of a buffer of \(exchange.buffer.length) bytes")
    }
    var count = min(rest, room)
    let usualRoom = Hazard.usualBufferSize - exchange.dataOffset
    if count > usualRoom, jcre.services.punishes(.singleReceive) { count = usualRoom }
    jcre.receive(count, at: offset)
    state = count == rest ? .received : .partlyReceived
    return count
  }

  /// Under T=0, a chip takes the Le of a command with no data for Lc, and waits for bytes that never come.
  private func checkReceivingNothing() throws(Interruption) {
    let header = exchange.header
    guard !header.isExtended, (1...255).contains(header.ne), !header.isAppletSelection else { return }
    let isPunished = jcre.notice(
      .receiveWithoutData, by: .listOrSetting("transmissionProtocol", punishes: jcre.usesT0),
      "it receives on a command that has only Le, and under T=0 a chip then waits for data that never comes")
    if isPunished { throw jcre.breakExchange("the chip waits for data, and the reader for a reply") }
  }

  /// Under T=0, a chip that has not received takes Lc for Le, and sends while the reader does.
  private func checkReplyingEarly() throws(Interruption) {
    let isPunished = jcre.notice(
      .unreceivedData, by: .setting("transmissionProtocol", punishes: jcre.usesT0),
      "it replies without having received the command's data, and under T=0 a chip then takes Lc for Le")
    if isPunished { throw jcre.breakExchange("the chip sends its reply while the reader sends the data") }
  }

  /// Throws unless the exchange is in one of those states.
  private func require(_ first: State, through last: State) throws(Interruption) {
    guard !(first.rawValue...last.rawValue).contains(exchange.state) else { return }
    throw jcre.raise(.illegalAPDUUse, "it cannot be called in the state \(state)")
  }

  private func requireDeclaredLength() throws(Interruption) {
    try require(.lengthKnown, through: .sent)
    guard exchange.transfer == .setOutgoingAndSend else { return }
    throw jcre.raise(.illegalAPDUUse, "nothing can be sent after setOutgoingAndSend")
  }

  /// Begins the reply, and returns the length that the reader expects.
  private func begin(_ transfer: Exchange.Transfer) throws(Interruption) -> Short {
    try require(.initial, through: .received)
    state = .outgoing
    exchange.transfer = transfer
    let header = exchange.header
    // T=0 does not carry the Le of a command that has data, so the reader may want any length.
    if header.nc > 0, exchange.allowsExtendedLength, transfer == .setOutgoing, jcre.usesT0 { return Int(Int16.max) }
    // A card that answers a command with no Le treats it as one that asks for everything.
    if header.ne == 0, !jcre.services.applet.profile.isLeStrict { return header.isExtended ? Int(Int16.max) : 256 }
    return min(header.ne, Int(Int16.max))
  }

  private func declare(length: Short) throws(Interruption) {
    guard length >= 0, length <= 256 || exchange.allowsExtendedLength else {
      throw jcre.raise(
        .badLength, "a reply cannot have \(length) bytes" + (length > 0 ? " without ExtendedLength" : ""))
    }
    if exchange.transfer == .setOutgoingNoChaining, length + 2 > jcre.outBlockSize {
      let cause = "with no chaining, \(length) bytes and a status word do not fit a block of \(jcre.outBlockSize)"
      if !jcre.usesT0, length + 2 <= CardProfile.standard.outBlockSize { jcre.noteRefusal(by: "outBlockSize", cause) }
      throw jcre.raise(.badLength, cause)
    }
    if length > 0, exchange.awaitsData { try checkReplyingEarly() }
    exchange.outgoingLength = length
    state = .lengthKnown
  }

  private func send(_ source: ByteRange) throws(Interruption) {
    guard exchange.sentCount + source.offsets.count <= exchange.outgoingLength else {
      throw jcre.raise(.illegalAPDUUse, "that is more than the \(exchange.outgoingLength) bytes that were declared")
    }
    try jcre.send(source)
    state = exchange.sentCount == exchange.outgoingLength ? .sent : .partlySent
  }
}

extension JCRE {
  /// The longest block of data that the reader sends at once.
  fileprivate var inBlockSize: Int { usesT0 ? 1 : services.inBlockSize }
  /// The longest that it takes at once, with the status word.
  fileprivate var outBlockSize: Int { usesT0 ? 258 : services.outBlockSize }
}
