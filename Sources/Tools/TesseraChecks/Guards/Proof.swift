import TesseraISO7816
import TesseraReaders

/// A step in which the reader proves a right. It is a *login* if that right then lasts.
final class Proof {
  enum Kind: String {
    /// Also a PUK or a password, alone or within another command.
    case pin = "a PIN"
    case answer = "an answer to a challenge"
    /// Also a signature. It is for the command that carries it.
    case mac = "a MAC"
    case channel = "a secure channel"
  }

  /// Commands that work only after the proof, and so show whether an attempt has logged in.
  struct Witness {
    let actions: [Action]
    /// What the last of them gets without it.
    let refusal: StatusWord
  }

  let step: Step
  let kind: Kind
  /// The step that asks for the challenge. Nil if there is none, or if it comes with the SELECT.
  var challenge: Step?
  /// The path to where the proof begins, and what it takes from there to its step.
  var base: [Action]
  var opening: [Action]
  /// Whether no other login is held after `base`.
  var isAlone: Bool
  /// The places in its data at which a change is refused, and those at which it is accepted.
  var compared: [Int] = []
  var unheeded: [Int] = []
  var witness: Witness?

  init(_ step: Step, _ kind: Kind, challenge: Step? = nil) {
    (self.step, self.kind, self.challenge) = (step, kind, challenge)
    let first = challenge ?? step
    (base, opening) = (first.history, Array(step.scenario.actions[first.index..<step.index]))
    isAlone = first.earlier.allSatisfy { $0.proof == nil }
  }

  var command: [UInt8] { step.command }
  var data: [UInt8] { step.data }
  /// The path after which its step works.
  var setting: [Action] { base + opening }
  var actions: [Action] { opening + [step.action] }
  /// Proofs with the same name are taken to be for the same right.
  var name: [UInt8] { kind == .channel ? [] : command.header + (challenge?.command.header ?? []) }
  /// Whether it works anywhere, and not only where the card draws the script's challenge.
  var isPortable: Bool { isAlone && (kind == .pin || kind == .channel) }
  /// Whether it is a PIN within a command that does something else too, such as setting a new one.
  var isCarried: Bool {
    kind == .pin && (step.setsSecret || command.isAny(of: .changeReferenceData, .resetRetryCounter))
  }

  /// Whether it may be the check value of a key that its command brings. That proves no right, and covers nothing else.
  var isCheckValue: Bool {
    kind == .mac && !step.calls.newSecrets.isEmpty
      && ((step.setsSecret && !step.isSecured) || step.logins.contains { $0.kind == .channel })
  }

  var isLogin: Bool {
    switch kind {
    case .pin: !isCarried && (witness != nil || command.isAny(of: .verify))
    case .answer: witness != nil || step.places.isEmpty
    case .mac: false
    case .channel: true
    }
  }

  /// The compared bytes. A PIN's length and padding are left out.
  var secret: Range<Int> {
    guard var start = compared.first, var end = compared.last.map({ $0 + 1 }) else { return data.indices }
    while kind == .pin, end > start + 1, data[end - 1] == .max || (data[end - 1] == 0 && data[start].isDigit) {
      end -= 1
    }
    if kind == .pin, end - start > 3, Int(data[start]) == end - start - 1, data[start + 1].isDigit { start += 1 }
    return start..<end
  }

  var paddedSecret: Range<Int> { secret.lowerBound..<(compared.last.map { $0 + 1 } ?? data.count) }

  var secretBytes: [UInt8] { Array(data[secret]) }

  /// Its command with a secret that is a little wrong.
  var wrongGuess: [UInt8] {
    guard kind != .channel, !data.isEmpty else { return command.with(data: Array(1...16)) }
    let places = compared.filter(secret.contains)
    return command.corrupted(at: places.isEmpty ? step.checkedPlace ?? data.count / 2 : places[places.count / 2])
  }

  func wrongGuesses(_ count: Int) -> [Action] {
    count > 3 ? [.repeating(count, [wrongGuess])] : Array(repeating: .send(wrongGuess), count: count)
  }

  /// Its command with other bytes in place of the secret. The lengths before it are made to fit.
  func command(with other: [UInt8]) -> [UInt8] {
    let secret = secret
    var changed = Array(data[..<secret.lowerBound]) + other + data[secret.upperBound...]
    for place in lengthPlaces {
      changed[place] = UInt8(truncatingIfNeeded: Int(data[place]) + other.count - secret.count)
    }
    return command.with(data: changed)
  }

  /// The bytes before the secret that count it, or all that follows them.
  var lengthPlaces: [Int] {
    let secret = secret
    return (0..<secret.lowerBound).filter { [secret.upperBound, data.count].contains($0 + 1 + Int(data[$0])) }
  }
}
