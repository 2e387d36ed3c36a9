import FoundationEssentials
import TesseraISO7816

/// A credential as its app may see it, at one moment.
package struct CredentialFacts: Sendable {
  package typealias Instance = (aid: AID, package: AID, module: AID, lifeCycle: UInt8, isHead: Bool, isMember: Bool)

  package enum Status: Sendable {
    case pending
    case failed
    case installed([Instance], securityDomain: AID, keyInformation: [UInt8])
  }

  package let identifier: UUID
  package let name: String
  package let status: Status

  package init(identifier: UUID, name: String, status: Status) {
    self.identifier = identifier
    self.name = name
    self.status = status
  }
}

package enum CredentialMode: Sendable {
  case management
  case wired(CredentialFacts)
  case cardEmulation(CredentialFacts)
  case invalid
}

package enum CredentialEvent: Sendable {
  case sessionInvalidated(CredentialFailure)
  case finishedInstalling(CredentialFacts)
  case field(isPresent: Bool)
  case connectivity(AID, [UInt8])
  case cardEmulationTimeout
  case assertionTimeout
}
