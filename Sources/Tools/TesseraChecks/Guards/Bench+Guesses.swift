import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Ways to guess a PIN more often, or more easily, than its applet means to allow.
extension Bench {
  /// More than any counter of one signed byte allows.
  private static let endlessTries: Int = 130
  /// A longer secret cannot be guessed, and needs no counter.
  private static let longestPIN: Int = 12

  func checkGuesses(at login: Login) throws(TesseraError) {
    try checkLengths(of: login)
    try checkCopies(of: login)
    guard login.secret.count <= Self.longestPIN, !isSpent, let (limit, blocked) = try checkLimit(of: login) else {
      return
    }
    let right = Action.send(login.command)
    let breaks: [(name: String, actions: [Action])] = [
      ("a new SELECT", login.entry), ("a reset", [.reset] + login.entry),
    ]
    for (name, actions) in breaks {
      func attempts(_ count: Int) -> [Action] {
        login.context + repeatElement([.send(login.wrongGuess)] + actions, count: count).joined() + [right]
      }
      guard try succeeds(attempts(limit)) else { continue }
      // An applet may also ask for a reset after every few tries, and still count them all.
      guard try succeeds(attempts(Self.endlessTries)) else { return }
      return report(
        .pinTry, in: right, "gets its tries back after \(name)", try steps(attempts(limit), expecting: "\(blocked)"))
    }
    try checkOrderOfSpending(in: login, limit: limit, blocked: blocked)
  }

  /// Other commands must count a wrong PIN as the login does, give no try back, and leave no copy of a new PIN.
  func checkOtherCommands(near login: Login, in contexts: [[Action]], scripts: [[Action]]) throws(TesseraError) {
    guard login.secret.count <= Self.longestPIN else { return }
    let pin = Array(login.data[login.secret])
    let right = Action.send(login.command)
    for command in scripts.joined().compactMap(\.command) where command[..<min(2, command.count)] != login.command[..<2]
    {
      guard pin.count >= 4, let place = command.dataField.firstRange(of: pin) else { continue }
      let wrong = command.with([pin[pin.count / 2] ^ 1], inDataAt: place.lowerBound + pin.count / 2)
      let guesses = login.context + [.repeating(Self.endlessTries, [wrong]), .send(command)]
      guard let refusal = try trial(login.context + [.send(wrong)]).last, !refusal.isAccepted, try succeeds(guesses)
      else { continue }
      let kind: Finding.Kind = refusal.instanceEvents.contains(.aborted) ? .pinTry : .pinLimit
      let reproducer = try steps(guesses, expecting: Self.anyRefusal)
      if !has(kind) {
        report(kind, in: .send(command), "accepts the PIN after \(Self.endlessTries) wrong ones", reproducer)
      }
    }

    var tried: Set<[UInt8]> = []
    let logOuts = [0xFF, 0x80, 0x01].map { [login.command[0], login.command[1], $0, login.command[3]] }
    for command in logOuts + contexts.compactMap(\.last?.command)
    where command.dataField.count < 4 && !has(.pinLimit) && !isSpent {
      guard command.count >= 4, tried.insert(Array(command.prefix(3))).inserted else {
        continue
      }
      let attempt = login.context + wrongGuesses(20, at: login) + [.send(command), right]
      // A command that writes much may wipe the applet, after which the first PIN is rightly back.
      let outcomes = try trial(attempt).suffix(2)
      guard outcomes.last?.isAccepted == true,
        (1...2).contains(outcomes.first?.instanceEvents.count(where: \.isWrite) ?? 0),
        try !succeeds(attempt.dropLast(2) + [right])
      else { continue }
      report(
        .pinLimit, in: .send(command), "unblocks the PIN, and asks for no secret",
        try steps(attempt, expecting: Self.anyRefusal))
    }
    try checkNewPINs(replacing: login, in: contexts)
  }

  /// A command that is refused, such as an unblocking with a wrong PUK, must leave a blocked PIN blocked.
  func checkRefusals(_ commands: [[UInt8]], near login: Login) throws(TesseraError) {
    let (blocking, right) = (login.context + wrongGuesses(20, at: login), Action.send(login.command))
    guard login.secret.count <= Self.longestPIN, !has(.pinLimit), try !succeeds(blocking + [right]) else { return }
    for command in commands.map(Action.send) where !isSpent {
      let outcomes = try trial(blocking + [command, right]).suffix(2)
      guard outcomes.map(\.isAccepted) == [false, true] else { continue }
      let reproducer = try steps(blocking + [command, right], expecting: Self.anyRefusal)
      return report(.pinLimit, in: command, "is refused, and still unblocks the PIN", reproducer)
    }
  }

  /// A command that stores its data once, and after which the login fails, has changed the PIN.
  private func checkNewPINs(replacing login: Login, in contexts: [[Action]]) throws(TesseraError) {
    var tried: Set<[UInt8]> = []
    for context in contexts where !has(.secretLeft) && !isSpent {
      guard let model = context.last?.command, (4...2 * Self.longestPIN).contains(model.dataField.count),
        tried.insert(Array(model.prefix(4))).inserted
      else { continue }
      // An old PIN may come first.
      let kept = model.dataField.starts(with: login.data) && model.dataField != login.data ? login.data : []
      let pin = Array("836295174086429753180246".utf8.prefix(model.dataField.count - kept.count))
      let actions = Array(context.dropLast()) + [.send(model.with(data: kept + pin))]
      guard pin.count >= 4, try succeeds(login.entry + [.send(login.command)]), try succeeds(actions),
        try !succeeds([actions, [.reset], login.entry, [.send(login.command)]].flatMap { $0 })
      else { continue }
      let reproducer = try steps(actions + [.search(pin)], expecting: "0 | 1")
      if try failsAtEnd(reproducer) {
        report(.secretLeft, in: .send(model), "leaves a second copy of the new PIN in persistent memory", reproducer)
      }
    }
  }

  private func wrongGuesses(_ count: Int, at login: Login) -> [Action] {
    count > 3 ? [.repeating(count, [login.wrongGuess])] : Array(repeating: .send(login.wrongGuess), count: count)
  }

  /// Returns how many wrong guesses block the PIN for good, and what the right one then gets.
  private func checkLimit(of login: Login) throws(TesseraError) -> (Int, StatusWord)? {
    let right = Action.send(login.command)
    func attempt(after count: Int) -> [Action] { login.context + wrongGuesses(count, at: login) + [right] }
    var first: (limit: Int, blocked: StatusWord)?
    // A counter that goes below zero comes round again.
    for count in Array(1...20) + [Self.endlessTries, 255, 256, 257, 260] {
      guard let outcome = try trial(attempt(after: count)).last, let status = outcome.status else { return nil }
      if !outcome.isAccepted, first == nil { first = (count, status) }
      guard outcome.isAccepted, first != nil || count == Self.endlessTries else { continue }
      let events = try trial(login.context + [.send(login.wrongGuess)]).last?.instanceEvents ?? []
      let isUndone = first == nil && events.contains(.aborted)
      let predicate =
        (isUndone ? "spends its try in a transaction that is aborted, and " : "")
        + "accepts the PIN after \(count) wrong ones"
      report(
        isUndone ? .pinTry : .pinLimit, in: right, predicate,
        try steps(attempt(after: count), expecting: Self.anyRefusal))
      return nil
    }
    return first.flatMap { $0.limit < Self.endlessTries ? $0 : nil }
  }

  /// If the try is spent before the comparison, then some power cut makes even the right PIN lose one.
  private func checkOrderOfSpending(in login: Login, limit: Int, blocked: StatusWord) throws(TesseraError) {
    let right = Action.send(login.command)
    let lastTry = login.context + wrongGuesses(limit - 1, at: login)
    let count = try trial(lastTry + [right]).last?.instanceEvents.count(where: \.isWrite) ?? 0
    for card in try tornCards(after: Array((1...Self.cutLimit).prefix(count)), of: right, history: lastTry) {
      guard try watching(card).run(login.entry + [right]).last?.isAccepted == true else { return }
    }
    let cut = Action.inject(.cutPower(.afterWrite(1)), on: BytePattern(exactly: Array(login.command.prefix(4))))
    let predicate =
      "spends its try only after the comparison, so a power cut in time saves it: no cut makes the right PIN lose one"
    report(
      .pinTry, in: right, predicate, try steps(lastTry + [cut, right] + login.entry + [right], expecting: "\(blocked)"))
  }

  private func checkLengths(of login: Login) throws(TesseraError) {
    for (data, difference) in Self.nearMisses(of: login) where !isSpent {
      let guess = Action.send(login.command.with(data: data))
      let attempt = login.context + [guess] + (login.guarded.first?.actions ?? [])
      // With nothing to show a login by, success for no data may only report the PIN's state.
      guard !login.guarded.isEmpty || !data.isEmpty, try succeeds(attempt) else { continue }
      let refusal = login.guarded.first.map { "\($0.refusal)" } ?? Self.anyRefusal
      return report(.pinLength, in: guess, "accepts \(difference)", try steps(attempt, expecting: refusal))
    }
  }

  /// The login's data with a PIN that is nearly right. Lengths and padding around it are made to fit.
  private static func nearMisses(of login: Login) -> [(data: [UInt8], difference: String)] {
    let data = login.data
    let extra = data[login.secret].allSatisfy { $0 < 10 } ? 7 : UInt8(ascii: "7")
    var misses: [([UInt8], String)] = []
    for place in login.unheeded
    where login.isVerify && login.secret.lowerBound < 2 || (data[place].isDigit && data[login.compared[0]].isDigit)
      || (data.count <= 8 && data.allSatisfy { $0 < 10 })
    {
      let changed = data.overwritten(at: place, with: [data[place] == 0xFF ? extra : data[place] ^ 1])
      misses.append((changed, "a PIN that is wrong in byte \(place + 1) of the data"))
    }
    // A length is a byte before the PIN that counts it, or all that follows.
    let secret = login.secret
    let lengths = data[..<secret.lowerBound].indices.filter {
      [secret.upperBound, data.count].contains($0 + 1 + Int(data[$0]))
    }
    func replaced(by pin: [UInt8]) -> [UInt8] {
      var changed = Array(data[..<secret.lowerBound]) + pin + data[secret.upperBound...]
      for place in lengths { changed[place] = UInt8(truncatingIfNeeded: Int(data[place]) + pin.count - secret.count) }
      return changed
    }
    let pin = Array(data[secret])
    for kept in (0..<pin.count).reversed() {
      let difference =
        kept == 0
        ? "an empty PIN" : "the PIN without its last \(kept == pin.count - 1 ? "byte" : "\(pin.count - kept) bytes")"
      let short = Array(pin[..<kept])
      misses += [(replaced(by: short), difference), (Array(data[..<secret.lowerBound]) + short, difference)]
      for padding: UInt8 in [0xFF, 0x00] where pin[kept...].contains(where: { $0 != padding }) {
        misses.append((replaced(by: short + repeatElement(padding, count: pin.count - kept)), difference))
      }
    }
    // What follows a PIN of a stated or a fixed length is no part of it.
    if secret.upperBound == data.count, secret.lowerBound == 0 || !lengths.isEmpty {
      misses += (1...2).map { (replaced(by: pin + repeatElement(extra, count: $0)), "the PIN with more after it") }
    }
    return misses.filter { $0.0 != data }
  }

  /// A guess must not stay in persistent memory.
  private func checkCopies(of login: Login) throws(TesseraError) {
    for guess in [login.command, login.wrongGuess] {
      let pin = Array(guess.dataField[login.secret])
      guard pin.count >= 4, Set(pin).count >= 3 else { continue }
      let reproducer =
        try steps(login.context + [.search(pin)], expecting: "$copies")
        + steps([.send(guess), .search(pin)], expecting: "$copies")
      if try failsAtEnd(reproducer) {
        return report(.secretLeft, in: .send(guess), "leaves a copy of the PIN in persistent memory", reproducer)
      }
    }
  }
}
