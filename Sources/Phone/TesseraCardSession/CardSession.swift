import TesseraLinks
@_exported import TesseraScenes

/// Host card emulation on a simulated phone: the app's own code answers the reader.
open class CardSession {
  private let link: any CardSessionLink

  /// Whether the phone can run card sessions. Starting one where it cannot is a crash.
  public class var isSupported: Bool { App.orCrash().supportsCardSession }

  /// Whether the phone, its user and the app qualify.
  public static var isEligible: Bool {
    get async { App.orCrash().isEligibleForCardSession }
  }

  /// Starts a session, with the user's consent on first use.
  public init() async throws { link = try await App.starting().startCardSession() }

  deinit { link.release() }

  /// Shows the system's sheet, and lets readers connect for up to 60 seconds.
  public func startEmulation() async throws { try link.startEmulation() }

  /// Cuts the reader off, and closes the sheet with a mark. With no emulation running, it does nothing.
  public func stopEmulation(status: EmulationUIStatus) async { link.stopEmulation(succeeded: status == .success) }

  /// Ends the session for good. Doing it again changes nothing.
  public func invalidate() { link.invalidate() }

  /// Whether it is emulating.
  public var isEmulationInProgress: Bool {
    get async { link.isEmulating }
  }

  /// The text on the sheet.
  public var alertMessage: String {
    get { link.alertMessage }
    set { link.setAlertMessage(newValue) }
  }

  /// The session's events, from its start. Each goes to one reader, and the stream ends with the session.
  public var eventStream: EventStream { EventStream(link: link) }

  /// The mark with which the sheet closes.
  public enum EmulationUIStatus: Equatable, Hashable {
    /// A tick.
    case success
    /// An exclamation mark.
    case failure
  }
}
