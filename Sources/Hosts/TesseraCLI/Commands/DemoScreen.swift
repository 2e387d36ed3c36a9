import Tessera
import TesseraSupport

/// Shows the demo's trace as it happens. Provisioning is a screenful of masked writes, so those are left out.
final class DemoScreen: CardObserver {
  private let state: Lock<(formatter: TextFormatter, headings: Int)>

  init(showingSecrets: Bool) { state = Lock((TextFormatter(showingSecrets: showingSecrets), 0)) }

  func record(_ event: CardEvent) {
    state.withLock { state in
      switch event {
      case .heading: state.headings += 1
      case .outcome: return
      case .instance(_, _, let event) where state.headings < 2 && event != .installed: return
      default: break
      }
      let lines = state.formatter.lines(for: event).map { Output.standard.styled($0.text, $0.style) }
      // The results come last and go the same way, so a failure to write is reported there.
      try? Output.standard.write(lines.joined(separator: "\n"))
    }
  }
}
