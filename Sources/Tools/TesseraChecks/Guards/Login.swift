import TesseraISO7816
import TesseraReaders
import TesseraScripts

/// A command of the author's script that presents a PIN or a password, and the commands that then work.
struct Login {
  struct Guarded {
    /// What must come between the login and the command.
    let approach: [Action]
    let command: [UInt8]
    /// What it gets with no login.
    let refusal: StatusWord

    var actions: [Action] { approach + [.send(command)] }
  }

  /// What the script has done to the card before, up to a reset. It is empty if that wrote nothing.
  let preparation: [Action]
  /// What must come before it in each session.
  let entry: [Action]
  let command: [UInt8]
  /// The places in its data at which a change is refused as a wrong guess, and those at which it is accepted.
  let compared: [Int]
  let unheeded: [Int]
  let wrongGuess: [UInt8]
  var guarded: [Guarded] = []
  /// What the script goes on to do that writes, and that works with no login too. Each ends in that command.
  var unguarded: [[Action]] = []
  /// What it goes on to do that works on a fresh card, whether or not that writes.
  var open: [[UInt8]] = []
  /// Whether any later reply of the script depends on it.
  var hasEffect: Bool = false

  var context: [Action] { preparation + entry }
  var data: [UInt8] { command.dataField }
  /// Whether it is ISO's VERIFY, all of whose data is the PIN.
  var isVerify: Bool { Self.isVerify(command) }

  /// The compared bytes, without the padding after them.
  var secret: Range<Int> {
    var end = (compared.last ?? 0) + 1
    while end > compared[0] + 1, data[end - 1] == 0xFF || (data[end - 1] == 0 && data[compared[0]].isDigit) { end -= 1 }
    return compared[0]..<end
  }

  /// Whether it is worth checking beside those logins. The same login with a PIN that a script has changed is not,
  /// unless it guards something.
  func teachesMore(than others: [Login]) -> Bool {
    let twins = others.filter { $0.command == command }
    guard twins.isEmpty else { return !followers.isSubset(of: twins.flatMap(\.followers)) }
    return !guarded.isEmpty || !others.contains { $0.command.starts(with: command.prefix(4)) }
  }

  /// The headers of the commands that the script sends after it.
  private var followers: Set<[UInt8]> {
    Set((guarded.map(\.command) + open + unguarded.compactMap(\.last?.command)).map { Array($0.prefix(4)) })
  }

  static func isVerify(_ command: [UInt8]) -> Bool { command[1] | 1 == Instruction.verify.rawValue | 1 }
}

extension Bench {
  /// Shorter data is no PIN, and longer data no password.
  private static let loginLengths: ClosedRange<Int> = 2...64
  /// CHANGE REFERENCE DATA and RESET RETRY COUNTER carry a PIN, and what they change lasts.
  private static let changesOfPIN: [UInt8] = [0x24, 0x25, 0x2C, 0x2D]
  private static let shortestPIN: Int = 3
  /// GENERATE AC. EMV leaves it to the terminal whether a payment needs the PIN.
  private static let openByDesign: UInt8 = 0xAE
  private static let loginLimit: Int = 4
  private static let guardedLimit: Int = 16
  private static let guardedLimitOfInstruction: Int = 2

  /// A login is a command that works on any card, any number of times, and is refused if its data is a little wrong.
  func learnLogins(from paths: [[Action]]) throws(TesseraError) -> [Login] {
    var kept: [Login] = []
    for path in paths {
      for login in try logins(in: path) where login.teachesMore(than: kept) {
        let countsTries = try trial(login.context + [.send(login.wrongGuess)]).last?.status?.sw1 == 0x63
        if login.isVerify || !login.guarded.isEmpty || countsTries { kept.append(login) }
      }
    }
    return Array(kept.prefix(Self.loginLimit))
  }

  /// What may be logins in one script. Each session that uses one can show more of what it guards.
  private func logins(in path: [Action]) throws(TesseraError) -> [Login] {
    let outcomes = try trial(path)
    var found: [Login] = []
    var uses: [(step: Int, login: Int)] = []
    var (tried, usedInSession): (Set<[UInt8]>, Set<[UInt8]>) = ([], [])
    for (step, outcome) in outcomes.enumerated() where !isSpent {
      if endsSession(outcome) { usedInSession = [] }
      guard outcome.isAccepted, let command = path[step].command, Self.loginLengths.contains(command.dataField.count),
        command[1] != Instruction.select.rawValue, !Self.changesOfPIN.contains(command[1]),
        usedInSession.insert(command).inserted
      else { continue }
      if tried.insert(command).inserted, let login = try login(command, after: outcomes[..<step]) {
        found.append(login)
      }
      if let index = found.firstIndex(where: { $0.command == command }) { uses.append((step, index)) }
    }
    let commands = found.map(\.command)
    for use in uses where !isSpent {
      try learnGuarded(by: &found[use.login], in: outcomes.dropFirst(use.step + 1), besides: commands)
    }
    return found
  }

  private func endsSession(_ outcome: Outcome) -> Bool {
    outcome.step.action.command == nil || outcome.events.contains(where: isSelection)
  }

  private func login(_ command: [UInt8], after earlier: ArraySlice<Outcome>) throws(TesseraError) -> Login? {
    let presented = Action.send(command)
    let isChanged = earlier.contains { $0.isAccepted && $0.hasWritten && $0.step.action.command?[1] != command[1] }
    let preparation = isChanged ? earlier.map(\.step.action) + [.reset] : []
    let session = earlier.reversed().prefix { !$0.events.contains(where: isSelection) }.reversed()
    let passing = session.filter { !$0.hasWritten }.map(\.step.action)
    guard try succeeds(preparation + [select] + passing + [presented, presented]) else { return nil }
    let entry =
      try [select]
      + passing.shrunk { steps throws(TesseraError) in try succeeds(preparation + [select] + steps + [presented]) }
    // The script may be talking to another instance of the product.
    guard
      !entry.dropFirst().contains(where: {
        $0.command.flatMap { CommandHeader(parsing: $0.span) }?.isAppletSelection == true
      })
    else { return nil }
    let context = preparation + entry
    // The answer to a challenge works only with this seed.
    guard try trial(preparation, thenWithAnotherSeed: entry + [presented]).last?.isAccepted == true else { return nil }

    let data = command.dataField
    var (compared, unheeded): ([Int], [Int]) = ([], [])
    var guesses: [[UInt8]] = []
    for place in data.indices {
      let guess = command.with([data[place] == 0xFF ? UInt8(ascii: "7") : data[place] ^ 1], inDataAt: place)
      guard let outcome = try trial(context + [.send(guess)]).last else { continue }
      if outcome.isAccepted { unheeded.append(place) }
      guard outcome.isRefusedGuess(ofPlainPIN: Login.isVerify(command) || data.count >= 4 && data.allSatisfy(\.isDigit))
      else { continue }
      compared.append(place)
      if data[place] != 0xFF { guesses.append(guess) }
    }
    // Each byte of a PIN counts. Of other data, mostly the tags and lengths do.
    let hasRun = compared.contains { start in (start..<start + Self.shortestPIN).allSatisfy(compared.contains) }
    guard !guesses.isEmpty, hasRun || Login.isVerify(command) else { return nil }
    return Login(
      preparation: preparation, entry: entry, command: command, compared: compared, unheeded: unheeded,
      wrongGuess: guesses[guesses.count / 2])
  }

  /// `later` is how the script went on after the login.
  private func learnGuarded(
    by login: inout Login, in later: ArraySlice<Outcome>, besides logins: [[UInt8]]
  ) throws(TesseraError) {
    let session = later.prefix { !endsSession($0) }.filter { $0.step.action.command != login.command }
    let actions = session.map(\.step.action)
    let (context, presented) = (login.context, Action.send(login.command))
    let with = try trial(context + [presented] + actions).suffix(actions.count)
    let without = try trial(context + actions).suffix(actions.count)
    for (index, (usual, other)) in zip(with, without).enumerated() {
      if usual.reply != other.reply { login.hasEffect = true }
      guard usual.isAccepted, let command = actions[index].command, !logins.contains(command),
        !Self.changesOfPIN.contains(command[1]),
        !login.guarded.contains(where: { $0.command.starts(with: command.prefix(4)) }),
        login.guarded.count(where: { $0.command[1] == command[1] }) < Self.guardedLimitOfInstruction,
        login.guarded.count < Self.guardedLimit
      else { continue }
      let wantsGuard = usual.hasWritten && command[1] != Self.openByDesign
      if other.isAccepted {
        guard !login.open.contains(command), try succeeds(context + [actions[index]]) else { continue }
        login.open.append(command)
        if wantsGuard { login.unguarded.append([actions[index]]) }
        continue
      }
      let approach = try Array(actions[..<index]).shrunk { steps throws(TesseraError) in
        try succeeds(context + [presented] + steps + [actions[index]])
      }
      guard let refused = try trial(context + approach + [actions[index]]).last, !refused.isAccepted,
        let refusal = refused.status
      else { continue }
      // It may lack only what a guarded command makes, such as a key to delete. A login alone then changes nothing.
      let afterLogout = [presented] + approach + [.reset] + login.entry + [actions[index]]
      if try trial(context + [presented, actions[index]]).last?.status == refusal, try succeeds(context + afterLogout) {
        if wantsGuard { login.unguarded.append(afterLogout) }
        continue
      }
      login.guarded.append(Login.Guarded(approach: approach, command: command, refusal: refusal))
    }
  }
}

extension Outcome {
  /// ISO has statuses for a wrong guess. Any other counts if the applet notes the attempt, or the data is plainly a PIN.
  fileprivate func isRefusedGuess(ofPlainPIN isPlainPIN: Bool) -> Bool {
    guard let status, !isAccepted, failure == nil else { return false }
    if status.sw1 == 0x63 || status == .securityStatusNotSatisfied { return true }
    let isMalformed = [0x67, 0x6A, 0x6B, 0x6F].contains(status.sw1) || status == 0x6984
    return (hasWritten || isPlainPIN) && !isMalformed || hasWritten && isPlainPIN
  }
}

extension UInt8 {
  var isDigit: Bool { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains(self) }
}
