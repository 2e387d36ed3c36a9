/// The faults in what an applet stores and sends.
extension Finding.Kind {
  static let ofData: [Self] = [
    .overflow, .staleReply, .shortInput, .longInput, .missingField, .prefixMatch, .secretSent, .secretLeft, .hazard,
  ]

  package static let overflow: Self = Self(
    "overflow",
    advice: "Refuse the command before the number passes its end. Compare without adding, since the sum wraps too.")
  package static let staleReply: Self = Self(
    "stale-reply", advice: "Send only what this command has written, and clear what a shorter value does not cover.")
  package static let shortInput: Self = Self(
    "short-input", advice: "Compare each length with the end of the command's data before you read.")
  package static let longInput: Self = Self(
    "long-input", advice: "Refuse a value that does not fit its place, with its length and its terminator.")
  package static let missingField: Self = Self(
    "missing-field",
    advice: "Note each field as you read it. Refuse one that comes twice, and test for each that you need.")
  package static let prefixMatch: Self = Self(
    "prefix-match", advice: "Compare the lengths of two names before you compare their bytes.")
  package static let secretSent: Self = Self(
    "secret-sent", advice: "Keep keys and PINs out of the reach of every command that reads.")
  package static let secretLeft: Self = Self(
    "secret-left", advice: "Work in a transient array, and wipe it before process returns. Clear a key that you delete."
  )
  package static let hazard: Self = Self(
    "hazard", advice: "This works only on a lenient chip. The manual's page on hazards has the remedy for each kind.")
}
