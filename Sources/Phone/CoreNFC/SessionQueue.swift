import Foundation
internal import TesseraLinks

/// Turns a reader session's async calls into callbacks on its queue. Its tags share it, and may outlive the session.
final class SessionQueue: @unchecked Sendable {
  let dispatchQueue: DispatchQueue
  /// A session that a task makes after its app has quit ends as soon as it begins.
  let app: any ReaderApp = (try? CurrentApp.starting()) ?? CurrentApp.orCrash()

  private let lock: NSLock = NSLock()
  /// Each operation waits for the one before, so the tag gets them in order.
  private var lastOperation: Task<Void, Never>?

  init(_ queue: DispatchQueue?) { dispatchQueue = queue ?? DispatchQueue(label: "tessera.reader-session") }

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
  func callBack(_ body: @escaping @Sendable () -> Void) { dispatchQueue.async { self.app.bind(body) } }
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
