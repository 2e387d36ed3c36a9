import Foundation
import SecureElementCredential

#if canImport(UIKit)
  import UIKit
#endif

/// An app's logic for its cards in the Secure Element. Each operation has a session of its own.
@MainActor public struct Wallet {
  /// Why an operation did not work, where the framework has no error for it.
  public enum Failure: Error {
    case notInstalled
    case noReader
    case interrupted
  }

  /// Makes a wallet.
  public init() {}

  /// Adds a card, and returns its identifier once it is installed.
  public func addCard(product: UUID, name: String) async throws -> UUID {
    try await withSession { session in
      let pending: CredentialSession.Credential = try await session.provisionCredential(
        configurationUUID: product, name: name)
      for await case .credentialFinishedInstalling(let credential) in await session.eventStream
      where credential.identifier == pending.identifier {
        return credential.identifier
      }
      throw Failure.interrupted
    }
  }

  /// The names of the cards, sorted, since the system lists them in any order.
  public func cardNames() async throws -> [String] {
    try await withSession { try await $0.listCredentials().map(\.name).sorted() }
  }

  /// Pays at a reader, and returns what the applet reported.
  public func pay(with card: UUID, over scene: UIScene) async throws -> Data {
    try await withSession { session in
      guard let credential = try await session.listCredentials().first(where: { $0.identifier == card }),
        case .installed = credential.state
      else { throw Failure.notInstalled }
      try await session.performTransaction(using: credential, over: scene)
      for await event in await session.eventStream {
        switch event {
        case .connectivityEvent(let report):
          try await session.endCardEmulation()
          return report.data
        case .cardEmulationTimeout: throw Failure.noReader
        default: continue
        }
      }
      throw Failure.interrupted
    }
  }

  private func withSession<Value>(_ body: (CredentialSession) async throws -> Value) async throws -> Value {
    guard try await CredentialSession.isEligible else { throw CredentialSession.ErrorCode.ineligible }
    let session: CredentialSession = try await CredentialSession.startSession()
    do {
      let value: Value = try await body(session)
      try await session.invalidate()
      return value
    } catch {
      try? await session.invalidate()
      throw error
    }
  }
}
