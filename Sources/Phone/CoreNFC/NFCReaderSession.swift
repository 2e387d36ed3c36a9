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
  /// Whether the phone has NFC.
  open class var readingAvailable: Bool { CurrentApp.orCrash().hasNFC }

  /// It is held weakly.
  open private(set) weak var delegate: AnyObject?
  let core: SessionCore

  init(core: SessionCore, delegate: AnyObject) {
    self.core = core
    self.delegate = delegate
  }

  /// Where the delegate and every completion handler are called.
  open var sessionQueue: DispatchQueue { core.queue }

  /// Whether it has begun, and is not invalid.
  open var isReady: Bool { core.isReady }

  /// The text on the sheet.
  open var alertMessage: String {
    get { core.alertMessage }
    set { core.alertMessage = newValue }
  }

  /// Shows the sheet, and polls for up to 60 seconds. A session begins only once.
  open func begin() {
    nonisolated(unsafe) let session = self
    core.begin { session.tellDelegate($0) }
  }

  /// Ends the session for good. The delegate then gets `readerSessionInvalidationErrorUserCanceled`.
  open func invalidate() { core.invalidate(errorMessage: nil) }

  /// The same, with an error on the sheet.
  open func invalidate(errorMessage: String) { core.invalidate(errorMessage: errorMessage) }

  /// Each kind of session has its own delegate's methods.
  func tellDelegate(_ event: SessionCore.Event) { preconditionFailure("a subclass must override this") }
}
