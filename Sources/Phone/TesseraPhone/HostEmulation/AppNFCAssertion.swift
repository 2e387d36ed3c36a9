import TesseraCardSession

/// The `NFCPresentmentIntentAssertion` that an app holds.
final class AppNFCAssertion: NFCAssertionLink {
  private let engine: PhoneEngine
  private let id: Int

  init(acquiringFor app: Phone.App) throws {
    id = try app.call("NFCPresentmentIntentAssertion.acquire()") { try $0.acquireNFCAssertion(for: app.id) }
    engine = app.engine
  }

  deinit {
    engine.update { if $0.nfcAssertion?.id == id { $0.endNFCAssertion() } }
  }

  var isValid: Bool { engine.update { $0.nfcAssertion?.id == id } }
}

extension PhoneState {
  fileprivate mutating func acquireNFCAssertion(for app: AppID) throws -> Int {
    guard settings.hasNFC else { throw crash(app, "this phone has no NFC; check readingAvailable first") }
    _ = try requireHostEmulationSupport(app)
    guard settings.isEligible else { throw NFCPresentmentIntentAssertion.Error.systemEligibilityFailed }
    var obstacle: String? = obstacleToPresenting(app)
    if nfcAssertion != nil { obstacle = "the app holds an assertion already" }
    if now < nfcAssertionAvailableAt { obstacle = "the last one ended less than \(Limit.nfcAssertionCoolDown) ago" }
    if let obstacle { throw refuse(NFCPresentmentIntentAssertion.Error.systemNotAvailable, obstacle) }
    let id: Int = newID()
    nfcAssertion = (id, app)
    start(.nfcAssertion, after: Limit.nfcAssertion)
    return id
  }

  mutating func endNFCAssertion() {
    guard let held = nfcAssertion.take() else { return }
    stop(.nfcAssertion)
    nfcAssertionAvailableAt = now + Limit.nfcAssertionCoolDown
    note(held.app, "its NFC assertion ends")
  }
}
