import TesseraISO7816
import TesseraProducts
import TesseraSupport

/// Steps to take with a card, and what to expect of them. `docs/scripts.md` has the format.
package struct Script: Sendable {
  package enum Format: String, CaseIterable, Sendable {
    /// Ours, which includes scriptor's.
    case tessera
    case apdutool
    /// The log of GlobalPlatformPro's `gp -d`.
    case gp
  }

  package struct Step: Sendable {
    package let action: Action
    package var expectation: Expectation?
    /// Where it starts, counting from 1.
    package let line: Int

    package init(_ action: Action, expecting expectation: Expectation? = nil, line: Int = 0) {
      (self.action, self.expectation, self.line) = (action, expectation, line)
    }
  }

  package static let lineLimit: Int = 1 << 20

  package let name: String
  package var format: Format = .tessera
  /// For the card that is made for it.
  package var seed: UInt64?
  package var aliases: [AID: AID] = [:]
  package var steps: [Step] = []
  /// What it was read from, if that was a file.
  private(set) var file: TextFile?

  package init(name: String, steps: [Step] = []) { (self.name, self.steps) = (name, steps) }

  /// With no format, the content tells it. An error names the file and the line.
  package init(text: String, name: String, format: Format? = nil) throws(TesseraError) {
    self.name = name
    let lines: [Substring] = text.lines.map(\.content)
    if let long = lines.firstIndex(where: { $0.utf8.count > Self.lineLimit }) {
      throw TesseraError.invalid(.overLimit, "a line has at most \(Self.lineLimit) bytes").at("\(name):\(long + 1)")
    }
    if let format { self.format = format } else { self.format = try Format(of: lines, name: name) }
    switch self.format {
    case .tessera: try ScriptParser.parse(lines, into: &self)
    case .apdutool: steps = try ApdutoolParser.parse(lines, name: name)
    case .gp: steps = try GPLogParser.parse(lines, name: name)
    }
  }

  package init(path: String, format: Format? = nil) throws(TesseraError) {
    let file = try TextFile(path: path, kind: "script")
    try self.init(text: file.text, name: path, format: format)
    self.file = file
  }

  /// In our format, without comments.
  package var lines: [String] {
    (seed.map { ["seed \($0)"] } ?? []) + aliases.sorted { $0.key < $1.key }.map { "install \($0) as \($1)" }
      + steps.map { step in "\(step.action)" + (step.expectation.map { " -> \($0)" } ?? "") }
  }
}

extension Script.Format {
  /// The choice is made once for a file, since `10` is sixteen in ours and ten in apdutool's.
  fileprivate init(of lines: [Substring], name: String) throws(TesseraError) {
    if lines.contains(where: GPLogParser.isExchange) {
      self = .gp
      return
    }
    let gpShell: Set<String> = ["establish_context", "card_connect", "send_apdu", "open_sc", "release_context"]
    if let line = lines.firstIndex(where: {
      gpShell.contains($0.drop(while: \.isWhitespace).prefix { !$0.isWhitespace }.lowercased())
    }) {
      throw TesseraError.invalid(
        .malformedText, "this is a GPShell script, which Tessera does not read; run GPShell itself under `tessera pcsc`"
      ).at("\(name):\(line + 1)")
    }
    // Outside our comments and echoes, only apdutool has semicolons.
    let code: [Substring] = lines.map { $0.prefix { $0 != "#" } }.filter { !$0.trimmed.lowercased().hasPrefix("echo") }
    self = code.contains { $0.contains(";") } ? .apdutool : .tessera
  }
}

extension String {
  /// Each line, and its end: LF, CR, both, or nothing for the last.
  var lines: [(content: Substring, end: Substring)] {
    var (lines, start): ([(Substring, Substring)], Index) = ([], startIndex)
    while let stop = utf8[start...].firstIndex(where: { $0 == 0x0A || $0 == 0x0D }) {
      let next: Index = utf8.index(stop, offsetBy: utf8[stop...].starts(with: [0x0D, 0x0A]) ? 2 : 1)
      lines.append((self[start..<stop], self[stop..<next]))
      start = next
    }
    return start == endIndex ? lines : lines + [(self[start...], "")]
  }
}

extension Substring {
  var words: [Substring] { split(whereSeparator: \.isWhitespace) }

  var trimmed: Substring {
    guard let last = lastIndex(where: { !$0.isWhitespace }) else { return prefix(0) }
    return self[...last].drop(while: \.isWhitespace)
  }
}
