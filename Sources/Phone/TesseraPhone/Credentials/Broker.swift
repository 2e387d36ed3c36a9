import TesseraISO7816
import TesseraRuntime

/// Hands applets the user's authorization, and collects their events. Each mode of the phone starts a new one.
struct Broker: ExtensionProvider {
  /// How many events one command may raise.
  private static let eventLimit: Int = 16

  let isOfferedToAll: Bool = false
  /// The instances that have a token.
  var tokens: Set<AID>
  var events: [(instance: AID, data: [UInt8])] = []

  mutating func call(
    _ function: UInt32, input: [UInt8], services: borrowing AppletServices, domain: borrowing DomainAccess
  ) throws(ServiceError) -> [UInt8] {
    switch BrokerExtension.Function(rawValue: function) {
    case .consumeToken:
      guard tokens.remove(services.aid) != nil else { throw .notFound }
    case .raiseEvent:
      guard events.count < Self.eventLimit else {
        throw services.fail(.noSpace, "one command may raise at most \(Self.eventLimit) events")
      }
      events.append((services.aid, input))
    case nil: throw .unsupported
    }
    return []
  }

  mutating func powerDown() { (tokens, events) = ([], []) }
}

/// The part of a phone's card that one interface may reach.
struct Exposure: Sendable {
  let interface: CardInterface
  let visible: Set<AID>
  let defaultInstance: AID?
  let tokens: Set<AID>
}

extension Surroundings {
  /// Hides all else, and takes back the tokens that were not used.
  mutating func expose(_ exposure: Exposure?) {
    filters = [.contact: [], .contactless: []]
    defaultOverrides = [:]
    providers[BrokerExtension.name] = Broker(tokens: exposure?.tokens ?? [])
    guard let exposure else { return }
    filters[exposure.interface] = exposure.visible
    defaultOverrides[exposure.interface] = exposure.defaultInstance
  }

  mutating func takeConnectivityEvents() -> [(instance: AID, data: [UInt8])] {
    guard let broker = providers[BrokerExtension.name] as? Broker, !broker.events.isEmpty else { return [] }
    providers[BrokerExtension.name] = Broker(tokens: broker.tokens)
    return broker.events
  }
}
