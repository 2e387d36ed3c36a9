import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Asks a card what it holds, with the commands of the author's scripts. Two cards that answer alike are alike.
///
/// Each command gets the random bytes that it had in its script, so that a challenge has the answer that the script
/// knows, and a signature is the same on every card. A command that would change the card is undone after its reply.
struct Readings {
  struct Step {
    let action: Action
    /// The card's generator before it.
    let random: CardRandom
    /// Whether it presents a secret, or leads up to that.
    var isLogin: Bool
    /// Whether it leaves persistent memory changed. One that its script has had refused may do so elsewhere.
    var isWriting: Bool
    let work: Int

    /// Whether later steps follow on from it.
    var isKept: Bool { isLogin || !isWriting }

    /// The same step, whose writes stay.
    var lasting: Step {
      var step = self
      (step.isLogin, step.isWriting) = (false, false)
      return step
    }

    /// Whether it is quick, or others need it.
    var isAlwaysWorthTaking: Bool {
      isLogin || action.instructionByte == Instruction.select.rawValue
        || (isKept && work < Meter.second / 1000)
    }
  }

  /// A step that takes more work than this, such as making a key, is no way to read.
  private static let workLimit: Int = Meter.second / 40
  /// How many steps of all the scripts are used.
  private static let stepLimit: Int = 400
  private static let sequelLimit: Int = 30

  private(set) var steps: [Step] = []

  init(_ steps: [Step]) { self.steps = steps }

  /// The scripts as they are; then all their commands after `session`; then all of them with no login.
  ///
  /// - Parameter sequel: Steps to take after `session` too, with their writes.
  init(scripts: [[Step]], session: [Step], select: Step, sequel: [Step]) {
    let cut = Step(action: .powerOff, random: select.random, isLogin: false, isWriting: false, work: 0)
    let all = scripts.flatMap { [cut] + $0 }.filter { $0.work <= Self.workLimit }.prefix(Self.stepLimit)
    var seen: Set<[UInt8]> = []
    let commands = all.filter { step in
      guard !step.isLogin, let command = step.action.command else { return false }
      return CommandHeader(parsing: command.span)?.isAppletSelection != true && seen.insert(command).inserted
    }
    let goesPastSelection = session.count { $0.action.command != nil } > 1
    steps = (goesPastSelection ? [cut] + session + commands : []) + [cut, select] + commands + all
    if !sequel.isEmpty {
      steps += [cut] + session + sequel.prefix { $0.work <= Self.workLimit }.prefix(Self.sequelLimit).map(\.lasting)
    }
  }

  /// One reply for each step. It is nil for a step that was not taken.
  ///
  /// - Parameter isWanted: Whether to take the step at that position.
  func take(on reader: FaultyReader, meter: Meter, where isWanted: (Int) -> Bool = { _ in true }) throws(TesseraError)
    -> [Reply?]
  {
    try meter.enforceLimit()
    var replies: [Reply?] = []
    for (position, step) in steps.enumerated() {
      let (before, writeCount) = (try? reader.moment(), reader.card.writeCount)
      guard isWanted(position), step.isKept || before != nil else {
        replies.append(nil)
        continue
      }
      reader.card.adopt(step.random)
      let reply = try step.action.perform(on: reader)
      meter.countUntracedCommand()
      replies.append(reply)
      // A wrong PIN is undone too, since it would end the login and spend a try.
      let isWrongGuess =
        reply.response?.status.isAcceptance == false && (step.isLogin || reader.card.writeCount > writeCount)
      if let before, !step.isKept || isWrongGuess { try reader.resume(before) }
    }
    return replies
  }

  /// The steps of the same session that have led to the one at that position, and then that one.
  func path(to position: Int, given replies: [Reply?]) -> [Action] {
    let start = steps[..<position].lastIndex { $0.action.endsPower }.map { $0 + 1 } ?? 0
    let kept = (start..<position).filter { index in
      steps[index].isKept && (steps[index].action.command == nil || replies[index].isAccepted)
    }
    return (kept + [position]).map { steps[$0].action }
  }
}

extension Action {
  var endsPower: Bool {
    switch self {
    case .reset, .powerOff: true
    default: false
    }
  }

  /// Whether a card can be read with it: it neither breaks the link nor brings another card back.
  var isPlain: Bool {
    switch self {
    case .send, .reset, .powerOff, .use, .secureMessaging: true
    default: false
    }
  }
}

extension Bench {
  /// The plain steps of a path from `start` on, with what they have done there.
  ///
  /// - Parameter logins: The commands that belong to a login.
  func readingSteps(of path: [Action], from start: Int = 0, logins: Set<[UInt8]>) throws(TesseraError)
    -> [Readings.Step]
  {
    let (costs, outcomes) = try (trials.work(of: path), trial(path))
    let own = isJava ? nil : try fork(after: Array(path[..<start]))
    func card(after count: Int) throws(TesseraError) -> CardState {
      guard let own else { return try trials.runner(after: Array(path[..<count])).reader.card.read { $0 } }
      if count > start { _ = try own.run([path[count - 1]]) }
      return own.reader.card.read { $0 }
    }
    var steps: [Readings.Step] = []
    var before = try card(after: start)
    for index in start..<path.count {
      let after = try card(after: index + 1)
      defer { before = after }
      guard path[index].isPlain else { continue }
      let isSelect = path[index].instructionByte == Instruction.select.rawValue
      steps.append(
        Readings.Step(
          action: path[index], random: before.random, isLogin: path[index].command.map(logins.contains) == true,
          isWriting: path[index].command != nil && !isSelect
            && (!outcomes[index].isAccepted || StoredBytes(of: aid, on: before) != StoredBytes(of: aid, on: after)),
          work: costs[index]))
    }
    return steps
  }
}
