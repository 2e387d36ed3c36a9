// A program that knows nothing of Tessera. Run it with TESSERA_LOAD=badge.

import SecureElementCredential

let session: CredentialSession = try await CredentialSession.startSession()
guard let badge = UUID(uuidString: "7E55E7A0-0000-4000-8000-000000000003") else { fatalError("that is not a UUID") }
_ = try await session.provisionCredential(configurationUUID: badge, name: "Office")

for await case .credentialFinishedInstalling(let credential) in await session.eventStream {
  try await session.enterWiredMode(using: credential)
  let verifyWithNoPIN: Data = Data([0x00, 0x20, 0x00, 0x80])
  let status: Data = try await session.transceive(verifyWithNoPIN)
  print("\(credential.name) has \((status.last ?? 0) & 0x0F) PIN tries left")
  try await session.invalidate()
}
