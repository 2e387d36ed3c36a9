import TesseraRuntime

/// Turns a card's events into lines of text.
package struct TextFormatter: Sendable {
  package struct Line: Sendable {
    /// What a terminal may colour it by.
    package enum Kind: Sendable {
      case note
      case heading
      case phone
      case command
      case response
      case failure
      case bytes
      case detail
      case applet
    }

    package let kind: Kind
    package let text: String
  }

  private var decoder: TraceDecoder

  package init(showingSecrets: Bool = false) { decoder = TraceDecoder(showingSecrets: showingSecrets) }

  package mutating func lines(for event: CardEvent) -> [Line] { Self.lines(for: decoder.entry(for: event)) }

  static func lines(for entry: TraceEntry) -> [Line] {
    func line(_ kind: Line.Kind, _ text: String) -> Line {
      Line(kind: entry.isFailure == true ? .failure : kind, text: text)
    }
    switch entry.kind {
    case .card, .reset, .power, .restore, .outcome: return [line(.note, "* " + entry.text)]
    case .heading: return [line(.note, ""), line(.heading, "== " + entry.text)]
    case .reader: return [line(.failure, "* reader: " + entry.text)]
    case .warning where entry.source == nil: return [line(.failure, "* warning: " + entry.text)]
    case .phone:
      let time: Int = entry.milliseconds ?? 0
      return [
        line(.phone, "@ \(time / 1000).\(String(1000 + time % 1000).dropFirst())s \(entry.source ?? ""): \(entry.text)")
      ]
    case .command:
      let channel: String = entry.channel.map { $0 > 0 ? ", channel \($0)" : "" } ?? ""
      return [line(.command, "> \(entry.text) (\(entry.interface ?? "")\(channel))")] + body(of: entry)
    case .response: return [line(.response, "< \(entry.status.map { $0 + " " } ?? "")\(entry.text)")] + body(of: entry)
    default:
      return ([entry.text] + (entry.output ?? []).map { "  " + $0 }).map {
        line(.applet, "  [\(entry.source ?? "")] \($0)")
      }
    }
  }

  private static func body(of entry: TraceEntry) -> [Line] {
    let (digits, width): ([UInt8], Int) = (Array((entry.data ?? "").utf8), 96)
    return stride(from: 0, to: digits.count, by: width).map {
      Line(kind: .bytes, text: "    " + String(decoding: digits[$0...].prefix(width), as: UTF8.self))
    } + outline(entry.tlv ?? [], indent: "    ")
  }

  private static func outline(_ nodes: [TLVNode], indent: String) -> [Line] {
    nodes.flatMap { node in
      let head: String = indent + node.tag + (node.name.map { " \($0)" } ?? "")
      return [Line(kind: .detail, text: node.bytes.isEmpty ? head : "\(head): \(TLVNode.summary(of: node.bytes))")]
        + outline(node.children ?? [], indent: indent + "  ")
    }
  }
}
