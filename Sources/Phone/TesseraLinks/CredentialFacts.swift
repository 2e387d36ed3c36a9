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

/// The phone has these with its own kind of credential, and gives them out with ``CredentialFacts``.
package enum CredentialMode<Credential: Sendable>: Sendable {
  case management
  case wired(Credential)
  case cardEmulation(Credential)
  case invalid

  package func map<Other>(_ change: (Credential) -> Other) -> CredentialMode<Other> {
    switch self {
    case .management: .management
    case .wired(let credential): .wired(change(credential))
    case .cardEmulation(let credential): .cardEmulation(change(credential))
    case .invalid: .invalid
    }
  }
}

package enum CredentialEvent<Credential: Sendable>: Sendable {
  case sessionInvalidated(CredentialFailure)
  case finishedInstalling(Credential)
  case field(isPresent: Bool)
  case connectivity(AID, [UInt8])
  case cardEmulationTimeout
  case assertionTimeout

  package func map<Other>(_ change: (Credential) -> Other) -> CredentialEvent<Other> {
    switch self {
    case .sessionInvalidated(let reason): .sessionInvalidated(reason)
    case .finishedInstalling(let credential): .finishedInstalling(change(credential))
    case .field(let isPresent): .field(isPresent: isPresent)
    case .connectivity(let aid, let data): .connectivity(aid, data)
    case .cardEmulationTimeout: .cardEmulationTimeout
    case .assertionTimeout: .assertionTimeout
    }
  }
}
