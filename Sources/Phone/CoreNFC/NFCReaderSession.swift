// As on iOS, importing Core NFC brings Foundation, whose NSObject every delegate needs.
@_exported import Foundation
@_exported import TesseraCardSession
internal import TesseraLinks

/// What every reader session can do.
public protocol NFCReaderSessionProtocol: NSObjectProtocol {
  /// Whether it has begun, and is not invalid.
  var isReady: Bool { get }
  /// The text on the sheet.
  var alertMessage: String { get set }

  /// Shows the sheet, and polls for up to 60 seconds.
  func begin()
  /// Ends the session for good. The delegate then gets `readerSessionInvalidationErrorUserCanceled`.
  func invalidate()
  /// The same, with an error on the sheet.
  func invalidate(errorMessage: String)
}

/// The base of the two kinds of reader session. The phone keeps one alive while it is active.
open class NFCReaderSession: NSObject, NFCReaderSessionProtocol {
  enum Event: Sendable {
    case active
    case detected(DetectedTag)
    case invalidated(NFCReaderError)
  }

  /// Whether the phone has NFC.
  open class var readingAvailable: Bool { CurrentApp<any ReaderApp>.orCrash().hasNFC }

  /// It is held weakly.
  open private(set) weak var delegate: AnyObject?
  let queue: SessionQueue
  private let kind: ScanKind

  /// It guards the rest, and what the subclasses add.
  let lock: NSLock = NSLock()
  private(set) var link: (any TagSessionLink)?
  private var text: String = ""
  private var hasBegun: Bool = false

  /// An NDEF session has no polling option.
  init(polling option: NFCTagReaderSession.PollingOption?, delegate: AnyObject, queue: DispatchQueue?) {
    kind = option.map { .tags(includesISO14443: !$0.isDisjoint(with: [.iso14443, .pace])) } ?? .ndef
    self.delegate = delegate
    self.queue = SessionQueue(queue)
  }

  /// Where the delegate and every completion handler are called.
  open var sessionQueue: DispatchQueue { queue.dispatchQueue }

  /// Whether it has begun, and is not invalid.
  open var isReady: Bool { lock.withLock { link }?.isActive ?? false }

  /// The text on the sheet.
  open var alertMessage: String {
    get { lock.withLock { text } }
    set {
      lock.withLock {
        text = newValue
        link?.setAlertMessage(newValue)
      }
    }
  }

  /// Shows the sheet, and polls for up to 60 seconds. A session begins only once.
  open func begin() {
    nonisolated(unsafe) let session = self
    let queue = queue
    @Sendable func post(_ event: Event) { queue.callBack { session.tellDelegate(event) } }
    lock.withLock {
      guard !exchange(&hasBegun, with: true) else { return }
      do {
        let link = try queue.app.beginTagSession(kind, text: text)
        self.link = link
        post(.active)
        Task.detached {
          let reason = await link.scan { post(.detected(DetectedTag($0, link: link, queue: queue))) }
          post(.invalidated(NFCReaderError(reason)))
        }
      } catch {
        post(.invalidated(NFCReaderError(error)))
      }
    }
  }

  /// Ends the session for good. The delegate then gets `readerSessionInvalidationErrorUserCanceled`.
  open func invalidate() { end(.userCanceled) }

  /// The same, with an error on the sheet.
  open func invalidate(errorMessage: String) { end(.userCanceled, errorMessage: errorMessage) }

  final func end(_ reason: ReaderFailure, errorMessage: String? = nil) {
    lock.withLock {
      hasBegun = true
      link?.invalidate(errorMessage: errorMessage, reason: reason)
    }
  }

  /// Each kind of session has its own delegate's methods.
  func tellDelegate(_ event: Event) { preconditionFailure("a subclass must override this") }
}
