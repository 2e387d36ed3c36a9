import TesseraISO7816
import TesseraJavaTools
import TesseraReaders

extension Bench {
  /// A small search with coverage of its own, which reports nothing.
  ///
  /// It sends each model after each start, and then varies those. A plugin's code is new only once in a check, so
  /// there a new status or size of reply counts instead.
  ///
  /// - Parameters:
  ///   - commands: About how many commands it may send, besides the models as they are.
  ///   - isBarred: Whether a command must not be sent.
  /// - Returns: The paths whose last command has brought something new, in the order in which they were found.
  func explore(
    from starts: [[Action]], models: [[UInt8]], commands: Int = 2000, avoiding isBarred: @escaping ([UInt8]) -> Bool
  ) throws(TesseraError) -> [[Action]] {
    let explorer = Explorer(self, probe: try probe(reportingTo: nil), isBarred: isBarred)
    let messages = models.distinct.compactMap(Message.init)
    for message in messages { explorer.instructions.learn(InstructionSet.Header(cla: message.cla, ins: message.ins)) }
    var given: [Lead] = []
    for path in starts where !isSpent {
      let start = try explorer.start(after: path)
      for message in messages {
        guard let end = try explorer.send(message, after: start) else { continue }
        given.append(Lead(message, from: start, to: end, news: .block))
      }
    }
    explorer.commandLimit = explorer.commands + commands
    // Each model is tried in each start, whether or not it ran new code there as it is.
    for lead in given { try explorer.solve(lead) }
    let sweeps = given.flatMap { lead in lead.message.withEachParameter.enumerated().map { ($0, $1, lead.start) } }
    for (_, message, start) in sweeps.sorted(by: { $0.0 < $1.0 }).prefix(isJava ? commands / 4 : commands * 3 / 4) {
      try explorer.send(message, after: start)
    }
    try explorer.studyLeads()
    try explorer.wander { false }
    return explorer.leads.filter { $0.news >= .edge || !isJava }.map(\.end.path)
  }
}
