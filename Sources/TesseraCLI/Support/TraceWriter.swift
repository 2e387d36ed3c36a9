import Tessera

/// Writes a card's trace as it happens.
final class TraceWriter: CardObserver {
  private struct State {
    var formatter: TextFormatter = TextFormatter()
    var failure: TesseraError?
  }

  private let output: Output
  private let isShown: @Sendable (CardEvent) -> Bool
  private let state: Lock<State> = Lock(State())

  init(to output: Output, showing isShown: @escaping @Sendable (CardEvent) -> Bool = { _ in true }) {
    self.output = output
    self.isShown = isShown
  }

  /// The extension chooses the format.
  convenience init?(_ arguments: Arguments) throws(TesseraError) {
    guard let path = arguments.value(of: .trace) else { return nil }
    guard path.lowercased().hasSuffix(".txt") else {
      throw TesseraError(.invalidInput, "\(path): a trace's name must end in .txt, which chooses its format")
    }
    self.init(to: try Output(path: path, isPrivate: true))
  }

  func record(_ event: CardEvent) {
    guard isShown(event) else { return }
    state.withLock { state in
      let lines: [String] = state.formatter.lines(for: event).map { output.styled($0.text, style(of: $0.kind)) }
      do throws(TesseraError) { try output.write(lines.joined(separator: "\n")) } catch { state.failure = error }
    }
  }

  /// Throws if any of the trace could not be written.
  func check() throws(TesseraError) {
    if let failure = state.withLock({ $0.failure }) { throw failure }
  }

  private func style(of kind: TextFormatter.Line.Kind) -> Output.Style? {
    switch kind {
    case .command: .cyan
    case .response: .green
    case .failure: .red
    case .applet: .yellow
    case .phone: .magenta
    case .bytes: .faint
    case .note, .detail: nil
    }
  }
}
