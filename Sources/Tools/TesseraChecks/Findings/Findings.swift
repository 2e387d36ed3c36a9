import TesseraISO7816
import TesseraReaders
import TesseraRuntime

/// The findings of one check. Each kind is reported once for each place.
final class Findings {
  /// An applet that ignores the class has the same fault in each, so only the instruction counts.
  private struct Command: Hashable {
    let kind: Finding.Kind
    let instance: AID
    let instruction: UInt8?

    init(_ kind: Finding.Kind, of instance: AID, in action: Action) {
      (self.kind, self.instance, instruction) = (kind, instance, action.command?.dropFirst().first)
    }
  }

  /// With the warnings.
  private(set) var all: [Finding] = []
  private var commands: Set<Command> = []
  private let announce: (Finding) -> Void

  init(announce: @escaping (Finding) -> Void) { self.announce = announce }

  /// Warnings do not count.
  func has(_ kind: Finding.Kind, of instance: AID) -> Bool {
    all.contains { $0.kind == kind && $0.instance == instance && !$0.isWarning }
  }

  func has(_ kind: Finding.Kind, of instance: AID, in action: Action) -> Bool {
    commands.contains(Command(kind, of: instance, in: action))
  }

  /// A warning counts only if the kind has no other use, so that it hides no finding.
  func has(_ kind: Finding.Kind, at place: SourcePlace) -> Bool {
    all.contains { $0.kind == kind && $0.place == place && !($0.isWarning && kind.mayBeDesign) }
  }

  /// - Parameter action: The step that has the fault.
  func add(_ finding: Finding, in action: Action) {
    if !finding.isWarning || !finding.kind.mayBeDesign {
      commands.insert(Command(finding.kind, of: finding.instance, in: action))
    }
    let isRepeat = all.contains { other in
      other.kind == finding.kind && other.place == finding.place && (finding.isWarning || !other.isWarning)
        && (finding.place != nil || (other.summary == finding.summary && other.instance == finding.instance))
    }
    guard !isRepeat else { return }
    all.append(finding)
    announce(finding)
  }
}

extension Finding.Kind {
  /// Whether its warnings are doubts about what may turn out to be a finding.
  fileprivate var mayBeDesign: Bool { self != .wear && self != .commitCapacity }
}
