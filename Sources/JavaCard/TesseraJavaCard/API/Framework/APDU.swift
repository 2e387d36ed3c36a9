import TesseraISO7816
import TesseraRuntime

/// `javacard.framework.APDU`.
enum APDUMethod: String, NativeMethod {
  private typealias State = Exchange.State

  /// A whole short reply and its status word go out at once.
  private static var outBlockSize: Int { 258 }
  private static var contactlessTypeA: Int { Int(Int8(bitPattern: 0x80)) }

  case getInBlockSize, getOutBlockSize, getProtocol, getCLAChannel, waitExtension, getCurrentAPDU, getCurrentAPDUBuffer
  case getBuffer, getNAD, getCurrentState, getIncomingLength, getOffsetCdata
  case isCommandChainingCLA, isSecureMessagingCLA, isISOInterindustryCLA, isValidCLA
  case setIncomingAndReceive, receiveBytes
  case setOutgoing, setOutgoingNoChaining, setOutgoingLength, sendBytes, sendBytesLong, setOutgoingAndSend

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    switch self {
    case .getInBlockSize: return machine.inBlockSize
    case .getOutBlockSize: return Self.outBlockSize
    case .getProtocol:
      return (machine.activity.channel?.interface == .contactless ? Self.contactlessTypeA : 0)
        | (machine.usesT0 ? 0 : 1)
    case .getCLAChannel: return machine.exchange?.pointee.header.cla.channel ?? machine.activity.channel?.number ?? 0
    case .waitExtension, .getNAD: return 0
    default:
      guard let exchange = machine.exchange else {
        throw machine.raise(.securityException, "there is an APDU only while the applet's process runs")
      }
      return try call(arguments, on: &machine, &exchange.pointee)
    }
  }

  @inline(__always) private func call(_ arguments: Arguments, on machine: inout Machine, _ exchange: inout Exchange)
    throws(Interruption) -> Int
  {
    let incoming = State.partlyReceived.rawValue...State.received.rawValue
    let beforeOutgoing = State.initial.rawValue...State.received.rawValue
    let sending = State.lengthKnown.rawValue...State.partlySent.rawValue
    switch self {
    case .getCurrentAPDU, .getCurrentAPDUBuffer:
      guard machine.identity.context == machine.called.context else {
        throw machine.raise(.securityException, "only the selected applet's package can ask for the APDU")
      }
      return Int(self == .getCurrentAPDU ? exchange.apdu : exchange.buffer.reference)
    case .getBuffer: return Int(exchange.buffer.reference)
    case .getCurrentState: return exchange.state.rawValue
    case .getIncomingLength:
      try machine.require(incoming, of: exchange)
      return exchange.header.nc
    case .getOffsetCdata:
      // The reference implementation answers before the data is received too, and applets rely on it.
      try machine.require(beforeOutgoing, of: exchange)
      return exchange.dataOffset
    case .isCommandChainingCLA: return ClassByteMethod.isCommandChainingCLA.answer(for: exchange.header.cla)
    case .isSecureMessagingCLA: return ClassByteMethod.isSecureMessagingCLA.answer(for: exchange.header.cla)
    case .isISOInterindustryCLA: return ClassByteMethod.isISOInterindustryCLA.answer(for: exchange.header.cla)
    case .isValidCLA: return ClassByteMethod.isValidCLA.answer(for: exchange.header.cla)

    case .setIncomingAndReceive:
      try machine.require(State.initial.rawValue...State.initial.rawValue, of: exchange)
      return try machine.receive(at: exchange.dataOffset, &exchange)
    case .receiveBytes:
      try machine.require(incoming, of: exchange)
      return try machine.receive(at: arguments[1], &exchange)

    case .setOutgoing, .setOutgoingNoChaining:
      try machine.require(beforeOutgoing, of: exchange)
      exchange.state = .outgoing
      return machine.expectedLength(of: exchange)
    case .setOutgoingLength:
      try machine.require(State.outgoing.rawValue...State.outgoing.rawValue, of: exchange)
      try machine.declare(length: arguments[1], &exchange)
    case .sendBytes:
      try machine.require(sending, of: exchange)
      try machine.send(machine.bufferRange(from: arguments[1], count: arguments[2], exchange), &exchange)
    case .sendBytesLong:
      try machine.require(sending, of: exchange)
      try machine.send(machine.range(arguments, 1), &exchange)
    case .setOutgoingAndSend:
      try machine.require(beforeOutgoing, of: exchange)
      try machine.declare(length: arguments[2], &exchange)
      try machine.send(machine.bufferRange(from: arguments[1], count: arguments[2], exchange), &exchange)
    case .getInBlockSize, .getOutBlockSize, .getProtocol, .getCLAChannel, .waitExtension, .getNAD: break
    }
    return 0
  }
}

/// `javacardx.apdu.util.APDUUtil`, which says the same of any class byte.
enum ClassByteMethod: String, NativeMethod {
  case getCLAChannel, isSecureMessagingCLA, isCommandChainingCLA, isISOInterindustryCLA, isValidCLA

  func call(_ arguments: Arguments, on machine: inout Machine) -> Int {
    answer(for: ClassByte(UInt8(truncatingIfNeeded: arguments[0])))
  }

  fileprivate func answer(for cla: ClassByte) -> Int {
    switch self {
    case .getCLAChannel: cla.isValid ? cla.channel : 0
    case .isSecureMessagingCLA: (cla.isValid && cla.hasSecureMessaging).cell
    case .isCommandChainingCLA: (cla.isValid && cla.isChained).cell
    case .isISOInterindustryCLA: (!cla.isProprietary).cell
    case .isValidCLA: cla.isValid.cell
    }
  }
}
