import TesseraISO7816
import TesseraRuntime
import TesseraSupport
import TesseraTrace

/// One run of a scenario, with one power cut.
struct CutRun {
  typealias Seen = Witness.Seen

  let card: SecureElement
  private let cut: PowerCut
  private let witness: Witness = Witness()

  /// Sets the cut. The caller then runs the scenario on ``card``, and calls ``end(_:)``.
  init(on card: SecureElement, cut: PowerCut) throws(TesseraError) {
    self.card = card
    self.cut = cut
    try card.cutPower(cut)
    card.add(witness)
  }

  /// Returns how many writes a whole run has made, unless that is none.
  static func checked(writeCount: Int) throws(TesseraError) -> Int {
    guard writeCount > 0 else {
      throw .invalid(.nothingToTest, "the scenario makes no write, so there is nothing to tear")
    }
    return writeCount
  }

  /// What the scenario threw is its own failure only if the card still had power.
  func end(_ outcome: Result<Void, any Error>) throws -> Seen {
    card.remove(witness)
    let seen = witness.seen.withLock { $0 }
    if seen.hasLostPower { return seen }
    try outcome.get()
    throw TesseraError.invalid(.notRepeatable, "the scenario does not repeat: this time it made no write \(cut.write)")
  }
}

/// Keeps the last command and the last write before the power fails.
final class Witness: CardObserver {
  struct Seen {
    var commandCount: Int = 0
    var command: [UInt8]?
    var write: (aid: AID, event: InstanceEvent)?
    var hasLostPower: Bool = false

    func tear(at cut: PowerCut, of count: Int) -> Tear {
      let side: String = cut == .afterWrite(cut.write) ? "after" : "before"
      let what: String = write.map { $0.event.text(aid: $0.aid).printable } ?? "a change to the registry"
      let place: String =
        command.map { "in command \(commandCount), \(CommandNames.name(of: $0)), \($0.prefix(40).hex)" }
        ?? "outside a command"
      return Tear(
        cut: cut, command: command, description: "power cut \(side) write \(cut.write) of \(count) (\(what)), \(place)")
    }
  }

  let seen: Lock<Seen> = Lock(Seen())

  func record(_ event: CardEvent) {
    seen.withLock { seen in
      switch event {
      case _ where seen.hasLostPower: break
      case .powerLost: seen.hasLostPower = true
      case .command(_, let bytes, _):
        (seen.command, seen.write, seen.commandCount) = (bytes, nil, seen.commandCount + 1)
      case .response: (seen.command, seen.write) = (nil, nil)
      case .instance(let aid, _, let event) where event.isWrite: seen.write = (aid, event)
      default: break
      }
    }
  }
}

extension InstanceEvent {
  var isWrite: Bool {
    switch self {
    case .wrote, .resized, .deletedRecord, .wroteCardMemory, .changedCardMemory, .committed, .lifeCycle, .activation,
      .deleted:
      true
    default: false
    }
  }
}

extension PowerCut {
  var write: Int {
    switch self {
    case .beforeWrite(let number), .afterWrite(let number): number
    }
  }
}
