import TesseraJavaTools

/// A command that has brought something new, and so is worth changing.
final class Lead {
  /// Where the card was when it was sent.
  let start: Episode
  let message: Message
  let end: Episode
  let news: EdgeCounts.News
  /// What its random changes have cost.
  var work: Int = 0
  private(set) lazy var layouts: [Layout] = Layout.all(of: message.data)

  init(_ message: Message, from start: Episode, to end: Episode, news: EdgeCounts.News) {
    (self.message, self.start, self.end, self.news) = (message, start, end, news)
  }

  /// Whether it is a step of a script.
  var isGiven: Bool { end.ownLength == 0 }

  /// The lower it is, the sooner the lead has another turn. New code deserves more turns than a new count.
  var wear: Int {
    switch news {
    case .block: work
    case .edge: 2 * work
    case .count, .nothing: 8 * work
    }
  }
}
