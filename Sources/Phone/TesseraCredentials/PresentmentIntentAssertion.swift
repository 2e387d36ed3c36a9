extension CredentialSession {
  /// A short claim that keeps the default contactless app, and other apps, from stepping in. Releasing it ends it.
  public final class PresentmentIntentAssertion {
    /// Whether an assertion still holds.
    public enum State: Equatable, Hashable {
      /// It does.
      case active
      /// It has ended.
      case invalid
    }

    private let link: any CredentialLink
    private let id: Int

    init(link: any CredentialLink, id: Int) {
      self.link = link
      self.id = id
    }

    deinit { link.releaseAssertion(id) }

    /// Whether it still holds.
    public var state: State {
      get async { link.holdsAssertion(id) ? .active : .invalid }
    }

    /// Gives it up.
    public func relinquish() async throws { try link.relinquishAssertion(id) }
  }
}
