import TesseraISO7816
import TesseraRuntime
import TesseraSupport
import TesseraTrace

/// Follows one run of a scenario, to say what the card was doing at a cut. In a rehearsal it keeps the survivors too.
final class Witness: CutObserver {
  /// The last command, and the last write in it.
  struct Activity {
    var commandCount: Int = 0
    var command: [UInt8]?
    var write: (aid: AID, event: InstanceEvent)?

    func tear(at cut: PowerCut, of count: Int) -> Tear {
      let what = write.map { $0.event.text(aid: $0.aid).printable } ?? "a change to the registry"
      let place = command.map { "in command \(commandCount), \(CommandNames.name(of: $0)), \($0.prefix(40).hex)" }
      let description = "power cut \(cut.moment) of \(count) (\(what)), \(place ?? "outside a command")"
      return Tear(cut: cut, command: command, description: description)
    }
  }

  private struct State {
    var activity: Activity = Activity()
    var hasLostPower: Bool = false
    var before: Survivor?
    var writes: [(before: Survivor, after: Survivor, activity: Activity)] = []
    var size: Int = 0
  }

  /// In bytes, of the survivors of one run. That is some 30,000 small writes; later ones wait for another run.
  private static let sizeLimit: Int = 64 << 20

  private let state: Lock<State> = Lock(State())

  /// When the power failed.
  var activity: Activity { state.withLock { $0.activity } }

  var rehearsedWrites: [(before: Survivor, after: Survivor, activity: Activity)] { state.withLock { $0.writes } }

  func record(_ event: CardEvent) {
    state.withLock { state in
      switch event {
      case _ where state.hasLostPower: break
      case .powerLost: state.hasLostPower = true
      case .command(_, let bytes, _):
        state.activity = Activity(commandCount: state.activity.commandCount + 1, command: bytes)
      case .response: state.activity = Activity(commandCount: state.activity.commandCount)
      case .instance(let aid, _, let event) where event.isWrite: state.activity.write = (aid, event)
      default: break
      }
    }
  }

  func record(_ cut: PowerCut, leaving survivor: Survivor) -> Bool {
    state.withLock { state in
      guard cut == .afterWrite(cut.write), let before = state.before else {
        state.before = survivor
        return true
      }
      state.writes.append((before, survivor, state.activity))
      // Both the card and the event hold the bytes.
      state.size += 2 * (survivor.overhead + (state.activity.write?.event.bytesWritten ?? 0))
      return state.size < Self.sizeLimit
    }
  }
}

extension InstanceEvent {
  package var isWrite: Bool {
    switch self {
    case .wrote, .resized, .deletedRecord, .wroteCardMemory, .changedCardMemory, .committed, .lifeCycle, .activation,
      .deleted:
      true
    default: false
    }
  }

  package var bytesWritten: Int {
    switch self {
    case .wrote(_, _, let bytes, _), .wroteCardMemory(_, _, let bytes, _): bytes.count
    default: 0
    }
  }
}
