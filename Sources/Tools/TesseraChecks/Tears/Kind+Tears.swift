/// The faults that a power cut brings out.
extension Finding.Kind {
  static let ofTears: [Self] = [.tornWrites]

  package static let tornWrites: Self = Self(
    "torn-writes",
    advice: "Put the writes in one transaction. Make a retry counter's with a write that escapes rollback.")
}
