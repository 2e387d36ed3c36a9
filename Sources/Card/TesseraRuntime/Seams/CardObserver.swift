import TesseraISO7816

/// Hears what a card does, in order. It is called with the card locked, so it must not call the card.
package protocol CardObserver: AnyObject, Sendable {
  /// What follows the card's code for it, for as long as it is the card's.
  var codeObserver: (any CodeObserver)? { get }
  /// Itself, if it is one. That is quicker to ask than a cast.
  var recorder: (any Recorder)? { get }

  func record(_ event: CardEvent)
}

extension CardObserver {
  package var codeObserver: (any CodeObserver)? { nil }
  package var recorder: (any Recorder)? { nil }
}

package enum CardEvent: Equatable, Sendable {
  /// The first event: what it takes to replay the rest.
  case card(seed: UInt64, uid: [UInt8], chip: String?, CardProfile.ChannelEncoding)
  case reset(CardInterface, ATR)
  case powerLost
  case fieldLost
  case restored

  /// With `mayBeFrame`, the selected applet is offered the bytes as a native frame.
  case command(CardInterface, [UInt8], mayBeFrame: Bool = false)
  case response(ResponseAPDU)
  /// It follows the response, on a card that is timed. It is nil if a native plugin has served the command.
  case estimate(TimeEstimate?)

  /// What happened around the card: at what time on the phone's clock, to which app or part of the phone, and what.
  case phone(Duration, source: String, String)

  /// What starts here, such as a script or a scene of the demo, and what came of it.
  case heading(String)
  case outcome(String, isFailure: Bool)

  /// What a reader did to the card or to its reply, on purpose.
  case reader(String)

  case warning(CardWarning)

  /// Something that concerns one instance, with the name of its module.
  case instance(AID, module: String, InstanceEvent)
}

package enum InstanceEvent: Equatable, Sendable {
  case installed
  case deleted
  case upgraded(from: UInt32, to: UInt32)
  /// That callback of an upgrade is about to run.
  case upgrading(UpgradeCallback)
  case selected(Channel)
  case refusedSelection(Channel)
  case deselected(Channel, DeselectReason)
  case activation(Bool)
  case lifeCycle(LifeCycle)

  case wrote(key: [UInt8], offset: Int, bytes: [UInt8], escapesRollback: Bool)
  case resized(key: [UInt8], length: Int)
  case deletedRecord(key: [UInt8])
  case wroteCardMemory(place: MemoryPlace, offset: Int, bytes: [UInt8], escapesRollback: Bool)
  /// One write that is told in words, such as an allocation.
  case changedCardMemory(String)
  case began
  case committed
  case aborted

  /// The test hook of this name is being called.
  case hook(String)
  case log(String)
  /// A source line is about to run.
  case ran(String)
  /// A line that an isolated plugin wrote to its standard output or error.
  case printed(String)
  case crashed(PluginCrash)
  /// The applet's own reason for a refusal.
  case explanation(String)
  /// A part of a command that was accepted, and has no effect.
  case ignored(String)
  case fault(AppletFault)
}

/// A service that failed, or a rule that an applet broke.
package enum AppletFault: Equatable, Sendable, CustomStringConvertible {
  /// With the runtime's account of why.
  case serviceFailed(ServiceError, String)
  case transactionLeftOpen
  case malformedStatus(StatusWord)
  case responseOverflow
  /// A virtual machine's account of an exception that nothing caught, or of code that it had to stop. The place is
  /// the innermost one in an applet.
  case stopped(String, at: SourcePlace?)
  /// Where a key has been left. Only a card that is watched looks for that.
  case secretLeft(String)

  /// Whether the callback fails with it. After the others, the applet decides what to answer.
  var endsCallback: Bool {
    switch self {
    case .serviceFailed, .secretLeft: false
    case .transactionLeftOpen, .malformedStatus, .responseOverflow, .stopped: true
    }
  }

  package var description: String {
    switch self {
    case .serviceFailed(_, let sentence), .stopped(let sentence, _): sentence
    case .secretLeft(let place): "a key is left in \(place)"
    case .transactionLeftOpen: "the callback returned with a transaction open"
    case .malformedStatus(let status): "\(status) is not a status word: SW1 must be 61 to 6F or 90 to 9F"
    case .responseOverflow: "the response does not fit its buffer of \(ReplyBuffer.capacity) bytes"
    }
  }
}

/// What a write to the card-wide memory has changed.
package struct MemoryPlace: Equatable, Sendable, CustomStringConvertible {
  /// A field such as `a.Purse.balance`, or an array such as `byte[8] #520`.
  package let name: String
  /// The first element that was written. Nil for a field.
  package let index: Int?
  /// The machine's number for the object or the array.
  package let object: Int
  /// The code that has written it.
  package let writer: SourcePlace?

  package init(_ name: String, index: Int? = nil, object: Int = 0, writer: SourcePlace? = nil) {
    (self.name, self.index, self.object, self.writer) = (name, index, object, writer)
  }

  package var description: String {
    name + (index.map { " at \($0)" } ?? "") + (writer?.fileAndLine.map { " (\($0))" } ?? "")
  }
}
