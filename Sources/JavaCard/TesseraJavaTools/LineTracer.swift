import TesseraCAP
import TesseraJavaCard
import TesseraRuntime

/// A trace that can show each Java source line that runs, among the card's other events.
package protocol LineTracer: CardObserver, MachineObserver {
  var showsLines: Bool { get }
}

extension LineTracer {
  package var codeObserver: (any CodeObserver)? { showsLines ? self : nil }
  package var followsForks: Bool { false }

  package func follow(_ heap: borrowing Heap) -> any CallbackObserver { SourceLines(for: self) }
}

private final class SourceLines: CallbackObserver {
  /// How many lines of one callback a trace shows.
  private static let limit: Int = 10_000

  private let trace: any CardObserver
  private var count: Int = 0

  init(for trace: any CardObserver) { self.trace = trace }

  func step(_ move: Move, _ heap: borrowing Heap) {
    guard count <= Self.limit, let method = heap.code(in: move.to.slot)?.symbols.methods[move.to.method],
      let line = method.line(enteredAt: move.to.offset, from: move.from)
    else { return }
    count += 1
    let words =
      count > Self.limit
      ? "more than \(Self.limit) lines; the rest are left out" : "\(method.sourceFile ?? ""):\(line), in \(method.name)"
    trace.record(.instance(heap.services.applet.aid, module: heap.services.applet.module.name, .ran(words)))
  }
}
