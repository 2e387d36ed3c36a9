import TesseraISO7816
import TesseraRuntime
import TesseraSupport

/// Turns a card's events into the bytes of a trace file. Every format is whole after each event, so a trace needs no
/// ending, and survives its process being killed.
package struct TraceEncoder: Sendable {
  private enum Format: String, CaseIterable {
    case txt, jsonl, pcapng, html, apdu
  }

  private let format: Format
  private var decoder: TraceDecoder
  private var capture: Capture = Capture()
  private var script: ScriptEncoder = ScriptEncoder()

  /// The path's extension chooses the format.
  package init(path: String, showingSecrets: Bool) throws(TesseraError) {
    guard let format = Format.allCases.first(where: { path.lowercased().hasSuffix(".\($0)") }) else {
      throw .invalid(
        .wrongArguments,
        "\(path): a trace's name must end in .txt, .jsonl, .pcapng or .html, which chooses its format, or in .apdu for a script"
      )
    }
    (self.format, decoder) = (format, TraceDecoder(showingSecrets: showingSecrets))
  }

  /// Whether it needs what was done to the card before the trace began.
  var isScript: Bool { format == .apdu }

  /// Why a script does not replay all that was done.
  var gap: String? { script.gap }

  /// How an earlier trace in this format starts, from any release.
  var kind: OutputFile.Kind {
    OutputFile.Kind("a trace") { [format] start in
      switch format {
      case .txt: start.drop { $0 == UInt8(ascii: " ") }.starts(with: "* card with seed ".utf8)
      case .jsonl: start.prefix { $0 != 0x0A }.firstRange(of: #""text":"card with seed "#.utf8) != nil
      case .pcapng: start.starts(with: Capture.start)
      case .html: start.firstRange(of: "<title>Tessera trace</title>".utf8) != nil
      case .apdu: start.starts(with: ScriptEncoder.title.utf8)
      }
    }
  }

  /// What comes before the first event.
  package var start: [UInt8] {
    switch format {
    case .txt, .jsonl, .apdu: []
    case .pcapng: Capture.start
    case .html: Self.page
    }
  }

  package mutating func bytes(for entry: CardHistory.Entry) throws(TesseraError) -> [UInt8] {
    if case .event(let event) = entry { return try bytes(for: event) }
    return isScript ? Array(script.text(for: entry).utf8) : []
  }

  package mutating func bytes(for event: CardEvent) throws(TesseraError) -> [UInt8] {
    let entry: TraceEntry = decoder.entry(for: event)
    switch format {
    case .txt: return Array(TextFormatter.lines(for: entry).map { $0.text + "\n" }.joined().utf8)
    case .apdu: return Array(script.text(for: .event(event)).utf8)
    case .pcapng: return capture.packet(for: entry)
    case .jsonl: return try entry.json() + [0x0A]
    // With no < in it, no text can end the element that holds the lines.
    case .html: return try entry.json().replacing("<".utf8, with: "\\u003c".utf8) + [0x0A]
    }
  }

  /// It ends inside the element that holds the entries, which a browser closes at the end of the file.
  private static var page: [UInt8] {
    let parts: [[UInt8]] = [
      PackageResources.page_html, Array("<style>\n".utf8), PackageResources.page_css,
      Array("</style>\n<script>\n".utf8),
      PackageResources.page_js, Array("</script>\n<script id=\"entries\" type=\"application/jsonl\">\n".utf8),
    ]
    return parts.flatMap { $0 }
  }
}
