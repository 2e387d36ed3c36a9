import TesseraISO7816

/// Routes commands to applets. It does no I/O, and knows applets only through ``Applet``.
///
/// This file has the order of work for one command. The extensions beside it have the steps. On that path even methods
/// that only read are `mutating`: Swift passes those the address of this large value, and the others a copy.
struct Dispatcher: ~Copyable, Sendable {
  var engine: CardEngine
  /// The data of the last response.
  var reply: ReplyBuffer = ReplyBuffer()
  /// Whether the last response was a native frame.
  var hasAnsweredFrame: Bool = false

  /// Answers any bytes with a status word, and leaves the response data in `reply`.
  @inline(__always) mutating func transmit(_ bytes: Span<UInt8>, over interface: CardInterface) throws(TesseraError)
    -> StatusWord
  {
    engine.beginOperation()
    engine.recording.hasMovedOn = true
    if engine.explanation != nil { engine.explanation = nil }
    if !engine.card.channels.isOpen(Channel(basicOf: interface)) { wake(interface) }
    let taker = frameTaker(for: bytes, over: interface)
    engine.trace(.command(interface, Array(copying: bytes), mayBeFrame: taker != nil))
    reply.removeAll()
    hasAnsweredFrame = if let taker { offer(frame: bytes, over: interface, to: taker) } else { false }
    let status: StatusWord = hasAnsweredFrame ? .success : route(bytes, over: interface)
    if status == .unknownFault { engine.tellOfFailure() }
    try engine.endOperation()
    if engine.isTracing {
      let response = lastResponse(status)
      engine.tell(.response(response))
    }
    return status
  }

  @inline(__always) mutating func lastResponse(_ status: StatusWord) -> ResponseAPDU {
    let data = Array(copying: reply.span)
    return hasAnsweredFrame ? ResponseAPDU(frame: data) : ResponseAPDU(data, status: status)
  }

  @inline(__always) private mutating func route(_ bytes: Span<UInt8>, over interface: CardInterface) -> StatusWord {
    guard let header = header(of: bytes) else { return refuse(bytes, over: interface, with: .wrongLength) }
    guard header.cla.isValid || !header.cla.hasChannelBits else {
      return refuse(bytes, over: interface, with: .classNotSupported)
    }
    let command: AppletCommand = AppletCommand(
      bytes: bytes, header: header, channel: Channel(header.cla.channel, on: interface))
    engine.commandChannel = command.channel

    guard header.cla.hasChannelBits else { return routeToBasicChannel(command) }
    if usesT0(interface) { return receiveUnderT0(command) }
    guard engine.card.channels.pending.isEmpty else { return resume(with: command) }
    return isTooLong(command) ? .wrongLength : shape(answer(command, continuing: nil), for: command)
  }

  /// T=0 has one length byte, P3. It carries no Le after data, and its 00 stands both for no Le and for Le = 00. A chip
  /// cannot tell such commands apart, so all of them go on as if they ended in Le = 00.
  @inline(never) mutating func receiveUnderT0(_ command: AppletCommand) -> StatusWord {
    guard !command.header.isExtended, command.header.nc > 0 || command.header.ne == 0 else {
      return resume(with: command)
    }
    let bytes: [UInt8] = Array(copying: command.bytes.extracting(first: command.dataRange.upperBound)) + [0]
    guard let header = header(of: bytes.span) else { return .wrongLength }
    return resume(with: AppletCommand(bytes: bytes.span, header: header, channel: command.channel))
  }

  /// Any command ends what its channel had pending, unless it goes on with it.
  @inline(never) mutating func resume(with command: AppletCommand) -> StatusWord {
    let pending: Channels.Pending? = engine.card.channels.pending.removeValue(forKey: command.channel)
    guard !isTooLong(command) else { return .wrongLength }
    if case .reply(let held) = pending, held.isFetched(by: command.header) { return serve(held, to: command) }
    let chain: CommandChain? = if case .chain(let chain) = pending { chain } else { nil }
    return shape(answer(command, continuing: chain), for: command)
  }

  @inline(__always) private mutating func isTooLong(_ command: AppletCommand) -> Bool {
    command.header.isExtended && lacksRoom(forExtended: command)
  }

  @inline(never) private mutating func lacksRoom(forExtended command: AppletCommand) -> Bool {
    guard usesT0(command.channel.interface) else { return lacksRoom(forData: command.header.nc) }
    engine.noteRefusal(by: "transmissionProtocol", "the chip uses T=0, which carries no extended lengths")
    return true
  }

  /// Whether the data field of an extended command, or of a joined chain, is longer than the chip takes.
  mutating func lacksRoom(forData count: Int) -> Bool {
    let limit: Int = engine.card.profile.maximumDataLength
    if count > limit {
      engine.noteRefusal(by: "maximumDataLength", "a command has \(count) bytes of data, and the chip takes \(limit)")
    } else {
      engine.noteReliance(on: "maximumDataLength", "a command has extended lengths")
    }
    return count > limit
  }

  @inline(always) private mutating func answer(_ command: AppletCommand, continuing chain: consuming CommandChain?)
    -> StatusWord
  {
    if engine.card.lifeCycle == .terminated { return answerOnTerminatedCard(command) }
    if command.header.ins == .manageChannel, !command.header.cla.isProprietary, command.header.cla.hasChannelBits {
      return manageChannel(command)
    }
    if command.header.isAppletSelection { return select(command) }
    guard engine.card.channels.isOpen(command.channel) else { return refuseClosedChannel(command) }
    guard let index = engine.card.channels[command.channel] else { return .selectionFailed }
    if let chain { return join(command, to: chain, for: index) }
    return forward(command, to: index)
  }

  /// Gives an ordinary command to the selected applet.
  @inline(__always) mutating func forward(_ command: AppletCommand, to index: InstanceIndex) -> StatusWord {
    guard accepts(command.header, index) else { return .wrongLength }
    if command.header.cla.isChained, !command.header.cla.isProprietary,
      engine.card.registry[index].code.flags.contains(.joinsChains)
    {
      return join(command, to: CommandChain(first: command.header), for: index)
    }
    return deliver(command, to: index)
  }

  @inline(__always) mutating func deliver(_ command: AppletCommand, to index: InstanceIndex) -> StatusWord {
    engine.call(index, on: command.channel, reply: &reply) { applet, reply, services in
      applet.process(command, reply: &reply, services: services)
    }
  }

  /// Extended length is for modules that ask for it.
  @inline(__always) mutating func accepts(_ header: CommandHeader, _ index: InstanceIndex) -> Bool {
    !header.isExtended || engine.card.registry[index].code.flags.contains(.extendedLength)
      || engine.instanceHas(.extendedLength, index)
  }

  @inline(__always) mutating func usesT0(_ interface: CardInterface) -> Bool {
    engine.card.profile.transmissionProtocol == .t0 && interface == .contact
  }

  /// Like any other command, a bad one ends what its channel had pending: else a chain would go on without a piece.
  /// With no class that names a channel, it counts as on channel 0.
  private mutating func refuse(_ bytes: Span<UInt8>, over interface: CardInterface, with status: StatusWord)
    -> StatusWord
  {
    let cla: ClassByte = engine.card.profile.channelEncoding.read(bytes.isEmpty ? 0 : bytes[0])
    engine.card.channels.pending[Channel(cla.isValid ? cla.channel : 0, on: interface)] = nil
    return status
  }

  /// Everything goes to the final application, and there is no selection any more.
  private mutating func answerOnTerminatedCard(_ command: AppletCommand) -> StatusWord {
    guard let index = engine.card.registry.finalApplication else { return .functionNotSupported }
    return accepts(command.header, index) ? deliver(command, to: index) : .wrongLength
  }
}
