import TesseraISO7816
import TesseraJavaTools
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// A path that the search has run, with what its last action did. Paths share their starts.
final class Episode {
  struct Effect {
    /// Nil unless the action was a command, and was answered.
    var status: StatusWord?
    var replyLength: Int = 0
    var writeCount: Int = 0
    /// Whether it has run to its end, with no crash and no uncaught exception.
    var isWhole: Bool = true
    var isSelected: Bool = false
    /// Whether it was given up because it takes too long. It then says nothing about the applet.
    var isSkipped: Bool = false
    /// Whether its symptoms have been looked at.
    var isExamined: Bool = false
    var news: EdgeCounts.News = .nothing
    /// For Java Card: the last basic block, and how many have run.
    var lastBlock: Int = 0
    var blockCount: Int = 0
    var work: Int = 0
  }

  /// These two are nil for the fresh card.
  let previous: Episode?
  let action: Action?
  let effect: Effect
  /// Nil if the card cannot be put back here, and the path must be run again.
  let moment: FaultyReader.Moment?
  /// The steps that the author's script has still to come.
  var cue: ArraySlice<ScriptStep>
  /// How many actions at its end are the search's own, and what they have cost.
  private(set) var ownLength: Int
  private(set) var ownWork: Int

  init(_ action: Action?, after previous: Episode?, effect: Effect, moment: FaultyReader.Moment?) {
    (self.action, self.previous, self.effect, self.moment) = (action, previous, effect, moment)
    cue = previous?.cue ?? []
    ownLength = previous.map { $0.ownLength + 1 } ?? 0
    ownWork = previous.map { $0.ownWork + effect.work } ?? 0
  }

  var path: [Action] { sequence(first: self, next: \.previous).compactMap(\.action).reversed() }

  var isAccepted: Bool { effect.isWhole && effect.status?.isAcceptance == true }

  var hasWritten: Bool { effect.writeCount > 0 }

  /// Whether the instance would get a further command as it is sent.
  var canGoOn: Bool { effect.isWhole && effect.isSelected && action?.isInjection != true }

  /// The longest start of it that was given, and not searched for.
  var givenStart: Episode { sequence(first: self, next: \.previous).first { $0.ownLength == 0 } ?? self }

  func markAsGiven() { (ownLength, ownWork) = (0, 0) }
}

extension Episode.Effect {
  init(_ outcome: Outcome, isSelected: Bool) {
    let response = outcome.reply.response
    self.init(
      status: response?.isFrame == false ? response?.status : nil, replyLength: response?.data.count ?? 0,
      writeCount: outcome.instanceEvents.count(where: \.isWrite), isWhole: outcome.isWhole, isSelected: isSelected,
      isExamined: true)
  }
}
