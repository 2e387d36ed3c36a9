import CoreNFC
import Foundation
import SecureElementCredential
import Tessera
import Testing

package typealias ErrorCode = CredentialSession.ErrorCode

/// A phone whose app has a session, and one credential for each product.
package struct Wallet: Sendable {
  package let phone: Phone
  package let session: CredentialSession
  package let credentials: [Credential]

  package init(_ products: [Product], _ configure: @Sendable (inout Phone.Settings) -> Void = { _ in }) async throws {
    phone = Phone(products: products, card: SecureElement(seed: 7))
    configure(&phone.settings)
    let identifiers = try products.map { [phone] in try phone.app.provision($0) }
    session = try await phone.app.startSession()
    let list = try await session.listCredentials()
    credentials = try identifiers.map { identifier in try #require(list.first { $0.identifier == identifier }) }
  }

  package init(_ samples: Product.Sample..., configure: @Sendable (inout Phone.Settings) -> Void = { _ in })
    async throws
  {
    try await self.init(samples.map { try Product($0) }, configure)
  }

  package var credential: Credential { credentials[0] }
  package var scene: UIWindowScene { phone.app.scene }
  package var wired: Wired { Wired(session) }

  package func send(_ hex: String) async throws -> String { try await session.transceive(Data(bytes(hex))).hex }

  package func authorizeWired(instance: Int = 0) async throws {
    try await session.performWiredTransaction(
      using: credential, over: scene, instanceAID: credential.instances[instance].instanceAID)
  }

  package func emulate() async throws { try await session.performTransaction(using: credential, over: scene) }

  /// Ends the session, and returns every event that has not been read.
  package func remainingEvents() async throws -> [String] {
    try await session.invalidate()
    var events: [String] = []
    for await event in await session.eventStream { events.append(event.name) }
    return events
  }
}

/// A terminal's way to a credential in wired mode.
package struct Wired: CardConnection {
  private let session: CredentialSession

  package init(_ session: CredentialSession) { self.session = session }

  package func transmit(_ command: [UInt8]) async throws -> ResponseAPDU {
    try ResponseAPDU(bytes: [UInt8](await session.transceive(Data(command))))
  }
}

extension Phone.App {
  package func startSession() async throws -> CredentialSession {
    try await run { try await CredentialSession.startSession() }
  }
}

extension VirtualClock {
  /// Advances to a nanosecond before `duration` has passed.
  package func advance(toJustBefore duration: Duration) { advance(by: duration - .nanoseconds(1)) }

  package func tick() { advance(by: .nanoseconds(1)) }
}

extension Credential {
  package var instances: [InstanceInfo] {
    if case .installed(let instances) = state { instances } else { [] }
  }
}

extension CredentialSession.State {
  package var name: String { String("\(self)".prefix { $0 != "(" }) }
}

extension CredentialSession.Event {
  package var name: String {
    switch self {
    case .sessionInvalidated(let reason): "invalidated \(reason)"
    case .credentialFinishedInstalling(let credential): "installed \(credential.name)"
    case .fieldStateChanged(let info): "\(info)"
    case .connectivityEvent(let event): "\(event.instanceApplicationIdentifier.hex) \(event.data.hex)"
    case .cardEmulationTimeout, .presentmentIntentAssertionTimeout: "\(self)"
    }
  }
}

extension Fixtures {
  /// A product of the probe plugin, from the JSON of its instances.
  package static func product(_ instances: String, number: Int = 9) throws -> Product {
    let scratch = try Scratch()
    let text = """
      { "formatVersion": 1, "configurationUUID": "7E55E7A0-0000-4000-8000-00000000010\(number)", "name": "probe",
        "plugins": ["\(try probe.path)"], "instances": [\(instances)] }
      """
    return try withExtendedLifetime(scratch) { try Product(path: scratch.write("product.json", text)) }
  }
}
