import Tessera
import TestSupport

/// A card with modules A and B installed and the whole probe plugin loaded, and a session that needs no MACs, so that a
/// transcript can be written in the clear.
func authenticatedCard(_ change: (inout CardProfile) -> Void = { _ in }) async throws -> SecureElement {
  let card = try SecureElement.probing("a", "b", profile: change)
  try card.load(Fixtures.probe)
  try await card.authenticate()
  return card
}

extension SecureElement {
  var contact: Reader { Reader(self, interface: .contact) }

  func authenticate(to aid: AID = "A000000151000000") async throws {
    _ = try await SecureChannelHost(contact, selecting: aid, level: .authenticated)
  }
}

/// A GlobalPlatform command, with its Lc filled in.
func gp(_ header: String, _ data: String) throws -> String { try header + [UInt8(bytes(data).count)].hex + data + "00" }

/// INSTALL of the probe's module A.
func install(
  _ aid: String, p1: String = "0C", module: String = "F00000000101", privileges: String = "00",
  parameters: String = "C900"
) throws -> String {
  let fields = try ["F000000000", module, aid, privileges, parameters, ""].map(bytes)
  return try gp("80E6\(p1)00", fields.flatMap { [UInt8($0.count)] + $0 }.hex)
}
