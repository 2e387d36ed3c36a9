import Foundation
import SecureElementCredential
import Tessera
import TestSupport
import Testing

@Suite struct StateTableTests {
  static let states = ["management", "wired", "cardEmulation", "invalid"]

  /// For each of `states`, the state after the call: m, w, c or i. In capitals it threw, `invalidSessionState` or, on a
  /// dead session, `sessionInvalidated`.
  static let table: [String: String] = [
    "invalidate": "iiii",
    "secureElementInfo": "mwcI",
    "listCredentials": "mWCI",
    "provisionCredential": "mWCI",
    "deleteCredential": "mWCI",
    "enterWiredMode": "wwwI",
    "transceive": "MwCI",
    "endWiredMode": "MmCI",
    "acquirePresentmentAssertion": "mwcI",
    "performTransaction": "ccCI",
    "performCardEmulationTransactionWithCurrentCredential": "McCI",
    "performWiredTransaction": "wwwI",
    "endCardEmulation": "MWmI",
    "configuration": "mwcI",
    "Configuration.invalidate": "mmmI",
    "SwiftUI performTransaction": "ccCI",
    "SwiftUI performTransactionInWiredMode": "wwwI",
    "SwiftUI performCardEmulationTransactionWithCurrentCredential": "McCI",
  ]

  @Test(arguments: table.keys.sorted(), states) @MainActor func everyMethodInEveryState(method: String, state: String)
    async throws
  {
    let wallet = try await Wallet(.payment)
    let (session, credential, configuration) = (
      wallet.session, wallet.credential, try await wallet.session.configuration()
    )
    var kept: CredentialTransaction?
    await wallet.scene.transactionTask(configuration) { kept = $0 }.value
    let transaction = try #require(kept)
    if state == "wired" { try await session.enterWiredMode(using: credential) }
    if state == "cardEmulation" { try await wallet.emulate() }
    if state == "invalid" { try await session.invalidate() }
    try #require(await session.state.name == state)

    var failure: ErrorCode?
    do {
      switch method {
      case "invalidate": try await session.invalidate()
      case "secureElementInfo": _ = try await session.secureElementInfo
      case "listCredentials": _ = try await session.listCredentials()
      case "provisionCredential":
        _ = try await session.provisionCredential(configurationUUID: Product(.payment).configurationUUID, name: "x")
      case "deleteCredential": try await session.deleteCredential(credential)
      case "enterWiredMode": try await session.enterWiredMode(using: credential)
      case "transceive": _ = try await wallet.send("00B2010C00")
      case "endWiredMode": try await session.endWiredMode()
      case "acquirePresentmentAssertion": _ = try await session.acquirePresentmentAssertion()
      case "performTransaction": try await wallet.emulate()
      case "performCardEmulationTransactionWithCurrentCredential":
        try await session.performCardEmulationTransactionWithCurrentCredential(over: wallet.scene)
      case "performWiredTransaction": try await wallet.authorizeWired()
      case "endCardEmulation": try await session.endCardEmulation()
      case "configuration": _ = try await session.configuration()
      case "Configuration.invalidate": try await configuration.invalidate()
      case "SwiftUI performTransaction": try await transaction.performTransaction(using: credential)
      case "SwiftUI performTransactionInWiredMode":
        try await transaction.performTransactionInWiredMode(
          using: credential, instanceAID: credential.instances[0].instanceAID)
      default: try await transaction.performCardEmulationTransactionWithCurrentCredential()
      }
    } catch let error as ErrorCode {
      failure = error
    }
    let expected = try Array(#require(Self.table[method]))[#require(Self.states.firstIndex(of: state))]
    #expect(await session.state.name.prefix(1) == expected.lowercased())
    #expect(failure == (expected.isLowercase ? nil : (state == "invalid" ? .sessionInvalidated : .invalidSessionState)))
  }

  @Test func anEmptySessionIsInvalid() async throws {
    let session = CredentialSession()
    #expect(await session.state == .invalid && session != CredentialSession())
    await #expect(throws: ErrorCode.sessionInvalidated) { try await session.listCredentials() }
    try await session.invalidate()
    for await event in await session.eventStream { Issue.record("\(event)") }
  }
}
