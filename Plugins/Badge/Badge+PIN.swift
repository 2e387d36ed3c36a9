import AppletKit

/// A value of the wrong form is refused before any try is spent.
extension Badge {
  /// With no data it only reports the state. With P1 = FF it logs out.
  func verify(_ command: Command) throws(StatusWord) -> Response {
    let logOut: UInt8 = 0xFF
    guard command.p1 == 0 || command.p1 == logOut else { throw .wrongP1P2 }
    guard Secret(rawValue: command.p2) == .pin else { throw .referencedDataNotFound }
    if command.p1 == logOut {
      guard command.data.isEmpty else { throw .wrongLength }
      clearOnReset.isPINVerified = false
    } else if !command.data.isEmpty {
      try check(.pin, command.data)
      clearOnDeselect.followsVerify = true
    } else if !clearOnReset.isPINVerified {
      let tries: Int = try Secret.pin.stored.triesLeft(on: card)
      throw tries == 0 ? .authenticationBlocked : .triesLeft(tries)
    }
    return .success
  }

  /// Changes the PIN or the PUK.
  func changeSecret(_ command: Command) throws(StatusWord) -> Response {
    guard let secret = Secret(rawValue: command.p2) else { throw .referencedDataNotFound }
    return try replace(secret, provedBy: secret, command)
  }

  func unblockPIN(_ command: Command) throws(StatusWord) -> Response {
    guard Secret(rawValue: command.p2) == .pin else { throw .referencedDataNotFound }
    return try replace(.pin, provedBy: .puk, command)
  }

  private func replace(_ secret: Secret, provedBy proof: Secret, _ command: Command) throws(StatusWord) -> Response {
    guard command.p1 == 0 else { throw .wrongP1P2 }
    let new: [UInt8] = Array(command.data.dropFirst(Secret.length))
    guard secret.isWellFormed(new) else { throw .wrongData }
    try check(proof, command.data.dropLast(Secret.length))
    try secret.stored.set(new, on: card)
    return .success
  }

  /// A wrong PIN also ends a login.
  private func check(_ secret: Secret, _ guess: [UInt8]) throws(StatusWord) {
    guard secret.isWellFormed(guess) else { throw .wrongData }
    if secret == .pin { clearOnReset.isPINVerified = false }
    try secret.stored.verify(guess, on: card)
    if secret == .pin { clearOnReset.isPINVerified = true }
  }
}
