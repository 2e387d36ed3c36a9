import Dispatch
import TesseraISO7816
import TesseraSupport

/// A device that has an antenna of its own, and chooses what answers on it: a phone.
package protocol CardHolder: Sendable {
  /// Whether a reader would find a card now.
  var isAnswering: Bool { get }
  /// How often it has stopped answering.
  var departures: Int { get }

  /// Puts it in the reader's field, or takes it out.
  func switchField(on: Bool)
  /// The reader takes its field away for a moment, and the device stays where it is.
  func cycleField()
  /// Returns false if the task is cancelled first.
  func waitForAnswers() async -> Bool
  func transmit(_ command: [UInt8]) async throws -> ResponseAPDU
}

extension CardHolder {
  /// For a thread that is no task.
  func transmitBlocking(_ command: [UInt8]) throws(TesseraError) -> ResponseAPDU {
    let done = DispatchSemaphore(value: 0)
    let result = Lock<Result<ResponseAPDU, TesseraError>>(.success(.success))
    Task.detached {
      do {
        let response = try await transmit(command)
        result.withLock { $0 = .success(response) }
      } catch {
        result.withLock { $0 = .failure(error as? TesseraError ?? TesseraError(.noAnswer, "\(error)")) }
      }
      done.signal()
    }
    done.wait()
    return try result.withLock { $0 }.get()
  }
}
