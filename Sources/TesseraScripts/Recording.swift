import TesseraISO7816
import TesseraPlugins

/// Writes a run's replies into a script's text. Comments, spacing and line ends stay as they are.
package enum Recording {
  /// An expectation that was met is kept, with its wildcards.
  package static func rewrite(_ text: String, with outcomes: [ScriptRunner.Outcome], addingSeed seed: UInt64?) -> String
  {
    var lines: [String] = text.lines.map { String($0.content + $0.end) }
    let original: [(content: Substring, end: Substring)] = text.lines
    for outcome in outcomes where needsRecording(outcome) {
      var index: Int = outcome.step.line - 1
      var line: ScriptParser.Line = ScriptParser.Line(original[index].content)
      while line.isContinued, line.expectation.isEmpty {
        index += 1
        line = ScriptParser.Line(original[index].content)
      }
      let gap: String = line.step.last?.isWhitespace == false ? " " : ""
      lines[index] = "\(line.step)\(gap)-> \(outcome.reply)\(line.comment)\(original[index].end)"
      // Of an old expectation's further lines, only the comments stay.
      while line.isContinued {
        index += 1
        line = ScriptParser.Line(original[index].content)
        lines[index] = line.comment.trimmed.isEmpty ? "" : String(line.comment.trimmed + original[index].end)
      }
    }
    let end: Substring = original.first { !$0.end.isEmpty }?.end ?? "\n"
    if let seed { lines.insert("seed \(seed)\(end)", at: original.first?.content.hasPrefix("#!") == true ? 1 : 0) }
    return lines.joined()
  }

  package static func needsRecording(_ outcome: ScriptRunner.Outcome) -> Bool {
    guard outcome.step.expectation == nil else { return outcome.failure != nil }
    if case .reset = outcome.step.action { return false }
    return outcome.reply != .value(.nothing)
  }
}
