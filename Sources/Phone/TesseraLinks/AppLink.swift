import FoundationEssentials

// This module is all that Apple's modules see of the phone, which implements it. So importing one of them loads none of
// the host's modules. A user's target does that even with no dependency on Tessera, if it has `#if canImport(CoreNFC)`,
// and then it could not find our C modules.

/// An app on a phone. Its methods throw this module's failures where iOS would throw.
package protocol AppLink: Sendable {
  var hasNFC: Bool { get }
  var supportsCardSession: Bool { get }
  var isEligibleForCardSession: Bool { get }

  func isEligibleForCredentials() throws -> Bool
  /// The checks, the privacy sheet, and the user's consent on first use.
  func startCredentialSession() async throws -> any CredentialLink
  /// Asks the card each time.
  func securityDomainCounter(of credential: UUID) throws -> Int
  /// With the user's consent on first use.
  func startCardSession() async throws -> any CardSessionLink
  func acquireNFCAssertion() throws -> any NFCAssertionLink
  /// Shows the sheet. The caller then runs ``TagSessionLink/scan(_:)``.
  func beginTagSession(_ kind: ScanKind, text: String) throws -> any TagSessionLink

  /// Runs `body` as this app.
  nonisolated(nonsending) func run<Value>(_ body: nonisolated(nonsending) () async throws -> Value) async rethrows
    -> Value
  /// The same, for a callback on a dispatch queue.
  func bind<Value>(_ body: () -> Value) -> Value
}

/// The app whose code is running.
package enum CurrentApp {
  /// For an entry point that starts something. It throws if no phone is bound, or the app has quit since.
  package static func starting() throws -> any AppLink { try findApp(isStarting: true) }

  /// For an entry point that cannot throw. Answering false would let a test pass without a phone.
  package static func orCrash() -> any AppLink {
    do { return try findApp(isStarting: false) } catch { fatalError("Tessera: \(error)") }
  }
}

/// `TesseraPhone` defines it, and the linker joins the two.
@_silgen_name("tessera_find_app") private func findApp(isStarting: Bool) throws -> any AppLink
