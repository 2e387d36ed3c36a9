import TesseraISO7816

/// MANAGE CHANNEL, default selection, reset and the loss of the field.
extension Dispatcher {
  /// The order of the checks is that of the Java Card runtime specification, 4.6.1 and 4.7.1.
  mutating func manageChannel(_ command: AppletCommand) -> StatusWord {
    let header: CommandHeader = command.header
    let (open, close): (UInt8, UInt8) = (0x00, 0x80)
    guard !header.cla.hasSecureMessaging else { return .secureMessagingNotSupported }
    guard !header.cla.isChained else { return .chainingNotSupported }
    guard header.nc == 0 else { return .wrongLength }
    guard header.p1 == open || header.p1 == close, header.p2 < Channel.limit else { return .functionNotSupported }
    guard engine.card.channels.isOpen(command.channel) else { return .channelNotSupported }
    let count: Int = engine.card.profile.reachableChannels
    guard count > 1 else { return refuse(channel: 1, with: .channelNotSupported) }
    let named: Channel = Channel(Int(header.p2), on: command.channel.interface)

    if header.p1 == close {
      guard named.number != 0 else { return .functionNotSupported }
      guard engine.card.channels.isOpen(named) else { return .warning }
      self.close(named, reason: .channelClosed)
      return .success
    }
    guard engine.card.lifeCycle != .locked else { return .functionNotSupported }
    if named.number != 0 {
      guard named.number < count else { return refuse(channel: named.number, with: .wrongP1P2) }
      guard !engine.card.channels.isOpen(named) else { return .wrongP1P2 }
      return self.open(named, from: command.channel)
    }
    guard header.ne == 1 else { return .wrongLe(1) }
    let channels: [Channel] = (1..<count).map { Channel($0, on: named.interface) }
    guard let free = channels.first(where: { !engine.card.channels.isOpen($0) }) else {
      return refuse(channel: count, with: .functionNotSupported)
    }
    let status: StatusWord = self.open(free, from: command.channel)
    let number: [UInt8] = [UInt8(free.number)]
    if status == .success { reply.replace(with: number.span) }
    return status
  }

  /// Powers the card down and up. Only `interface` starts at once; the other starts with its first command, so that
  /// a default applet that is not multi-selectable can serve whichever is in use.
  mutating func reset(over interface: CardInterface) -> ATR {
    let atr: ATR = engine.card.atr(on: interface)
    powerDown()
    engine.recording.hasMovedOn = true
    engine.trace(.reset(interface, atr))
    wake(interface)
    return atr
  }

  mutating func loseField() {
    engine.recording.hasMovedOn = true
    engine.trace(.fieldLost)
    if engine.card.surroundings.hasOwnPower { shutDown(.contactless, reason: .fieldLost) } else { powerDown() }
  }

  private mutating func powerDown() {
    engine.card.powerDown()
    engine.workers.endThoseWithRAM()
  }

  /// Closes every channel of an interface while the card keeps its power.
  mutating func shutDown(_ interface: CardInterface, reason: DeselectReason) {
    for number in (0..<engine.card.profile.channels).reversed() {
      close(Channel(number, on: interface), reason: reason)
    }
  }

  /// Opens channel 0 of an idle interface. If its default cannot be selected, the channel is empty.
  mutating func wake(_ interface: CardInterface) {
    let channel: Channel = Channel(basicOf: interface)
    engine.card.channels.open(channel)
    guard let index = defaultInstance(of: channel), !engine.isHeldElsewhere(index, than: channel) else { return }
    _ = activate(index, on: channel)
  }

  @inline(never) mutating func noteUse(of channel: Channel) {
    engine.noteReliance(on: "channels", "the reader opens logical channel \(channel.number)")
  }

  private mutating func open(_ channel: Channel, from origin: Channel) -> StatusWord {
    noteUse(of: channel)
    engine.card.channels.open(channel)
    guard let index = origin.number == 0 ? defaultInstance(of: channel) : engine.card.channels[origin],
      engine.card.isSelectable(index, on: channel.interface)
    else { return .success }
    let isHeld: Bool = engine.isHeldElsewhere(index, than: channel)
    if !isHeld, activate(index, on: channel) { return .success }
    engine.card.channels.close(channel)
    return isHeld
      ? .conditionsNotSatisfied : (engine.hasJustCrashed ? .unknownFault : .selectionFailed)
  }

  mutating func close(_ channel: Channel, reason: DeselectReason) {
    deselect(channel, reason: reason)
    engine.card.channels.close(channel)
  }

  /// The channel's own default, else channel 0's, else the card manager. The final application stands in for one that
  /// is locked or hidden, and for all of them on a locked card.
  private func defaultInstance(of channel: Channel) -> InstanceIndex? {
    let claimant: AID? =
      engine.card.surroundings.defaultOverrides[channel.interface] ?? engine.card.registry.defaults[channel]
      ?? engine.card.registry.defaults[Channel(basicOf: channel.interface)]
    if !engine.card.lifeCycle.isRestricted,
      let index = claimant.flatMap(engine.card.registry.index) ?? engine.card.registry.cardManager,
      engine.card.isSelectable(index, on: channel.interface)
    {
      return index
    }
    return engine.card.registry.finalApplication.flatMap {
      engine.card.isSelectable($0, on: channel.interface) ? $0 : nil
    }
  }
}
