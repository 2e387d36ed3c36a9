import TesseraISO7816

/// Routes commands to applets. It does no I/O, and knows applets only through ``Applet``.
///
/// This file has the order of work for one command. The extensions beside it have the steps.
package struct Dispatcher: ~Copyable, Sendable {
  package var host: AppletHost
  /// The data of the last response.
  var reply: ReplyBuffer = ReplyBuffer()

  init(card: CardState) { host = AppletHost(card: card) }

  /// Answers any bytes with a status word, and leaves the response data in `reply`.
  @inline(__always) mutating func transmit(_ bytes: Span<UInt8>, over interface: CardInterface) throws(TesseraError)
    -> StatusWord
  {
    host.beginOperation()
    if !host.card.channels.isOpen(Channel(basicOf: interface)) { wake(interface) }
    host.trace(.command(interface, Array(copying: bytes)))
    reply.removeAll()
    let status: StatusWord = route(bytes, over: interface)
    try host.endOperation()
    host.trace(.response(ResponseAPDU(Array(copying: reply.span), status: status)))
    return status
  }

  @inline(__always) private mutating func route(_ bytes: Span<UInt8>, over interface: CardInterface) -> StatusWord {
    guard let header = CommandHeader(parsing: bytes) else { return refuse(bytes, over: interface, with: .wrongLength) }
    guard header.cla.isValid else { return refuse(bytes, over: interface, with: .classNotSupported) }
    let command: AppletCommand = AppletCommand(
      bytes: bytes, header: header, channel: Channel(header.cla.channel, on: interface))

    let pending: Channels.Pending? =
      host.card.channels.pending.isEmpty ? nil : host.card.channels.pending.removeValue(forKey: command.channel)
    if header.isExtended, header.nc > host.card.profile.maximumDataLength || usesT0(interface) { return .wrongLength }
    if case .reply(let held) = pending, held.isFetched(by: header) { return serve(held, to: command) }
    return shape(answer(command, after: pending), for: command)
  }

  @inline(__always) private mutating func answer(_ command: AppletCommand, after pending: consuming Channels.Pending?)
    -> StatusWord
  {
    if host.card.lifeCycle == .terminated { return answerOnTerminatedCard(command) }
    if command.header.ins == .manageChannel, !command.header.cla.isProprietary { return manageChannel(command) }
    if command.header.isAppletSelection { return select(command) }
    guard host.card.channels.isOpen(command.channel) else { return .channelNotSupported }
    guard let index = host.card.channels[command.channel] else { return .selectionFailed }
    if case .chain(let chain) = pending { return join(command, to: chain, for: index) }
    return forward(command, to: index)
  }

  /// Gives an ordinary command to the selected applet.
  @inline(__always) mutating func forward(_ command: AppletCommand, to index: InstanceIndex) -> StatusWord {
    guard accepts(command.header, index) else { return .wrongLength }
    if command.header.cla.isChained, !command.header.cla.isProprietary,
      host.card.registry[index].module.flags.contains(.joinsChains)
    {
      return join(command, to: CommandChain(first: command.header), for: index)
    }
    return deliver(command, to: index)
  }

  @inline(__always) mutating func deliver(_ command: AppletCommand, to index: InstanceIndex) -> StatusWord {
    host.channel = command.channel
    defer { host.channel = nil }
    return host.call(index, reply: &reply) { applet, reply, host in applet.process(command, reply: &reply, host: &host)
    }
  }

  /// Extended length is for modules that ask for it.
  @inline(__always) func accepts(_ header: CommandHeader, _ index: InstanceIndex) -> Bool {
    !header.isExtended || host.card.registry[index].module.flags.contains(.extendedLength)
  }

  @inline(__always) func usesT0(_ interface: CardInterface) -> Bool {
    host.card.profile.transmissionProtocol == .t0 && interface == .contact
  }

  /// Like any other command, a bad one ends what its channel had pending: else a chain would go on without a piece.
  /// With no class that names a channel, it counts as on channel 0.
  private mutating func refuse(_ bytes: Span<UInt8>, over interface: CardInterface, with status: StatusWord)
    -> StatusWord
  {
    let cla: ClassByte = ClassByte(bytes.isEmpty ? 0 : bytes[0])
    host.card.channels.pending[Channel(cla.isValid ? cla.channel : 0, on: interface)] = nil
    return status
  }

  /// Everything goes to the final application, and there is no selection any more.
  private mutating func answerOnTerminatedCard(_ command: AppletCommand) -> StatusWord {
    guard let index = host.card.registry.finalApplication else { return .functionNotSupported }
    return accepts(command.header, index) ? deliver(command, to: index) : .wrongLength
  }
}
