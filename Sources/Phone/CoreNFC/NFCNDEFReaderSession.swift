import Foundation
internal import TesseraLinks

/// Hears what happens in an NDEF reader session, on the session's queue.
public protocol NFCNDEFReaderSessionDelegate: NSObjectProtocol {
  /// The session is polling. This is optional.
  func readerSessionDidBecomeActive(_ session: NFCNDEFReaderSession)
  /// The session has ended. The error is an ``NFCReaderError``.
  func readerSession(_ session: NFCNDEFReaderSession, didInvalidateWithError error: any Error)
  /// The session has read a tag's message. Polling goes on once the tag is taken away.
  func readerSession(_ session: NFCNDEFReaderSession, didDetectNDEFs messages: [NFCNDEFMessage])
  /// This is optional. A delegate that has it gets the tag itself, to read or write, and never gets `didDetectNDEFs`.
  func readerSession(_ session: NFCNDEFReaderSession, didDetect tags: [any NFCNDEFTag])
}

extension NFCNDEFReaderSessionDelegate {
  /// Does nothing.
  public func readerSessionDidBecomeActive(_ session: NFCNDEFReaderSession) {}

  /// Has the session read the message.
  public func readerSession(_ session: NFCNDEFReaderSession, didDetect tags: [any NFCNDEFTag]) {
    for tag in tags { session.readForDelegate(tag) }
  }
}

/// Finds a Type 4 tag that a test presents to the phone, and reads or writes its NDEF message.
open class NFCNDEFReaderSession: NFCReaderSession {
  private let invalidatesAfterFirstRead: Bool
  private var isReadOnly: Bool = false

  /// With no queue, the session makes one.
  public init(delegate: any NFCNDEFReaderSessionDelegate, queue: DispatchQueue?, invalidateAfterFirstRead: Bool) {
    invalidatesAfterFirstRead = invalidateAfterFirstRead
    super.init(polling: nil, delegate: delegate, queue: queue)
  }

  /// Resets the tag, and looks for one again. It does nothing for a delegate that takes only messages.
  open func restartPolling() { lock.withLock { if !isReadOnly { link?.restartPolling() } } }

  /// Makes a tag ready to be read or written.
  @preconcurrency open func connect(
    to tag: any NFCNDEFTag, completionHandler: @escaping @Sendable ((any Error)?) -> Void
  ) {
    DetectedTag.connect(tag as? DetectedTag, in: queue, completionHandler)
  }

  /// Makes a tag ready to be read or written.
  open func connect(to tag: any NFCNDEFTag) async throws {
    try await awaiting { done in connect(to: tag) { done((), $0) } }
  }

  override func tellDelegate(_ event: Event) {
    let delegate = delegate as? any NFCNDEFReaderSessionDelegate
    switch event {
    case .active: delegate?.readerSessionDidBecomeActive(self)
    case .detected(let tag): delegate?.readerSession(self, didDetect: [tag])
    case .invalidated(let error): delegate?.readerSession(self, didInvalidateWithError: error)
    }
  }

  /// A tag that has no message is ignored.
  fileprivate func readForDelegate(_ tag: any NFCNDEFTag) {
    nonisolated(unsafe) let session = self
    lock.withLock { isReadOnly = true }
    lock.withLock { link?.awaitAnotherTag() }
    connect(to: tag) { _ in }
    tag.readNDEF { message, _ in
      guard let message else { return }
      (session.delegate as? any NFCNDEFReaderSessionDelegate)?.readerSession(session, didDetectNDEFs: [message])
      if session.invalidatesAfterFirstRead { session.end(.firstNDEFTagRead) }
    }
  }
}
