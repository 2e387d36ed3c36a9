private import Synchronization
import TesseraLinks

/// A snapshot of one installed product.
public typealias Credential = CredentialSession.Credential
/// Options for card emulation.
public typealias CardEmulationOptions = CredentialSession.CardEmulationOptions

extension CredentialSession {
  /// A configuration for one `transactionTask`.
  public nonisolated func configuration() async throws -> CredentialTransaction.Configuration {
    try link.checkConfiguration()
    return CredentialTransaction.Configuration(ConfigurationState(link: try link))
  }
}

/// The transactions that a `transactionTask`'s action can perform.
public class CredentialTransaction {
  /// Ties a `transactionTask` to a session.
  public class Configuration: Equatable {
    fileprivate let state: ConfigurationState

    fileprivate init(_ state: ConfigurationState) { self.state = state }

    /// Whether the two are the same configuration.
    public static func == (lhs: Configuration, rhs: Configuration) -> Bool { lhs === rhs }

    /// Ends wired mode or card emulation, and returns the session to management. Get a new one for the next time.
    public func invalidate() async throws { try state.invalidate() }
  }

  private let configuration: ConfigurationState
  private let scene: UIScene

  fileprivate init(_ configuration: ConfigurationState, scene: UIScene) {
    self.configuration = configuration
    self.scene = scene
  }

  /// Asks the user, then lets readers reach a credential for up to 60 seconds. It returns when emulation starts.
  public func performTransaction(using credential: Credential, options: CardEmulationOptions = .init()) async throws {
    try await perform("performTransaction()", .cardEmulation(credential))
  }

  /// Asks the user, gives an instance the authorization, and enters wired mode.
  public func performTransactionInWiredMode(using credential: Credential, instanceAID: Data) async throws {
    try await perform("performTransactionInWiredMode()", .wired(credential, instance: instanceAID))
  }

  /// Asks the user, then moves the credential from wired mode to card emulation. Clear-on-reset memory survives.
  public func performCardEmulationTransactionWithCurrentCredential(options: CardEmulationOptions = .init()) async throws
  {
    try await perform("performCardEmulationTransactionWithCurrentCredential()", .cardEmulationOfCurrentCredential)
  }

  private func perform(_ name: String, _ request: TransactionRequest) async throws {
    let hasView: Bool = !configuration.isInvalid.load(ordering: .sequentiallyConsistent)
    try await configuration.link.perform(name, request, over: hasView ? scene : nil)
  }
}

private final class ConfigurationState: Sendable {
  let link: any CredentialLink
  let isInvalid: Atomic<Bool> = Atomic(false)

  init(link: any CredentialLink) { self.link = link }

  /// Only the first time ends anything, so an old configuration cannot end a later transaction.
  func invalidate() throws {
    try link.invalidateConfiguration(endingTransaction: !isInvalid.exchange(true, ordering: .sequentiallyConsistent))
  }
}

extension UIScene {
  /// Stands in for SwiftUI's modifier: given a configuration, it runs `action` once.
  ///
  /// The task ends when the action does. Cancelling it before that stands for the view going away, which invalidates
  /// the configuration.
  @discardableResult
  public nonisolated func transactionTask(
    _ configuration: CredentialTransaction.Configuration?,
    action: @escaping @concurrent (_ transaction: CredentialTransaction) async -> Void
  ) -> Task<Void, Never> {
    guard let state = configuration?.state else { return Task {} }
    // As with SwiftUI's, the action need not be Sendable: one that is written in an actor's code runs on that actor.
    nonisolated(unsafe) let action: @concurrent (CredentialTransaction) async -> Void = action
    return Task {
      await withTaskCancellationHandler {
        await state.link.owner.run { await action(CredentialTransaction(state, scene: self)) }
      } onCancel: {
        // It can fail only because the session has ended, which ends the transaction too.
        try? state.invalidate()
      }
    }
  }
}
