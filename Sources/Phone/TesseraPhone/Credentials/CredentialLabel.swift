import FoundationEssentials
import TesseraISO7816
import TesseraProducts
import TesseraRuntime
import TesseraSupport

/// What a phone knows of a credential that the card's registry does not. It is the label of the credential's security
/// domain, so it is installed, saved, forked and deleted with it. The properties' names are part of the image format.
private struct CredentialLabel: Codable {
  struct Instance: Codable {
    let aid: String
    let role: String
    let isContactlessDefault: Bool
  }

  let identifier: UUID
  let name: String
  let owner: String
  let guests: [String]
  let instances: [Instance]
}

extension Phone.StoredCredential {
  func label(with contents: Contents) throws(TesseraError) -> [UInt8] {
    let label: CredentialLabel = CredentialLabel(
      identifier: identifier, name: name, owner: owner, guests: guests.sorted(),
      instances: contents.instances.map {
        CredentialLabel.Instance(
          aid: $0.aid.description, role: $0.role.rawValue, isContactlessDefault: $0.isContactlessDefault)
      })
    return try label.json()
  }

  /// The credentials on a card, oldest first.
  package static func all(on card: CardState) -> [Self] {
    card.registry.entries.compactMap { domain in
      guard !domain.installation.label.isEmpty,
        let label = try? JSONDecoder().decode(CredentialLabel.self, from: Data(domain.installation.label))
      else { return nil }
      // An instance that has been deleted since is left out, even if another now has its AID.
      let instances: [Instance] = label.instances.compactMap { saved in
        guard let index = (try? AID(hex: saved.aid)).flatMap(card.registry.index),
          case let entry = card.registry[index], entry.installation.domain == domain.aid
        else { return nil }
        return Instance(
          aid: entry.aid, module: entry.module, role: Product.Role(rawValue: saved.role) ?? .standalone,
          lifeCycle: entry.lifeCycle, isContactlessDefault: saved.isContactlessDefault)
      }
      return Self(
        identifier: label.identifier, name: label.name,
        status: .installed(Contents(securityDomain: domain.aid, instances: instances)), owner: label.owner,
        guests: Set(label.guests))
    }
  }
}
