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

    package init(instance: Data, data: Data) { (instanceApplicationIdentifier, self.data) = (instance, data) }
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
