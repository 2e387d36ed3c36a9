import TesseraISO7816

/// Hears what a card does, in order. It is called with the card locked, so it must not call the card.
package protocol CardObserver: AnyObject, Sendable {
  func record(_ event: CardEvent)
}

package enum CardEvent: Equatable, Sendable {
  /// The first event: what it takes to replay the rest.
  case card(seed: UInt64, uid: [UInt8])
  case reset(CardInterface, ATR)
  case powerLost
  case fieldLost
  case restored

  case command(CardInterface, [UInt8])
  case response(ResponseAPDU)

  /// What happened around the card: at what time on the phone's clock, to which app or part of the phone, and what.
  case phone(Duration, source: String, String)

  /// What starts here, such as a script or a scene of the demo, and what came of it.
  case heading(String)
  case outcome(String, isFailure: Bool)

  /// What a reader did to the card or to its reply, on purpose.
  case reader(String)

  /// Something that concerns one instance, with the name of its module.
  case instance(AID, module: String, InstanceEvent)
}

package enum InstanceEvent: Equatable, Sendable {
  case installed
  case deleted
  case upgraded(from: UInt32, to: UInt32)
  case selected(Channel)
  case refusedSelection(Channel)
  case deselected(Channel, DeselectReason)
  case activation(Bool)
  case lifeCycle(LifeCycle)

  case wrote(key: [UInt8], offset: Int, bytes: [UInt8], escapesRollback: Bool)
  case resized(key: [UInt8], length: Int)
  case deletedRecord(key: [UInt8])
  case began
  case committed
  case aborted

  /// The test hook of this name is being called.
  case hook(String)
  case log(String)
  /// A line that an isolated plugin wrote to its standard output or error.
  case printed(String)
  case crashed(PluginCrash)
  /// The applet's own reason for a refusal.
  case explanation(String)
  /// The runtime's account of a service that failed, or of a rule that the applet broke.
  case fault(String)
}

extension InstanceEvent {
  /// The text of that fault.
  package static var transactionLeftOpen: String { "the callback returned with a transaction open" }
}
