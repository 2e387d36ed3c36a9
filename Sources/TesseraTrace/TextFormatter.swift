import TesseraISO7816
import TesseraRuntime

/// Turns a card's events into lines of text. It remembers the last command, in order to explain the response.
package struct TextFormatter: Sendable {
  package struct Line: Sendable {
    /// What a terminal may colour it by.
    package enum Kind: Sendable {
      case note
      case phone
      case command
      case response
      case failure
      case bytes
      case detail
      case applet
    }

    package let kind: Kind
    package let text: String
  }

  private var lastCommand: CommandHeader?
  /// The pieces so far of a response that comes through GET RESPONSE.
  private var pieces: [UInt8] = []

  private let showsSecrets: Bool

  package init(showingSecrets: Bool = false) { showsSecrets = showingSecrets }

  package mutating func lines(for event: CardEvent) -> [Line] {
    switch event {
    case .card(let seed, let uid): [note("card with seed \(seed) and UID \(uid.hex)")]
    case .reset(let interface, let atr): [note("reset, \(interface): ATR \(atr)")]
    case .powerLost: [Line(kind: .failure, text: "* power lost")]
    case .reader(let text): [Line(kind: .failure, text: "* reader: \(text)")]
    case .fieldLost: [note("field lost")]
    case .restored: [note("restored from a snapshot")]
    case .phone(let time, let source, let text):
      [Line(kind: .phone, text: "@ \(Self.seconds(time)) \(source): \(text)".printable)]
    case .command(let interface, let bytes): command(bytes, over: interface)
    case .response(let response): self.response(response)
    case .instance(_, let module, .crashed(let crash)):
      (["crash: \(crash)"] + crash.output.map { "  " + $0 }).map {
        Line(kind: .failure, text: "  [\(module)] \($0.printable)")
      }
    case .instance(let aid, let module, let event):
      [Line(kind: event.isFault ? .failure : .applet, text: "  [\(module)] \(event.text(aid: aid).printable)")]
    }
  }

  private static func seconds(_ time: Duration) -> String {
    let milliseconds: Int64 = time.components.attoseconds / 1_000_000_000_000_000
    return "\(time.components.seconds).\(String(1000 + milliseconds).dropFirst())s"
  }

  private func note(_ text: String) -> Line { Line(kind: .note, text: "* \(text)") }

  private mutating func command(_ bytes: [UInt8], over interface: CardInterface) -> [Line] {
    let header: CommandHeader? = CommandHeader(parsing: bytes.span)
    if header?.ins != .getResponse || header.map(CommandNames.isDESFire) == true {
      (lastCommand, pieces) = (header, [])
    }
    guard let header else { return [Line(kind: .command, text: "> malformed command (\(interface))")] + hex(bytes) }
    let data: [UInt8] = Array(bytes[header.dataRange])
    let place: String =
      "\(interface)" + (header.cla.isValid && header.cla.channel > 0 ? ", channel \(header.cla.channel)" : "")
    return [Line(kind: .command, text: "> \(CommandNames.name(of: bytes)) (\(place))")] + hex(bytes)
      + (CommandNames.carriesTLV(header).command ? outline(data) : [])
  }

  private mutating func response(_ response: ResponseAPDU) -> [Line] {
    let status: StatusWord = response.status
    let isWaiting: Bool = status.sw1 == StatusWord.bytesRemaining(0).sw1
    pieces += response.data
    defer { if !isWaiting { pieces = [] } }
    let isTLV: Bool = !isWaiting && lastCommand.map { CommandNames.carriesTLV($0).response } == true
    return [Line(kind: status.isError ? .failure : .response, text: "< \(status) \(status.meaning)")]
      + hex(response.data)
      + (isTLV ? outline(pieces) : [])
  }

  private func hex(_ bytes: [UInt8]) -> [Line] {
    let width: Int = 48
    return stride(from: 0, to: bytes.count, by: width).map {
      Line(kind: .bytes, text: "    " + bytes[$0...].prefix(width).hex)
    }
  }

  private func outline(_ bytes: [UInt8]) -> [Line] {
    TLVOutline.lines(bytes).map { Line(kind: .detail, text: "    " + $0) }
  }
}

extension InstanceEvent {
  fileprivate var isFault: Bool {
    if case .fault = self { true } else { false }
  }

  package func text(aid: AID) -> String {
    func quoted(_ key: [UInt8]) -> String { "\"\(String(decoding: key, as: UTF8.self))\"" }
    func place(_ channel: Channel) -> String { "\(channel.interface) channel \(channel.number)" }
    return switch self {
    case .installed: "installed as \(aid)"
    case .deleted: "\(aid) deleted"
    case .upgraded(let old, let new): "\(aid) upgraded from data version \(old) to \(new)"
    case .selected(let channel): "\(aid) selected on \(place(channel))"
    case .refusedSelection(let channel): "\(aid) refused to be selected on \(place(channel))"
    case .deselected(let channel, let reason): "deselected on \(place(channel)): \(reason.text)"
    case .activation(let isActivated): "\(aid) \(isActivated ? "activated" : "deactivated") for contactless readers"
    case .lifeCycle(let state): "\(aid) is now in state \([state.rawValue].hex)"
    case .wrote(let key, let offset, let bytes, let escapes):
      "write \(quoted(key))\(offset > 0 ? " at \(offset)" : "")\(escapes ? " (no rollback)" : ""): \(TLVOutline.summary(of: bytes))"
    case .resized(let key, let length): "resize \(quoted(key)) to \(length) bytes"
    case .deletedRecord(let key): "delete \(quoted(key))"
    case .began: "begin transaction"
    case .committed: "commit"
    case .aborted: "abort"
    case .printed(let text): "printed: \(text)"
    case .crashed(let crash): "crash: \(crash)"
    case .hook(let call): "hook: \(call)"
    case .log(let text): "log: \(text)"
    case .explanation(let text): "refuses: \(text)"
    case .fault(let text): "error: \(text)"
    }
  }
}

extension DeselectReason {
  fileprivate var text: String {
    switch self {
    case .reselect: "selected again"
    case .otherSelection: "another selection"
    case .channelClosed: "channel closed"
    case .fieldLost: "field lost"
    }
  }
}
