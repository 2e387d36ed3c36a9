/// A secret with a try counter that cutting the power cannot cheat.
///
/// A try is spent before the comparison, with a write that no transaction undoes, and is given back only after a match.
/// The record holds the tries left in one byte, then the secret.
public struct PIN: Sendable {
  private let record: Record<[UInt8]>
  private let tryLimit: UInt8

  /// Names a PIN that blocks after `tries` wrong guesses in a row.
  public init(_ key: String, tries: UInt8) {
    record = Record(key)
    tryLimit = tries
  }

  /// Sets the secret and restores all tries, in one atomic write.
  public func set(_ secret: [UInt8], on card: Card) throws(StatusWord) {
    try card.write([tryLimit] + secret, to: record)
  }

  /// How many guesses are left. A PIN that has not been set throws `6A88`.
  public func triesLeft(on card: Card) throws(StatusWord) -> Int {
    Int(try read(from: card).tries)
  }

  /// Returns if `guess` is right. Throws `63Cx` with the tries left if not, and `6983` if there were none.
  public func verify(_ guess: [UInt8], on card: Card) throws(StatusWord) {
    let (tries, secret): (UInt8, [UInt8]) = try read(from: card)
    guard tries > 0 else { throw .authenticationBlocked }
    try setTries(tries - 1, on: card)
    guard card.isEqual(guess, secret) else { throw .triesLeft(Int(tries) - 1) }
    try setTries(tryLimit, on: card)
  }

  private func read(from card: Card) throws(StatusWord) -> (tries: UInt8, secret: [UInt8]) {
    guard let bytes = try card.read(record), let tries = bytes.first else { throw .referencedDataNotFound }
    return (tries, Array(bytes.dropFirst()))
  }

  private func setTries(_ tries: UInt8, on card: Card) throws(StatusWord) {
    try card.writeBytes([tries], to: record.key, at: 0, truncating: false, escapingRollback: true)
  }
}
