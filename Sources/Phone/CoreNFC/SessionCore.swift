import Foundation
internal import TesseraISO7816
internal import TesseraLinks

/// What both kinds of reader session do: it turns the phone's async calls into callbacks on the session's queue.
final class SessionCore: @unchecked Sendable {
  enum Event: Sendable {
    case active
    case detected(DetectedTag)
    case invalidated(NFCReaderError)
  }

  let queue: DispatchQueue
  /// A session that a task makes after its app has quit ends as soon as it begins.
  private let app: any AppLink = (try? CurrentApp.starting()) ?? CurrentApp.orCrash()
  private let kind: ScanKind

  /// It guards the rest.
  private let lock: NSLock = NSLock()
  private var text: String = ""
  private var hasBegun: Bool = false
  private var link: (any TagSessionLink)?
  /// Each operation waits for the one before, so the tag gets them in order.
  private var lastOperation: Task<Void, Never>?

  /// - Parameters:
  ///   - pollingOption: Nil for an NDEF session.
  ///   - queue: With none, the session makes one.
  init(pollingOption: NFCTagReaderSession.PollingOption?, queue: DispatchQueue?) {
    kind = pollingOption.map { .tags(includesISO14443: !$0.isDisjoint(with: [.iso14443, .pace])) } ?? .ndef
    self.queue = queue ?? DispatchQueue(label: "tessera.reader-session")
  }

  var isReady: Bool { lock.withLock { link }?.isActive ?? false }

  var alertMessage: String {
    get { lock.withLock { text } }
    set {
      lock.withLock {
        text = newValue
        link?.setAlertMessage(newValue)
      }
    }
  }

  func begin(_ handle: @escaping @Sendable (Event) -> Void) {
    @Sendable func post(_ event: Event) { callBack { handle(event) } }
    lock.withLock {
      guard !exchange(&hasBegun, with: true) else { return }
      do {
        let link = try app.beginTagSession(kind, text: text)
        self.link = link
        post(.active)
        Task.detached {
          let reason = await link.scan { post(.detected(DetectedTag($0, link: link, core: self))) }
          post(.invalidated(NFCReaderError(reason)))
        }
      } catch {
        post(.invalidated(NFCReaderError(error)))
      }
    }
  }

  func invalidate(errorMessage: String?) {
    lock.withLock {
      hasBegun = true
      link?.invalidate(errorMessage: errorMessage, reason: .userCanceled)
    }
  }

  func invalidateAfterFirstRead() { lock.withLock { link?.invalidate(errorMessage: nil, reason: .firstNDEFTagRead) } }

  func awaitAnotherTag() { lock.withLock { link?.awaitAnotherTag() } }

  func restartPolling() { lock.withLock { link?.restartPolling() } }

  /// Runs an operation after those before it, and gives its value or its error to `completion` on the queue.
  func perform<Value>(
    _ operation: @escaping @Sendable () async throws -> Value?,
    then completion: @escaping @Sendable (Value?, (any Error)?) -> Void
  ) {
    lock.withLock {
      lastOperation = Task.detached { [previous = lastOperation] in
        await previous?.value
        do {
          // The value is new, and only the completion handler gets it.
          nonisolated(unsafe) let value = try await operation()
          self.callBack { completion(value, nil) }
        } catch {
          self.callBack { completion(nil, NFCReaderError(error)) }
        }
      }
    }
  }

  /// A callback runs as the app, so that it can start another session.
  private func callBack(_ body: @escaping @Sendable () -> Void) { queue.async { self.app.bind(body) } }
}

/// The async form of a method with a completion handler.
func awaiting<Value>(_ start: (@escaping @Sendable (Value?, (any Error)?) -> Void) -> Void) async throws -> Value {
  try await withCheckedThrowingContinuation { continuation in
    start { value, error in
      if let value, error == nil {
        // Its maker keeps no reference to it.
        nonisolated(unsafe) let result = value
        continuation.resume(returning: result)
      } else {
        continuation.resume(throwing: error ?? NFCReaderError(.readerTransceiveErrorTagResponseError))
      }
    }
  }
}
