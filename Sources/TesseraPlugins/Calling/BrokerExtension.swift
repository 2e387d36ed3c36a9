internal import CTesseraABI
import TesseraRuntime

/// The C face of the broker. Its calls go to whatever provider of that name the card holds.
package enum BrokerExtension {
  package enum Function: UInt32 {
    case consumeToken
    case raiseEvent
  }

  package static let name: String = TESSERA_BROKER

  nonisolated(unsafe) static let table: UnsafeRawPointer = {
    var table: tessera_broker = tessera_broker()
    table.size = abiSize(of: tessera_broker.self)
    table.consume_token = {
      serve($0) { host throws(ServiceError) in try host.callBroker(Function.consumeToken.rawValue, input: []) }
    }
    table.raise_event = { handle, bytes, length in
      serve(handle) { host throws(ServiceError) in
        try host.callBroker(Function.raiseEvent.rawValue, input: Array(host.buffer(bytes, length, "the event")))
      }
    }
    return UnsafeRawPointer(HostTable.immortal(table))
  }()
}

extension AppletHost {
  mutating func callBroker(_ function: UInt32, input: [UInt8]) throws(ServiceError) {
    guard input.count <= TESSERA_BROKER_EVENT_MAX else {
      throw fail(.misuse, "an event has at most \(TESSERA_BROKER_EVENT_MAX) bytes, not \(input.count)")
    }
    _ = try callExtension(BrokerExtension.name, function: function, input: input)
  }
}
