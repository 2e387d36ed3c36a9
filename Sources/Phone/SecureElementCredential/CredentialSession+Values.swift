internal import TesseraISO7816
internal import TesseraLinks

extension CredentialSession {
  /// What a session is doing.
  public enum State: Equatable, Sendable {
    /// It can list, provision and delete.
    case management
    /// Readers can reach this credential.
    case cardEmulation(credential: Credential)
    /// `transceive` reaches this credential.
    case wired(credential: Credential)
    /// It has ended.
    case invalid
  }

  /// Something that has happened in a session.
  public enum Event: Sendable {
    /// The last event.
    case sessionInvalidated(reason: ErrorCode)
    /// An installation succeeded. One that fails has no event.
    case credentialFinishedInstalling(credential: Credential)
    /// The state of the reader's field when card emulation starts, and each change during it.
    case fieldStateChanged(info: NFCFieldInformation)
    /// An applet raised an event during card emulation.
    case connectivityEvent(ConnectivityEvent)
    /// Card emulation has had its 60 seconds.
    case cardEmulationTimeout
    /// An assertion ran out.
    case presentmentIntentAssertionTimeout
  }

  /// Whether the phone is in a reader's field.
  public enum NFCFieldInformation: Sendable, Equatable, Hashable {
    /// It is.
    case fieldPresent
    /// It is not.
    case fieldAbsent
  }

  /// What an applet told its app.
  public struct ConnectivityEvent: Sendable {
    /// The instance that raised it.
    public let instanceApplicationIdentifier: Data
    /// The applet's own bytes.
    public let data: Data
  }

  /// Options for card emulation, of which there are none.
  public struct CardEmulationOptions: Sendable {
    /// No options.
    public init() {}
  }

  /// Facts about the chip.
  public struct SecureElementInfo: Codable {
    /// `JCOP X.Y`.
    public let hardwareReleaseVersionInfo: String
    /// The public key data of the chip's controlling authority.
    public let secureElementPlatformSigningCertificate: Data
    /// The hardware and its system.
    public let platformIdentifier: String
  }
}

extension CredentialSession.State {
  init(_ mode: CredentialMode, app: any AppLink) {
    self =
      switch mode {
      case .management: .management
      case .wired(let credential): .wired(credential: Credential(credential, app: app))
      case .cardEmulation(let credential): .cardEmulation(credential: Credential(credential, app: app))
      case .invalid: .invalid
      }
  }
}

extension CredentialSession.Event {
  init(_ event: CredentialEvent, app: any AppLink) {
    self =
      switch event {
      case .sessionInvalidated(let reason): .sessionInvalidated(reason: .init(reason))
      case .finishedInstalling(let credential):
        .credentialFinishedInstalling(credential: Credential(credential, app: app))
      case .field(let isPresent): .fieldStateChanged(info: isPresent ? .fieldPresent : .fieldAbsent)
      case .connectivity(let aid, let data):
        .connectivityEvent(.init(instanceApplicationIdentifier: Data(aid.bytes), data: Data(data)))
      case .cardEmulationTimeout: .cardEmulationTimeout
      case .assertionTimeout: .presentmentIntentAssertionTimeout
      }
  }
}
