import FoundationEssentials
import TesseraCredentials
import TesseraCrypto
import TesseraISO7816
import TesseraLinks
import TesseraRuntime
import TesseraScenes

/// Carries an app's calls of one credential session to the phone.
final class AppCredentialSession: CredentialLink {
  private let app: Phone.App
  private let id: Int

  private var engine: PhoneEngine { app.engine }

  init(startingFor app: Phone.App) async throws {
    id = try app.call("startSession()") { try $0.openCredentialSession(for: app.id, as: app) }
    self.app = app
    for kind in [Phone.Sheet.Kind.privacy] + (app.secureElementConsent == .granted ? [] : [.secureElementConsent]) {
      guard try await isApproved(kind) else {
        engine.update { $0.invalidate(id, reason: .accessDenied, because: "the user did not agree") }
        throw ErrorCode.accessDenied
      }
    }
  }

  deinit {
    release()
    engine.update { $0.credentialSessions[id] = nil }
  }

  var owner: any AppLink { app }
  var state: CredentialSession.State { engine.update { $0.credentialSessions[id]?.mode ?? .invalid } }

  func nextEvent() async -> CredentialSession.Event? {
    await engine.wait(by: app.id, for: "an event of its CredentialSession") { [id] in
      $0.credentialSessions[id]?.events.take()
    } ?? nil
  }

  func invalidate() throws {
    try app.call("invalidate()") { state in
      state.invalidate(id, reason: .sessionInvalidated, because: "the app asked")
    }
  }

  func release() {
    engine.update { $0.invalidate(id, reason: .sessionInvalidated, because: "the app released it") }
  }

  func secureElementInfo() throws -> (release: String, certificate: [UInt8], platform: String) {
    try app.call("secureElementInfo") { state in
      _ = try state.live(id)
      guard let release = state.settings.hardwareRelease else { throw ErrorCode.featureUnavailable }
      // The shape of GlobalPlatform's CASD certificate, with a key from the card's seed. Nobody signs it.
      let (certificate, serialNumber, publicKey, point): (TLV.Tag, TLV.Tag, TLV.Tag, TLV.Tag) = (
        0x7F21, 0x93, 0x7F49, 0xB0
      )
      let curve = try Curve.named(.p256)
      let key: [UInt8] = try curve.publicKey(of: curve.privateKey(from: state.card.seed.bigEndianBytes))
      let fields: [TLV] = [TLV(serialNumber, state.card.uid), TLV(publicKey, children: [TLV(point, key)])]
      return (release, TLV(certificate, children: fields).bytes, "Tessera \(release)")
    }
  }

  func listCredentials() throws -> [Credential] {
    try app.call("listCredentials()") { try $0.listCredentials(id).map { $0.snapshot(for: app) } }
  }

  func provision(_ configuration: UUID, name: String) async throws -> Credential {
    func attempt(_ state: inout PhoneState) throws -> Credential? {
      guard let product = try state.productToProvision(id, configuration: configuration, name: name) else { return nil }
      return state.startInstallation(of: product, name: name, for: app.id).snapshot(for: app)
    }
    if let credential = try app.call("provisionCredential(\"\(name)\")", attempt) { return credential }
    let isApproved: Bool = try await isApproved(.storageFull, text: name)
    return try app.call("provisionCredential(\"\(name)\") goes on") { state in
      guard isApproved, let credential = try attempt(&state) else { throw ErrorCode.insufficientSpace }
      return credential
    }
  }

  func delete(_ credential: Credential) throws {
    try app.call("deleteCredential()") { try $0.deleteCredential(credential.identifier, in: id) }
  }

  func enterWiredMode(using credential: Credential) throws {
    try changingMode("enterWiredMode()") { try $0.enterMaintenance(id, using: credential) }
  }

  func transceive(_ command: [UInt8]) throws -> [UInt8] {
    try changingMode("transceive()") { try $0.transceive(id, command) }
  }

  func endWiredMode() throws { try app.call("endWiredMode()") { try $0.end(.wired, of: id) } }

  func endCardEmulation() throws { try app.call("endCardEmulation()") { try $0.end(.cardEmulation, of: id) } }

  func perform(_ name: String, _ request: TransactionRequest, over scene: UIScene?) async throws {
    let asked: PhoneState.Authorization = try changingMode(name) { try $0.beginTransaction(id, request, over: scene) }
    _ = await engine.isApproved(asked.sheet)
    try changingMode(name + " goes on") { try $0.completeTransaction(id, request, over: scene, after: asked) }
    guard
      let sheet = engine.update({ $0.settings.returnsAfterFirstTap ? $0.credentialSessions[id]?.emulationSheet : nil })
    else { return }
    _ = await engine.wait(by: app.id, for: "a tap") { [id] state in
      state.credentialSessions[id]?.emulationSheet != sheet || state.credentialSessions[id]?.taps.hasEnded == true
        ? true : nil
    }
  }

  func checkConfiguration() throws { try app.call("configuration()") { _ = try $0.live(id) } }

  func invalidateConfiguration(endingTransaction: Bool) throws {
    try app.call("Configuration.invalidate()") { state in
      _ = try state.live(id)
      guard endingTransaction else { return }
      state.dismissAuthorization(of: id)
      state.returnToManagement(id)
    }
  }

  func acquireAssertion() throws -> Int {
    try app.call("acquirePresentmentAssertion()") { try $0.acquireAssertion(id) }
  }

  func holdsAssertion(_ assertion: Int) -> Bool { engine.update { $0.assertion?.id == assertion } }

  func relinquishAssertion(_ assertion: Int) throws {
    try app.call("relinquish()") { try $0.relinquishAssertion(assertion, of: id) }
  }

  func releaseAssertion(_ assertion: Int) { engine.update { $0.forgetAssertion(assertion, of: app.id) } }

  /// Asks the user, and throws if the session ends before or meanwhile.
  private func isApproved(_ kind: Phone.Sheet.Kind, text: String = "") async throws -> Bool {
    let sheet: SheetID = try engine.update { state in state.show(kind, for: try state.live(id).app, text: text) }
    let isApproved: Bool = await engine.isApproved(sheet)
    _ = try engine.update { try $0.live(id) }
    return isApproved
  }

  private func changingMode<Value: Sendable>(_ name: String, _ body: (inout PhoneState) throws -> Value) throws -> Value
  {
    try app.call(name) { try $0.changingMode(id, body) }
  }
}
