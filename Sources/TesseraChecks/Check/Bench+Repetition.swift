import TesseraISO7816
import TesseraRuntime
import TesseraScripts

/// The same card and the same commands must give the same replies, in a worker that has run before and in a new one.
/// Only replies are compared, so a global that changes none, such as a coverage counter, does not count.
extension Bench {
  func checkRepetition(of episodes: [[Action]]) throws(TesseraError) {
    try checkInstallation()
    let runner: ScriptRunner = try runner()
    _ = try runner.run(start)
    // Twice over, so that each episode also comes after all the others.
    let order: [[Action]] = episodes + episodes
    let used: [[Reply]] = try order.map { episode throws(TesseraError) in
      try runner.run([.restore("")] + episode).dropFirst().map(\.reply)
    }
    let fresh: [[Reply]] = try episodes.map { episode throws(TesseraError) in
      try runner.run([.restore(""), .restart] + episode).dropFirst(2).map(\.reply)
    }
    var tried: Set<[UInt8]> = []
    for (position, episode) in order.enumerated() {
      guard let index = episode.indices.first(where: { used[position][$0] != fresh[position % episodes.count][$0] }),
        tried.count < 6, tried.insert(Array(episode[index].command?.dropFirst().prefix(1) ?? [])).inserted
      else { continue }
      try explain(episode[index], after: Array(episode[..<index]), following: Array(order[..<position]))
    }
  }

  private func checkInstallation() throws(TesseraError) {
    let (one, other): (Records, Records) = try (records(of: runner()), records(of: runner()))
    guard let record = one.all.first(where: { other[$0.key.span] != $0.value }) else { return }
    let step: Script.Step = Script.Step(
      .readRecord(aid, key: record.key), expecting: Expectation(exactly: .value(.init(record.value))))
    report(.foreignRandomness, in: step.action, "differs between two installs with the same seed", script([step]))
  }

  private func explain(_ last: Action, after history: [Action], following earlier: [[Action]]) throws(TesseraError) {
    /// `last` is sent after `prelude`, and again in a new worker.
    func twice(_ prelude: [Action], _ history: [Action]) throws(TesseraError) -> [Script.Step] {
      try steps(start + prelude + history + [last], expecting: "$first")
        + steps([.restore(""), .restart] + history + [last], expecting: "$first")
    }
    func differs(_ prelude: [Action], _ history: [Action]) throws(TesseraError) -> Bool {
      try failsAtEnd(twice(prelude, history))
    }
    func closed(_ actions: [Action]) -> [Action] { actions.isEmpty ? [] : actions + [.restore("")] }
    func joined(_ episodes: [[Action]]) -> [Action] { Array(episodes.joined(separator: [.restore("")])) }

    // One random byte can repeat by chance.
    if try [differs([.restart], history), differs([.restart], history)].contains(true) {
      guard wants(.foreignRandomness, in: last) else { return }
      let short: [Action] = try history.shrunk { history throws(TesseraError) in try differs([.restart], history) }
      let predicate: String = "answers differently each time, with the same seed"
      return report(.foreignRandomness, in: last, predicate, script(try twice([.restart], short)))
    }
    guard wants(.hiddenState, in: last), try differs(closed(joined(earlier)), history) else { return }
    let culprits: [Action] = try joined(
      earlier.shrunk { episodes throws(TesseraError) in try differs(closed(joined(episodes)), history) }
    ).shrunk { actions throws(TesseraError) in try differs(closed(actions), history) }
    let short: [Action] = try history.shrunk { history throws(TesseraError) in try differs(closed(culprits), history) }
    let predicate: String = "answers from state that is not on the card: a restart of the plugin changes its reply"
    report(.hiddenState, in: last, predicate, script(try twice(closed(culprits), short)))
  }
}
