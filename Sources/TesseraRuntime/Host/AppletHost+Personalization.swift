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
    let bytes: [UInt8] = try CommandAPDU(
      cla: 0x80, ins: .storeData, p1: p1, p2: UInt8(truncatingIfNeeded: number), data: blocks[number].bytes
    ).bytes
    guard let header = CommandHeader(parsing: bytes.span) else { throw TesseraError(.invalidInput, "malformed block") }
    let command: AppletCommand = AppletCommand(bytes: bytes.span, header: header, channel: Channel(basicOf: .contact))
    do { _ = try personalize(index(of: aid), with: command) } catch { throw error.at("cannot personalize \(aid)") }
  }
}
