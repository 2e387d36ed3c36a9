import TesseraISO7816
import TesseraReaders

/// Sends a script's steps at other places, as a reader with the script's PINs and keys would.
///
/// An answer or a MAC is right only where the script has it. But a Java Card applet computes the one that it expects,
/// so a rehearsal shows what to send.
final class Reenactor {
  /// Which bytes of a step's data are which bytes of a result of the applet's cryptography.
  private struct Seal {
    let result: Int
    let range: Range<Int>
    let distanceFromEnd: Int
  }

  private static let shortestSeal: Int = 4
  /// How many of a login's secrets are tried. A script may change a PIN several times.
  private static let secretLimit: Int = 4

  private let guards: Guards
  private var seals: [ObjectIdentifier: Seal?] = [:]

  init(_ guards: Guards) { self.guards = guards }

  /// The path, a new session with the step's logins or those given, and then the step or a variant of it.
  func path(_ start: [Action], then step: Step, as command: [UInt8]? = nil, under logins: [Proof]? = nil)
    throws(TesseraError) -> [Action]
  {
    try path(session(after: start, for: step, under: logins), sending: command ?? step.command, like: step)
  }

  /// The path, and a new session with the step's logins or those given. One that fails is left out.
  func session(after start: [Action], for step: Step, under logins: [Proof]? = nil) throws(TesseraError) -> [Action] {
    var path = start + step.newSession
    for login in logins ?? (step.proof?.isLogin == true && step.proof?.isAlone == true ? [] : step.logins) {
      let others = guards.proofs.filter { $0.name == login.name && $0.kind == .pin }
      for proof in ([login] + others).firsts(by: \.command).prefix(Self.secretLimit) {
        let attempt = try self.path(path, sending: proof.command, like: proof.step)
        guard try guards.bench.succeeds(attempt) else { continue }
        path = attempt
        break
      }
    }
    return path
  }

  /// The path and the command, with what leads up to it in the script, and with the answer or MAC that is right there.
  func path(_ start: [Action], sending command: [UInt8], like step: Step) throws(TesseraError) -> [Action] {
    let opening = step.proof.flatMap { $0.isLogin || $0.challenge != nil ? $0.opening : nil } ?? step.approach
    let plain = start + opening + [.send(command)]
    guard let seal = try seal(of: step), try !guards.bench.succeeds(plain),
      case let place = command.dataField.count - seal.distanceFromEnd, place >= 0,
      let result = try results(of: opening + [.send(command)], after: start).dropFirst(seal.result).first,
      result.count >= seal.range.upperBound
    else { return plain }
    return start + opening + [.send(command.with(Array(result[seal.range]), inDataAt: place))]
  }

  private func seal(of step: Step) throws(TesseraError) -> Seal? {
    guard guards.bench.isJava, let proof = step.proof, proof.kind == .answer || proof.kind == .mac else { return nil }
    if let known = seals[ObjectIdentifier(step)] { return known }
    let opening = proof.isLogin || proof.challenge != nil ? proof.opening : step.approach
    let start = proof.isLogin || proof.challenge != nil ? proof.base : step.history
    var best: Seal?
    for (position, result) in try results(of: opening + [step.action], after: start).enumerated() {
      for offset in result.indices.dropLast(Self.shortestSeal - 1) {
        guard let place = step.data.firstRange(of: result[offset..<offset + Self.shortestSeal])?.lowerBound,
          case let length = zip(step.data[place...], result[offset...]).prefix(while: ==).count,
          length > best?.range.count ?? 0
        else { continue }
        best = Seal(result: position, range: offset..<offset + length, distanceFromEnd: step.data.count - place)
      }
    }
    seals[ObjectIdentifier(step)] = best
    return best
  }

  private func results(of actions: [Action], after path: [Action]) throws(TesseraError) -> [[UInt8]] {
    let observer = CryptoOutputs()
    try guards.bench.observe(actions, after: path, with: observer)
    return observer.all.map(\.bytes)
  }
}
