import TesseraGlobalPlatform
import TesseraISO7816
import TesseraJavaCard
import TesseraReaders
import TesseraRuntime
import TesseraScripts
import TesseraTrace

/// Turns a trial that has gone wrong into a finding, with its script, its place and its fields.
extension Bench {
  /// How many fields a finding names.
  private static let fieldLimit: Int = 6

  /// The actions, of which the last has the expectation.
  func steps(_ actions: [Action], expecting text: String? = nil) throws(TesseraError) -> [Script.Step] {
    var steps: [Script.Step] = actions.map { Script.Step($0) }
    if let text, let last = actions.last { steps[steps.count - 1].expectation = try Expectation(text, of: last) }
    return steps
  }

  func has(_ kind: Finding.Kind) -> Bool { findings.has(kind, of: aid) }

  func has(_ kind: Finding.Kind, in action: Action) -> Bool { findings.has(kind, of: aid, in: action) }

  /// Whether a finding of this kind would be a new one: at that place if it is known, and else in that instruction.
  func wants(_ kind: Finding.Kind, in action: Action, at place: SourcePlace? = nil) -> Bool {
    guard !settings.ignored.contains(kind) else { return false }
    return place.map { !findings.has(kind, at: $0) } ?? !has(kind, in: action)
  }

  /// Makes a finding, unless there is one of its kind at its place.
  ///
  /// - Parameters:
  ///   - action: The step that has the fault.
  ///   - predicate: What is wrong with it, to follow its name in a sentence.
  ///   - steps: A script that fails until the fault is mended.
  ///   - place: Where the fault is. By default, ``locate(_:)`` guesses.
  ///   - fields: The fields or records that it concerns. They too can be guessed.
  func report(
    _ kind: Finding.Kind, in action: Action, _ predicate: String, _ steps: [Script.Step], at place: SourcePlace? = nil,
    fields: [String]? = nil, aliases: [AID: AID] = [:], isWarning: Bool = false
  ) {
    guard !settings.ignored.contains(kind), place.map({ findings.has(kind, at: $0) }) != true else { return }
    let path = aliases.isEmpty ? Self.path(to: action, in: steps) : [select]
    let guess = try? meter.withoutLimit { () throws(TesseraError) in
      place == nil || fields == nil ? try locate(path) : (place: nil, fields: [])
    }
    let finding = Finding(
      kind: kind, instance: aid, summary: "\(action.title) \(predicate)".printable, place: place ?? guess?.place,
      fields: Array((fields ?? guess?.fields ?? []).prefix(Self.fieldLimit)), script: script(steps, aliases: aliases),
      isWarning: isWarning)
    findings.add(finding, in: action, isPlaceGuessed: place == nil)
  }

  /// The steps up to the last that sends the action's command, or else its instruction. That is sent whole and once.
  private static func path(to action: Action, in steps: [Script.Step]) -> [Action] {
    let actions = steps.map(\.action)
    func sent(by step: Action) -> [Action] {
      if case .repeating(_, let commands) = step { commands.map(Action.send) } else { [step] }
    }
    let tests: [(Action) -> Bool] = [
      { $0.description == action.description }, { $0.command != nil && $0.instructionByte == action.instructionByte },
    ]
    for isMeant in tests {
      guard let end = actions.lastIndex(where: { sent(by: $0).contains(where: isMeant) }) else { continue }
      let history = actions[..<end].last?.isInjection == true ? actions[..<(end - 1)] : actions[..<end]
      return history + sent(by: actions[end]).filter(isMeant).suffix(1)
    }
    return [action]
  }

  private func script(_ steps: [Script.Step], aliases: [AID: AID]) -> Script {
    let opensChannel = [Instruction.initializeUpdate, .externalAuthenticate].allSatisfy { instruction in
      steps.contains { $0.action.instructionByte == instruction.rawValue }
    }
    let start: [Action] =
      (interface == .contact ? [] : [.use(interface)]) + (opensChannel ? [.secureMessaging(true)] : [])
    var script: Script = Script(name: "check", steps: start.map { Script.Step($0) } + steps)
    (script.seed, script.aliases) = (setup.seed, allAliases(with: aliases))
    return script
  }
}

extension InstanceEvent {
  /// The code that has made this write.
  var writer: SourcePlace? { if case .wroteCardMemory(let place, _, _, _) = self { place.writer } else { nil } }

  /// The field or the record that this writes. An array, a key or a PIN goes by the field that holds it.
  func nameOfWritten(among names: ObjectNames) -> String? {
    switch self {
    case .wrote(let key, _, _, _), .resized(let key, _), .deletedRecord(let key):
      return String(decoding: key, as: UTF8.self).printable
    case .wroteCardMemory(let place, _, _, _):
      guard place.index != nil || place.isInAPI else { return place.name }
      return names[Reference(truncatingIfNeeded: place.object)]?.field ?? (place.isInAPI ? nil : place.name)
    default: return nil
    }
  }
}

extension MemoryPlace {
  /// Whether it is a field of one of the API's objects.
  var isInAPI: Bool { ["javacard.", "javacardx.", "tessera."].contains { name.hasPrefix($0) } }
}

extension Action {
  var instructionByte: UInt8? { command?.dropFirst().first }

  /// Such as `VERIFY (00200080)`.
  var title: String { command.map { "\(CommandNames.name(of: $0)) (\($0.prefix(4).hex))" } ?? description }
}
