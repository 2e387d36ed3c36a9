/// The faults that leave a command half done.
extension Finding.Kind {
  static let ofTears: [Self] = [.tornWrites, .nonAtomicWrite, .refusedWrite]

  package static let tornWrites: Self = Self(
    "torn-writes",
    advice: "Put the writes in one transaction, or fill a spare copy and then switch to it with one write.")
  package static let nonAtomicWrite: Self = Self(
    "non-atomic-write",
    advice: "No abort undoes this write. Use Util.arrayCopy, or write to a spare copy before the transaction.")
  package static let refusedWrite: Self = Self(
    "refused-write", advice: "Check all of the command before the first write, or write in a transaction.")
}
