import TesseraISO7816
import TesseraPlugins

/// Writes a run's replies into a script's text. Comments, spacing and line ends stay as they are.
package enum Recording {
  /// An expectation that was met is kept, with its wildcards.
  package static func rewrite(_ text: String, with outcomes: [ScriptRunner.Outcome]) -> String {
    let original = text.lines
    var lines = original.map { String($0.content + $0.end) }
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
    return lines.joined()
  }

  /// Changes the number in a script's `seed` line, or adds that line.
  package static func setting(seed: UInt64, in text: String) -> String {
    let original = text.lines
    var lines = original.map { String($0.content + $0.end) }
    let steps = original.map { ScriptParser.Line($0.content).step.words }
    if let index = steps.firstIndex(where: { $0.count == 2 && $0[0].lowercased() == "seed" }) {
      let (line, number) = (original[index], steps[index][1])
      lines[index] = line.content[..<number.startIndex] + "\(seed)" + line.content[number.endIndex...] + line.end
    } else {
      let end = original.first { !$0.end.isEmpty }?.end ?? "\n"
      lines.insert("seed \(seed)\(end)", at: original.first?.content.hasPrefix("#!") == true ? 1 : 0)
    }
    return lines.joined()
  }

  package static func needsRecording(_ outcome: ScriptRunner.Outcome) -> Bool {
    guard outcome.step.expectation == nil else { return outcome.failure != nil }
    if case .reset = outcome.step.action { return false }
    return outcome.reply != .value(.nothing)
  }
}
