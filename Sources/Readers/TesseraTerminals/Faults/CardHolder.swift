import Dispatch
import TesseraISO7816
import TesseraRuntime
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

/// Lets a thread that is no task wait for a device's answer.
final class BlockingExchange: Sendable {
  private let done: DispatchSemaphore = DispatchSemaphore(value: 0)
  private let result: Lock<Result<ResponseAPDU, TesseraError>> = Lock(.success(.success))

  func send(_ command: [UInt8], to holder: any CardHolder) throws(TesseraError) -> ResponseAPDU {
    Task.detached {
      do {
        let response = try await holder.transmit(command)
        self.result.withLock { $0 = .success(response) }
      } catch {
        self.result.withLock { $0 = .failure(error as? TesseraError ?? TesseraError(.noAnswer, "\(error)")) }
      }
      self.done.signal()
    }
    done.wait()
    return try result.withLock { $0 }.get()
  }
}
