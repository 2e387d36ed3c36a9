/// The faults in logins, and in what they guard.
extension Finding.Kind {
  static let ofGuards: [Self] = [
    .pinTry, .pinLimit, .pinLength, .loginKept, .noLogin, .wrongSecret, .unsetSecret, .replay, .secureChannel,
    .stateIgnored, .notDeleted,
  ]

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

  package static let wrongSecret: Self = Self(
    "wrong-secret", advice: "Compare all of the secret each time, at its full length, and refuse unless it matches.")
  package static let unsetSecret: Self = Self(
    "unset-secret", advice: "Refuse the command until the secret has been set, and do not go live without it.")
  package static let stateIgnored: Self = Self(
    "state-ignored", advice: "Test for the states in which the command may work, and not for those in which it may not."
  )
  package static let replay: Self = Self(
    "replay", advice: "Draw a new challenge for each attempt and spend it at once, or demand a counter that rises.")
  package static let secureChannel: Self = Self(
    "secure-channel", advice: "Test getSecurityLevel() for all the bits that the command needs, and always unwrap it.")
}
