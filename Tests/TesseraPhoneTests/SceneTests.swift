import CoreNFC
import Foundation
import SecureElementCredential
import Tessera
import TestSupport
import Testing

@Suite @MainActor struct SceneTests {
  @MainActor
  final class Delegate: UIWindowSceneDelegate, @preconcurrency CredentialSessionWindowSceneDelegate,
    @preconcurrency NFCWindowSceneDelegate
  {
    var heard: [String] = []

    func scene(_ scene: UIScene, willConnectTo session: UISceneSession, options: UIScene.ConnectionOptions) {
      heard.append(
        "connect \(options.credentialSessionEvent?.description ?? "-") \(options.nfcEvent?.description ?? "-")")
    }

    func windowScene(
      _ windowScene: UIWindowScene, didReceiveCredentialSessionWindowSceneEvent event: CredentialSessionWindowSceneEvent
    ) {
      heard.append("credential \(event)")
    }

    func windowScene(_ windowScene: UIWindowScene, didReceiveNFCWindowSceneEvent event: NFCWindowSceneEvent) {
      heard.append("nfc \(event)")
    }
  }

  @Test func theDefaultAppHearsThroughItsOptionsWhenLaunchedAndItsDelegateWhenRunning() async throws {
    let (phone, delegate) = (Phone(), Delegate())
    let app = phone.addApp(named: "Default")
    app.sceneDelegate = delegate
    await phone.user.doublePress()
    try phone.user.chooseDefaultApp(app)
    await phone.user.doublePress()
    #expect(app.isInForeground && !phone.app.isInForeground)
    await phone.enterField().leave()
    app.entitlements.credentialDefaultApp = false
    await phone.user.doublePress()
    app.quit()
    await phone.enterField().leave()
    #expect(
      delegate.heard == [
        "connect presentation presentation", "credential readerDetected", "nfc readerDetected", "nfc presentation",
        "connect - readerDetected",
      ])
    app.entitlements.hceDefaultApp = false
    #expect(try failure { try phone.user.chooseDefaultApp(app) }.code == .invalidInput)
  }

  @Test(arguments: ["nothing", "credential assertion", "NFC assertion", "sheet", "emulation", "host emulation"])
  func theDefaultAppStepsInUnlessAnAppIsPresenting(holding: String) async throws {
    let wallet = try await Wallet(.badge)
    let (phone, other) = (wallet.phone, wallet.phone.addApp(named: "Default"))
    try phone.user.chooseDefaultApp(other)
    var held: AnyObject?
    switch holding {
    case "credential assertion": held = try await wallet.session.acquirePresentmentAssertion()
    case "NFC assertion": held = try await phone.run { try await NFCPresentmentIntentAssertion.acquire() }
    case "emulation": try await wallet.emulate()
    case "host emulation":
      let session = try await phone.run { try await CardSession() }
      try await session.startEmulation()
      held = session
    case "sheet":
      phone.user.will(.keepWaiting, at: .authorization)
      Task { try await wallet.emulate() }
      try await phone.waitForSheet(.authorization)
    default: break
    }
    _ = await phone.enterField()
    await phone.user.doublePress()
    #expect(withExtendedLifetime(held) { other.isInForeground } == (holding == "nothing"))
    try await wallet.session.invalidate()
  }

  @Test func aDelegateRunsAsItsOwnApp() async throws {
    final class Starter: UISceneDelegate {
      var start: Task<CredentialSession, any Error>?

      func scene(_ scene: UIScene, willConnectTo session: UISceneSession, options: UIScene.ConnectionOptions) {
        start = Task { try await CredentialSession.startSession() }
      }
    }
    let (phone, delegate) = (Phone(), Starter())
    let app = phone.addApp(named: "Default")
    app.sceneDelegate = delegate
    try phone.user.chooseDefaultApp(app)
    await phone.run { await phone.user.doublePress() }
    #expect(try await delegate.start?.value.state == .management)
    #expect(app.secureElementConsent == .granted && phone.app.secureElementConsent == .notAsked)
  }
}
