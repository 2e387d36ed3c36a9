import TesseraRuntime

/// `tessera.phone.Broker`: our own class, through which an applet in a phone hears of the user's authorization.
enum BrokerMethod: String, NativeMethod {
  case isPresent, consumeToken, raiseEvent

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    let own = machine.heap.services.services(of: machine.runningInstance)
    let isPresent = own.isOffered(extension: BrokerExtension.name)
    machine.heap.effort += 500
    guard self != .isPresent else { return isPresent.cell }
    let event = self == .raiseEvent ? try machine.bytes(arguments, 0) : []
    guard event.count <= BrokerExtension.longestEvent else {
      throw machine.raise(
        .illegalSystemValue, "an event has at most \(BrokerExtension.longestEvent) bytes, not \(event.count)")
    }
    guard isPresent else { return 0 }
    let function: BrokerExtension.Function = self == .raiseEvent ? .raiseEvent : .consumeToken
    do { _ = try own.callExtension(BrokerExtension.name, function: function.rawValue, input: event) } catch {
      guard error == .notFound else { throw machine.raise(.noResource, "the command has raised too many events") }
      return 0
    }
    return 1
  }
}
