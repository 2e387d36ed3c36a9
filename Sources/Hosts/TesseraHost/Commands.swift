// swift-format-ignore-file: AlwaysUseLowerCamelCase, AllPublicDeclarationsHaveDocumentation

import CTesseraHost
import Tessera
import TesseraSupport

// The functions that send commands, and make them go wrong.

/// Far more than any command has, so that a wild length is an error. The card answers the rest of what is too long.
private let commandLimit: Int = 1 << 20

@c @implementation
public func tessera_card_transmit(
  _ card: Handle, _ command: UnsafePointer<UInt8>?, _ commandLength: Int, _ reply: Out<UInt8>, _ replyCapacity: Int,
  _ replyLength: Out<Int>
) -> Failure {
  replyLength?.pointee = 0
  return answer(for: card) { held in
    let (target, length) = try (required(reply, "reply"), required(replyLength, "reply_length"))
    let (response, delay) = try held.reader.send(
      elements(command, count: commandLength, atMost: commandLimit, "command"))
    Action.sleep(delay)
    let bytes = response.bytes
    length.pointee = bytes.count
    guard UInt(bytes.count) <= UInt(bitPattern: replyCapacity) else {
      throw TesseraError.invalid(.overLimit, "the reply has \(bytes.count) bytes, and its buffer \(replyCapacity)")
    }
    target.update(from: bytes, count: bytes.count)
  }
}

@c @implementation
public func tessera_card_expect(_ card: Handle, _ script: CString) -> Failure {
  answer(for: card) { held in
    let steps = try Script(forCardInUse: text(script, "script"))
    let runner = ScriptRunner(held.reader)
    defer { held.caveats.withLock { [caveats = runner.caveats] in $0 = caveats } }
    guard let outcome = try runner.run(steps).first else { return }
    let lines = ["line \(outcome.step.line) of the script: \(outcome.failure ?? "")"] + outcome.details
    throw TesseraError(
      outcome.timingFailure?.code ?? .expectationFailed, lines.joined(separator: "\n"),
      status: outcome.reply.response?.status)
  }
}

@c @implementation public func tessera_card_reset(_ card: Handle) -> Failure {
  answer(for: card) { try $0.reader.reset() }
}

@c @implementation
public func tessera_card_set_contactless(_ card: Handle, _ isContactless: Flag) -> Failure {
  answer(for: card) { $0.reader.interface = isContactless != 0 ? .contactless : .contact }
}

@c @implementation
public func tessera_card_advance_time(_ card: Handle, _ microseconds: UInt64) -> Failure {
  answer(for: card) { try $0.reader.advanceTime(by: .microseconds(microseconds)) }
}

@c @implementation
public func tessera_card_cut_power(_ card: Handle, _ write: UInt32, _ isAfter: Flag) -> Failure {
  answer(for: card) {
    try $0.card.cutPower(write == 0 ? nil : (isAfter != 0 ? .afterWrite(Int(write)) : .beforeWrite(Int(write))))
  }
}

@c @implementation
public func tessera_card_inject(_ card: Handle, _ fault: CString, _ pattern: CString) -> Failure {
  answer(for: card) {
    try $0.reader.inject(Fault(typed: text(fault, "fault")), on: pattern == nil ? nil : text(pattern, "pattern"))
  }
}

@c @implementation
public func tessera_card_set_present(_ card: Handle, _ isPresent: Flag) -> Failure {
  answer(for: card) { try isPresent != 0 ? $0.reader.present() : $0.reader.remove() }
}
