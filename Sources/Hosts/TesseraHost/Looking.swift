// swift-format-ignore-file: AlwaysUseLowerCamelCase, AllPublicDeclarationsHaveDocumentation

import CTesseraHost
import Tessera
import TesseraRuntime
import TesseraSupport

// The functions that look inside a card: hooks, records, fields and traces.

@c @implementation
public func tessera_card_call(
  _ card: Handle, _ aid: CString, _ hook: CString, _ arguments: UnsafePointer<tessera_value>?, _ argumentCount: Int,
  _ result: Out<tessera_value>
) -> Failure {
  answer(for: card) { held in
    let values = try elements(arguments, count: argumentCount, atMost: 256, "arguments").map(HookValue.init(given:))
    let value = try held.card.call(text(hook, "hook"), on: AID(typed: text(aid, "aid")), arguments: values)
    result?.pointee = value.lent
  }
}

@c @implementation
public func tessera_card_record(_ card: Handle, _ aid: CString, _ key: CString, _ value: Out<tessera_value>) -> Failure
{
  answer(for: card) { held in
    let result = try required(value, "value")
    let keyBytes = Array(
      sequence(first: try required(key, "key")) { $0 + 1 }.lazy.map { UInt8(bitPattern: $0.pointee) }.prefix { $0 != 0 }
    )
    let reply = try Action.readRecord(AID(typed: text(aid, "aid")), key: keyBytes).attempt(on: held.reader)
    result.pointee = if case .value(let bytes) = reply { bytes.lent } else { HookValue.nothing.lent }
  }
}

@c @implementation
public func tessera_card_field(_ card: Handle, _ aid: CString, _ name: CString, _ value: Out<tessera_value>) -> Failure
{
  answer(for: card) { held in
    let result = try required(value, "value")
    result.pointee = try held.card.field(text(name, "name"), of: AID(typed: text(aid, "aid"))).lent
  }
}

@c @implementation
public func tessera_card_set_field(
  _ card: Handle, _ aid: CString, _ name: CString, _ value: UnsafePointer<tessera_value>?
)
  -> Failure
{
  answer(for: card) { held in
    try held.card.setField(
      text(name, "name"), of: AID(typed: text(aid, "aid")), to: HookValue(given: required(value, "value").pointee))
  }
}

@c @implementation
public func tessera_card_start_trace(_ card: Handle, _ showsSourceLines: Flag) -> Failure {
  answer(for: card) { $0.startTrace(showingLines: showsSourceLines != 0) }
}

@c @implementation
public func tessera_card_write_trace(_ card: Handle, _ path: CString, _ showsSecrets: Flag) -> Failure {
  answer(for: card) { try $0.trace.write(to: text(path, "path"), showingSecrets: showsSecrets != 0) }
}

@c @implementation
public func tessera_card_text(_ card: Handle, _ which: UInt32, _ text: Out<CString>) -> Failure {
  answer(for: card) { held in
    let result = try required(text, "text")
    result.pointee =
      switch which {
      case TESSERA_TEXT_TRACE: Lent.text(try held.trace.description)
      case TESSERA_TEXT_LOGS: Lent.lines(try held.trace.logs)
      case TESSERA_TEXT_CRASHES: Lent.lines(held.card.crashes.map(\.description))
      case TESSERA_TEXT_WARNINGS: Lent.lines(held.card.warnings)
      case TESSERA_TEXT_CAVEATS: Lent.lines(held.caveats.withLock { $0 })
      case TESSERA_TEXT_SCRIPT: Lent.text(try held.trace.script.text)
      case TESSERA_TEXT_REFUSAL: Lent.lines(held.card.lastRefusal.map { [$0] } ?? [])
      default: throw TesseraError.invalid(.outOfRange, "there is no text \(which)")
      }
  }
}

extension HookValue {
  fileprivate init(given value: tessera_value) throws(TesseraError) {
    switch value.kind {
    case TESSERA_VALUE_NOTHING: self = .nothing
    case TESSERA_VALUE_SIGNED: self.init(value.number)
    case TESSERA_VALUE_UNSIGNED: self.init(UInt64(bitPattern: value.number))
    case TESSERA_VALUE_BOOL: self.init(value.number != 0)
    case TESSERA_VALUE_BYTES:
      self.init(try elements(value.bytes, count: Int(value.length), atMost: 1 << 20, "an argument's bytes"))
    default: throw .invalid(.wrongArguments, "there is no kind of value \(value.kind)")
    }
  }

  /// Its bytes, if it has any, are lent.
  fileprivate var lent: tessera_value {
    var value = tessera_value()
    switch content {
    case .nothing: value.kind = TESSERA_VALUE_NOTHING
    case .integer(let number):
      value.kind = number > Int64.max ? TESSERA_VALUE_UNSIGNED : TESSERA_VALUE_SIGNED
      value.number = Int64(truncatingIfNeeded: number)
    case .bool(let flag):
      value.kind = TESSERA_VALUE_BOOL
      value.number = flag ? 1 : 0
    case .bytes(let bytes):
      value.kind = TESSERA_VALUE_BYTES
      value.length = UInt32(bytes.count)
      value.bytes = UnsafePointer(Lent.bytes(bytes).assumingMemoryBound(to: UInt8.self))
    }
    return value
  }
}
