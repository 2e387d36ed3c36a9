import FoundationEssentials
import TesseraCredentials
import TesseraLinks

extension PhoneState {
  enum Timer: Equatable, Sendable {
    case installation(UUID)
    case wiredIdle(session: Int)
    case cardEmulation(session: Int)
    case background(session: Int)
    case assertion
    case hostEmulation(session: Int)
    case readerPatience(session: Int)
    case nfcAssertion
    case tagSession
  }

  /// The times that Apple documents.
  enum Limit {
    static let emulation: Duration = .seconds(60)
    static let tagSession: Duration = .seconds(60)
    static let wiredIdle: Duration = .seconds(15)
    static let transceivingInBackground: Duration = .seconds(15)
    static let nfcAssertion: Duration = .seconds(15)
    static let nfcAssertionCoolDown: Duration = .seconds(15)
  }

  var nextDeadline: Duration? { timers.map(\.deadline).min() }

  /// Starts a timer, or starts it again.
  mutating func start(_ timer: Timer, after duration: Duration) {
    stop(timer)
    timers.append((timer, now + max(duration, .zero)))
  }

  mutating func stop(_ timer: Timer) { timers.removeAll { $0.timer == timer } }

  /// Each fires at its own deadline, so one that it starts counts from there.
  mutating func fireTimers(until time: Duration) {
    while let deadline = nextDeadline, deadline <= time,
      let index = timers.firstIndex(where: { $0.deadline == deadline })
    {
      now = max(now, deadline)
      fire(timers.remove(at: index).timer)
    }
    now = max(now, time)
  }

  private mutating func fire(_ timer: Timer) {
    switch timer {
    case .installation(let credential): finishInstallation(of: credential)
    case .wiredIdle(let session):
      invalidate(session, reason: .sessionInvalidated, because: "wired mode was idle for 15 s")
    case .background(let session):
      invalidate(session, reason: .sessionInvalidated, because: "the app left the foreground")
    case .cardEmulation(let session): cardEmulationTimedOut(session)
    case .assertion: assertionTimedOut()
    case .hostEmulation(let session): hostEmulationTimedOut(session)
    case .readerPatience(let session):
      dropLink(of: session, because: "the app did not answer in \(settings.readerTimeout)")
    case .nfcAssertion: endNFCAssertion()
    case .tagSession: endTagSession(.sessionTimeout, showing: .timedOut, because: "it has run for 60 s")
    }
  }
}
