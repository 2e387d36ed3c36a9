import TesseraISO7816

/// One STORE DATA command's worth of personalization data.
package struct PersonalizationBlock: Sendable {
  package let bytes: [UInt8]
  /// Whether the bytes are a data group rather than the applet's own format.
  package let isDataGroup: Bool

  package init(_ group: DataGroup) {
    bytes = group.bytes
    isDataGroup = true
  }

  package init(unstructured bytes: [UInt8]) {
    self.bytes = bytes
    isDataGroup = false
  }
}

extension AppletHost {
  /// Sends block `number` of `blocks` as STORE DATA, whole: in extended form if it is longer than 255 bytes.
  package mutating func personalize(_ aid: AID, withBlock number: Int, of blocks: [PersonalizationBlock])
    throws(TesseraError)
  {
    let (lastBlock, dataGroupFormat): (UInt8, UInt8) = (0x80, 0x08)
    let p1: UInt8 = (number == blocks.count - 1 ? lastBlock : 0) | (blocks[number].isDataGroup ? dataGroupFormat : 0)
    do throws(TesseraError) {
      _ = try personalize(aid, p1: p1, p2: UInt8(truncatingIfNeeded: number), data: blocks[number].bytes)
    } catch {
      throw error.at("cannot personalize \(aid)")
    }
  }

  /// Gives an instance one STORE DATA command without selecting it, and returns its response data.
  package mutating func personalize(_ aid: AID, p1: UInt8, p2: UInt8, data: [UInt8]) throws(TesseraError) -> [UInt8] {
    let index: InstanceIndex = try index(of: aid)
    let bytes: [UInt8] = try CommandAPDU(cla: 0x80, ins: .storeData, p1: p1, p2: p2, data: data).bytes
    guard let header = CommandHeader(parsing: bytes.span) else { throw .invalid(.malformedBytes, "malformed block") }
    let command: AppletCommand = AppletCommand(
      bytes: bytes.span, header: header, channel: channel ?? Channel(basicOf: .contact))
    // The domain's secure channel is not the applet's to use.
    let domainsChannel: Channel? = channel.take()
    defer { channel = domainsChannel }
    return try ask(index, else: .personalizationFailed) { applet, reply, host in
      applet.personalize(command, reply: &reply, host: &host)
    }
  }

  /// Runs a callback that gives data, without selecting the instance, and throws unless it answers 9000.
  package mutating func ask(
    _ index: InstanceIndex, else code: TesseraError.Code,
    _ callback: (any Applet, inout ReplyBuffer, inout AppletHost) -> StatusWord
  ) throws(TesseraError) -> [UInt8] {
    var reply: ReplyBuffer = ReplyBuffer()
    explanation = nil
    let status: StatusWord = call(index, reply: &reply, callback)
    card.clearIfDeselected(index)
    guard status == .success else { throw refusal(code, status) }
    return Array(copying: reply.span)
  }
}
