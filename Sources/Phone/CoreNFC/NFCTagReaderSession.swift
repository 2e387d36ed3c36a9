import Foundation
internal import TesseraLinks

/// Hears what happens in a tag reader session, on the session's queue.
public protocol NFCTagReaderSessionDelegate: NSObjectProtocol {
  /// The session is polling.
  func tagReaderSessionDidBecomeActive(_ session: NFCTagReaderSession)
  /// The session has ended. The error is an ``NFCReaderError``.
  func tagReaderSession(_ session: NFCTagReaderSession, didInvalidateWithError error: any Error)
  /// A tag has accepted one of the Info.plist's AIDs. Polling stops until `restartPolling()`.
  func tagReaderSession(_ session: NFCTagReaderSession, didDetect tags: [NFCTag])
}

/// Finds the card that a test presents to the phone, and lets the app send it commands.
open class NFCTagReaderSession: NFCReaderSession {
  /// The kinds of tag to look for.
  public struct PollingOption: OptionSet, Sendable {
    /// Apple's bits.
    public let rawValue: Int

    /// Options from Apple's bits.
    public init(rawValue: Int) { self.rawValue = rawValue }

    /// ISO 7816 and MIFARE tags. Every Tessera card is an ISO 7816 tag.
    public static let iso14443: PollingOption = PollingOption(rawValue: 1)
    /// ISO 15693 tags, of which there are none here.
    public static let iso15693: PollingOption = PollingOption(rawValue: 2)
    /// FeliCa tags, of which there are none here.
    public static let iso18092: PollingOption = PollingOption(rawValue: 4)
    /// Identity cards that use PACE. It finds what `iso14443` does.
    public static let pace: PollingOption = PollingOption(rawValue: 8)
  }

  private var connected: DetectedTag?

  /// Nil if there is no polling option. With no queue, the session makes one.
  public init?(pollingOption: PollingOption, delegate: any NFCTagReaderSessionDelegate, queue: DispatchQueue? = nil) {
    guard !pollingOption.isEmpty else { return nil }
    super.init(polling: pollingOption, delegate: delegate, queue: queue)
  }

  /// The tag that is connected, if one is.
  open var connectedTag: NFCTag? { lock.withLock { connected }.flatMap { $0.isConnected ? .iso7816($0) : nil } }

  /// Resets the tag, and looks for one again. Earlier tags become invalid.
  open func restartPolling() { lock.withLock { link?.restartPolling() } }

  /// Makes a tag ready for commands.
  @preconcurrency open func connect(to tag: NFCTag, completionHandler: @escaping @Sendable ((any Error)?) -> Void) {
    let own: DetectedTag? = if case .iso7816(let tag) = tag { tag as? DetectedTag } else { nil }
    lock.withLock { connected = own }
    DetectedTag.connect(own, in: queue, completionHandler)
  }

  /// Makes a tag ready for commands.
  open func connect(to tag: NFCTag) async throws { try await awaiting { done in connect(to: tag) { done((), $0) } } }

  override func tellDelegate(_ event: Event) {
    let delegate = delegate as? any NFCTagReaderSessionDelegate
    switch event {
    case .active: delegate?.tagReaderSessionDidBecomeActive(self)
    case .detected(let tag): delegate?.tagReaderSession(self, didDetect: [.iso7816(tag)])
    case .invalidated(let error): delegate?.tagReaderSession(self, didInvalidateWithError: error)
    }
  }
}
