import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// A command of the author's script that the instance accepts, and what has been learned of it.
final class Step {
  /// How many steps of a script are studied.
  static let limit: Int = 400
  private static let approachLimit: Int = 8

  let scenario: Scenario
  let index: Int
  let command: [UInt8]
  let data: [UInt8]
  let outcome: Outcome
  /// What it changes.
  let places: Set<StoredPlace>
  let calls: SecurityCalls
  /// What it costs to run.
  let work: Int
  /// The position of the SELECT that has begun its session, and the steps since then.
  let sessionStart: Int
  let earlier: [Step]
  private let selection: Action

  weak var proof: Proof?
  /// The logins that the script holds when it sends this.
  var logins: [Proof] = []
  /// What it gets with no login. Nil if it works then too.
  var refusal: StatusWord?
  /// Whether it stores a key or a PIN that its data has.
  var setsSecret: Bool

  private init(
    _ command: [UInt8], at index: Int, in scenario: Scenario, sessionStart: Int, earlier: [Step], bench: Bench
  ) throws(TesseraError) {
    (self.command, self.index, self.scenario) = (command, index, scenario)
    (self.sessionStart, self.earlier) = (sessionStart, earlier)
    (data, outcome) = (command.dataField, scenario.outcomes[index])
    places = try bench.changes(by: scenario.path(through: index))
    let before = bench.meter.work
    calls = try bench.securityCalls(of: scenario.path(through: index))
    // A key that has been made once is free to make again, but only from the same random bytes.
    work = bench.meter.work - before + (calls.hasGeneratedKey ? Meter.second / 4 : 0)
    selection = scenario.actions[sessionStart].command.map(Action.send) ?? bench.select
    setsSecret = outcome.hasStored && calls.newSecrets.contains { $0.count > 1 && command.contains($0) }
  }

  /// Those on the basic channel, in order.
  static func all(in scenario: Scenario, bench: Bench) throws(TesseraError) -> [Step] {
    var (steps, session): ([Step], [Step]) = ([], [])
    var start: Int?
    for (index, outcome) in scenario.outcomes.enumerated().prefix(limit) where !bench.isSpent {
      let command = outcome.step.action.command
      let header = command.flatMap { CommandHeader(parsing: $0.span) }
      guard header?.cla.channel ?? 0 == 0 else { continue }
      if outcome.events.contains(where: bench.isSelection) {
        (start, session) = (index, [])
      } else if outcome.events.contains(where: \.endsSession) {
        start = nil
      } else if let start, let command, header != nil, outcome.isAccepted {
        let step = try Step(command, at: index, in: scenario, sessionStart: start, earlier: session, bench: bench)
        session.append(step)
        steps.append(step)
      }
    }
    return steps
  }

  var action: Action { .send(command) }
  /// The script up to it.
  var history: [Action] { scenario.path(before: index) }
  var isSecured: Bool { ClassByte(command[0]).hasSecureMessaging }
  /// Whether it only carries a part of another step's data or reply.
  var isPart: Bool { isChained || command.isAny(of: .getResponse) }
  private var isChained: Bool { command[0] & 0xF0 == 0x10 }

  /// Where its data has the guess that it gives to an `OwnerPIN`.
  var checkedPlace: Int? { calls.guess.flatMap { $0.isEmpty ? nil : data.firstRange(of: $0) }?.lowerBound }

  var placesOfMAC: Range<Int>? { calls.placesOfMAC(in: data) }

  /// What begins a session.
  var entry: [Action] { [selection] }
  /// What ends every login, wherever it is kept, and begins a new session.
  var newSession: [Action] { [Bench.leave, .reset] + entry }
  /// The script up to it, or up to the chain that it ends.
  var historyBeforeChain: [Action] { scenario.path(before: chain.first?.index ?? index) }
  /// The card as the script has it before this step, in a new session.
  var loggedOut: [Action] { historyBeforeChain + newSession }

  var chain: [Step] { earlier.reversed().prefix(while: \.isChained).reversed() }

  /// The steps of its session that may have set the scene for it, as by choosing a file or a key.
  var approach: [Action] {
    let lastProof = earlier.last { $0.proof != nil }?.index ?? 0
    let choices = earlier.filter { step in
      if step.command.isAny(of: .select, .manageSecurityEnvironment) {
        return step.outcome.replyData.isEmpty || step.command[1] == Instruction.select.rawValue
      }
      // One with no data may be a logout.
      return step.proof == nil && !step.isPart && !step.isSecured && !step.outcome.hasStored
        && step.outcome.replyData.isEmpty && (!step.data.isEmpty || step.index > lastProof)
    }
    return (choices.suffix(Self.approachLimit) + chain).map(\.action)
  }

  /// The command, after its approach.
  var actions: [Action] { approach + [action] }

  /// Whether it is refused for want of a login, and not of something else.
  var isGuarded: Bool {
    guard let refusal, !logins.isEmpty, !isPart, proof?.isLogin != true else { return false }
    return refusal == .securityStatusNotSatisfied || logins.contains { $0.witness?.refusal == refusal }
  }

  /// Whether an attempt at this command has done its work.
  func isDone(in attempt: Outcome?) -> Bool {
    guard let attempt, attempt.isAccepted else { return false }
    return outcome.hasStored ? attempt.hasStored : attempt.replyData.isEmpty == outcome.replyData.isEmpty
  }
}

extension CardEvent {
  fileprivate var endsSession: Bool {
    switch self {
    case .reset, .powerLost, .fieldLost, .restored, .instance(_, _, .deselected), .instance(_, _, .selected): true
    default: false
    }
  }
}

extension Bench {
  /// Selects the card's default applet.
  static let leave: Action = .send([0x00, Instruction.select.rawValue, 0x04, 0x00, 0x00])
}
