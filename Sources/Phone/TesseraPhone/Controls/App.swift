import FoundationEssentials
import TesseraCardSession
import TesseraCredentials
import TesseraISO7816
import TesseraProducts
import TesseraScenes

extension Phone {
  /// An app on a phone, as its test sees it.
  public struct App: Sendable {
    /// The user's answer to an app's first request, which Settings can change later.
    public enum Consent: Sendable {
      /// The next request asks.
      case notAsked
      /// Allowed.
      case granted
      /// Requests fail at once, and what the app is doing with that right ends.
      case refused
    }

    let engine: PhoneEngine
    let id: AppID
    /// For the app's own code: which of its launches that belongs to.
    var launch: Int?
    /// Tells one call of `run` from another.
    var binding: Int?

    /// What Apple has granted it.
    public var entitlements: Entitlements {
      get { self[\.entitlements] }
      nonmutating set { self[\.entitlements] = newValue }
    }

    /// What its Info.plist says.
    public var infoPlist: InfoPlist {
      get { self[\.infoPlist] }
      nonmutating set { self[\.infoPlist] = newValue }
    }

    /// Whether it may use the Secure Element.
    public var secureElementConsent: Consent {
      get { self[\.secureElementConsent] }
      nonmutating set {
        self[\.secureElementConsent] = newValue
        if newValue == .refused { engine.update { $0.invalidateCredentialSession(of: id, reason: .accessDenied) } }
      }
    }

    /// Whether it may use a `CardSession`.
    public var cardSessionConsent: Consent {
      get { self[\.cardSessionConsent] }
      nonmutating set {
        self[\.cardSessionConsent] = newValue
        if newValue == .refused {
          engine.update {
            if $0.mode == .hostCardEmulation { $0.invalidateCardSession(of: id, reason: .accessNotAccepted) }
          }
        }
      }
    }

    /// Its scene, for the calls that take one. It is valid while the app runs; after ``quit()`` there is a new one.
    public var scene: UIWindowScene { self[\.scene] }

    /// The object that gets its scene's life-cycle calls. In the default contactless app it also hears of a reader or a
    /// double press. It is called as this app.
    ///
    /// The phone keeps it, so if it keeps a session in turn, set this to nil to let both be freed.
    @MainActor public var sceneDelegate: (any UISceneDelegate)? {
      get { self[\.sceneEvents].delegate }
      nonmutating set {
        self[\.sceneEvents].delegate = newValue
        self[\.hasSceneDelegate] = newValue != nil
      }
    }

    /// Whether it is the one app in the foreground.
    public var isInForeground: Bool { engine.update { $0.foregroundApp == id } }

    /// Brings it to the foreground, and sends the app that was there to the background.
    public func enterForeground() { changeScenes { $0.setForegroundApp(id) } }

    /// Sends it to the background.
    public func enterBackground() { changeScenes { if $0.foregroundApp == id { $0.setForegroundApp(nil) } } }

    /// Ends its sessions and its scene at once. Its credentials stay. Tasks that it had started can start no new session.
    public func quit() {
      let quit = Quit(under: Self.bound?.binding)
      changeScenes { $0.quit(id, quit) }
    }

    /// Gives it an installed credential at once, for a test that is not about provisioning. Returns its identifier.
    @discardableResult
    public func provision(_ product: Product, name: String? = nil) throws(TesseraError) -> UUID {
      try engine.update { state throws(TesseraError) in
        try state.provisionAtOnce(product, name: name ?? product.name, for: id)
      }
    }

    /// Lets it list and transact with another app's credential. Maintenance and deletion stay with the owner.
    public func grantAccess(to credential: UUID) throws(TesseraError) {
      try engine.update { state throws(TesseraError) in
        try state.grantAccess(to: credential, for: id)
      }
    }

    /// Ends its `CredentialSession` as a fault in the system would, with the reason `internalError`.
    public func failCredentialSession() {
      engine.update { $0.invalidateCredentialSession(of: id, reason: .internalError) }
    }

    /// Ends its `CardSession` for any reason that the system can give.
    public func invalidateCardSession(reason: CardSession.Error) {
      engine.update { $0.invalidateCardSession(of: id, reason: reason) }
    }

    private func changeScenes(_ change: (inout PhoneState) -> Void) {
      engine.update(change)
      engine.startSceneCalls()
    }

    private subscript<Value: Sendable>(path: WritableKeyPath<AppState, Value>) -> Value {
      get { engine.update { $0.apps[id][keyPath: path] } }
      nonmutating set { engine.update { $0.apps[id][keyPath: path] = newValue } }
    }
  }
}
