import TesseraCredentials

struct AssertionHistory: Sendable {
  var acquisitions: [Duration] = []
  var availableAt: Duration = .zero
  /// The assertions that ran out, while the app still has their objects.
  var expired: Set<Int> = []
}

/// The assertions of transactions are in `CredentialSessionState`: they neither wait nor count.
extension PhoneState {
  mutating func acquireAssertion(_ session: Int) throws(ErrorCode) -> Int {
    let (app, timing): (AppID, Phone.AssertionTiming) = (try live(session).app, settings.assertionTiming)
    let recent: [Duration] = apps[app].assertionHistory.acquisitions.filter { now - $0 < timing.quotaPeriod }
    var obstacle: String? = obstacleToPresenting(app)
    if assertion?.app == app { obstacle = "the app holds an assertion already" }
    if now < apps[app].assertionHistory.availableAt {
      obstacle = "the app gave one up less than \(timing.coolDown) ago"
    }
    if recent.count >= timing.quota ?? .max { obstacle = "the app has had \(recent.count) in \(timing.quotaPeriod)" }
    if let obstacle { throw refuse(ErrorCode.resourceUnavailable, obstacle) }

    let id: Int = newID()
    assertion = (id, session, app)
    apps[app].assertionHistory.acquisitions = recent + [now]
    start(.assertion, after: timing.lifetime)
    return id
  }

  mutating func relinquishAssertion(_ id: Int, of session: Int) throws(ErrorCode) {
    let app: AppID = try live(session).app
    guard !apps[app].assertionHistory.expired.contains(id) else { throw .presentmentIntentAssertionTimeout }
    guard assertion?.id == id else {
      throw refuse(ErrorCode.invalidSessionState, "the assertion has ended already")
    }
    endAssertion()
  }

  /// The app has released the object.
  mutating func forgetAssertion(_ id: Int, of app: AppID) {
    if assertion?.id == id { endAssertion() }
    apps[app].assertionHistory.expired.remove(id)
  }

  mutating func endAssertion() {
    guard let held = assertion.take() else { return }
    stop(.assertion)
    apps[held.app].assertionHistory.availableAt = now + settings.assertionTiming.coolDown
    note(held.app, "its assertion ends")
  }

  /// Apple says that the app may then ask for another, so there is no wait.
  mutating func assertionTimedOut() {
    guard let held = assertion.take() else { return }
    apps[held.app].assertionHistory.expired.insert(held.id)
    post(.presentmentIntentAssertionTimeout, to: held.session)
  }
}
