import TesseraISO7816

/// What has been done to a card since it was made.
package struct CardHistory: Sendable {
  package enum Entry: Sendable {
    case event(CardEvent)
    /// Instances were installed. Those in the dictionary got another AID than their own.
    case install(aliases: [AID: AID])
    case hook(AID, name: String, arguments: [HookValue], hasFailed: Bool)
    /// A Java Card applet's field was set.
    case field(AID, path: String, HookValue)
    case advance(Duration)
    /// The power cut that waits from now on, if any.
    case cut(PowerCut?)
    /// With a number that no other snapshot has.
    case snapshot(UInt64)
    /// Nil if no recorder heard of the snapshot.
    case restore(UInt64?)
    case restart
    /// Something that no script can do, as a clause such as "the card was put in a phone".
    case unrepeatable(String)
    /// Why the history does not start with a new card, as a clause.
    case missingStart(String)
  }

  private final class Link: @unchecked Sendable {
    let entry: Entry
    /// It changes only when the link is freed.
    private(set) var previous: Link?

    init(_ entry: Entry, after previous: Link?) { (self.entry, self.previous) = (entry, previous) }

    /// A long chain would otherwise be freed by recursion.
    deinit {
      var next = previous.take()
      while isKnownUniquelyReferenced(&next) { next = next?.previous.take() }
    }
  }

  /// A list from the newest entry back, so that a fork shares it and copies nothing.
  private var last: Link?

  package init(_ entries: [Entry] = []) { for entry in entries { append(entry) } }

  package var entries: [Entry] { last.map { sequence(first: $0, next: \.previous).map(\.entry).reversed() } ?? [] }

  /// It leaves out the events that only follow from others.
  package mutating func append(_ entry: Entry) {
    if case .event(let event) = entry {
      switch event {
      case .card, .reset, .fieldLost, .powerLost, .command, .response: break
      default: return
      }
    }
    last = Link(entry, after: last)
  }
}
