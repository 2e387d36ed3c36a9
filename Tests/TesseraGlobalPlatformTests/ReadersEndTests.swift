import Tessera
import TestSupport
import Testing

/// A script's `secure messaging on` works from the card's own session. `SecureChannelHost` works from the keys.
@Suite struct ReadersEndTests {
  private static let challenge: String = "0001020304050607"
  /// GET STATUS of the card manager and of the applications, and a DELETE of nothing.
  private static let commands: [String] = ["F28002024F0000", "F24002024F0000", "E40000074F05F00000000100"]

  private func commands(in trace: Trace) -> [String] {
    trace.events.compactMap { if case .command(_, let bytes, _) = $0 { bytes.hex } else { nil } }
  }

  @Test(arguments: [
    ("scp02", SecureChannelHost.Level.commandMAC), ("scp02", .commandEncryption), ("scp03", .commandMAC),
    ("scp03", .full),
  ])
  func aScriptInTheClearSendsWhatAHostWithTheKeysSends(name: String, level: SecureChannelHost.Level) async throws {
    let scratch = try Scratch()
    let profile = try CardProfile(named: scratch.write("p.json", #"{"secureChannel": "\#(name)"}"#))
    let card = try SecureElement(profile: profile, seed: 1)
    let twin = try card.fork()
    let (hosts, scripts) = (Trace(of: card), Trace(of: twin))
    var host = try await SecureChannelHost(
      Reader(card, interface: .contact), keys: .initial, version: 0, level: level, challenge: bytes(Self.challenge))
    var lines = [
      "secure messaging on", "80500000 08 \(Self.challenge) 00 -> * 9000", "8482\([level.rawValue].hex)00 -> 9000",
    ]
    for command in Self.commands {
      let response = try await host.send(CommandAPDU(bytes: bytes("80" + command)))
      lines.append("84\(command) -> \(response.bytes.hex)")
    }
    #expect(lines[3].hasSuffix("9000") && lines[3].contains("A000000151000000"))
    let runner = ScriptRunner(twin, interface: .contact)
    #expect(try runner.run(Script(forCardInUse: lines.joined(separator: "\n"))).compactMap(\.failure) == [])
    #expect(commands(in: scripts) == commands(in: hosts))
    let unprotected = "secure messaging off\n84\(Self.commands[0]) -> 6982"
    #expect(try runner.run(Script(forCardInUse: unprotected)).compactMap(\.failure) == [])
  }
}
