import TesseraISO7816

/// The part of a response that the reader has yet to fetch.
struct HeldReply: Sendable {
  var data: ArraySlice<UInt8>
  /// The applet's own status word, which goes with the last piece.
  let status: StatusWord
  let command: CommandHeader
  /// Whether the reader was told, with 6Cxx, to repeat that command.
  var awaitsRepeat: Bool = false

  func isFetched(by header: CommandHeader) -> Bool {
    guard header.nc == 0 else { return false }
    if awaitsRepeat, header.cla == command.cla, header.continues(command) { return true }
    return header.ins == .getResponse && header.p1 == 0 && header.p2 == 0
      && (header.cla.base == 0 || header.cla == command.cla)
  }
}

/// Le, 61xx, 6Cxx and GET RESPONSE.
extension Dispatcher {
  /// Leaves in `reply` as much as the reader may have now, and holds the rest.
  @inline(__always) mutating func shape(_ status: StatusWord, for command: AppletCommand) -> StatusWord {
    if reply.count == 0 { return status }
    if allowance(for: command) >= reply.count, !usesT0(command.channel.interface) { return status }
    return hold(status, for: command)
  }

  @inline(never) private mutating func hold(_ status: StatusWord, for command: AppletCommand) -> StatusWord {
    let held = HeldReply(data: Array(copying: reply.span)[...], status: status, command: command.header)
    // A reply that is sent without chaining all waits for GET RESPONSE if Le is too large.
    let waits = reply.isUnchained && allowance(for: command) > reply.count
    return serve(held, to: command, atMost: waits ? 0 : .max)
  }

  mutating func serve(_ held: HeldReply, to command: AppletCommand, atMost limit: Int = .max) -> StatusWord {
    var held: HeldReply = held
    let allowance: Int = min(limit, allowance(for: command))
    // Under T=0 the reader expects exactly Le bytes.
    if usesT0(command.channel.interface), allowance > held.data.count {
      held.awaitsRepeat = held.awaitsRepeat || command.header == held.command
      engine.card.channels.pending[command.channel] = .reply(held)
      reply.removeAll()
      return .wrongLe(held.data.count)
    }
    let piece: ArraySlice<UInt8> = held.data.prefix(allowance)
    reply.replace(with: piece.span)
    held.data = held.data.dropFirst(allowance)
    guard !held.data.isEmpty else { return held.status }
    held.awaitsRepeat = false
    engine.card.channels.pending[command.channel] = .reply(held)
    return .bytesRemaining(held.data.count)
  }

  /// How many bytes may go back with this command.
  @inline(__always) private mutating func allowance(for command: AppletCommand) -> Int {
    // T=0 carries data one way only.
    if usesT0(command.channel.interface) { return command.header.nc > 0 ? 0 : command.header.ne }
    if command.header.ne > 0 { return min(command.header.ne, engine.card.profile.maximumDataLength + 1) }
    // With no Le, Ne is strictly 0. Many real cards answer anyway, and readers depend on it.
    if engine.card.profile.isLeStrict { return 0 }
    return command.header.isExtended ? engine.card.profile.maximumDataLength + 1 : 256
  }
}
