import TesseraGlobalPlatform
import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// One of the author's scripts, as a path. The card gets exactly what the script sends it.
///
/// What goes through a security domain's secure channel is in the clear here, and the reader protects it again. So it
/// can be changed like any other command.
struct Scenario {
  /// How many steps of a script are followed.
  static let stepLimit: Int = 2000

  let name: String
  /// One for each action.
  let outcomes: [Outcome]
  let actions: [Action]
  let isWhole: Bool

  /// - Parameter interface: The one on which the script starts.
  init(_ script: Script, on interface: CardInterface, trials: Trials) throws(TesseraError) {
    var steps = script.steps.filter(\.action.affectsCard)[...]
    isWhole = steps.count <= Self.stepLimit
    steps = steps.prefix(Self.stepLimit)
    var (interface, isInTheClear) = (interface, false)
    outcomes = try trials.follow { reader in
      while let step = steps.popFirst() {
        var actions: [Action] = []
        switch step.action {
        case .use(let other): interface = other
        case .secureMessaging(let isOn): isInTheClear = isOn
        case .wait(let time): actions = [.advance(time)]
        case .send(let command) where !isInTheClear:
          let clear = reader.card.commandInTheClear(command, over: interface)
          actions = clear.map { [.send($0)] } ?? step.action.asItIs
        case .repeating where !isInTheClear && reader.card.hasSecureChannel(on: Channel(basicOf: interface)):
          actions = step.action.asItIs
        default: actions = [step.action]
        }
        guard !actions.isEmpty else { continue }
        if interface != reader.interface { actions.insert(.use(interface), at: 0) }
        return actions
      }
      return []
    }
    (name, actions) = (script.name, outcomes.map(\.step.action))
  }

  /// The path that leads to a step, without it.
  func path(before index: Int) -> [Action] { Array(actions[..<index]) }

  func path(through index: Int) -> [Action] { Array(actions[...index]) }
}

extension Action {
  /// In a path, the reader protects each command whose class asks for it. These actions send it byte for byte instead.
  var asItIs: [Action] { [.secureMessaging(false), self, .secureMessaging(true)] }

  /// Whether it is more than a look at the card.
  fileprivate var affectsCard: Bool {
    switch self {
    case .readRecord, .readField, .echo, .watch, .measureMemory, .search, .startTiming, .total, .countHazards: false
    default: true
    }
  }
}
