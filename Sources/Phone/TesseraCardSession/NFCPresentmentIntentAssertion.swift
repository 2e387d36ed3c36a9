import TesseraLinks

/// A 15-second claim that keeps the default contactless app from opening. Releasing it is the only way to give it up.
public final class NFCPresentmentIntentAssertion: Sendable {
  /// Why an app cannot have one.
  public enum Error: Swift.Error, Equatable, Hashable {
    /// The phone does not qualify.
    case systemEligibilityFailed
    /// The last one ended less than 15 seconds ago, or the app cannot present now.
    case systemNotAvailable
  }

  private let link: any NFCAssertionLink

  private init(link: any NFCAssertionLink) { self.link = link }

  /// Gets one for the app, which must be in the foreground.
  public static func acquire() async throws -> NFCPresentmentIntentAssertion {
    NFCPresentmentIntentAssertion(link: try App.starting().acquireNFCAssertion())
  }

  /// Whether it still holds.
  public var isValid: Bool { link.isValid }
}
