import FoundationEssentials
import TesseraCardSession
import TesseraCredentials
import TesseraGlobalPlatform
import TesseraLinks
import TesseraRuntime

/// `TesseraLinks` declares it under this symbol, since it cannot import this module.
@_silgen_name("tessera_find_app") package func findApp(isStarting: Bool) throws -> any AppLink {
  try isStarting ? Phone.App.current() : Phone.App.find()
}

/// What Apple's modules ask of an app.
extension Phone.App: CredentialApp, CardSessionApp, ReaderApp {
  package var hasNFC: Bool { engine.update { $0.settings.hasNFC } }
  package var supportsCardSession: Bool { engine.update { $0.supportsCardSession } }
  package var isEligibleForCardSession: Bool { engine.update { $0.isEligibleForCardSession(id) } }

  package func isEligibleForCredentials() throws -> Bool {
    try call("isEligible") { try $0.isEligibleForCredentials(id) }
  }

  package func startCredentialSession() async throws -> any CredentialLink {
    try await AppCredentialSession(startingFor: self)
  }

  package func securityDomainCounter(of credential: UUID) throws -> Int {
    try call("securityDomainCounter") { state in
      try state.requireService()
      guard let domain = try state.credential(credential, for: id).contents?.securityDomain else {
        throw ErrorCode.invalidCredentialState
      }
      return state.card.read { KeyStore(of: domain, in: $0).authenticationCount }
    }
  }

  package func startCardSession() async throws -> any CardSessionLink { try await AppCardSession(startingFor: self) }

  package func acquireNFCAssertion() throws -> any NFCAssertionLink { try AppNFCAssertion(acquiringFor: self) }

  package func beginTagSession(_ kind: ScanKind, text: String) throws -> any TagSessionLink {
    try AppTagSession(beginning: kind, for: self, text: text)
  }

  func call<Value: Sendable>(_ name: String, _ body: (inout PhoneState) throws -> Value) throws -> Value {
    try engine.update { try $0.call(name, by: id, body) }
  }
}
