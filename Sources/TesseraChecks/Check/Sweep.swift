import TesseraISO7816
import TesseraRuntime
import TesseraScripts
import TesseraTerminals

/// Sends an instance commands of every class, instruction and length, and then mutations of those that it liked.
///
/// An *episode* is a list of actions that starts on the fresh card. Those that end in something new are kept: for the
/// sweep to go on from, and for the other checks to repeat.
struct Sweep {
  private typealias Header = [UInt8]

  private struct Novelty: Hashable {
    let header: Header
    let status: StatusWord
    let hasInput: Bool
    let hasData: Bool
    let hasWritten: Bool
  }

  private static let classes: [UInt8] = [0x00, 0x80, 0x90, 0x84, 0x0C, 0x10, 0xA0, 0xB0]
  private static let lengths: [Int] = Array(0...40) + [48, 63, 64, 65, 127, 128, 129, 254, 255]
  private static let episodeLimit: Int = 150
  /// How many commands are sent before the card is put back.
  private static let batchSize: Int = 16

  private(set) var reach: Reach
  private(set) var episodes: [[Action]] = []
  private let bench: Bench
  private let runner: ScriptRunner
  private let progress: (Int) -> Void
  private var random: SweepRandom
  /// The episodes whose last command succeeded.
  private(set) var contexts: [[Action]] = []
  private var known: [Header] = []
  /// The first four bytes of commands whose lengths were varied.
  private var heads: [[UInt8]] = []
  private var novelties: [Novelty: Int] = [:]
  private var seen: [Header: Reach.Instruction] = [:]
  /// Instructions that crash or hang are sent no more.
  private var deadly: [UInt8: Finding.Kind] = [:]
  private var suspicions: [[UInt8]: Int] = [:]

  init(_ bench: Bench, progress: @escaping (Int) -> Void) throws(TesseraError) {
    (self.bench, self.progress, runner) = (bench, progress, try bench.runner())
    reach = Reach(instance: bench.aid, module: bench.instance.module.name)
    random = try SweepRandom(seed: bench.seed, name: bench.aid.bytes)
    _ = try runner.run(bench.start)
  }

  /// `scripts` are the author's, which show the way past a PIN or a key.
  mutating func run(scripts: [[Action]], randomCommands: Int) throws(TesseraError) {
    guard try follow([bench.select]) else {
      guard bench.findings.isEmpty else { return }
      let reproducer: Script = bench.script(try bench.steps([bench.select], expecting: "* 9000"))
      return bench.report(
        .script, in: bench.select, "does not select the instance, so nothing could be checked", reproducer)
    }
    for script in scripts { _ = try follow([bench.select] + script) }
    let starts: [[Action]] = [[bench.select]] + contexts.dropFirst().suffix(3)
    for start in starts { try discover(after: start) }
    // Some applets know an instruction only at its right length.
    for length in [1, 2, 3, 4, 8, 16] { try discover(after: starts[starts.count - 1], data: random.bytes(length)) }
    try send([CommandAPDU.select("F07E55E7A0F0E1").bytes], after: [bench.select])
    for header in known.prefix(64) {
      for start in starts { try vary(header, after: start) }
    }
    // What has only been refused may need one of the commands that succeeded before it.
    var openers: Set<Header> = []
    let openings: [[Action]] = contexts.filter { openers.insert(Array($0.last?.command?.prefix(2) ?? [])).inserted }
    for context in openings.dropFirst().prefix(8) {
      for head in heads where seen[Array(head.prefix(2))]?.hasSucceeded == false {
        try varyLengths(of: head, after: context)
      }
    }
    // More repeats than a byte can count.
    for context in openings.prefix(20) {
      try send(
        Array(repeatElement(context.last?.command ?? [], count: 260)), after: context, batchSize: .max, keeping: false)
    }
    for _ in 0..<randomCommands / Self.batchSize where !reach.wasCutShort {
      let context: [Action] = contexts.randomElement(using: &random) ?? [bench.select]
      try send((0..<Self.batchSize).map { _ in mutation() }, after: context)
    }
    reach.instructions = known.sorted { $0.lexicographicallyPrecedes($1) }.compactMap { seen[$0] }
  }

  /// Returns whether the instance is selected at the end.
  private mutating func follow(_ script: [Action]) throws(TesseraError) -> Bool {
    _ = try runner.run([.restore("")])
    for index in script.indices {
      let outcome: ScriptRunner.Outcome = try runner.run(Script.Step(script[index]))
      try note(outcome, after: Array(script[..<index]), isAuthors: true)
      guard outcome.failure == nil else { return false }
    }
    return isSelected
  }

  /// An instruction is known if it gets another status than most of its class.
  private mutating func discover(after context: [Action], data: [UInt8] = []) throws(TesseraError) {
    // The runtime itself answers the pieces of a chain that it joins.
    for cla in Self.classes.prefix(data.isEmpty ? .max : 3)
    where cla != 0x10 || !bench.instance.module.flags.contains(.joinsChains) {
      let commands: [[UInt8]] = (0...255).filter { cla >= 0x80 || $0 != Instruction.manageChannel.rawValue }.map {
        Self.command([cla, $0, 0, 0], data)
      }
      for command in Self.unusual(try send(commands, after: context, keeping: false)) {
        learn(Array(command.prefix(2)))
      }
    }
  }

  /// Each value of P1 and of P2, with first records and EMV's tags; then each length with the pairs that stood out.
  private mutating func vary(_ header: Header, after context: [Action]) throws(TesseraError) {
    let pairs: [[UInt8]] =
      [[0x3F, 0xFF]] + (0...255).flatMap { [[$0, 0], [0, $0], [1, $0], [0x5F, $0], [0x9F, $0]] }
    let special: [[UInt8]] = Self.unusual(try send(pairs.map { header + $0 + [0] }, after: context))
    for head in [header + [0, 0]] + special.map({ Array($0.prefix(4)) }).filter({ $0[2...] != [0, 0] }).prefix(3) {
      if !heads.contains(head) { heads.append(head) }
      try send((0...255).map { Self.command(head, [$0, 0]) }, after: context)
      try varyLengths(of: head, after: context)
    }
  }

  private mutating func varyLengths(of head: [UInt8], after context: [Action]) throws(TesseraError) {
    let isExtended: Bool = bench.instance.module.flags.contains(.extendedLength)
    for fill in [nil, 0x00, 0x01, 0xFF] as [UInt8?] {
      let commands: [[UInt8]] = (Self.lengths + (isExtended ? [256, 4096, 65_535] : [])).map { length in
        Self.command(head, fill.map { Array(repeating: $0, count: length) } ?? random.bytes(length))
      }
      try send(commands, after: context)
    }
  }

  private mutating func mutation() -> [UInt8] {
    guard Int.random(in: 0..<8, using: &random) > 0,
      let model = (Bool.random(using: &random) ? contexts : episodes).randomElement(using: &random)?.last?.command,
      let header = CommandHeader(parsing: model.span)
    else {
      let cla: UInt8 = Self.classes.prefix(3).randomElement(using: &random) ?? 0
      return Self.command([cla] + random.bytes(3), random.bytes(Self.lengths.randomElement(using: &random) ?? 0))
    }
    var (head, data): ([UInt8], [UInt8]) = (Array(model.prefix(4)), Array(model[header.dataRange].prefix(200)))
    for _ in 0..<Int.random(in: 0...2, using: &random) {
      let position: Int = Int.random(in: 0...data.count, using: &random)
      switch Int.random(in: 0..<5, using: &random) {
      case 0: head[Int.random(in: 2...3, using: &random)] = random.likelyByte()
      case 1: data.removeSubrange(position...)
      case 2: data.insert(contentsOf: random.bytes(.random(in: 1...16, using: &random)), at: position)
      default: if position < data.count { data[position] = random.likelyByte() }
      }
    }
    return Self.command(head, data)
  }

  /// In batches, each on the fresh card after `context`. Returns the statuses.
  @discardableResult
  private mutating func send(
    _ commands: [[UInt8]], after context: [Action], batchSize: Int = batchSize, keeping: Bool = true
  ) throws(TesseraError) -> [(command: [UInt8], status: StatusWord)] {
    var statuses: [([UInt8], StatusWord)] = []
    var history: [Action] = []
    for command in commands where command.count >= 2 && deadly[command[1]] == nil && !reach.wasCutShort {
      if history.isEmpty {
        guard try runner.run([.restore("")] + context).allSatisfy({ $0.failure == nil }) else { break }
        history = context
      }
      let outcome: ScriptRunner.Outcome = try runner.run(Script.Step(.send(command)))
      try note(outcome, after: history, keeping: keeping)
      if let status = outcome.reply.response?.status { statuses.append((command, status)) }
      history.append(.send(command))
      if outcome.failure != nil || !isSelected || history.count - context.count >= batchSize { history = [] }
    }
    progress(reach.commandCount)
    return statuses
  }

  private mutating func note(
    _ outcome: ScriptRunner.Outcome, after history: [Action], isAuthors: Bool = false, keeping: Bool = true
  ) throws(TesseraError) {
    let action: Action = outcome.step.action
    let header: Header = Array(action.command?.prefix(2) ?? [])
    if let kind = bench.symptom(of: outcome) {
      // One that could not be confirmed is tried only a few times.
      let key: [UInt8] = Array(kind.rawValue.utf8) + header.dropFirst()
      suspicions[key, default: 0] += 1
      if bench.wants(kind, in: action), suspicions[key, default: 0] <= 8 {
        try bench.investigate(kind, in: action, after: history)
      }
      if outcome.crash != nil, let ins = header.last {
        learn(header)
        deadly[ins] = kind
        reach.wasCutShort = deadly.count > 20 || deadly.values.count { $0 == .hang } > 2
      }
    }
    guard let response = outcome.reply.response, header.count == 2 else { return }
    let hasWritten: Bool = outcome.instanceEvents.contains(where: \.isWrite)
    reach.commandCount += 1
    seen[header, default: Reach.Instruction(header: header)].statuses.insert(response.status)
    if hasWritten { seen[header]?.hasWritten = true }
    guard isSelected, outcome.failure == nil else { return }
    if isAuthors || (keeping && hasWritten) { learn(header) }
    guard keeping, known.contains(header) else { return }

    // A success is worth a few episodes, and a refusal one.
    let novelty: Novelty = Novelty(
      header: header, status: response.status, hasInput: action.command?.dropFirst(5).contains { $0 != 0 } == true,
      hasData: !response.data.isEmpty, hasWritten: hasWritten)
    novelties[novelty, default: 0] += 1
    let isAccepted: Bool = response.status.isAcceptance
    guard isAuthors || novelties[novelty, default: 0] <= (isAccepted ? 3 : 1), history.count < 64 || isAuthors,
      episodes.count < Self.episodeLimit * (isAccepted ? 2 : 1)
    else { return }
    episodes.append(history + [action])
    if isAccepted { contexts.append(history + [action]) }
  }

  private mutating func learn(_ header: Header) {
    if !known.contains(header) { known.append(header) }
  }

  private var isSelected: Bool {
    runner.reader.card.read { [aid = bench.aid, interface = runner.reader.interface] card in
      card.channels[Channel(basicOf: interface)].map { card.registry[$0].aid } == aid
    }
  }

  /// The commands whose status is not the commonest.
  private static func unusual(_ results: [(command: [UInt8], status: StatusWord)]) -> [[UInt8]] {
    let counts: [StatusWord: Int] = Dictionary(results.map { ($0.status, 1) }, uniquingKeysWith: +)
    let usual: StatusWord? = counts.max { ($0.value, $0.key.rawValue) < ($1.value, $1.key.rawValue) }?.key
    return results.filter { $0.status != usual }.map(\.command)
  }

  private static func command(_ head: [UInt8], _ data: [UInt8]) -> [UInt8] {
    CommandAPDU(
      cla: head[0], ins: Instruction(rawValue: head[1]), p1: head[2], p2: head[3], data: data, ne: 256,
      isExtended: data.count > 255
    ).bytes
  }
}
