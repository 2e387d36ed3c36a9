import Glibc
import TesseraISO7816
import TesseraRuntime

/// Writes a card's trace to a file as it happens. Only its owner can read a new one.
package final class TraceFile: CardObserver {
  private struct State {
    var encoder: TraceEncoder
    var failure: TesseraError?
  }

  private let path: String
  private let descriptor: Int32
  private let state: Lock<State>

  package init(path: String, showingSecrets: Bool) throws(TesseraError) {
    let encoder: TraceEncoder = try TraceEncoder(path: path, showingSecrets: showingSecrets)
    let descriptor: Int32 = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR)
    guard descriptor >= 0 else { throw TesseraError(cannotWrite: path) }
    (self.path, self.descriptor) = (path, descriptor)
    state = Lock(State(encoder: encoder))
    try writeAll(encoder.start, to: descriptor, named: path)
  }

  deinit { close(descriptor) }

  package func record(_ event: CardEvent) {
    state.withLock { state in
      do throws(TesseraError) { try writeAll(state.encoder.bytes(for: event), to: descriptor, named: path) } catch {
        state.failure = error
      }
    }
  }

  /// Throws if any of the trace could not be written.
  package func check() throws(TesseraError) {
    if let failure = state.withLock({ $0.failure }) { throw failure }
  }
}

package func writeAll(_ bytes: [UInt8], to descriptor: Int32, named name: String) throws(TesseraError) {
  var rest: ArraySlice<UInt8> = bytes[...]
  while !rest.isEmpty {
    let count: Int = rest.withUnsafeBytes { write(descriptor, $0.baseAddress, $0.count) }
    guard count >= 0 || errno == EINTR else { throw TesseraError(cannotWrite: name) }
    rest = rest.dropFirst(max(count, 0))
  }
}

extension TesseraError {
  /// The cause is in `errno`.
  package init(cannotWrite name: String) {
    self.init(.invalidInput, "cannot write \(name): \(String(cString: strerror(errno)).lowercased())")
  }
}
