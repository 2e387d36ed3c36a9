import TesseraISO7816
import TesseraJavaTools
import TesseraRuntime
import TesseraSupport

/// Writes a card's trace to a file as it happens. Only its owner can read a new one.
package final class TraceFile: LineTracer, Recorder {
  private struct State {
    var encoder: TraceEncoder
    /// Of the file, up to the end of its last whole entry.
    var length: Int
    var failure: TesseraError?
    var hasCard: Bool = false
  }

  package let showsLines: Bool
  private let file: OutputFile
  private let state: Lock<State>
  private let warn: @Sendable (String) -> Void

  /// - Parameter warn: Hears why a script will not replay all that was done, as soon as that is so.
  package init(
    path: String, showingSecrets: Bool, showingLines: Bool = false,
    warn: @escaping @Sendable (String) -> Void = { _ in }
  ) throws(TesseraError) {
    showsLines = showingLines
    self.warn = { warn("\(path) will not replay all of this run, since \($0)") }
    let encoder = try TraceEncoder(path: path, showingSecrets: showingSecrets)
    let start = encoder.start
    file = try .start(with: start, at: path, kind: encoder.kind, isPrivate: true)
    state = Lock(State(encoder: encoder, length: start.count))
  }

  /// Throws what making one would throw for that name, and changes nothing.
  package static func check(path: String) throws(TesseraError) {
    try OutputFile.checkReplaceable(path, kind: TraceEncoder(path: path, showingSecrets: false).kind)
  }

  package var history: CardHistory? { nil }

  package func start(after earlier: CardHistory) {
    let (isScript, hasCard) = state.withLock { ($0.encoder.isScript, exchange(&$0.hasCard, with: true)) }
    guard isScript else { return }
    for entry in hasCard ? [.unrepeatable("the run went on with another card")] : earlier.entries { note(entry) }
  }

  package func note(_ entry: CardHistory.Entry) {
    state.withLock { state in
      guard state.failure == nil else { return }
      let hadGap = state.encoder.gap != nil
      defer { if !hadGap, let gap = state.encoder.gap { warn(gap) } }
      do throws(TesseraError) {
        let bytes = try state.encoder.bytes(for: entry)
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
