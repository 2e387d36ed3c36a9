/// The faults in what an applet stores and sends.
extension Finding.Kind {
  static let ofData: [Self] = [.overflow, .secretLeft]

  package static let overflow: Self = Self(
    "overflow",
    advice: "Refuse the command before the number passes its end. Compare without adding, since the sum wraps too.")
  package static let secretLeft: Self = Self(
    "secret-left", advice: "Work in a transient array, and wipe it before process returns.")
}
