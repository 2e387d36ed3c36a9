import TesseraISO7816

/// An applet whose code a virtual machine runs.
package protocol InterpretedApplet: Applet {
  /// Where the instance's code for a command begins.
  func placeOfProcess(services: borrowing AppletServices) -> SourcePlace?
}

/// Classes that name a logical channel on some chips, and not on others.
extension Dispatcher {
  /// Parses a command's header, and reads its class as this card does.
  @inline(__always) mutating func header(of bytes: Span<UInt8>) -> CommandHeader? {
    guard var header = CommandHeader(parsing: bytes) else { return nil }
    if _slowPath(engine.card.profile.channelEncoding != .type16) {
      header.cla = engine.card.profile.channelEncoding.read(header.cla.rawValue)
    }
    return header
  }

  /// Answers a command whose class has no channel bits on this card. An applet that accepts it has a hazard.
  @inline(never) mutating func routeToBasicChannel(_ command: AppletCommand) -> StatusWord {
    let elsewhere: ClassByte = ClassByte(command.header.cla.rawValue)
    let applet: InstanceIndex? = elsewhere.isValid ? interpretedInstance(on: command.channel.interface) : nil
    if let applet, engine.card.profile.punishes.contains(.channelClass) {
      noticeClass(elsewhere, of: applet, isClosed: false)
      return .channelNotSupported
    }
    let status: StatusWord = usesT0(command.channel.interface) ? receiveUnderT0(command) : resume(with: command)
    if let applet, !status.isError { noticeClass(elsewhere, of: applet, isClosed: false) }
    return status
  }

  /// Applets that were written for chips with fewer channels use the classes from C0 on as their own.
  @inline(never) mutating func refuseClosedChannel(_ command: AppletCommand) -> StatusWord {
    let (cla, number): (ClassByte, Int) = (command.header.cla, command.channel.number)
    if cla.isProprietary, number >= CardProfile.ChannelEncoding.type4.channelLimit,
      let applet = interpretedInstance(on: command.channel.interface)
    {
      noticeClass(cla, of: applet, isClosed: true)
    } else if cla.isProprietary {
      engine.noteRefusal(by: "channelEncoding", "class \([cla.rawValue].hex) names channel \(number), which is closed")
    }
    return .channelNotSupported
  }

  /// Refuses to open a channel that the chip lacks, with that status word.
  @inline(never) mutating func refuse(channel number: Int, with status: StatusWord) -> StatusWord {
    engine.noteLack(ofChannel: number)
    return status
  }

  /// The instance on the basic channel, if a virtual machine runs it.
  private mutating func interpretedInstance(on interface: CardInterface) -> InstanceIndex? {
    guard let index = engine.card.channels[Channel(basicOf: interface)] else { return nil }
    return engine.card.registry[index].code.isLinked ? index : nil
  }

  private mutating func noticeClass(_ cla: ClassByte, of index: InstanceIndex, isClosed: Bool) {
    let (code, serial) = (engine.card.registry[index].code, engine.card.registry[index].serial)
    engine.lend { address in
      let services = AppletServices(address: address, index: index, channel: nil)
      let rule: Hazard.Rule = .listOrSetting("channelEncoding", punishes: isClosed)
      _ = MachineServices(services).notice(.channelClass, site: serial, by: rule) {
        let place = code.withApplet { ($0 as? any InterpretedApplet)?.placeOfProcess(services: services) }
        return (
          place ?? SourcePlace(function: services.module.name),
          "it is sent class \([cla.rawValue].hex), which names logical channel \(cla.channel) on most chips, and gets 6881 there"
        )
      }
    }
  }
}
