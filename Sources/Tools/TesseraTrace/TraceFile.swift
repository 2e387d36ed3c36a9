import TesseraISO7816
import TesseraJavaTools
import TesseraRuntime
import TesseraSupport

/// Writes a card's trace to a file as it happens. Only its owner can read a new one.
package final class TraceFile: LineTracer {
  private struct State {
    var encoder: TraceEncoder
    /// Of the file, up to the end of its last whole entry.
    var length: Int
    var failure: TesseraError?
  }

  package let showsLines: Bool
  private let file: OutputFile
  private let state: Lock<State>

  package init(path: String, showingSecrets: Bool, showingLines: Bool = false) throws(TesseraError) {
    showsLines = showingLines
    let encoder = try TraceEncoder(path: path, showingSecrets: showingSecrets)
    let start = encoder.start
    file = try .start(with: start, at: path, kind: encoder.kind, isPrivate: true)
    state = Lock(State(encoder: encoder, length: start.count))
  }

  /// Throws what making one would throw for that name, and changes nothing.
  package static func check(path: String) throws(TesseraError) {
    try OutputFile.checkReplaceable(path, kind: TraceEncoder(path: path, showingSecrets: false).kind)
  }

  package func record(_ event: CardEvent) {
    state.withLock { state in
      guard state.failure == nil else { return }
      do throws(TesseraError) {
        let bytes = try state.encoder.bytes(for: event)
        try file.write(bytes)
        state.length += bytes.count
      } catch {
        file.truncate(to: state.length)
        state.failure = error
      }
    }
  }

  /// Throws if any of the trace could not be written.
  package func check() throws(TesseraError) {
    if let failure = state.withLock({ $0.failure }) { throw failure }
  }
}
