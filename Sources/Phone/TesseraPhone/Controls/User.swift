import FoundationEssentials
import TesseraISO7816
import TesseraScenes

extension Phone {
  /// The person who holds a phone.
  public struct User: Sendable {
    /// What the user does when a sheet asks something.
    public enum Reaction: Sendable {
      /// Agrees, or passes Face ID.
      case approve
      /// Refuses, or closes the sheet.
      case cancel
      /// Leaves it showing, until the test calls ``User/approve()`` or ``User/cancel()``.
      case keepWaiting
    }

    let engine: PhoneEngine

    /// Sets the reaction to every later sheet of a kind. At first the user approves them all.
    public func will(_ reaction: Reaction, at kind: Sheet.Kind) {
      engine.update { $0.reactions[kind] = reaction }
    }

    /// Approves the topmost sheet that asks something. Throws if none is showing.
    public func approve() throws(TesseraError) {
      try engine.update { state throws(TesseraError) in try state.answerTopSheet(.approved) }
    }

    /// Closes the topmost sheet, which also ends an emulation. Throws if none is showing.
    public func cancel() throws(TesseraError) {
      try engine.update { state throws(TesseraError) in try state.answerTopSheet(.cancelled) }
    }

    /// Presses the side button twice, which opens the default contactless app unless an app is presenting.
    public func doublePress() async {
      engine.update { $0.openDefaultApp(for: .presentation) }
      await engine.makeSceneCalls()
    }

    /// Chooses the default contactless app in Settings. It needs one of the two entitlements for that.
    public func chooseDefaultApp(_ app: App?) throws(TesseraError) {
      if let app {
        guard app.engine === engine else { throw TesseraError.invalid(.wrongArguments, "that app is on another phone") }
        guard app.entitlements.credentialDefaultApp || app.entitlements.hceDefaultApp else {
          throw TesseraError.invalid(.wrongArguments, "that app has neither default-contactless-app entitlement")
        }
      }
      engine.update { $0.defaultApp = app?.id }
    }

    /// Removes any app's credential, as from the sheet that a full card shows. It must not be in use.
    public func removeCredential(_ identifier: UUID) throws(TesseraError) {
      try engine.update { state throws(TesseraError) in try state.removeCredential(identifier) }
    }
  }

  /// Something that the system showed to the user.
  public struct Sheet: Hashable, Sendable {
    /// What it is for.
    public enum Kind: Sendable {
      /// The privacy notice at the start of each credential session.
      case privacy
      /// An app's first request to use the Secure Element.
      case secureElementConsent
      /// An app's first request to use a `CardSession`.
      case cardSessionConsent
      /// Face ID, before a transaction.
      case authorization
      /// The card is full: remove credentials, or cancel.
      case storageFull
      /// "Hold near reader", during either kind of emulation. It asks nothing, and can only be cancelled.
      case emulation
    }

    /// How it went away.
    public enum Outcome: Sendable {
      /// The user agreed.
      case approved
      /// The user refused or closed it.
      case cancelled
      /// The system or the app took it away.
      case dismissed
      /// A `CardSession` ended it with a tick.
      case success
      /// A `CardSession` ended it with an exclamation mark.
      case failure
    }

    /// What it is for.
    public let kind: Kind
    /// The credential's name, or a `CardSession`'s last `alertMessage`.
    public internal(set) var text: String
    /// Nil while it is showing.
    public internal(set) var outcome: Outcome?
    let app: AppID
  }
}
