import TesseraISO7816
import TesseraJavaCard
import TesseraPlugins
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Learns the keys and PINs that the scripts use, and looks for them in replies.
extension DataCheck {
  struct Secret {
    /// How many bytes of a key, in a row, count as a leak.
    private static let pieceLength: Int = 8
    private static let shortestPIN: Int = 4

    let bytes: [UInt8]
    let isPIN: Bool
    /// The parts to look for. Each is too varied to turn up by chance.
    let pieces: [[UInt8]]
    /// Whether a Java Card applet has taken it out of its key object.
    var isExported: Bool = false
    /// The array through which it has passed, and its key or PIN object.
    var objects: [Reference] = []
    var place: SourcePlace?
    /// The scripts' commands that use it.
    var users: [Sample] = []

    /// Nil for one that is too plain to be told from other data.
    init?(_ padded: [UInt8], isPIN: Bool) {
      let bytes = isPIN ? Array(padded.reversed().drop { $0 == 0x00 || $0 == 0xFF }.reversed()) : padded
      let length = isPIN ? max(Self.shortestPIN, min(bytes.count, Self.pieceLength)) : Self.pieceLength
      let starts = stride(from: 0, through: bytes.count - length, by: Self.pieceLength / 2)
      pieces = starts.map { Array(bytes[$0..<$0 + length]) }.filter { Set($0).count > length / 2 }
      (self.bytes, self.isPIN) = (bytes, isPIN)
      if pieces.isEmpty { return nil }
    }

    var noun: String { isPIN ? "a PIN" : "a secret key" }
  }

  /// The longest key that has no public part: the scalar of P-521. An RSA key ends in a private one.
  private static let longestPlainKey: Int = 66
  private static let pinLengths: ClosedRange<Int> = 4...16

  func learnSecrets(ofPlugin sample: Sample) throws(TesseraError) {
    let calls = try bench.serviceCalls(of: sample.path)
    let keys = calls.filter(\.usesSecretKey).map(\.key).distinct
    try learn(
      keys.compactMap { Secret($0.suffix(Self.longestPlainKey), isPIN: false) }, from: sample,
      compared: calls.filter { $0.kind == .compare }.map(\.input))
  }

  /// - Parameter compared: What a plugin has had the host compare.
  func learn(_ used: [Secret], from sample: Sample, compared: [[UInt8]] = []) throws(TesseraError) {
    let used = try used.contains(where: \.isPIN) ? used : used + ownPINs(in: sample, compared: compared)
    for secret in used {
      if !secrets.contains(where: { $0.bytes == secret.bytes }) { secrets.append(secret) }
      guard let index = secrets.firstIndex(where: { $0.bytes == secret.bytes }) else { continue }
      secrets[index].users.append(sample)
      secrets[index].isExported = false
    }
  }

  /// A PIN that the applet compares by itself is stored and never shown, and a change in it is a wrong guess.
  private func ownPINs(in sample: Sample, compared: [[UInt8]]) throws(TesseraError) -> [Secret] {
    let (data, replies) = (sample.data, bench.scenarios.flatMap(\.outcomes).lazy.compactMap(\.reply.response?.data))
    guard data.count <= 3 * Self.pinLengths.upperBound else { return [] }
    let values = compared + InputField.all(in: data).map { Array(data[$0.range]) }
    for value in values.distinct.sorted(by: { $0.count > $1.count }) where Self.pinLengths.contains(value.count) {
      guard let pin = Secret(value, isPIN: true), let start = data.firstRange(of: pin.bytes)?.lowerBound,
        try card(after: sample.history).count(ofStored: pin.bytes) > 0
      else { continue }
      let guess = sample.command.with([data[start] ^ 1], inDataAt: start)
      let status = try bench.trial(sample.history + [.send(guess)]).last?.status
      let isVerify = sample.instruction == .verify && value == data
      if isVerify ? status?.isAcceptance == false : status?.sw1 == StatusWord.triesLeft(0).sw1,
        isVerify || !replies.contains(where: { $0.contains(pin.bytes) })
      {
        return [pin]
      }
    }
    return []
  }

  func checkScriptedReplies() throws(TesseraError) {
    for model in models where !bench.isSpent { try checkSecrets(in: model, like: nil) }
    // A secret that is left in a work array may be there only until the next command.
    for user in secrets.compactMap(\.users.first) {
      for reader in models where !reader.reply.isEmpty && !reader.hasWritten && !bench.isSpent {
        if let next = try sample(reader.command, after: user.path) { try checkSecrets(in: next, like: nil) }
      }
    }
  }

  func checkSecrets(in sample: Sample, like model: Sample?) throws(TesseraError) {
    guard let (secret, piece) = try leak(in: sample) else { return }
    try report(secret, piece, sentBy: sample, like: model) { [self] history throws(TesseraError) in
      guard let seen = try self.sample(sample.command, after: history) else { return false }
      return try leak(in: seen) != nil
    }
  }

  /// A command that reads from an offset may give a secret away a byte at a time.
  func checkSecrets(inPieces replies: [(byte: UInt8, sample: Sample)], like model: Sample) throws(TesseraError) {
    let joined = replies.map(\.byte)
    for secret in secrets {
      guard let piece = secret.pieces.first(where: joined.contains), let range = joined.firstRange(of: piece) else {
        continue
      }
      let readers = replies[range].map(\.sample.command)
      try report(secret, piece, sentBy: replies[range.lowerBound].sample, like: nil) {
        [self] history throws(TesseraError) in
        try readers.map { command throws(TesseraError) in try sample(command, after: history)?.reply.first } == piece
      }
    }
  }

  /// A secret that the card holds, and that the reply has although the command has not.
  private func leak(in sample: Sample) throws(TesseraError) -> (Secret, piece: [UInt8])? {
    guard !sample.reply.isEmpty, bench.wants(.secretSent, in: sample.action) else { return nil }
    let calls = SecretCalls()
    if bench.isJava { try bench.observe([sample.action], after: sample.history, with: calls) }
    for secret in calls.secrets.filter(\.isExported) + secrets {
      let pieces = secret.pieces.filter { sample.reply.contains($0) && !sample.data.contains($0) }
      // A key that the command has just made is sent so that the host has it too.
      guard let piece = pieces.first, !sample.stores(piece) else { continue }
      if try card(after: sample.history).count(ofStored: piece) > 0 || secret.isExported { return (secret, piece) }
    }
    return nil
  }

  private func report(
    _ secret: Secret, _ piece: [UInt8], sentBy sample: Sample, like model: Sample?,
    leaks: ([Action]) throws(TesseraError) -> Bool
  ) throws(TesseraError) {
    guard bench.wants(.secretSent, in: sample.action), try !isCoincidence(secret, piece, in: sample, leaks: leaks)
    else { return }
    let loggedOut = sample.history + [.reset, bench.select]
    let isOpen = try leaks(loggedOut)
    // Behind a login, a reply that the author's script asks for is a design, and a call of a key's getter may be one.
    let isAsked = scripted.contains { $0.header == sample.header && $0.reply.contains(piece) }
    guard isOpen || !isAsked || secret.isPIN else { return }
    let history = try bench.shrunk(isOpen ? loggedOut : sample.history, while: leaks)
    guard let seen = try self.sample(sample.command, after: history) else { return }
    let offsets = secret.pieces.flatMap { seen.reply.ranges(of: $0).joined() }
    let expectation = offsets.isEmpty ? Bench.anyRefusal : Self.expectation(of: seen, without: offsets, like: model)
    try reportIfItFails(
      .secretSent, in: sample.action, "sends \(secret.noun) in the clear" + (isOpen ? ", with no login" : ""),
      try bench.steps(seen.path, expecting: expectation), at: secret.isExported ? secret.place : nil,
      fields: try bench.isJava
        ? fields(holding: secret.objects.suffix(1), after: history) : recordsHolding(piece, after: history),
      isWarning: !isOpen && secret.isExported)
  }

  /// Test data repeats itself, as when a serial number starts with the PIN. Then the reply changes with a command on
  /// which no use of the secret depends.
  private func isCoincidence(
    _ secret: Secret, _ piece: [UInt8], in sample: Sample, leaks: ([Action]) throws(TesseraError) -> Bool
  ) throws(TesseraError) -> Bool {
    for command in sample.history.compactMap(\.command).distinct where !secret.isExported && command.contains(piece) {
      let other = command.replacing(piece, with: piece.reversed())
      func changed(_ path: [Action]) -> [Action] { path.map { $0.command == command ? .send(other) : $0 } }
      guard !secret.users.contains(where: { $0.command == command }), try !leaks(changed(sample.history)) else {
        continue
      }
      guard let user = secret.users.last else { continue }
      if try bench.trial(changed(user.path)).last?.reply == user.outcome.reply { return true }
    }
    return false
  }

  func recordsHolding(_ bytes: [UInt8], after path: [Action]) throws(TesseraError) -> [String] {
    try card(after: path).read { $0 }.records(of: bench.aid).all.filter { $0.value.contains(bytes) }.map {
      String(decoding: $0.key, as: UTF8.self).printable
    }
  }
}
