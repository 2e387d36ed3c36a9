import TesseraISO7816
import TesseraProducts
import TesseraReaders
import TesseraRuntime
import TesseraScripts
import TesseraSupport

/// One run on one profile: the installs, and then the script up to its first failure.
struct FitTrial: Sendable {
  struct Failure: Sendable {
    /// The position of the script's step, or ``FitTrial/installStep``.
    let step: Int
    let message: String
  }

  /// Loading and installing count as one step, before the script's first.
  static let installStep: Int = -1

  private let profile: CardProfile
  private(set) var failure: Failure?
  /// Oldest first.
  private(set) var shortfalls: [Shortfall] = []
  private(set) var hazards: [Hazard] = []
  /// The status word of each step, if it has one.
  private(set) var statuses: [StatusWord?] = []
  /// Before the installs.
  private let blank: ChipMemory.Use
  /// The most that was in use at the end of any step.
  private(set) var peak: ChipMemory.Use
  /// The most bytes that one of the script's transactions or atomic writes has changed. Any chip must keep those.
  private(set) var largestCommit: Int = 0
  /// The first budget that could not be judged for want of measurements.
  private(set) var unjudgedBudget: (line: Int, reason: String)?
  private(set) var estimate: TimeEstimate?

  /// The profile's refusals, the first of each subject.
  var refusals: [Shortfall] { shortfalls.filter(\.isRefused).firstOfEachSubject }
  /// What the card has allowed without knowing that the chip does, the first of each subject.
  var assumptions: [Shortfall] { shortfalls.filter { !$0.isRefused }.firstOfEachSubject }

  init(_ trials: FitTrials, on profile: CardProfile, through lastStep: Int) throws(TesseraError) {
    let job = trials.job
    let card = try SecureElement(profile: profile, seed: job.seed)
    self.profile = profile
    blank = ChipMemory.Use(on: card)
    peak = blank
    do { try card.install(job.loads, for: job.script) } catch {
      failure = Failure(step: Self.installStep, message: error.reason)
    }
    look(at: card)

    let stopwatch = job.isTimed ? try? Stopwatch(card) : nil
    let reader = FaultyReader(card, interface: job.interface)
    reader.completesT0 = !trials.isForT0
    let runner = ScriptRunner(reader)
    for (position, step) in job.script.steps.enumerated() where position <= lastStep && failure == nil {
      let usual = trials.usualStatuses.indices.contains(position) ? trials.usualStatuses[position] : nil
      let message = try TesseraError.at("\(job.script.name):\(step.line)") {
        try take(step, with: runner, usual: usual)
      }
      failure = message.map { Failure(step: position, message: $0) }
      look(at: card)
    }
    hazards = card.hazards
    if failure == nil { estimate = try? stopwatch?.estimate }
  }

  /// Whether it has come through that step.
  func passes(_ step: Int) -> Bool { failure.map { $0.step > step } ?? true }

  /// The bytes that the blank card has for applets.
  func free(_ memory: ChipMemory) -> Int {
    max(0, profile[keyPath: memory.size] - (memory.used.map { blank[keyPath: $0] } ?? 0))
  }

  /// The most that the applets have held between two steps.
  func taken(_ memory: ChipMemory) -> Int { memory.used.map { peak[keyPath: $0] - blank[keyPath: $0] } ?? 0 }

  /// Returns why the step fails, if it does.
  private mutating func take(_ step: Script.Step, with runner: ScriptRunner, usual: StatusWord?) throws(TesseraError)
    -> String?
  {
    var step = step
    // Each chip has its own ATR, and its own sizes of objects.
    switch step.action {
    case .reset, .measureMemory: step.expectation = nil
    default: break
    }
    let outcome = try runner.run(step)
    statuses.append(outcome.reply.response?.status)
    largestCommit = max(largestCommit, outcome.largestCommit)
    var (message, doubt) = (outcome.failure, outcome.caveat)
    if outcome.timingFailure?.code == .noEstimate {
      doubt = profile.timings.isEmpty ? "nobody has timed the chip, so a budget cannot be judged" : message
      message = nil
    }
    if let doubt, unjudgedBudget == nil { unjudgedBudget = (step.line, doubt) }
    if message == nil, step.expectation == nil { message = outcome.surprise(usual: usual) }
    return message.map { $0 + (outcome.explanation.map { " (\($0))" } ?? "") }
  }

  private mutating func look(at card: SecureElement) {
    shortfalls += card.takeShortfalls()
    peak.raise(to: ChipMemory.Use(on: card))
  }
}

extension [Shortfall] {
  fileprivate var firstOfEachSubject: [Shortfall] {
    var seen: Set<Shortfall.Subject> = []
    return filter { seen.insert($0.subject).inserted }
  }
}

extension ScriptRunner.Outcome {
  /// Why a step fails though it expects nothing. A crash, or a command that reaches no applet, has tested nothing.
  fileprivate func surprise(usual: StatusWord?) -> String? {
    guard let status = reply.response?.status else { return nil }
    if let usual, status != usual { return "it answers \(status), and \(usual) on the standard card" }
    let isSelection = step.action.command.flatMap { CommandHeader(parsing: $0.span) }?.isAppletSelection == true
    let isLost = watchedFault != nil || status == .channelNotSupported || (isSelection && status.isError)
    return isLost ? "it answers \(status), which the script does not expect" : nil
  }

  /// The applet's or the machine's last word on why the step went as it did.
  fileprivate var explanation: String? {
    instanceEvents.reversed().lazy.compactMap { event in
      switch event {
      case .explanation(let words), .fault(.stopped(let words, _)): words
      default: nil
      }
    }.first
  }

  /// The most bytes that one of its transactions, or one write outside them, has changed.
  fileprivate var largestCommit: Int {
    var (largest, isInTransaction) = (0, false)
    var offsets: Set<Int> = []
    for event in instanceEvents {
      switch event {
      case .began: (isInTransaction, offsets) = (true, [])
      case .committed, .aborted: isInTransaction = false
      case .wroteCardMemory(_, let offset, let bytes, false), .wrote(_, let offset, let bytes, false):
        if isInTransaction { offsets.formUnion(offset..<offset + bytes.count) }
        largest = max(largest, bytes.count, offsets.count)
      default: break
      }
    }
    return largest
  }
}
