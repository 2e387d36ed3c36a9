import TesseraISO7816
import TesseraRuntime

/// Something that goes wrong between a reader and a card, at one command.
public struct Fault: Hashable, Sendable, CustomStringConvertible {
  package enum Kind: Hashable, Sendable {
    case removeCard
    case cutPower(PowerCut)
    case loseReply
    case corruptReply
    case delayReply(Duration)
    case forceStatus(StatusWord)
  }

  package let kind: Kind

  /// The card leaves just before the command, and stays away until it is presented again.
  public static let removeCard: Fault = Fault(kind: .removeCard)
  /// The card carries the command out, and the reader gets no reply.
  public static let loseReply: Fault = Fault(kind: .loseReply)
  /// The last bit of the response data is flipped, or that of the status word if there is no data.
  public static let corruptReply: Fault = Fault(kind: .corruptReply)

  /// The power fails at a write, counted from the command's first. The card is reset, and stays in the reader.
  public static func cutPower(_ cut: PowerCut) -> Fault { Fault(kind: .cutPower(cut)) }

  /// The reply comes this much later, at most an hour.
  public static func delayReply(_ delay: Duration) -> Fault { Fault(kind: .delayReply(delay)) }

  /// The reader gets this status word, and the card never sees the command.
  public static func forceStatus(_ status: StatusWord) -> Fault { Fault(kind: .forceStatus(status)) }

  /// As a script says it.
  public var description: String {
    switch kind {
    case .removeCard: "remove card"
    case .cutPower(.beforeWrite(let number)): "cut before write \(number)"
    case .cutPower(.afterWrite(let number)): "cut after write \(number)"
    case .loseReply: "lose reply"
    case .corruptReply: "corrupt reply"
    case .delayReply(let delay): "delay reply \(Int(delay / .milliseconds(1))) ms"
    case .forceStatus(let status): "force status \(status)"
    }
  }

  package func validate() throws(TesseraError) {
    switch kind {
    case .cutPower(.beforeWrite(let number)) where number < 1, .cutPower(.afterWrite(let number)) where number < 1:
      throw TesseraError.invalid(.outOfRange, "writes count from 1, so there is no write \(number)")
    case .delayReply(let delay) where !(.zero ... .seconds(3600)).contains(delay):
      throw TesseraError.invalid(.outOfRange, "a delay is 0 to 3600000 ms")
    default: return
    }
  }
}
