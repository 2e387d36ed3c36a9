import TesseraISO7816

extension CardSession {
  /// Something that has happened in a session.
  public enum Event: Sendable {
    /// The first event.
    case sessionStarted
    /// The phone is in a reader's field.
    case readerDetected
    /// The reader has sent a command, which needs an answer.
    case received(APDU)
    /// The link has dropped, or the reader has selected an AID that is not the app's.
    case readerDeselected
    /// The last event.
    case sessionInvalidated(reason: Error)
  }

  /// A reader's command. Releasing it unanswered ends the emulation.
  public final class APDU: Sendable, Equatable, CustomDebugStringConvertible {
    /// The command's bytes.
    public let payload: Data
    private let link: any CommandLink

    package init(payload: Data, link: any CommandLink) {
      self.payload = payload
      self.link = link
    }

    /// Whether the two are the same command.
    public static func == (lhs: APDU, rhs: APDU) -> Bool { lhs === rhs }

    /// Sends the response, with its status word. Doing so twice is a crash, unless it threw `transmissionError`.
    public func respond(response: Data) async throws {
      guard try !link.respond([UInt8](response)) else { return }
      // An app that retries without end must not keep its test from running.
      await Task.yield()
      throw Error.transmissionError
    }

    /// The command in hex.
    public var debugDescription: String { "APDU(\(payload.hex))" }
  }

  /// A session's events.
  public final class EventStream: AsyncSequence {
    /// An event.
    public typealias Element = Event
    /// What reads them.
    public typealias AsyncIterator = Iterator

    private let link: any CardSessionLink

    init(link: any CardSessionLink) { self.link = link }

    /// A reader of the events that are still unread.
    public func makeAsyncIterator() -> Iterator { Iterator(link: link) }

    /// Reads a session's events.
    public class Iterator: AsyncIteratorProtocol {
      /// An event.
      public typealias Element = Event

      private let link: any CardSessionLink

      fileprivate init(link: any CardSessionLink) { self.link = link }

      /// The next event, or nil after the last. It throws only if the task is cancelled.
      public func next() async throws -> Event? {
        if let event = await link.nextEvent() { return event }
        try Task.checkCancellation()
        return nil
      }
    }
  }
}
