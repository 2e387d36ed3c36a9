import TesseraISO7816
import TesseraJavaTools
import TesseraReaders
import TesseraRuntime

/// Sends commands, and keeps each that brings something new as a lead: to change, and to go on from.
final class Explorer {
  /// What can be new in a command besides its code. A size is the number of bits in a length or a count.
  private enum Trait: Hashable {
    case status(StatusWord, instruction: UInt8, lastBlock: Int, hasWritten: Bool)
    case replySize(Int, instruction: UInt8, lastBlock: Int)
    case writeSize(Int, instruction: UInt8)
    /// An amount of zero may be written and yet change nothing.
    case dataSize(Int, instruction: UInt8, isZero: Bool)
    case parameters(purpose: Int)
  }

  /// How many leads an instruction may have for its traits alone, since a status can be any number.
  private static let traitLimit: Int = 100
  /// How many values of P1 and P2 that a plugin's instruction accepts are leads.
  private static let parameterLimit: Int = 8
  /// How many of its own commands the search builds on.
  static let lengthLimit: Int = 300

  let bench: Bench
  let probe: any Probe
  var mutator: Mutator
  var instructions: InstructionSet = InstructionSet()
  var memory: StudyMemory = StudyMemory()
  /// It sends nothing more once the meter or its own count of commands has come to these.
  var workLimit: Int = .max
  var commandLimit: Int = .max
  /// Whether a command that runs new code shows that the applet knows its instruction.
  var learnsInstructions: Bool = true
  /// The leads that have yet to be studied.
  var waiting: ArraySlice<Lead> = []
  private(set) var commands: Int = 0
  private(set) var leads: [Lead] = []
  /// By instruction.
  private(set) var families: [[Lead]] = Array(repeating: [], count: 256)
  /// The episodes to go on from.
  private(set) var starts: [Episode] = []
  /// For each instruction and status, the first command that wrote something although it was refused.
  private(set) var refusalsThatWrote: [[UInt8]] = []
  /// The count of commands and the meter's work when new code last ran.
  private(set) var lastFind: (commands: Int, work: Int) = (0, 0)
  private let isBarred: ([UInt8]) -> Bool
  private var traits: Set<Trait> = []
  private var traitCounts: [Int] = Array(repeating: 0, count: 256)
  private var parameterCounts: [Int] = Array(repeating: 0, count: 256)

  /// - Parameter isBarred: Whether a command must not be sent.
  init(_ bench: Bench, probe: any Probe, isBarred: @escaping ([UInt8]) -> Bool) {
    (self.bench, self.probe, self.isBarred) = (bench, probe, isBarred)
    mutator = Mutator(random: SearchRandom(seed: bench.settings.seed, name: bench.aid.bytes))
    mutator.learn(word: bench.aid.bytes)
  }

  /// Its own limits come first, so that a search which ends by them does not count as unfinished.
  var isStopped: Bool {
    commands >= commandLimit || bench.meter.work >= workLimit || bench.reach.wasCutShort || bench.isSpent
  }

  /// Runs a given path exactly, for as long as the card lives. Returns the episode after each action.
  ///
  /// Its commands are leads, and the card after each of its steps is a start.
  func follow(_ path: [Action]) throws(TesseraError) -> [Episode] {
    let steps = ScriptStep.all(in: path)
    var episodes: [Episode] = []
    for (index, step) in steps.enumerated() {
      let start = episodes.last ?? probe.root
      for action in step.actions {
        let episode = try probe.run(action, after: episodes.last ?? probe.root, isExact: true)
        episode.markAsGiven()
        episode.cue = steps[(index + 1)...]
        episodes.append(episode)
        // An exception ends only its command. A crash takes the plugin's worker with it.
        guard episode.effect.isWhole || bench.isJava else { return episodes }
      }
      guard let end = episodes.last else { continue }
      if end.canGoOn { starts.append(end) }
      guard let message = step.message, end.effect.isSelected else { continue }
      instructions.learn(InstructionSet.Header(cla: message.cla, ins: message.ins))
      _ = news(in: end, of: message)
      add(Lead(message, from: start, to: end, news: .block))
    }
    return episodes
  }

  /// Makes the end of a path a start, and nothing else of it.
  func start(after path: [Action]) throws(TesseraError) -> Episode {
    let start = try probe.start(after: path)
    starts.append(start)
    return start
  }

  private func add(_ lead: Lead) {
    leads.append(lead)
    families[Int(lead.message.ins)].append(lead)
    if lead.news >= .edge { waiting.append(lead) }
  }

  /// Returns nil if the command was not sent, or not run to its end for being slow.
  ///
  /// - Parameter cue: The script's steps after the one for which it stands. By default it stands for none.
  @discardableResult
  func send(_ message: Message, after start: Episode, cue: ArraySlice<ScriptStep>? = nil) throws(TesseraError)
    -> Episode?
  {
    var end = start
    for command in message.commands where end === start || end.isAccepted {
      guard !isStopped, !isBarred(command) else { return nil }
      commands += 1
      if commands % 4096 == 0 { bench.activity = "\(bench.meter.commands) commands" }
      let previous = end
      end = try probe.run(.send(command), after: previous, isExact: false)
      guard !end.effect.isSkipped else { return nil }
      end.cue = cue ?? start.cue
      let news = news(in: end, of: message)
      guard news > .nothing else { continue }
      let kept = news >= .edge && previous === start ? try simplified(end, after: start) : end
      try keep(Lead(message, from: kept === end ? start : kept.previous ?? start, to: kept, news: news))
    }
    return end
  }

  /// The same command with none of the search's own before it, if it then does the same.
  private func simplified(_ episode: Episode, after start: Episode) throws(TesseraError) -> Episode {
    // A plugin's code does not show whether it does, so only what its card has drifted through is left out.
    let simple = bench.isJava ? start.givenStart : start
    guard episode.previous !== simple, simple.canGoOn, episode.effect.work < Meter.second / 500,
      let action = episode.action
    else { return episode }
    let other = try probe.run(action, after: simple, isExact: !bench.isJava)
    if other.effect.news > .nothing, !other.effect.isSkipped { try probe.examine(other) }
    other.cue = episode.cue
    let (old, new) = (episode.effect, other.effect)
    let isSame = (old.status, old.writeCount, old.replyLength) == (new.status, new.writeCount, new.replyLength)
    guard isSame, (old.lastBlock, old.blockCount, old.isWhole) == (new.lastBlock, new.blockCount, new.isWhole) else {
      return episode
    }
    // Blocks of the same number may still be other ones.
    try probe.examine(episode)
    return other
  }

  private func keep(_ lead: Lead) throws(TesseraError) {
    try probe.examine(lead.end)
    guard lead.end.ownLength <= Self.lengthLimit, lead.end.effect.isSelected else { return }
    // A loop that runs longer and then refuses may be comparing a PIN, which the search would spell out byte by byte.
    guard lead.news >= .edge || lead.end.isAccepted else { return }
    add(lead)
    if lead.end.canGoOn, lead.end.isAccepted || lead.end.hasWritten { starts.append(lead.end) }
  }

  private func news(in episode: Episode, of message: Message) -> EdgeCounts.News {
    let (effect, ins) = (episode.effect, message.ins)
    if effect.news >= .edge { lastFind = (commands, bench.meter.work) }
    guard let status = effect.status, let command = episode.action?.command else { return effect.news }
    let header = InstructionSet.Header(cla: command[0], ins: ins)
    if instructions.note(status, to: header, hasWritten: episode.hasWritten), episode.hasWritten, !status.isAcceptance {
      refusalsThatWrote.append(command)
    }
    guard effect.isSelected, !status.refusesHeader else { return effect.news }
    if learnsInstructions, effect.news == .block, !instructions.knows(ins) { instructions.learn(header) }
    guard instructions.knows(ins), traitCounts[Int(ins)] < Self.traitLimit else {
      return effect.news
    }

    func isNew(_ trait: Trait) -> Bool { traits.insert(trait).inserted }
    func size(_ count: Int) -> Int { Int.bitWidth - count.leadingZeroBitCount }
    var news: EdgeCounts.News = .nothing
    if effect.replyLength > 0,
      isNew(.replySize(size(effect.replyLength), instruction: ins, lastBlock: effect.lastBlock))
    {
      news = .count
    }
    if episode.hasWritten, isNew(.writeSize(size(effect.writeCount), instruction: ins)) { news = .count }
    let isZero = message.data.allSatisfy { $0 == 0 }
    if episode.isAccepted, isNew(.dataSize(size(message.data.count), instruction: ins, isZero: isZero)) {
      news = .count
    }
    if !bench.isJava, episode.isAccepted, parameterCounts[Int(ins)] < Self.parameterLimit,
      isNew(.parameters(purpose: message.purpose))
    {
      parameterCounts[Int(ins)] += 1
      news = .count
    }
    if isNew(
      .status(status.withoutLength, instruction: ins, lastBlock: effect.lastBlock, hasWritten: episode.hasWritten))
    {
      news = .edge
    }
    if news > effect.news { traitCounts[Int(ins)] += 1 }
    return max(news, effect.news)
  }
}
