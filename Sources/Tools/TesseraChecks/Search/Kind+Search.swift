/// The faults that show in one step, or on another channel or under another AID.
extension Finding.Kind {
  static let ofSearch: [Self] = [
    .crash, .hang, .openTransaction, .foreignAID, .otherChannel, .otherAID, .outOfBounds, .sanitizer,
    .uncaughtException, .commitCapacity,
  ]

  package static let crash: Self = Self(
    "crash", advice: "Check each length and index before it is used. `make sanitize` or a debugger shows the line.")
  package static let hang: Self = Self(
    "hang", advice: "Look for a loop that this command's data never ends.")
  package static let openTransaction: Self = Self(
    "open-transaction", advice: "Commit or abort on every path out of the callback.")
  package static let foreignAID: Self = Self(
    "foreign-aid", advice: "A SELECT that matches nothing comes to the selected applet. Answer it with 6A82.")
  package static let otherChannel: Self = Self(
    "other-channel", advice: "Compare the base class. The class byte itself holds the channel.")
  package static let otherAID: Self = Self(
    "other-aid", advice: "Ask the host whether a command is the selecting one, and for the instance's AID.")
  package static let outOfBounds: Self = Self(
    "out-of-bounds", advice: "Check each length against the size of what it indexes.")
  package static let sanitizer: Self = Self(
    "sanitizer", advice: "`tessera run` shows the sanitizer's whole report.")
  package static let uncaughtException: Self = Self(
    "uncaught-exception", advice: "Check the input first, and refuse it with an ISOException.")
  package static let commitCapacity: Self = Self(
    "commit-capacity", advice: "Write the bulk outside the transaction, to a spare copy, and switch to that inside it.")
}
