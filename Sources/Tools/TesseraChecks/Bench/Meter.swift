import TesseraISO7816
import TesseraJavaCard
import TesseraRuntime

/// Counts the work of a check, and says when a stage has had its share.
///
/// Work is counted in bytecodes, and all else as so many of those. So how far a check gets does not depend on the
/// machine or its load, unless the user has set a time limit. One thread uses it.
final class Meter: CardObserver, MachineObserver, CallbackObserver, @unchecked Sendable {
  /// About as much work as takes a second.
  static let second: Int = 100_000_000

  let followsForks: Bool = false
  let followsSteps: Bool = false
  var commands: Int = 0
  /// Whether a stage has been ended by the clock.
  private(set) var ranOutOfTime: Bool = false
  /// What a command costs on a card whose events are recorded, beside the applet's own work.
  private let commandWork: Int
  private let trail: Trail
  private var (start, limit): (Int, Int) = (0, .max)
  private var deadline: ContinuousClock.Instant?
  private var isLimitMet: Bool = false
  private var hasThrown: Bool = false

  init(trail: Trail, isJava: Bool) {
    self.trail = trail
    commandWork = Self.second / (isJava ? 30_000 : 15_000)
  }

  var work: Int {
    get { trail.work }
    set { trail.work = newValue }
  }

  /// What the running stage may still do.
  var workLeft: Int { max(0, limit - work) }

  /// Whether the running stage should stop. If it is told so, the report says that it did not finish.
  var isSpent: Bool {
    if work < limit, !isPastDeadline { return false }
    isLimitMet = true
    return true
  }

  private var isPastDeadline: Bool {
    guard let deadline, .now > deadline else { return false }
    ranOutOfTime = true
    return true
  }

  /// Ends a stage that has gone far past its share of work, or past its time. The rest is for finishing a finding.
  func enforceLimit() throws(TesseraError) {
    guard (limit != .max && work - limit > limit - start + Self.second) || isPastDeadline else { return }
    (isLimitMet, hasThrown) = (true, true)
    throw .invalid(.overLimit, "the stage has used up its budget")
  }

  /// Runs a stage, which may be within another. Returns whether it has finished within its budget.
  @discardableResult
  func allow(_ allowed: Int, until end: ContinuousClock.Instant? = nil, _ body: () throws(TesseraError) -> Void)
    throws(TesseraError) -> Bool
  {
    let outer = (start, limit, deadline, isLimitMet)
    (start, limit, isLimitMet) = (work, min(limit, work + allowed), false)
    deadline = [deadline, end].compactMap(\.self).min()
    defer {
      (start, limit, deadline, isLimitMet) = (outer.0, outer.1, outer.2, outer.3 || (isLimitMet && outer.1 != .max))
    }
    do { try body() } catch { if !exchange(&hasThrown, with: false) { throw error } }
    return !isLimitMet
  }

  /// For what must be done whatever it costs, such as the report of a fault that has been found.
  func withoutLimit<Value>(_ body: () throws(TesseraError) -> Value) throws(TesseraError) -> Value {
    let outer = (limit, deadline)
    (limit, deadline) = (.max, nil)
    defer { (limit, deadline) = outer }
    return try body()
  }

  /// For a command on a card that this does not observe.
  func countUntracedCommand() {
    commands += 1
    work += commandWork / 2
  }

  func record(_ event: CardEvent) {
    guard case .command = event else { return }
    commands += 1
    work += commandWork
  }

  func follow(_ heap: borrowing Heap) -> any CallbackObserver { self }

  func end(_ callback: Callback, _ heap: borrowing Heap) { work += heap.effort }
}
