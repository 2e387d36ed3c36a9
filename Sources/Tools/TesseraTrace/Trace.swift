import TesseraISO7816
import TesseraJavaTools
import TesseraRuntime
import TesseraSupport

/// A record of what a card does: commands, responses, selections, writes, and its applets' logs.
///
/// It grows for as long as its card is used. A card that has none spends nothing on tracing.
public final class Trace: LineTracer, Recorder, CustomStringConvertible {
  package let showsLines: Bool
  private let recorded: Lock<[CardEvent]> = Lock([])
  /// It goes back to before this trace began, if the card or the one that it was forked from had another.
  private let past: Lock<CardHistory> = Lock(CardHistory())

  /// Starts to record a card. With `showingLines`, that includes each source line that a Java Card applet runs.
  public init(of card: SecureElement, showingLines: Bool = false) {
    showsLines = showingLines
    card.add(self)
  }

  /// What the applets have logged, in order.
  public var logs: [String] {
    events.compactMap { if case .instance(_, _, .log(let text)) = $0 { text } else { nil } }
  }

  /// The whole trace as text, with the names of commands, status words and tags. PINs and keys are masked. Its wording may change.
  public var description: String {
    var formatter: TextFormatter = TextFormatter()
    return events.flatMap { formatter.lines(for: $0) }.map { $0.text + "\n" }.joined()
  }

  /// Saves it. The path ends in `.txt`, `.jsonl`, `.pcapng` or `.html`, which chooses the format.
  ///
  /// With `.apdu` it is a script that replays the card's life under `tessera run`, and so it holds PINs and keys unmasked.
  /// It replaces only an empty file or an earlier trace, and whole or not at all.
  public func write(to path: String, showingSecrets: Bool = false) throws(TesseraError) {
    var encoder = try TraceEncoder(path: path, showingSecrets: showingSecrets)
    var bytes = encoder.start
    let entries = encoder.isScript ? past.withLock { $0 }.entries : events.map(CardHistory.Entry.event)
    for entry in entries { bytes += try encoder.bytes(for: entry) }
    try OutputFile.save(bytes, to: path, kind: encoder.kind, isPrivate: true)
  }

  package var events: [CardEvent] { recorded.withLock { $0 } }

  /// The text of its script, and why that does not replay all that was done, if it does not.
  package var script: (text: String, gap: String?) {
    var encoder = ScriptEncoder()
    let text = past.withLock { $0 }.entries.map { encoder.text(for: $0) }.joined()
    return (text, encoder.gap)
  }

  package var history: CardHistory? { past.withLock { $0 } }

  package func start(after earlier: CardHistory) { past.withLock { $0 = earlier } }

  package func note(_ entry: CardHistory.Entry) {
    if case .event(let event) = entry { recorded.withLock { $0.append(event) } }
    past.withLock { $0.append(entry) }
  }
}
