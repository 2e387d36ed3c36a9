/// The faults in logins, and in what they guard.
extension Finding.Kind {
  static let ofGuards: [Self] = [.pinTry, .pinLimit, .pinLength, .loginKept, .noLogin]

  package static let pinTry: Self = Self(
    "pin-try", advice: "Spend the try before the comparison, with a persistent write that no abort undoes.")
  package static let pinLimit: Self = Self(
    "pin-limit", advice: "Count wrong guesses in persistent memory, and refuse every guess once none are left.")
  package static let pinLength: Self = Self(
    "pin-length", advice: "Compare the lengths, and then every byte of the stored PIN.")
  package static let loginKept: Self = Self(
    "login-kept", advice: "Keep the login in clear-on-deselect memory, for each channel. Reset an OwnerPIN in deselect."
  )
  package static let noLogin: Self = Self(
    "no-login", advice: "Check the login on every path to what it guards, and grant it only after a match.")
}
