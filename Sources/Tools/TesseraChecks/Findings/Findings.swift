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
      (self.kind, self.instance, instruction) = (kind, instance, action.instructionByte)
    }
  }

  /// With the warnings, and those that are accepted.
  private(set) var all: [Finding] = []
  private var commands: Set<Command> = []
  private let announce: (Finding) -> Void
  private let acceptances: [Acceptance]

  /// - Parameter announce: Hears each one that is not accepted.
  init(accepting acceptances: [Acceptance], announce: @escaping (Finding) -> Void) {
    (self.acceptances, self.announce) = (acceptances, announce)
  }

  /// Warnings do not count. Nor do accepted findings, which must hide none at another place.
  func has(_ kind: Finding.Kind, of instance: AID) -> Bool {
    all.contains { $0.kind == kind && $0.instance == instance && !$0.isWarning && $0.acceptance == nil }
  }

  func has(_ kind: Finding.Kind, of instance: AID, in action: Action) -> Bool {
    commands.contains(Command(kind, of: instance, in: action))
  }

  /// A warning counts only if the kind has no other use, so that it hides no finding.
  func has(_ kind: Finding.Kind, at place: SourcePlace) -> Bool {
    all.contains { $0.kind == kind && $0.place == place && !($0.isWarning && kind.mayBeDesign) }
  }

  /// - Parameters:
  ///   - action: The step that has the fault.
  ///   - isPlaceGuessed: Such a place may be a line that two instructions share, each with a fault of its own.
  func add(_ finding: Finding, in action: Action, isPlaceGuessed: Bool = false) {
    var finding = finding
    finding.instruction = action.instructionByte
    finding.acceptance = acceptances.first { $0.accepts(finding) }
    // The same instruction may have the fault at another place too, which is not accepted.
    let leavesOtherPlaces = finding.acceptance != nil && finding.place != nil
    if !leavesOtherPlaces, !finding.isWarning || !finding.kind.mayBeDesign {
      commands.insert(Command(finding.kind, of: finding.instance, in: action))
    }
    let isRepeat = all.contains { other in
      other.kind == finding.kind && other.place == finding.place && (finding.isWarning || !other.isWarning)
        && (!isPlaceGuessed || other.instruction == finding.instruction)
        && (finding.place != nil || (other.summary == finding.summary && other.instance == finding.instance))
    }
    guard !isRepeat else { return }
    all.append(finding)
    if finding.acceptance == nil { announce(finding) }
  }
}

extension Finding.Kind {
  /// Whether its warnings are doubts about what may turn out to be a finding.
  fileprivate var mayBeDesign: Bool { self != .wear && self != .commitCapacity }
}
