import TesseraISO7816
import TesseraReaders

/// One action of an author's script, or all the pieces of a chained command.
struct ScriptStep {
  let actions: [Action]
  /// Nil unless it is a well-formed command.
  let message: Message?

  static func all(in actions: [Action]) -> [ScriptStep] {
    var steps: [ScriptStep] = []
    var rest = actions[...]
    while let first = rest.first {
      let chained = rest.prefix { $0.command?.first.map { ClassByte($0).isChained } == true }
      let pieces = rest.prefix(chained.count + 1)
      if !chained.isEmpty, let joined = Message(joining: pieces.map { $0.command ?? [] }) {
        steps.append(ScriptStep(actions: Array(pieces), message: joined))
        rest = rest.dropFirst(pieces.count)
      } else {
        steps.append(ScriptStep(actions: [first], message: first.command.flatMap(Message.init)))
        rest = rest.dropFirst()
      }
    }
    return steps
  }
}
