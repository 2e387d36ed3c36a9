import TesseraISO7816
import TesseraRuntime

extension InstanceEvent {
  var kind: TraceEntry.Kind {
    switch self {
    case .installed, .deleted, .upgraded, .activation, .lifeCycle: .registry
    case .selected, .refusedSelection, .deselected: .selection
    case .wrote, .resized, .deletedRecord, .wroteCardMemory, .changedCardMemory: .write
    case .began, .committed, .aborted: .transaction
    case .hook: .hook
    case .log: .log
    case .ran: .line
    case .printed: .printed
    case .explanation: .refusal
    case .ignored: .warning
    case .fault: .fault
    case .crashed: .crash
    }
  }

  package func text(aid: AID, isMasked: Bool = false) -> String {
    func quoted(_ key: [UInt8]) -> String { "\"\(String(decoding: key, as: UTF8.self))\"" }
    func place(_ channel: Channel) -> String { "\(channel.interface) channel \(channel.number)" }
    func summary(_ bytes: [UInt8]) -> String { isMasked ? "masked, \(bytes.count) bytes" : TLVNode.summary(of: bytes) }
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
      "write \(quoted(key))\(offset > 0 ? " at \(offset)" : "")\(escapes ? " (no rollback)" : ""): "
        + summary(bytes)
    case .resized(let key, let length): "resize \(quoted(key)) to \(length) bytes"
    case .deletedRecord(let key): "delete \(quoted(key))"
    case .wroteCardMemory(let name, _, let bytes, let escapes):
      "write \(name)\(escapes ? " (no rollback)" : ""): " + summary(bytes)
    case .changedCardMemory(let summary): summary
    case .began: "begin transaction"
    case .committed: "commit"
    case .aborted: "abort"
    case .printed(let text): "printed: \(text)"
    case .crashed(let crash): "crash: \(crash)"
    case .hook(let call): "hook: \(call)"
    case .log(let text): "log: \(text)"
    case .ran(let line): "runs \(line)"
    case .ignored(let text): "ignores \(text)"
    case .explanation(let text): "refuses: \(text)"
    case .fault(let fault): "error: \(fault)"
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
