import TesseraISO7816
import TesseraJavaCard
import TesseraJavaTools
import TesseraReaders
import TesseraRuntime

/// What has been tried for the leads so far, so that like ones do not repeat it.
struct StudyMemory {
  /// A value that the code has looked for in an instruction's commands.
  struct Goal: Hashable {
    let site: Site
    let instruction: UInt8
    let value: Int
  }

  enum Job: Hashable {
    case lengths(purpose: Int, status: StatusWord?)
    case constants(purpose: Int, length: Int)
    case field(purpose: Int, tag: [UInt8], number: Int)
  }

  var reached: Set<Goal> = []
  var tries: [Goal: Int] = [:]
  var done: Set<Job> = []
  /// By instruction: for how many values of P1 and P2 each length has been tried, and how often the constants.
  var lengthSweeps: [Int] = Array(repeating: 0, count: 256)
  var constantSweeps: [Int] = Array(repeating: 0, count: 256)
  /// One lead for each instruction with its parameters, to try wherever the card is in a new state.
  var models: [Lead] = []
  var modelPurposes: Set<Int> = []
}

/// What is done once for each lead, with no luck needed.
extension Explorer {
  private static let variantLimit: Int = 150
  /// How often a goal is tried for sure. After that it becomes ever less likely.
  private static let sureTries: Int = 3
  /// For each instruction.
  private static let modelLimit: Int = 12
  private static let sweepLimit: Int = 6
  /// How many bytes at the start of the data get each constant of a plugin.
  private static let constantReach: Int = 8

  /// Studies leads until none waits, which includes those that the study brings.
  func studyLeads() throws(TesseraError) {
    while !isStopped, let lead = waiting.popFirst() {
      let isAccepted = lead.end.isAccepted
      if lead.isGiven || (isAccepted && memory.models.count { $0.message.ins == lead.message.ins } < Self.modelLimit),
        memory.modelPurposes.insert(lead.message.purpose).inserted
      {
        memory.models.append(lead)
      }
      let isSolved = try solve(lead)
      guard lead.end.effect.status?.refusesHeader != true else { continue }
      if !isSolved { try tryConstants(in: lead) }
      try fetchRest(after: lead.end)
      if lead.news == .block || !bench.isJava {
        try tryFields(of: lead)
        try tryLengths(of: lead)
      }
      guard isAccepted, !lead.isGiven else { continue }
      if lead.news == .block { try goOn(after: lead.end, steps: 12) }
      guard lead.end.hasWritten, lead.news == .block || bench.isJava else { continue }
      for model in memory.models { try send(model.message, after: lead.end) }
    }
  }

  /// Sends the command with what the code has compared it to. Returns false if the code does not tell that.
  @discardableResult func solve(_ lead: Lead) throws(TesseraError) -> Bool {
    let comparisons = try probe.comparisons { () throws(TesseraError) in
      try send(lead.message, after: lead.start, cue: lead.end.cue)
    }
    guard let comparisons else { return false }
    func goal(_ site: Site, _ value: Int) -> StudyMemory.Goal {
      StudyMemory.Goal(site: site, instruction: lead.message.ins, value: value)
    }
    for test in comparisons.numbers where test.left == test.right { memory.reached.insert(goal(test.site, test.left)) }
    var variants: [Message] = []
    for test in comparisons.arrays {
      mutator.learn(word: test.constant)
      let own = goal(test.site, test.constant.reduce(0) { $0 &* 31 &+ Int($1) })
      if isDue(own) { variants += trying(own, lead.variants(with: test.constant, inPlaceOf: test.found)) }
    }
    // The test that has ended the command comes last, and matters most.
    for test in comparisons.numbers.reversed() where test.left != test.right && variants.count < Self.variantLimit {
      // A constant is nearly always on the right, and never 0 on the left.
      let sides = [(test.left, test.right)] + (test.isKey || test.right == 0 ? [] : [(test.right, test.left)])
      for (found, wanted) in sides {
        guard isDue(goal(test.site, wanted)) else { break }
        bench.meter.work += 200 + 2 * lead.message.data.count
        let exact = lead.variants(with: wanted, inPlaceOf: found)
        guard !exact.isEmpty else { continue }
        let beyond = test.isOrder ? lead.variants(with: wanted + (wanted > found ? 1 : -1), inPlaceOf: found) : []
        if !test.isOrder { mutator.learn(word: Lead.word(wanted)) }
        variants += trying(goal(test.site, wanted), exact + beyond)
        break
      }
    }
    for variant in variants.distinct { try send(variant, after: lead.start, cue: lead.end.cue) }
    return true
  }

  /// Gets what a reply has left over.
  func fetchRest(after episode: Episode) throws(TesseraError) {
    var end: Episode? = episode
    for _ in 0..<16 {
      guard let start = end, let status = start.effect.status, status.hasMoreData else { return }
      let length = status.sw2 == 0 ? 256 : Int(status.sw2)
      end = try send(Message(cla: 0, ins: Instruction.getResponse.rawValue, ne: length), after: start)
    }
  }

  private func isDue(_ goal: StudyMemory.Goal) -> Bool {
    guard !memory.reached.contains(goal) else { return false }
    let tries = memory.tries[goal, default: 0]
    return tries < Self.sureTries || mutator.random.isOne(in: tries)
  }

  private func trying(_ goal: StudyMemory.Goal, _ variants: [Message]) -> [Message] {
    if !variants.isEmpty { memory.tries[goal, default: 0] += 1 }
    return variants
  }

  /// A plugin tells its constants, but not what it has compared them to, nor in which order their bytes are.
  private func tryConstants(in lead: Lead) throws(TesseraError) {
    let (message, data) = (lead.message, lead.message.data)
    guard memory.constantSweeps[Int(message.ins)] < Self.sweepLimit,
      memory.done.insert(.constants(purpose: message.purpose, length: data.count)).inserted
    else { return }
    memory.constantSweeps[Int(message.ins)] += 1
    for constant in bench.trail.constants {
      mutator.learn(word: constant)
      let last = max(0, data.count - constant.count)
      var variants = (Array(0...min(last, Self.constantReach)) + [last]).flatMap { start in
        [constant, constant.reversed()].map { message.with(data: data.overwritten(at: start, with: $0)) }
      }
      if constant.count == 2 { variants.append(message.with(\.p1, constant[0]).with(\.p2, constant[1])) }
      for variant in variants.distinct { try send(variant, after: lead.start, cue: lead.end.cue) }
    }
  }

  private func tryFields(of lead: Lead) throws(TesseraError) {
    guard let layout = lead.layouts.first, lead.end.isAccepted || bench.isJava else { return }
    for (index, field) in layout.fields.enumerated() {
      let tag = field.form == .cborEntry ? layout.bytes(ofField: index) : layout.tag(ofField: index)
      guard memory.done.insert(.field(purpose: lead.message.purpose, tag: tag, number: field.number)).inserted else {
        continue
      }
      for data in layout.variants(ofField: index).distinct {
        try send(lead.message.with(data: data), after: lead.start, cue: lead.end.cue)
      }
    }
  }

  private func tryLengths(of lead: Lead) throws(TesseraError) {
    let message = lead.message
    let limit = lead.end.effect.status == .wrongLength ? 4 * Self.sweepLimit : Self.sweepLimit
    guard memory.lengthSweeps[Int(message.ins)] < limit, instructions.knows(message.ins),
      memory.done.insert(.lengths(purpose: message.purpose, status: lead.end.effect.status)).inserted
    else { return }
    memory.lengthSweeps[Int(message.ins)] += 1
    for fill in [message.data, [0], [.max]] {
      for length in Mutator.lengths {
        try send(message.with(data: fill.resized(to: length)), after: lead.start, cue: lead.end.cue)
      }
    }
  }
}
