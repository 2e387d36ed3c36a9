import TesseraISO7816
import TesseraJavaTools
import TesseraReaders
import TesseraRuntime
import TesseraScripts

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

  private struct Answers {
    var statuses: Set<StatusWord> = []
    var hasWritten: Bool = false

    var hasSucceeded: Bool { statuses.contains(where: \.isAcceptance) }
  }

  static let classes: [UInt8] = [0x00, 0x80, 0x90, 0x84, 0x0C, 0x10, 0xA0, 0xB0]
  static let lengths: [Int] = Array(0...40) + [48, 63, 64, 65, 127, 128, 129, 254, 255]
  /// READ RECORD, GET DATA and PUT DATA.
  private static let tagInstructions: [UInt8] = [0xB2, 0xCA, 0xCB, 0xDA, 0xDB]
  private static let episodeLimit: Int = 150
  /// How many commands are sent before the card is put back.
  static let batchSize: Int = 16
  private static let leadLimit: Int = 400

  var commands: Int = 0
  private(set) var episodes: [[Action]] = []
  let bench: Bench
  private let runner: ScriptRunner
  private let progress: (Int) -> Void
  var random: SweepRandom
  /// The episodes whose last command succeeded.
  private(set) var contexts: [[Action]] = []
  /// For each instruction and status, the first command that wrote something although it was refused.
  private(set) var refusalsThatWrote: [[UInt8]] = []
  /// The episodes whose last command ran code for the first time, and that have not been varied yet.
  var leads: [[Action]] = []
  private var leadCount: Int = 0
  private var known: [Header] = []
  /// The first four bytes of commands whose lengths were varied.
  private var heads: [[UInt8]] = []
  private var novelties: [Novelty: Int] = [:]
  private var seen: [Header: Answers] = [:]
  /// Instructions that crash or hang are sent no more.
  private var deadly: [UInt8: Finding.Kind] = [:]
  private var suspicions: [[UInt8]: Int] = [:]

  init(_ bench: Bench, progress: @escaping (Int) -> Void) throws(TesseraError) {
    (self.bench, self.progress, runner) = (bench, progress, try bench.runner().after(bench.start))
    runner.reader.card.watch = bench.watch(adding: [bench.trail.javaCoverage])
    random = SweepRandom(seed: bench.settings.seed, name: bench.aid.bytes)
  }

  /// `scripts` are the author's, which show the way past a PIN or a key.
  ///
  /// - Returns: Whether the instance can be selected at all.
  mutating func follow(scripts: [[Action]]) throws(TesseraError) -> Bool {
    guard try walk([bench.select], isAuthors: true) else {
      guard bench.findings.all.isEmpty else { return false }
      let reproducer = try bench.steps([bench.select], expecting: "* 9000")
      bench.report(.script, in: bench.select, "does not select the instance, so nothing could be checked", reproducer)
      return false
    }
    for script in scripts { try walk(script, isAuthors: true) }
    return true
  }

  /// An applet with many instructions gets fewer commands for each, so that its check ends in good time.
  private var isLarge: Bool { known.count > 16 }

  /// How many times as long a batch may be while nothing is written. Putting firmware back takes a new process.
  private var stretch: Int { bench.hasRAM ? 3 : 1 }

  var isStopped: Bool { bench.reach.wasCutShort || bench.isSpent }

  mutating func run(randomCommands: Int) throws(TesseraError) {
    let starts: [[Action]] = [[bench.select]] + contexts.dropFirst().suffix(3)
    for start in starts { try discover(after: start) }
    // Some applets know an instruction only at its right length.
    for length in [1, 2, 3, 4, 8, 16] { try discover(after: starts[starts.count - 1], data: random.bytes(length)) }
    try send([CommandAPDU.select("F07E55E7A0F0E1").bytes], after: [bench.select])
    // An applet that ignores the class knows each instruction in all of them.
    let distinct = known.filter { header in known.filter { $0[1] == header[1] }.prefix(isLarge ? 1 : 2).contains(header)
    }
    for header in distinct.prefix(64) {
      for start in starts.count > 2 ? [starts[0], starts[starts.count - 1]] : starts { try vary(header, after: start) }
    }
    // What has only been refused may need one of the commands that succeeded before it.
    var openers: Set<Header> = []
    let openings: [[Action]] = contexts.filter { openers.insert(Array($0.last?.command?.prefix(2) ?? [])).inserted }
    for context in openings.dropFirst().prefix(8) {
      for head in heads where seen[Array(head.prefix(2))]?.hasSucceeded == false {
        try varyLengths(of: head, after: context)
      }
    }
    for context in openings.dropFirst().prefix(20) {
      try send(Self.neighbours(of: context.last?.command ?? []), after: Array(context.dropLast()))
    }
    // More repeats than a byte can count, and then each other command, on whatever those have filled.
    let others = openings.dropFirst().prefix(20).compactMap(\.last?.command)
    for context in openings.prefix(20) {
      for command in Self.withSmallAmounts(context.last?.command ?? []) {
        try send(repeatElement(command, count: 260) + others, after: context, batchSize: .max, keeping: false)
      }
    }
    try followLeads(budget: 2 * min(randomCommands, .max / 4))
    for _ in 0..<randomCommands / (Self.batchSize * stretch) {
      guard !isStopped else { break }
      let context: [Action] = contexts.randomElement(using: &random) ?? [bench.select]
      try send((0..<Self.batchSize * stretch).map { _ in mutation() }, after: context)
    }
    try followLeads(budget: min(randomCommands, .max / 4))
  }

  func summarize() {
    for (header, answers) in seen.sorted(by: { $0.key.lexicographicallyPrecedes($1.key) }) where known.contains(header)
    {
      bench.reach.instructions.append(
        Reach.Instruction(
          header: header.hex, statuses: answers.statuses.map(\.description).sorted(),
          hasSucceeded: answers.hasSucceeded,
          hasWritten: answers.hasWritten))
    }
  }

  /// Takes the actions on the fresh card after `context`. Returns whether all ran whole and left the instance selected.
  @discardableResult
  mutating func walk(_ actions: [Action], after context: [Action] = [], isAuthors: Bool) throws(TesseraError) -> Bool {
    guard try enter(context) else { return false }
    for index in actions.indices {
      guard try take(actions[index], after: context + actions[..<index], isAuthors: isAuthors).isWhole else {
        return false
      }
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
    let takesTags = !isLarge || Self.tagInstructions.contains(header[1])
    let firsts: [UInt8] = takesTags ? [0, 1, 0x5F, 0x9F] : [0]
    let pairs: [[UInt8]] = [[0x3F, 0xFF]] + (0...255).flatMap { value in [[value, 0]] + firsts.map { [$0, value] } }
    let special: [[UInt8]] = Self.unusual(try send(pairs.map { header + $0 + [0] }, after: context))
    for head in [header + [0, 0]]
      + special.map({ Array($0.prefix(4)) }).filter({ $0[2...] != [0, 0] }).prefix(takesTags ? 3 : 1)
    {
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

  /// In batches, each on the fresh card after `context`. Returns the statuses.
  @discardableResult
  mutating func send(
    _ commands: [[UInt8]], after context: [Action], batchSize: Int = batchSize, keeping: Bool = true
  ) throws(TesseraError) -> [(command: [UInt8], status: StatusWord)] {
    var statuses: [([UInt8], StatusWord)] = []
    var history: [Action] = []
    var load = 0
    for command in commands
    where command.count >= 2 && deadly[command[1]] == nil {
      guard !isStopped else { break }
      if history.isEmpty {
        guard try enter(context) else { break }
        history = context
      }
      let outcome = try take(.send(command), after: history, keeping: keeping)
      if let status = outcome.reply.response?.status { statuses.append((command, status)) }
      history.append(.send(command))
      load += outcome.hasWritten ? stretch : 1
      if !outcome.isWhole || !isSelected || load / stretch >= batchSize { (history, load) = ([], 0) }
    }
    progress(self.commands)
    return statuses
  }

  /// Puts the card where the context leaves it. Java Card keeps nothing outside the card, so there a snapshot will do.
  private func enter(_ context: [Action]) throws(TesseraError) -> Bool {
    guard bench.isJava else { return try runner.run([.restore("")] + context).allSatisfy(\.isWhole) }
    try runner.reader.resume(bench.trials.runner(after: context).reader.moment())
    return true
  }

  private mutating func take(_ action: Action, after history: [Action], isAuthors: Bool = false, keeping: Bool = true)
    throws(TesseraError) -> Outcome
  {
    let known = bench.trail.length
    let outcome = try runner.run(Script.Step(action))
    let isLead = bench.trail.length > known && leadCount < Self.leadLimit
    for kind in bench.symptoms(of: outcome) { try look(into: kind, of: outcome, after: history) }
    note(outcome, after: history, isAuthors: isAuthors, keeping: keeping, isLead: isLead)
    return outcome
  }

  private mutating func look(into kind: Finding.Kind, of outcome: Outcome, after history: [Action])
    throws(TesseraError)
  {
    let header = Array(outcome.step.action.command?.prefix(2) ?? [])
    // One that could not be confirmed is tried only a few times. A reply of another length is another suspicion.
    let length = kind == .unwrittenReply ? (outcome.reply.response?.data.count ?? 0).leadingZeroBitCount : 0
    let key = Array(kind.rawValue.utf8) + header.dropFirst() + [UInt8(length)]
    suspicions[key, default: 0] += 1
    if bench.wants(kind, in: outcome.step.action, at: outcome.placeOfFailure), suspicions[key, default: 0] <= 8 {
      try bench.investigate(kind, in: outcome, after: history)
    }
    if outcome.crash != nil || kind == .hang, let ins = header.last {
      // A native frame may be a single byte, which is no header to vary.
      if header.count == 2 { learn(header) }
      deadly[ins] = kind
      bench.reach.wasCutShort = deadly.count > 20 || deadly.values.count { $0 == .hang } > 2
    }
  }

  private mutating func note(
    _ outcome: Outcome, after history: [Action], isAuthors: Bool, keeping: Bool, isLead: Bool
  ) {
    let action = outcome.step.action
    let header = Array(action.command?.prefix(2) ?? [])
    guard let response = outcome.reply.response, header.count == 2 else { return }
    let hasWritten: Bool = outcome.hasWritten
    commands += 1
    let isNew = seen[header, default: Answers()].statuses.insert(response.status).inserted
    if hasWritten { seen[header]?.hasWritten = true }
    if isNew, hasWritten, !response.status.isAcceptance, let command = action.command {
      refusalsThatWrote.append(command)
    }
    guard isSelected, outcome.isWhole else { return }
    if isAuthors || (keeping && hasWritten) { learn(header) }
    if isLead, history.count < 64 {
      leads.append(history + [action])
      leadCount += 1
    }
    guard keeping || isLead, known.contains(header) else { return }

    // A success is worth a few episodes, and a refusal one.
    let novelty: Novelty = Novelty(
      header: header, status: response.status, hasInput: action.command?.dropFirst(5).contains { $0 != 0 } == true,
      hasData: !response.data.isEmpty, hasWritten: hasWritten)
    novelties[novelty, default: 0] += 1
    let isAccepted: Bool = response.status.isAcceptance
    guard isAuthors || isLead || novelties[novelty, default: 0] <= (isAccepted ? 3 : 1),
      history.count < 64 || isAuthors,
      episodes.count < Self.episodeLimit * (isAccepted ? 2 : 1)
    else { return }
    episodes.append(history + [action])
    if isAccepted { contexts.append(history + [action]) }
  }

  private mutating func learn(_ header: Header) {
    if !known.contains(header) { known.append(header) }
  }

  private var isSelected: Bool { bench.isSelected(on: runner.reader) }

  /// The commands whose status is not the commonest.
  private static func unusual(_ results: [(command: [UInt8], status: StatusWord)]) -> [[UInt8]] {
    let counts: [StatusWord: Int] = Dictionary(results.map { ($0.status, 1) }, uniquingKeysWith: +)
    let usual: StatusWord? = counts.max { ($0.value, $0.key.rawValue) < ($1.value, $1.key.rawValue) }?.key
    return results.filter { $0.status != usual }.map(\.command)
  }

  static func command(_ head: [UInt8], _ data: [UInt8]) -> [UInt8] {
    CommandAPDU(
      cla: head[0], ins: Instruction(rawValue: head[1]), p1: head[2], p2: head[3], data: data, ne: 256,
      isExtended: data.count > 255
    ).bytes
  }
}
