/// The faults in the use of memory, and state that is not on the card.
extension Finding.Kind {
  static let ofMemory: [Self] = [.unwrittenReply, .memoryLeak, .allocation, .wear, .hiddenState, .foreignRandomness]

  package static let unwrittenReply: Self = Self(
    "unwritten-reply", advice: "Write every byte that the reply's length covers, and initialize what you copy into it.")
  package static let memoryLeak: Self = Self(
    "memory-leak", advice: "Free it on every path out of the callback.")
  package static let allocation: Self = Self(
    "allocation", advice: "Make objects in install and reuse them, or call JCSystem.requestObjectDeletion.")
  package static let wear: Self = Self(
    "wear", advice: "Flash wears out. Keep what belongs to one selection in transient memory.")
  package static let hiddenState: Self = Self(
    "hidden-state",
    advice: "Keep state in records or transient memory, not in globals. The C library's rand() has one too.")
  package static let foreignRandomness: Self = Self(
    "foreign-randomness", advice: "Draw from the host's random service, and read no clock or address.")
}
