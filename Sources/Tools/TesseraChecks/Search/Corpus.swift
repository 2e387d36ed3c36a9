import TesseraISO7816
import TesseraJavaTools
import TesseraReaders

/// What the search has kept, for the other stages to build on.
///
/// An *episode* is a path whose last command has brought something new: code, a status or a write. The steps of the
/// author's scripts come first.
struct Corpus {
  var episodes: [[Action]] = []
  /// The episodes whose last command has succeeded.
  var successes: [[Action]] = []
  /// For each instruction and status, the first command that wrote something although it was refused.
  var refusalsThatWrote: [[UInt8]] = []
}

extension Corpus {
  /// How many episodes of the scripts it has at most, and how many of the search's own.
  private static let givenLimit: Int = 300
  private static let ownLimit: Int = 200
  /// Each later stage runs an episode again, so none may have more of the search's own commands or work than this.
  private static let lengthLimit: Int = 64
  private static let workLimit: Int = Meter.second / 50

  /// - Parameter scripts: The episode after each step of each script.
  init(scripts: [[Episode]], _ explorer: Explorer) {
    let given = scripts.joined().filter { $0.canGoOn && $0.effect.status != nil }.prefix(Self.givenLimit)
    let own = explorer.leads.filter { lead in
      let end = lead.end
      return !lead.isGiven && end.canGoOn && end.ownLength <= Self.lengthLimit && end.ownWork <= Self.workLimit
        && explorer.instructions.knows(lead.message.ins)
    }
    var answers = Set(given.map(\.answer))
    var chosen: [(rank: Int, episode: Episode)] = []
    for lead in own.sorted(by: { $0.end.ownLength < $1.end.ownLength }) {
      let (end, isNewAnswer) = (lead.end, answers.insert(lead.end.answer).inserted)
      let isActive = end.isAccepted || end.hasWritten
      // A new count in known code is seldom worth the other stages' time, unless it is all that a plugin tells.
      guard isNewAnswer || lead.news == .block || (isActive && (lead.news == .edge || !explorer.bench.isJava)) else {
        continue
      }
      chosen.append((isActive ? (isNewAnswer || lead.news == .block ? 0 : 2) : (isNewAnswer ? 1 : 3), end))
    }
    let all = given + chosen.sorted { $0.rank < $1.rank }.prefix(Self.ownLimit).map(\.episode)
    self.init(
      episodes: all.map(\.path), successes: all.filter(\.isAccepted).map(\.path),
      refusalsThatWrote: explorer.refusalsThatWrote)
  }
}

extension Episode {
  /// What the other stages can tell episodes apart by.
  fileprivate struct Answer: Hashable {
    let instruction: UInt8?
    let status: StatusWord?
    let hasReplied: Bool
    /// Nil unless it has written. An amount of zero may be written and yet change nothing.
    let hasInput: Bool?
  }

  fileprivate var answer: Answer {
    Answer(
      instruction: action?.instructionByte, status: effect.status?.withoutLength,
      hasReplied: effect.replyLength > 0, hasInput: hasWritten ? action?.command?.dataField.contains { $0 != 0 } : nil)
  }
}
