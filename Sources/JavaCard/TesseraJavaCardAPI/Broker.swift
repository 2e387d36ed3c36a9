import TesseraJavaCard
import TesseraRuntime

/// Our own class, through which an applet in a phone hears of the user's authorization.
struct Broker: APIClass, Receiver {
  static let name: String = "tessera.phone.Broker"
  static let isObject: Bool = false

  static let methods: [Native] = [
    Native("isPresent") { (broker: Broker) -> Bool in broker.isPresent },
    Native("consumeToken") { (broker: Broker) throws(Interruption) -> Bool in try broker.call(.consumeToken, []) },
    Native("raiseEvent") { (broker: Broker, event: ByteArray, offset: Short, length: Short) throws(Interruption) in
      let event = try event.bytes(offset, length)
      guard event.count <= BrokerExtension.longestEvent else {
        throw broker.jcre.raise(
          .illegalSystemValue, "an event has at most \(BrokerExtension.longestEvent) bytes, not \(event.count)")
      }
      _ = try broker.call(.raiseEvent, event)
    },
  ]

  private let jcre: JCRE

  init(reference: Reference, jcre: JCRE) {
    self.jcre = jcre
    jcre.charge(500)
  }

  private var isPresent: Bool { jcre.runningServices.isOffered(extension: BrokerExtension.name) }

  /// Returns false if there is no broker, or if it has no token.
  private func call(_ function: BrokerExtension.Function, _ input: [UInt8]) throws(Interruption) -> Bool {
    guard isPresent else { return false }
    do {
      _ = try jcre.runningServices.callExtension(BrokerExtension.name, function: function.rawValue, input: input)
    } catch {
      guard error == .notFound else { throw jcre.raise(.noResource, "the command has raised too many events") }
      return false
    }
    return true
  }
}
